#include "render/probe.h"

#include "render/state.h"
#include "trace/first_hit.h"

#define SAME_WITHIN 1e-5

// What the renderers say of the pixel in one stage.
typedef struct Reading {
  Stage *stage;
  ProbedPixel pixel;
  TraceProbe traced;  // has no paths under the rasteriser
} Reading;

struct PixelProbe {
  int x, y;
  Reading readings[2];  // the second is without the fault, if there is one
  int count;
};

// One pixel's table, while it is filled.
typedef struct Report {
  const Stage *stage;
  Layout layout;  // in the stage's order, for the things' names
  ProbedPixel pixel;
  TraceProbe traced;
  Arena *arena;
} Report;

static void put_number(const Report *report, Value *table, const char *key, double number) {
  value_put(report->arena, table, key, value_number(number));
}

static void put_vector(const Report *report, Value *table, const char *key, Vec3 vector) {
  value_put(report->arena, table, key, value_vec3(report->arena, vector));
}

// Under KEY, with its standard error under KEY_noise.
static void put_estimate(const Report *report, Value *table, const char *key, Estimate estimate) {
  g_autofree char *noise_key = g_strconcat(key, "_noise", NULL);
  put_vector(report, table, key, estimate.mean);
  put_vector(report, table, arena_string(report->arena, noise_key), estimate.error);
}

static void put_name(const Report *report, Value *table, const char *key, const Thing *thing) {
  g_autofree char *address = thing_address(thing);
  const char *name = thing_name(thing) ? thing_name(thing) : thing->number ? address : "default";
  value_put(report->arena, table, key, value_string(arena_string(report->arena, name)));
}

// Each term is scaled by the opacity, so that with `behind` they add up to the pixel.
static void put_rasterised_terms(const Report *report, const ProbedLight *light, Value *table) {
  const StageMaterial *material = stage_material(report->stage, (guint)report->pixel.object);
  put_number(report, table, "shadow", light->shadow);
  if (shading_is_physical(material->shading) && !shader_has_shade(material->shader)) {
    put_number(report, table, "d", light->d);
    put_vector(report, table, "f", light->f);
    put_number(report, table, "vis", light->vis);
  }
  put_vector(report, table, "ambient", v3_scale(light->ambient, report->pixel.opacity));
  put_vector(report, table, "diffuse", v3_scale(light->diffuse, report->pixel.opacity));
  put_vector(report, table, "specular", v3_scale(light->specular, report->pixel.opacity));
}

static Value describe_light(const Report *report, guint index) {
  const Thing *thing = &layout_light(&report->layout, index)->light->node.thing;
  Value table = value_table();
  put_name(report, &table, "name", thing);
  value_put(report->arena, &table, "kind", value_string(thing->type->name));
  const ProbedLight *light = report->pixel.lights ? &report->pixel.lights[index] : NULL;
  if (light) {
    value_put(report->arena, &table, "distance",
              report->stage->lights[index].is_distant ? value_nil() : value_number(light->distance));
    put_number(report, &table, "n_dot_l", light->n_dot_l);
    put_number(report, &table, "falloff", light->falloff);
    put_number(report, &table, "cone", light->cone);
  }
  if (report->traced.paths) {
    put_vector(report, &table, "ambient", v3_all(0));
    put_estimate(report, &table, "diffuse", report->traced.lamps[index].diffuse);
    put_estimate(report, &table, "specular", report->traced.lamps[index].specular);
  } else if (light) {
    put_rasterised_terms(report, light, &table);
  }
  return table;
}

static void describe_surface(const Report *report, Value *table) {
  const ProbedPixel *pixel = &report->pixel;
  static const char *const absent[] = {"object", "material", "position", "normal"};
  for (size_t i = 0; pixel->object < 0 && i < G_N_ELEMENTS(absent); i++)
    value_put(report->arena, table, absent[i], value_nil());
  if (pixel->object < 0) return;
  const PlacedObject *placed = layout_object(&report->layout, (guint)pixel->object);
  const StageMaterial *material = stage_material(report->stage, (guint)pixel->object);
  put_name(report, table, "object", &placed->object->node.thing);
  put_number(report, table, "id", placed->object->id);
  put_name(report, table, "material", &placed->material->thing);
  value_put(
      report->arena, table, "shading",
      value_string(shader_has_shade(material->shader) ? material->shader->path : shading_names[material->shading]));
  put_vector(report, table, "position", pixel->position);
  put_vector(report, table, "normal", pixel->normal);
  put_number(report, table, "roughness", pixel->roughness);
  put_number(report, table, "metallic", pixel->metallic);
  if (pixel->opacity < 1) put_number(report, table, "opacity", pixel->opacity);
  if (report->traced.paths) {
    put_estimate(report, table, "irradiance", report->traced.irradiance);
  } else {
    put_vector(report, table, "irradiance", pixel->irradiance);
  }
}

