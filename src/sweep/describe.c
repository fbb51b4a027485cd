#include "sweep/describe.h"

static Value describe_camera(const Scene *scene, Arena *arena) {
  Viewpoint view = camera_viewpoint(scene->camera, scene->settings->size);
  Affine from_world = affine_inverse(&view.frame);
  Value fields = thing_to_table(&scene->camera->node.thing, arena), camera = value_table(),
        intrinsics = value_table();
  for (size_t i = 0; i < fields.count; i++)  // the intrinsics below are in pixels of the picture itself
    if (!g_str_equal(fields.items[i].key, "calibrated_size")) value_push(arena, &camera, fields.items[i]);
  Intrinsics k = viewpoint_intrinsics(&view);
  value_put(arena, &intrinsics, "fx", value_number(k.fx));
  value_put(arena, &intrinsics, "fy", value_number(k.fy));
  value_put(arena, &intrinsics, "cx", value_number(k.cx));
  value_put(arena, &intrinsics, "cy", value_number(k.cy));
  if (scene->camera->intrinsics && !view.orthographic)
    ((Value *)value_get(&camera, "fov"))->number = degrees(
        view.lens == LENS_PINHOLE ? atan(k.cy / k.fy) + atan((view.height - k.cy) / k.fy) : view.height / k.fy);
  const char *projection = view.orthographic           ? "orthographic"
                           : view.lens == LENS_PINHOLE ? "perspective"
                                                       : lens_names[view.lens];
  value_put(arena, &camera, "projection", value_string(projection));
  value_put(arena, &camera, "width", value_number(view.width));
  value_put(arena, &camera, "height", value_number(view.height));
  value_put(arena, &camera, "intrinsics", intrinsics);
  value_put(arena, &camera, "camera_to_world", value_matrix(arena, &view.frame));
  value_put(arena, &camera, "world_to_camera", value_matrix(arena, &from_world));
  return camera;
}

static Value describe_light(const PlacedLight *placed, Arena *arena) {
  static const char *const local[] = {"parent", "visible", "position", "direction", "to_light", NULL};
  const Light *light = placed->light;
  Value fields = thing_to_table(&light->node.thing, arena), described = value_table();
  value_put(arena, &described, "kind", value_string(light->node.thing.type->name));
  if (!light_is_distant(light)) value_put(arena, &described, "position", value_vec3(arena, placed->position));
  if (light_kind(light) != LIGHT_POINT)
    value_put(arena, &described, "direction", value_vec3(arena, placed->direction));
  if (light_kind(light) == LIGHT_AREA || light_kind(light) == LIGHT_IES)
    value_put(arena, &described, "light_to_world", value_matrix(arena, &placed->frame));
  value_put(arena, &described, "strength", value_vec3(arena, placed->strength));
  if (!light_is_distant(light)) value_put(arena, &described, "lumens", value_number(light_lumens(light)));
  for (size_t i = 0; i < fields.count; i++)
    if (!g_strv_contains(local, fields.items[i].key)) value_push(arena, &described, fields.items[i]);
  return described;
}

static Value describe_fogs(const Layout *layout, Arena *arena) {
  static const char *const local[] = {"parent", "visible", "position", "rotation", "scale", "matrix", NULL};
  Value fogs = value_list();
  for (guint i = 0; i < layout->regions->len; i++) {
    const PlacedRegion *placed = layout_region(layout, i);
    if (object_kind(placed->object) != OBJECT_FOG) continue;
    Value fields = thing_to_table(&placed->object->node.thing, arena), described = value_table();
    value_put(arena, &described, "cube_to_world", value_matrix(arena, &placed->world));
    for (size_t f = 0; f < fields.count; f++)
      if (!g_strv_contains(local, fields.items[f].key)) value_push(arena, &described, fields.items[f]);
    value_push(arena, &fogs, described);
  }
  return fogs;
}

Value sweep_describe_params(const Scene *scene, Arena *arena) {
  Value params = value_table();
  for (guint i = 0; i < scene->params->len; i++) {
    const Param *param = scene->params->pdata[i];
    value_put(arena, &params, param->name, param->value->root);
  }
  return value_copy(arena, &params);
}

