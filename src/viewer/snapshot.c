#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "import/presets.h"
#include "render/overlay.h"
#include "viewer/snapshot_controls.h"

enum { MOST_TREE_ROWS = 1000, MOST_HANDLES = 256 };

static void snapshot_clear(void *resource) {
  Snapshot *snapshot = resource;
  GArray *arrays[] = {snapshot->parameters.controls, snapshot->selected.controls, snapshot->material.controls,
                      snapshot->tree, snapshot->handles};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    if (arrays[i]) g_array_unref(arrays[i]);
  resource_unref(snapshot->picture);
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

// The line at fault, between its neighbours.
static char *source_excerpt(const Error *error) {
  Error unreadable;
  g_autoptr(GString) text = error->line > 0 ? file_read_text(error->file, LIMIT_MATERIAL_BYTES, &unreadable) : NULL;
  if (!text || !text->len) return NULL;
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", error->line + 2);
  GString *excerpt = g_string_new("");
  for (int line = MAX(error->line - 1, 1); line <= MIN(error->line + 1, (int)g_strv_length(lines)); line++)
    g_string_append_printf(excerpt, "%s%s %4d  %.160s", excerpt->len ? "\n" : "", line == error->line ? ">" : " ",
                           line, g_strchomp(lines[line - 1]));
  return g_string_free(excerpt, false);
}

static void add_error(Snapshot *snapshot, const Engine *engine) {
  const Error *error = engine->load_error.message[0] ? &engine->load_error : &engine->draw_error;
  if (!error->message[0]) return;
  g_autofree char *text = error_describe(error);
  g_autofree char *excerpt = source_excerpt(error);
  snapshot->error = copy(snapshot, text);
  snapshot->error_source = copy(snapshot, excerpt);
}

static void add_row(Snapshot *snapshot, const Engine *engine, const Thing *thing) {
  const Node *node = thing_node(thing);
  const Material *material = node && node->role == NODE_OBJECT ? object_material((const Object *)node) : NULL;
  TreeRow row = {thing_title(thing, &snapshot->arena), address_of(snapshot, thing),
                 .hidden = node && !node->visible};
  row.edited = edits_touch_thing(engine, thing) || (material && edits_touch_thing(engine, &material->thing));
  for (const Node *above = node ? node->parent : NULL; above && row.depth < 8; above = above->parent) row.depth++;
  g_array_append_val(snapshot->tree, row);
}

static void add_branch(Snapshot *snapshot, const Engine *engine, const Node *root) {
  for (const Node *node = root->parent ? NULL : root; node && snapshot->tree->len < MOST_TREE_ROWS;
       node = node_next(node, root))
    add_row(snapshot, engine, &node->thing);
}

static void add_tree(Snapshot *snapshot, const Engine *engine) {
  const Scene *scene = engine_scene(engine);
  add_row(snapshot, engine, &scene->settings->thing);
  add_row(snapshot, engine, &scene->environment->thing);
  add_branch(snapshot, engine, &scene->camera->node);
  EACH (Node, light, scene->lights) {
    if (snapshot->tree->len < MOST_TREE_ROWS / 2) add_branch(snapshot, engine, light);
  }
  EACH (Node, object, scene->objects) add_branch(snapshot, engine, object);
}

static Vec3 place_in_view(const Viewpoint *view, Vec3 point) {
  return v3_mul(viewpoint_project(view, point), v3(1.0 / view->width, 1.0 / view->height, 1));
}

static void add_handles(Snapshot *snapshot, const Scene *scene, const Viewpoint *view) {
  EACH (Light, light, scene->lights) {
    if (!light->node.visible || snapshot->handles->len == MOST_HANDLES) continue;
    Affine world = node_world(&light->node);
    Vec3 place = place_in_view(
        view, overlay_marker_place(view, &(PlacedLight){light, world.origin, light_direction(light, &world)},
                                   scene->camera->target));
    if (place.z > 0 && place.x > 0 && place.x < 1 && place.y > 0 && place.y < 1)
      g_array_append_vals(snapshot->handles,
                          &(LightHandle){address_of(snapshot, &light->node.thing), place.x, place.y}, 1);
  }
}

static void add_selection(Snapshot *snapshot, const Engine *engine, const Viewpoint *view) {
  const Thing *thing = engine_selected(engine);
  const Material *material = engine_selected_material(engine);
  const Node *node = thing ? thing_node(thing) : NULL;
  if (thing) snapshot->selected = section_of_thing(engine, thing, &snapshot->arena);
  Bounds bounds = node && node->role == NODE_OBJECT ? node_bounds(node) : bounds_empty();
  snapshot->has_outline = !bounds_is_empty(bounds);
  for (int i = 0; snapshot->has_outline && i < 8; i++)
    snapshot->outline[i] = place_in_view(view, bounds_corner(bounds, i));
  snapshot->lacks_material = snapshot->has_outline && !material && ((const Object *)node)->mesh;
  if (!material) return;
  g_autofree char *real = material->path ? path_real(material->path) : NULL;
  g_autofree char *presets = data_path("materials", NULL);
  snapshot->material = section_of_thing(engine, &material->thing, &snapshot->arena);
  snapshot->material_file = copy(snapshot, material->path);
  snapshot->material_is_edited = edits_touch_thing(engine, &material->thing);
  snapshot->material_is_preset = real && path_is_within(real, presets);
  snapshot->material_is_installed = real && preset_is_installed(real);
  snapshot->lobe = engine->lobe;
}

static void add_scene(Snapshot *snapshot, const Engine *engine) {
  const Scene *scene = engine_scene(engine);
  Viewpoint view = camera_viewpoint(scene->camera, scene->settings->size);
  snapshot->parameters = section_of_parameters(engine, &snapshot->arena);
  snapshot->view = view_names[scene->settings->view];
  snapshot->wipe = scene->settings->compare ? scene->settings->wipe : -1;
  snapshot->shows_markers = scene->settings->markers;
  snapshot->hears_keys = !engine->halted && script_defines(engine->session->script, "keypressed");
  add_tree(snapshot, engine);
  add_handles(snapshot, scene, &view);
  add_selection(snapshot, engine, &view);
}

Snapshot *snapshot_take(const Engine *engine) {
  Snapshot *snapshot = resource_new(sizeof *snapshot, snapshot_clear);
  *snapshot = (Snapshot){snapshot->resource,
                         .orders_done = engine->orders_done,
                         .picture = resource_ref(engine->picture),
                         .wanted_size = {engine->wanted_size[0], engine->wanted_size[1]},
                         .tree = g_array_new(false, false, sizeof(TreeRow)),
                         .handles = g_array_new(false, false, sizeof(LightHandle)),
                         .view = view_names[VIEW_COLOR],
                         .wipe = -1,
                         .paused = engine->paused,
                         .can_undo = engine->undo->len > 0,
                         .can_redo = engine->redo->len > 0,
                         .drafts = engine->drafts,
                         .edits = (int)engine->edits->len,
                         .time = engine->time,
                         .lua_seconds = engine->lua_seconds,
                         .resolution = engine->resolution,
                         .stats = engine->stats,
                         .pictures_drawn = engine->pictures_drawn,
                         .probe_place = {engine->probe_place[0], engine->probe_place[1]}};
  g_autofree char *title = g_path_get_basename(engine->session->subject.path);
  snapshot->title = copy(snapshot, title);
  snapshot->renderer = copy(snapshot, renderer_context(engine->session->renderer)->renderer);
  snapshot->findings = copy(snapshot, engine->findings);
  snapshot->probe = copy(snapshot, engine->probe);
  snapshot->selection = copy(snapshot, engine->selection);
  add_error(snapshot, engine);
  if (engine_scene(engine)) add_scene(snapshot, engine);
  return snapshot;
}
