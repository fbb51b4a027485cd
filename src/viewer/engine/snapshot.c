// Gathers what the panel shows from the engine's parts.
#include "base/confinement.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "image/color.h"
#include "viewer/edits/save.h"
#include "viewer/engine/controls.h"
#include "viewer/engine/parts.h"

enum { MAX_TREE_ROWS = 1000, MAX_MARKERS = 256 };

static void snapshot_clear(void *resource) {
  Snapshot *snapshot = resource;
  GArray *arrays[] = {snapshot->parameters.controls,
                      snapshot->selected.controls,
                      snapshot->material.controls,
                      snapshot->tree,
                      snapshot->markers,
                      snapshot->handles};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    if (arrays[i]) g_array_unref(arrays[i]);
  resource_unref(snapshot->picture);
  resource_unref(snapshot->texture);
  arena_clear(&snapshot->arena);
}

static const char *copy(Snapshot *snapshot, const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? arena_string(&snapshot->arena, valid) : NULL;
}

static const char *address_of(Snapshot *snapshot, const Thing *thing) {
  g_autofree char *address = thing_address(thing);
  return copy(snapshot, address);
}

// The line at fault, between its neighbours. A script can put any file's name on its error.
static char *source_excerpt(const Error *error) {
  Error unreadable;
  g_autoptr(GString) text = error->line > 0 && confinement_may_describe(error->file)
                                ? file_read_text(error->file, LIMIT_MATERIAL_BYTES, &unreadable)
                                : NULL;
  if (!text || !text->len) return NULL;
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", error->line + 2);
  GString *excerpt = g_string_new("");
  for (int line = MAX(error->line - 1, 1); line <= MIN(error->line + 1, (int)g_strv_length(lines)); line++)
    g_string_append_printf(excerpt, "%s%s %4d  %.160s", excerpt->len ? "\n" : "", line == error->line ? ">" : " ",
                           line, g_strchomp(lines[line - 1]));
  return g_string_free(excerpt, false);
}

static void add_error(Snapshot *snapshot, const Engine *engine) {
  const Error *error = engine->loader.error.message[0] ? &engine->loader.error : &engine->presenter.error;
  if (!error->message[0]) return;
  g_autofree char *text = error_describe(error);
  g_autofree char *excerpt = source_excerpt(error);
  snapshot->error = copy(snapshot, text);
  snapshot->error_source = copy(snapshot, excerpt);
}

static void add_row(Snapshot *snapshot, const Edits *edits, const Thing *thing) {
  const Node *node = thing_node(thing);
  const Material *material = node && node->role == NODE_OBJECT ? object_material((const Object *)node) : NULL;
  if (edits_have_deleted(edits, thing)) return;
  TreeRow row = {
      .label = thing_title(thing, &snapshot->arena),
      .address = address_of(snapshot, thing),
      .edited = edits_touch(edits, thing, NULL) || (material && edits_touch(edits, &material->thing, NULL)),
      .hidden = node && !node->visible};
  for (const Node *above = node ? node->parent : NULL; above && row.depth < 8; above = above->parent) row.depth++;
  g_array_append_val(snapshot->tree, row);
}

static void add_branch(Snapshot *snapshot, const Edits *edits, const Node *root) {
  for (const Node *node = root->parent ? NULL : root; node && snapshot->tree->len < MAX_TREE_ROWS;
       node = node_next(node, root))
    add_row(snapshot, edits, &node->thing);
}

// A long tree is cut short, but always has the selection.
static void add_tree(Snapshot *snapshot, const Edits *edits, const Scene *scene, const Thing *selected) {
  add_row(snapshot, edits, &scene->settings->thing);
  add_row(snapshot, edits, &scene->environment->thing);
  add_branch(snapshot, edits, &scene->camera->node);
  EACH (Node, light, scene->lights) {
    if (snapshot->tree->len < MAX_TREE_ROWS / 2) add_branch(snapshot, edits, light);
  }
  EACH (Node, object, scene->objects) add_branch(snapshot, edits, object);
  for (guint i = 0; selected && i < snapshot->tree->len; i++)
    if (g_str_equal(g_array_index(snapshot->tree, TreeRow, i).address, snapshot->selection)) return;
  if (selected) add_row(snapshot, edits, selected);
}

static void add_marker(Snapshot *snapshot, const Sight *sight, const Light *light) {
  enum { FAR_OUT = 100 };
  Vec3 point = marker_place(sight, light), place = sight_project(sight, point), strength = light->color;
  LightMarker marker = {.address = address_of(snapshot, &light->node.thing),
                        .label = thing_title(&light->node.thing, &snapshot->arena),
                        .place = {place.x, place.y}};
  if (!(place.z > 0 && fabs(place.x) < FAR_OUT && fabs(place.y) < FAR_OUT)) {
    Vec3 seen = frame_point(&sight->view.frame, point);
    double angle = atan2(seen.y, seen.x);
    marker.place = (Spot){FAR_OUT * cos(angle) * sight->view.height / sight->view.width, -FAR_OUT * sin(angle)};
  }
  if (v3_largest(light_strength(light)) > 0) strength = light_strength(light);
  for (int c = 0; c < 3; c++)
    marker.rrggbb =
        marker.rrggbb << 8 | srgb_nearest_code((float)(strength.at[c] / greater(v3_largest(strength), 1e-30)));
  g_array_append_val(snapshot->markers, marker);
}