static void describe_light_sums(const Report *report, Value *table) {
  const ProbedPixel *pixel = &report->pixel;
  Value lights = value_list();
  for (guint i = 0; (pixel->object >= 0 || report->traced.paths) && i < report->stage->light_count; i++)
    value_push(report->arena, &lights, describe_light(report, i));
  value_put(report->arena, table, "lights", lights);
  if (report->traced.paths) {
    put_number(report, table, "paths", report->traced.paths);
    put_estimate(report, table, "environment", report->traced.rest);
    put_estimate(report, table, "emission", report->traced.emission);
    if (report->stage->fog_count) put_estimate(report, table, "fog", report->traced.fog);
    put_estimate(report, table, "radiance", report->traced.total);
    return;
  }
  put_vector(
      report, table, "environment",
      pixel->object < 0 ? v3_sub(pixel->radiance, pixel->fog) : v3_scale(pixel->environment, pixel->opacity));
  if (report->stage->fog_count)
    put_vector(report, table, "fog", v3_scale(pixel->fog, pixel->object < 0 ? 1 : pixel->opacity));
  put_vector(report, table, "emission", v3_scale(pixel->emission, pixel->opacity));
  if (pixel->object >= 0 &&
      (pixel->opacity < 1 || stage_material(report->stage, (guint)pixel->object)->features & FEATURE_TRANSMISSION))
    put_vector(report, table, "behind", v3_step(pixel->radiance, pixel->lit, -pixel->opacity));
  put_vector(report, table, "radiance", pixel->radiance);
}

static void add_step(const Report *report, Value *steps, const char *name, const char *space, Vec3 value) {
  Value step = value_table();
  value_put(report->arena, &step, "name", value_string(name));
  value_put(report->arena, &step, "space", value_string(space));
  put_vector(report, &step, "value", value);
  value_push(report->arena, steps, step);
}

static Value describe_steps(const Report *report) {
  Value steps = value_list();
  if (report->pixel.object >= 0) {
    const StageMap *map = stage_material(report->stage, (guint)report->pixel.object)->maps[MAP_DIFFUSE];
    add_step(report, &steps, "stored_texel",
             !map                               ? "no colour map"
             : map->image->format == PIXELS_F32 ? "linear"
                                                : "sRGB",
             report->pixel.stored_texel);
    add_step(report, &steps, "linear_texel", "linear", report->pixel.linear_texel);
  }
  Vec3 radiance = report->traced.paths ? report->traced.total.mean : report->pixel.radiance;
  DevelopedColor color = develop_color(radiance, report->stage->settings);
  add_step(report, &steps, "lit", "linear", radiance);
  const Settings *settings = report->stage->settings;
  bool mixes_pixels = settings->bloom > 0 || settings_effect_count(settings);
  add_step(report, &steps, "exposed", mixes_pixels ? "linear, without bloom and effects" : "linear", color.exposed);
  add_step(report, &steps, "tonemapped", "linear, 0 to 1", color.toned);
  add_step(report, &steps, "encoded", "screen, 0 to 1", color.encoded);
  return steps;
}

static Value explain(const PixelProbe *probe, const Reading *reading, Scene *scene, Arena *arena) {
  Report report = {.stage = reading->stage, .pixel = reading->pixel, .traced = reading->traced, .arena = arena};
  layout_fill(&report.layout, scene);
  Value table = value_table();
  value_put(arena, &table, "pixel", value_numbers(arena, (double[]){probe->x, probe->y}, 2));
  describe_surface(&report, &table);
  describe_light_sums(&report, &table);
  value_put(arena, &table, "stages", describe_steps(&report));
  layout_clear(&report.layout);
  return table;
}

