#include "viewer/engine/sight.h"

#include "base/limits.h"
#include "base/value_text.h"
#include "sketch/sketch.h"
#include "viewer/edits/edit_list.h"
#include "viewer/engine/light_pose.h"

const char *const look_names[] = {"raster", "path", "raster | path", "error", NULL};

static Camera *lens_at(const Light *light) {
  const Scene *scene = light->node.thing.owner;
  Camera *lens = thing_new(&camera_type, (void *)scene, NULL);
  LightPose pose = light_pose(light);
  Affine world = node_world(&light->node);
  lens->node.role = NODE_CAMERA;
  lens->node.visible = true;
  lens->node.position = pose.position;
  lens->target = pose.focus;
  if (light_can_aim(light)) lens->up = light_frame(light, &world).axis[1];
  lens->fov = light_kind(light) == LIGHT_SPOT ? clamp(2.1 * light->outer, 5, 150) : 60;
  if (light_is_distant(light)) {
    Viewpoint own = camera_viewpoint(scene->camera, scene->settings->size);
    double distance = v3_distance(pose.position, pose.focus), reach = v3_length(bounds_size(scene_bounds(scene)));
    lens->ortho_height = 3 * own.half_height * (own.orthographic ? 1 : distance);
    lens->node.position = v3_lerp(pose.focus, pose.position, isfinite(reach) ? greater(reach / distance, 1) : 1);
  }
  return lens;
}

static Settings *aided_settings(const Scene *scene, const Aids *aids) {
  Error unreachable;
  Settings *settings = settings_with(scene->settings, NULL, &unreachable);
  pins_apply(aids->settings, &settings->thing, ~(FieldMask)0, &unreachable);
  return settings;
}

Sight sight_of(Scene *scene, const Aids *aids) {
  const int *size = scene->settings->size;
  Sight sight = {
      .scene = scene,
      .through = (const Light *)identity_find(aids->through, scene),
      .settings = aided_settings(scene, aids),
      .scale = aids->room[0] ? lesser((double)aids->room[0] / size[0], (double)aids->room[1] / size[1]) : 1};
  sight.camera = sight.through ? lens_at(sight.through) : resource_ref(scene->camera);
  for (int i = 0; i < 2; i++)
    sight.settings->size[i] = CLAMP((int)lround(size[i] * sight.scale), 1, LIMIT_IMAGE_SIDE);
  sight.view = camera_viewpoint(sight.camera, sight.settings->size);
  return sight;
}

void sight_clear(Sight *sight) {
  g_clear_pointer(&sight->camera, resource_unref);
  g_clear_pointer(&sight->settings, resource_unref);
}

Vec3 sight_project(const Sight *sight, Vec3 point) {
  return v3_mul(viewpoint_project(&sight->view, point), v3(1.0 / sight->view.width, 1.0 / sight->view.height, 1));
}

Vec3 sight_unproject(const Sight *sight, Spot spot, double depth) {
  return viewpoint_unproject(&sight->view, v3(spot.x * sight->view.width, spot.y * sight->view.height, depth));
}

RenderRequest sight_request(const Sight *sight, const Settings *settings) {
  return (RenderRequest){.scene = sight->scene,
                         .camera = sight->camera,
                         .settings = settings,
                         .caption_scale = sight->scale * settings->size[0] / sight->settings->size[0]};
}

bool sight_pick(const Sight *sight, Derived *derived, Spot spot, Sighting *sighting, Error *error) {
  *sighting = (Sighting){0};
  if (spot.x < 0 || spot.x > 1 || spot.y < 0 || spot.y > 1) return true;
  g_autoptr(Stage) stage = stage_through(sight->camera, sight->scene, sight->settings, 0, derived, error);
  if (!stage) return false;
  Picked picked =
      sketch_pick(stage, pixel_at_share(spot.x, sight->view.width), pixel_at_share(spot.y, sight->view.height));
  if (picked.object < 0) return true;
  g_auto(Layout) layout = {0};
  layout_fill(&layout, sight->scene);
  *sighting = (Sighting){layout_object(&layout, (guint)picked.object)->object, picked.position, picked.normal};
  return true;
}

bool aids_set(Aids *aids, const Scene *scene, const char *field, const char *text, Error *error) {
  const Field *row = thing_field(&scene->settings->thing, field, error);
  if (!row) return false;
  g_autofree char *name = g_strconcat("settings.", field, NULL);
  g_auto(Arena) arena = {0};
  g_autoptr(Document) own = member_value(&scene->settings->thing, row, "");
  g_autoptr(Document) value = text ? document_new((Value[]){field_value_from_option(row, text, &arena)}) : NULL;
  pins_remove(aids->settings, name);
  if (value && !documents_are_equal(own, value)) pins_set_value(aids->settings, name, value);
  return true;
}

static bool compares_renderers(const Settings *settings) {
  return settings->compare && value_get(&settings->compare->root, "renderer");
}

Look look_of(const Settings *settings) {
  return settings->view == VIEW_ERROR          ? LOOK_ERROR
         : compares_renderers(settings)        ? LOOK_WIPE
         : settings->renderer == RENDERER_PATH ? LOOK_PATH
                                               : LOOK_RASTER;
}

void aids_set_look(Aids *aids, const Scene *scene, Look look) {
  g_autoptr(Settings) before = aided_settings(scene, aids);
  const Settings *own = scene->settings;
  Error unreachable;
  const char *compare = look == LOOK_WIPE ? "{\"renderer\": \"path\"}" : compares_renderers(own) ? "none" : NULL;
  aids_set(aids, scene, "renderer",
           look == LOOK_PATH    ? "path"
           : look == LOOK_ERROR ? NULL
                                : "raster",
           &unreachable);
  aids_set(aids, scene, "compare", look == LOOK_WIPE && compares_renderers(own) ? NULL : compare, &unreachable);
  if (look == LOOK_ERROR || before->view == VIEW_ERROR)
    aids_set(aids, scene, "view",
             look == LOOK_ERROR        ? "error"
             : own->view == VIEW_ERROR ? "color"
                                       : NULL,
             &unreachable);
}

char *setting_cycled(const Settings *settings, const char *field, double steps) {
  g_auto(Arena) arena = {0};
  const Field *row = type_find_field(&settings_type, field);
  Value value = thing_get(&settings->thing, row, &arena);
  if (row->type == &field_choice) {
    int count = (int)g_strv_length((char **)row->choices),
        at = choice_index(row->choices, value.kind == VALUE_NIL ? "none" : value.string);
    return g_strdup(row->choices[(at + count + (int)steps) % count]);
  }
  value = value.kind == VALUE_BOOL ? value_bool(!value.boolean)
                                   : value_number(round((value.number + steps) * 1e6) / 1e6);
  return value_to_text(&value, NOTATION_OPTION);
}