void sweep_describe_scene(Scene *scene, Arena *arena, Value *record) {
  g_auto(Layout) layout = {0};
  layout_fill(&layout, scene);
  Value lights = value_list(), described = value_table();
  for (guint i = 0; i < layout.lights->len; i++)
    value_push(arena, &lights, describe_light(layout_light(&layout, i), arena));
  value_put(arena, &described, "time", value_number(scene->time));
  value_put(arena, &described, "camera", describe_camera(scene, arena));
  value_put(arena, &described, "lights", lights);
  Value fogs = describe_fogs(&layout, arena);
  if (fogs.count) value_put(arena, &described, "fogs", fogs);
  value_put(arena, &described, "environment",
            scene->environment->exists ? thing_to_table(&scene->environment->thing, arena) : value_nil());
  value_put(arena, &described, "settings", thing_to_table(&scene->settings->thing, arena));
  // Copied, since ml.measure may yet change what these strings belong to.
  for (size_t i = 0; i < described.count; i++) value_push(arena, record, value_copy(arena, &described.items[i]));
}

Value sweep_describe_warnings(const Scene *scene, Arena *arena) {
  Value warnings = value_list();
  for (guint i = 0; i < scene->warnings->len; i++)
    value_push(arena, &warnings, value_string(arena_string(arena, scene->warnings->pdata[i])));
  return warnings;
}

bool sweep_describe_meters(Session *session, Arena *arena, Value *record, Error *error) {
  if (!session->scene->has_had_meter) return true;
  g_autoptr(MeterPlan) plan = session_read_meters(session, session->scene, NULL, error);
  if (!plan) return false;
  Value meters = value_list();
  for (int i = 0; i < plan->count; i++) {
    const PlannedMeter *meter = &plan->meters[i];
    g_auto(MeterReading) reading = {0};
    if (!meterings_read(renderer_meterings(session->renderer), plan, i, &reading, error)) return false;
    Value described = value_table(), figures = value_table();
    meter_reading_describe(&reading, arena, &figures);
    value_put(arena, &described, "name", value_string(arena_string(arena, meter->name)));
    value_put(arena, &described, "grid",
              value_numbers(arena, (double[]){meter->grid.cells[0], meter->grid.cells[1]}, 2));
    value_put(arena, &described, "square_to_world", value_matrix(arena, &meter->grid.world));
    value_put(arena, &described, "reading", figures);
    value_push(arena, &meters, described);
  }
  if (meters.count) *record = value_with(arena, record, "meters", meters);
  return true;
}

Value sweep_all_measures(const Value *record, Arena *arena) {
  const Value *meters = value_get(record, "meters"), *own = value_get(record, "measures");

  Value all = value_table();
  for (size_t m = 0; meters && meters->kind == VALUE_LIST && m < meters->count; m++) {
    const Value *meter = &meters->items[m];
    const Value *name = value_get(meter, "name"), *figures = value_get(meter, "reading");
    if (!name || name->kind != VALUE_STRING || !figures || figures->kind != VALUE_TABLE) continue;
    for (const Value *figure = figures->items; figure < figures->items + figures->count; figure++) {
      g_autofree char *key = g_strconcat(name->string, ".", figure->key, NULL);
      if (!value_get(own, key)) value_put(arena, &all, arena_string(arena, key), *figure);
    }
  }
  for (size_t i = 0; own && own->kind == VALUE_TABLE && i < own->count; i++) value_push(arena, &all, own->items[i]);
  return all;
}

bool sweep_measure(Script *script, const Picture *picture, const char *view, Arena *arena, Value *record,
                   Error *error) {
  g_autoptr(Document) measures = script_measure(script, picture, error);
  if (!measures) return false;
  for (Value *measure = measures->root.items; measure < measures->root.items + measures->root.count; measure++)
    if (measure->kind == VALUE_NUMBER && isinf(measure->number))  // JSON has no such number
      *measure = value_keyed(measure->key, value_string(measure->number > 0 ? "inf" : "-inf"));
  *record = value_with(arena, record, "measures", value_copy(arena, &measures->root));
  *record = value_with(arena, record, "measured_view", value_string(view));
  return true;
}