static Value first_divergence(const Value *faulty, const Value *healthy) {
  if (faulty->count != healthy->count) return value_string("lit");  // the fault moved an edge
  for (size_t i = 0; i < faulty->count; i++) {
    Vec3 a, b;
    value_to_numbers(value_get(&faulty->items[i], "value"), a.at, 3);
    value_to_numbers(value_get(&healthy->items[i], "value"), b.at, 3);
    if (!(v3_distance(a, b) <= SAME_WITHIN * (v3_length(b) + 1e-2))) return *value_get(&faulty->items[i], "name");
  }
  return value_nil();
}

Document *pixel_probe_describe(const PixelProbe *probe, Scene *scene) {
  g_auto(Arena) arena = {0};
  Value table = explain(probe, &probe->readings[0], scene, &arena);
  if (probe->count == 2) {
    Value healthy = explain(probe, &probe->readings[1], scene, &arena);
    value_put(&arena, &table, "fault", value_string(settings_fault(probe->readings[0].stage->settings)));
    value_put(&arena, &table, "healthy_stages", *value_get(&healthy, "stages"));
    value_put(&arena, &table, "first_divergence",
              first_divergence(value_get(&table, "stages"), value_get(&healthy, "stages")));
  }
  return document_new(&table);
}

PixelProbe *pixel_probe_new(const RenderRequest *request, int x, int y, Derived *derived, Error *error) {
  const Settings *settings = request->settings;
  if (x < 0 || y < 0 || x >= settings->size[0] || y >= settings->size[1]) {
    fail(error, "pixel %d,%d is outside the picture, which runs from 0,0 to %d,%d", x, y, settings->size[0] - 1,
         settings->size[1] - 1);
    return NULL;
  }
  g_autoptr(Settings) right = x >= settings_wipe_column(settings) ? settings_compared(settings) : NULL;
  g_autoptr(Settings) side = settings_with(right ? right : settings, NULL, error);
  side->view = VIEW_COLOR;
  side->wireframe = false;
  g_autoptr(PixelProbe) probe = g_new(PixelProbe, 1);
  *probe = (PixelProbe){.x = x, .y = y, .count = settings_fault(side) ? 2 : 1};
  for (int i = 0; i < probe->count; i++) {
    if (!(probe->readings[i].stage = request_stage(request, side, derived, error))) return NULL;
    side->thing.set &= ~FIELD_BIT(SETTINGS_FAULT);
  }
  return g_steal_pointer(&probe);
}

static bool read_traced(Reading *reading, Renderer *renderer, int x, int y, Error *error) {
  return trace_probe(renderer->lit, reading->stage, x, y, &reading->traced, error) &&
         first_hit_probe(renderer->lit, reading->stage, x, y, &reading->pixel, error);
}

static bool read_rasterised(Reading *reading, Renderer *renderer, int x, int y, Error *error) {
  const Stage *stage = reading->stage;
  Viewpoint straight;
  reading->pixel.object = -1;
  if (!viewpoint_straightened(&stage->viewpoint, x, y, &straight)) return true;
  g_autoptr(Stage) seen =
      viewpoint_is_rectilinear(&stage->viewpoint) ? resource_ref(stage) : stage_reframed(stage, &straight);
  Raster *raster = renderer_raster(renderer, error);
  return raster && raster_probe(raster, seen, x, y, &reading->pixel, error);
}

bool pixel_probe_run(PixelProbe *probe, Renderer *renderer, Error *error) {
  for (Reading *reading = probe->readings; reading < probe->readings + probe->count; reading++) {
    bool is_traced = reading->stage->settings->renderer == RENDERER_PATH;
    if (!(is_traced ? read_traced : read_rasterised)(reading, renderer, probe->x, probe->y, error)) return false;
  }
  return true;
}

void pixel_probe_free(PixelProbe *probe) {
  for (int i = 0; probe && i < probe->count; i++) {
    resource_unref(probe->readings[i].stage);
    trace_probe_clear(&probe->readings[i].traced);
    g_free(probe->readings[i].pixel.lights);
  }
  g_free(probe);
}

Document *renderer_probe(Renderer *renderer, Scene *scene, const Settings *settings, int x, int y, Error *error) {
  RenderRequest request = {.scene = scene, .settings = settings};
  g_autoptr(PixelProbe) probe = pixel_probe_new(&request, x, y, renderer->derived, error);
  return probe && pixel_probe_run(probe, renderer, error) ? pixel_probe_describe(probe, scene) : NULL;
}