static void add_selection(Snapshot *snapshot, const Engine *engine, const Sight *sight, const Thing *thing) {
  Node *node = thing ? thing_node(thing) : NULL;
  const Material *material = inspector_material(&engine->inspector, engine->session);
  if (thing) {
    snapshot->selection = address_of(snapshot, thing);
    snapshot->selected = section_of_thing(engine->edits, thing, &snapshot->arena);
  }
  if (node) handles_list(sight, node, engine->inspector.tool, snapshot->handles, &snapshot->arena);
  snapshot->selects_object = node && node->role == NODE_OBJECT;
  snapshot->selects_light = node && node->role == NODE_LIGHT;
  Bounds bounds = snapshot->selects_object ? node_bounds(node) : bounds_empty();
  snapshot->has_outline = !bounds_is_empty(bounds);
  for (int i = 0; snapshot->has_outline && i < 8; i++)
    snapshot->outline[i] = sight_project(sight, bounds_corner(bounds, i));
  snapshot->lacks_material = snapshot->selects_object && !material && ((const Object *)node)->mesh;
  if (!material) return;
  snapshot->material = section_of_thing(engine->edits, &material->thing, &snapshot->arena);
  snapshot->material_file = copy(snapshot, material->path);
  snapshot->lobe = engine->inspector.lobe;
}

// Looking round a lesson or a preview is no work to lose; framing one's own scene is.
static void add_unsaved(Snapshot *snapshot, const Engine *engine) {
  const Edits *edits = engine->edits;
  bool has_moved = edit_list_count_camera_moves(edits->list) > 0;
  bool counts_camera = has_moved && !subject_is_shipped(&engine->session->subject);
  snapshot->edits = edits_count(edits, engine->session->scene) + counts_camera;
  g_auto(GStrv) aside = edits_set_aside(edits, engine->session->scene);
  snapshot->edits_aside = (int)g_strv_length(aside);
  snapshot->can_save = snapshot->edits || has_moved;
}

static void add_scene(Snapshot *snapshot, const Engine *engine) {
  Scene *scene = engine->session->scene;
  const Thing *selected = identity_find(engine->inspector.selection, scene);
  g_auto(Sight) sight = sight_of(scene, &engine->aids);
  const Shown *shown = presenter_shown(&engine->presenter);
  if (selected && edits_have_deleted(engine->edits, selected)) selected = NULL;
  // The marks stay on the picture while that lags behind the camera.
  if (shown->picture && shown->change < engine->presenter.steered) sight.view.frame = shown->view.frame;
  memcpy(snapshot->size, scene->settings->size, sizeof snapshot->size);
  snapshot->parameters = section_of_parameters(engine->edits, scene, &snapshot->arena);
  snapshot->view = view_names[sight.settings->view];
  snapshot->look = look_of(sight.settings);
  snapshot->wipe = sight.settings->compare ? sight.settings->wipe : -1;
  snapshot->shows_markers = sight.settings->markers;
  snapshot->looks_through = sight.through ? thing_title(&sight.through->node.thing, &snapshot->arena) : NULL;
  snapshot->hears_keys = !engine->loader.is_halted && script_defines(engine->session->script, "keypressed");
  add_selection(snapshot, engine, &sight, selected);
  add_tree(snapshot, engine->edits, scene, selected);
  add_unsaved(snapshot, engine);
  EACH (Light, light, scene->lights) {
    bool has_room = snapshot->markers->len < MAX_MARKERS || &light->node.thing == selected;
    if (light->node.visible && light != sight.through && has_room) add_marker(snapshot, &sight, light);
  }
}

Snapshot *snapshot_take(const Engine *engine) {
  const Presenter *presenter = &engine->presenter;
  const Picture *shown = presenter_shown(presenter)->picture;
  Snapshot *snapshot = resource_new(sizeof *snapshot, snapshot_clear);
  *snapshot =
      (Snapshot){.resource = snapshot->resource,
                 .orders_done = engine->orders_done,
                 .picture = shown ? resource_ref(shown->display) : NULL,
                 .texture = shown ? resource_ref(shown->texture) : NULL,
                 .is_sketch = presenter->sketch.picture != NULL,
                 .is_behind = presenter_is_behind(presenter),
                 .tree = g_array_new(false, false, sizeof(TreeRow)),
                 .markers = g_array_new(false, false, sizeof(LightMarker)),
                 .handles = g_array_new(false, false, sizeof(Handle)),
                 .tool = engine->inspector.tool,
                 .view = view_names[VIEW_COLOR],
                 .wipe = -1,
                 .paused = engine->clock.paused,
                 .can_undo = engine->edits->undo->len > 0,
                 .can_redo = engine->edits->redo->len > 0,
                 .drafts = presenter->allows_drafts,
                 .is_at_rest = presenter->quality == QUALITY_FINAL && presenter->answered == presenter->changed &&
                               !engine->client && !engine->inspector.stale && !engine->edits->need_rerun,
                 .lesson = engine->course.place,
                 .lesson_count = engine->course.count,
                 .time = engine->clock.time,
                 .lua_seconds = engine->clock.lua_seconds,
                 .resolution = presenter->resolution,
                 .stats = presenter->stats,
                 .pictures_drawn = presenter->pictures_drawn,
                 .probe_place = engine->inspector.probe_place};
  g_autofree char *title = g_path_get_basename(engine->session->subject.path);
  g_autofree char *progress = presenter_describe_progress(presenter);
  snapshot->title = copy(snapshot, title);
  snapshot->progress = copy(snapshot, progress);
  snapshot->renderer = copy(snapshot, render_thread_driver(engine->render_thread));
  snapshot->status = copy(snapshot, engine->status);
  snapshot->findings = copy(snapshot, engine->inspector.findings);
  snapshot->probe = copy(snapshot, engine->inspector.probe);
  add_error(snapshot, engine);
  if (engine->session->scene) add_scene(snapshot, engine);
  return snapshot;
}
