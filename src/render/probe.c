#include "render/probe.h"

#include "render/display.h"
#include "render/environment.h"
#include "render/faults.h"
#include "render/forward.h"

#define SAME_WITHIN 1e-5

typedef struct Probe {
  Frame *frame;
  Tile quad;  // the 2 × 2 pixels that the driver shades together, so that mipmap levels are as in the picture
  int x, y;   // within it
  GArray *batches;
  Arena *arena;
  Error *error;
  bool failed;
} Probe;

typedef struct Answer {
  Vec3 rgb;
  double w;
} Answer;

static const double pixel_centre[2] = {0.5, 0.5};

static Answer read_answer(const Probe *probe) {
  float rgba[4] = {0};
  glReadPixels(probe->x, probe->y, 1, 1, GL_RGBA, GL_FLOAT, rgba);
  return (Answer){v3_from_floats(rgba), rgba[3]};
}

static Probe probe_at(Frame *frame, int x, int y, Arena *arena, Error *error) {
  return (Probe){frame, {x & ~1, y & ~1, 2, 2}, x & 1, y & 1, .arena = arena, .error = error};
}

// Leaves the pixel in the radiance target.
static bool draw_quad(Frame *frame, int x, int y, Answer *answer, Error *error) {
  const int *size = frame->settings->size;
  if (x < 0 || y < 0 || x >= size[0] || y >= size[1])
    return fail(error, "pixel %d,%d is outside the picture, which runs from 0,0 to %d,%d", x, y, size[0] - 1,
                size[1] - 1);
  if (!frame_begin(frame, error)) return false;
  Probe probe = probe_at(frame, x, y, NULL, error);
  frame_aim(frame, probe.quad, pixel_centre, 0);
  if (!forward_draw(frame, probe.quad, 1, error)) return false;
  *answer = read_answer(&probe);
  return true;
}

bool renderer_pick(Renderer *renderer, const Scene *scene, const Settings *settings, int x, int y,
                   const Object **object, double *depth, Error *error) {
  g_auto(Frame) frame = {renderer, scene, settings, PURPOSE_SURVEY};
  Answer survey;
  if (!draw_quad(&frame, x, y, &survey, error)) return false;
  *object = survey.w > 0 ? layout_object(&renderer->layout, (guint)survey.rgb.x - 1)->object : NULL;
  *depth = survey.rgb.y;
  return true;
}

static void set_quantity(GLuint program, const void *quantity) {
  glUniform1i(glGetUniformLocation(program, "probe_quantity"), *(const int *)quantity);
}

static Answer ask_with(Probe *probe, int quantity, bool stored_texels) {
  BatchPass pass = forward_pass(probe->frame);
  pass.use.stored_texels = stored_texels;
  pass.set_uniforms = set_quantity;
  pass.user = &quantity;
  frame_upload_block(probe->frame);
  glClearBufferfv(GL_COLOR, 0, (float[4]){0});
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  probe->failed = probe->failed || !batches_draw(probe->frame, probe->batches, false, &pass, probe->error);
  glDisable(GL_DEPTH_TEST);
  return read_answer(probe);
}

static Answer ask(Probe *probe, ProbeQuantity quantity) { return ask_with(probe, quantity, false); }

static Answer ask_detail(Probe *probe, Detail question) {
  probe->frame->block.question = question;
  return ask(probe, PROBE_DETAIL);
}

static void put_number(const Probe *probe, Value *table, const char *key, double number) {
  value_put(probe->arena, table, key, value_number(number));
}

static void put_vector(const Probe *probe, Value *table, const char *key, Vec3 vector) {
  value_put(probe->arena, table, key, value_vec3(probe->arena, vector));
}

static void put_name(const Probe *probe, Value *table, const char *key, const Thing *thing) {
  g_autofree char *address = thing_address(thing);
  const char *name = thing_name(thing) ? thing_name(thing) : thing->number ? address : "default";
  value_put(probe->arena, table, key, value_string(arena_string(probe->arena, name)));
}

// Hands the light loop one light, or with -1 none.
static void loop_over(FrameBlock *block, int light, int shadowed) {
  bool casts = light >= 0 && light < shadowed, plain = light >= shadowed;
  block->shadowed[0] = block->plain[0] = MAX(light, 0);
  block->shadowed[1] = block->shadowed[0] + casts;
  block->plain[1] = block->plain[0] + plain;
  block->studied_light = light;
}

static Value explain_light(Probe *probe, const PlacedLight *placed, bool physical, double opacity) {
  Value table = value_table();
  put_name(probe, &table, "name", &placed->light->node.thing);
  value_put(probe->arena, &table, "kind", value_string(placed->light->node.thing.type->name));
  Answer arrival = ask_detail(probe, DETAIL_ARRIVAL);
  value_put(probe->arena, &table, "distance",
            light_is_distant(placed->light) ? value_nil() : value_number(arrival.rgb.x));
  put_number(probe, &table, "n_dot_l", arrival.rgb.y);
  put_number(probe, &table, "falloff", arrival.rgb.z);
  put_number(probe, &table, "cone", arrival.w);
  put_number(probe, &table, "shadow", placed->light->shadows ? ask_detail(probe, DETAIL_TALLIES).rgb.x : 1);
  if (physical) {
    Answer lobe = ask_detail(probe, DETAIL_LOBE);
    put_number(probe, &table, "d", lobe.rgb.x);
    put_vector(probe, &table, "f", ask_detail(probe, DETAIL_FRESNEL).rgb);
    put_number(probe, &table, "vis", lobe.rgb.y);
  }
  bool reaches = arrival.rgb.z * arrival.w != 0;
  static const char *const terms[] = {
      [PROBE_AMBIENT] = "ambient", [PROBE_DIFFUSE] = "diffuse", [PROBE_SPECULAR] = "specular"};
  for (ProbeQuantity term = PROBE_AMBIENT; term <= PROBE_SPECULAR; term++)
    put_vector(probe, &table, terms[term], reaches ? v3_scale(ask(probe, term).rgb, opacity) : v3_all(0));
  return table;
}

static int compare_light_order(const void *a, const void *b, void *lights) {
  const PlacedLight *const *placed = (const PlacedLight *const *)((GPtrArray *)lights)->pdata;
  return placed[*(const int *)a]->light->node.thing.number - placed[*(const int *)b]->light->node.thing.number;
}

// Each term is scaled by the opacity, so that with `behind` they add up to the pixel.
static Value explain_lights(Probe *probe, const Look *look, double opacity, Value *table) {
  Frame *frame = probe->frame;
  int shadowed = frame->block.shadowed[1], count = (int)frame->lights->len;
  loop_over(&frame->block, -1, shadowed);
  put_vector(probe, table, "environment", v3_scale(ask(probe, PROBE_AMBIENT).rgb, opacity));
  for (int c = 0; c < 4; c++) frame->block.ambient_light[c] = frame->block.environment_color[c % 3] = 0;
  g_autofree int *order = g_new(int, count + 1);
  for (int i = 0; i < count; i++) order[i] = i;
  g_qsort_with_data(order, count, sizeof *order, compare_light_order, frame->lights);
  Value lights = value_list();
  for (int i = 0; i < count && !probe->failed; i++) {
    loop_over(&frame->block, order[i], shadowed);
    value_push(probe->arena, &lights,
               explain_light(probe, frame->lights->pdata[order[i]],
                             shading_is_physical(look->shading) && !look->material->shader, opacity));
  }
  return lights;
}

static void add_stage(const Probe *probe, Value *stages, const char *name, const char *space, Vec3 value) {
  Value stage = value_table();
  value_put(probe->arena, &stage, "name", value_string(name));
  value_put(probe->arena, &stage, "space", value_string(space));
  put_vector(probe, &stage, "value", value);
  value_push(probe->arena, stages, stage);
}

static void explain_surface(Probe *probe, guint index, Vec3 pixel, Value *table, Value *stages) {
  Frame *frame = probe->frame;
  const Look *look = frame_look(frame, index);
  const Object *object = layout_object(frame_layout(frame), index)->object;
  put_name(probe, table, "object", &object->node.thing);
  put_number(probe, table, "id", object->id);
  put_name(probe, table, "material", &look->material->thing);
  value_put(probe->arena, table, "shading",
            value_string(look->material->shader ? look->material->shader->path : shading_names[look->shading]));
  Answer emission = ask(probe, PROBE_EMISSION), normal = ask(probe, PROBE_NORMAL),
         offset = ask(probe, PROBE_OFFSET);
  Vec3 lit = v3_add(v3_add(emission.rgb, ask(probe, PROBE_AMBIENT).rgb),
                    v3_add(ask(probe, PROBE_DIFFUSE).rgb, ask(probe, PROBE_SPECULAR).rgb));
  put_vector(probe, table, "position", v3_add(offset.rgb, frame->viewpoint.frame.origin));
  put_vector(probe, table, "normal", normal.rgb);
  put_number(probe, table, "roughness", normal.w);
  put_number(probe, table, "metallic", offset.w);
  put_vector(probe, table, "emission", v3_scale(emission.rgb, emission.w));
  if (emission.w < 1) put_number(probe, table, "opacity", emission.w);
  if (emission.w < 1) put_vector(probe, table, "behind", v3_step(pixel, lit, -emission.w));
  const Map *map = look->material->maps[MAP_DIFFUSE];
  add_stage(probe, stages, "stored_texel",
            !map                              ? "no colour map"
            : map->file->format == PIXELS_F32 ? "linear"
                                              : "sRGB",
            ask_with(probe, PROBE_TEXEL, true).rgb);
  add_stage(probe, stages, "linear_texel", "linear", ask(probe, PROBE_TEXEL).rgb);
  value_put(probe->arena, table, "lights", explain_lights(probe, look, emission.w, table));
}

static void explain_background(const Probe *probe, Vec3 pixel, Value *table) {
  static const char *const absent[] = {"object", "material", "position", "normal"};
  for (size_t i = 0; i < G_N_ELEMENTS(absent); i++) value_put(probe->arena, table, absent[i], value_nil());
  value_put(probe->arena, table, "lights", value_list());
  put_vector(probe, table, "environment", pixel);
  put_vector(probe, table, "emission", v3_all(0));
}

static bool explain_object(Frame *frame, const Object *object, int x, int y, Vec3 pixel, Arena *arena, Value *table,
                           Value *stages, Error *error) {
  if (!frame_begin(frame, error)) return false;
  g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
  for (guint i = 0; i < frame->items->len; i++)
    if (layout_object(frame_layout(frame), g_array_index(frame->items, Item, i).object)->object == object)
      g_array_append_vals(items, &g_array_index(frame->items, Item, i), 1);
  g_autoptr(GArray) batches =
      batches_build(frame, items, frame->viewpoint.frame.origin, false, &frame->renderer->instances);
  Probe probe = probe_at(frame, x, y, arena, error);
  probe.batches = batches;
  frame_aim(frame, probe.quad, pixel_centre, 0);
  if (!target_begin(&frame->renderer->probe, (TargetShape){2, 2, 1, GL_RGBA32F, true}, error)) return false;
  explain_surface(&probe, g_array_index(items, Item, 0).object, pixel, table, stages);
  return !probe.failed;
}

// The radiance target still holds the pixel.
static bool explain_display(Probe *probe, Vec3 pixel, Value *stages) {
  static const struct {
    const char *name, *space;
    DisplaySteps steps;
  } later[] = {{"exposed", "linear", {"exposed", "unchanged"}},
               {"tonemapped", "linear, 0 to 1", {"tonemapped", "unchanged"}},
               {"encoded", "screen, 0 to 1", {"tonemapped", "encoded"}}};
  Renderer *renderer = probe->frame->renderer;
  add_stage(probe, stages, "lit", "linear", pixel);
  if (!target_begin(&renderer->probe, (TargetShape){2, 2, 1, GL_RGBA32F, true}, probe->error)) return false;
  for (size_t i = 0; i < G_N_ELEMENTS(later); i++) {
    if (!display_run(probe->frame, &renderer->radiance, later[i].steps, 1, probe->error)) return false;
    add_stage(probe, stages, later[i].name, later[i].space, read_answer(probe).rgb);
  }
  return gpu_check(renderer->context, probe->error);
}

static bool explain(Renderer *renderer, const Scene *scene, const Settings *settings, int x, int y, Arena *arena,
                    Value *table, Error *error) {
  const Object *object = NULL;
  double depth = 0;
  Answer pixel;
  g_auto(Frame) whole = {renderer, scene, settings, PURPOSE_PICTURE};
  g_auto(Frame) surface = {renderer, scene, settings, PURPOSE_PROBE};
  if (!renderer_pick(renderer, scene, settings, x, y, &object, &depth, error) ||
      !draw_quad(&whole, x, y, &pixel, error))
    return false;
  Probe probe = probe_at(&whole, x, y, arena, error);
  Value stages = value_list();
  *table = value_table();
  value_put(arena, table, "pixel", value_numbers(arena, (double[]){x, y}, 2));
  if (!object) explain_background(&probe, pixel.rgb, table);
  if (object && !explain_object(&surface, object, x, y, pixel.rgb, arena, table, &stages, error)) return false;
  if (!explain_display(&probe, pixel.rgb, &stages)) return false;
  put_vector(&probe, table, "radiance", pixel.rgb);
  value_put(arena, table, "stages", stages);
  return true;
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

Document *renderer_probe(Renderer *renderer, const Scene *scene, const Settings *settings, int x, int y,
                         Error *error) {
  g_auto(Arena) arena = {0};
  g_autoptr(Settings) right = x >= settings_wipe_column(settings) ? settings_compared(settings) : NULL;
  g_autoptr(Settings) side = settings_with(right ? right : settings, NULL, error);
  side->view = VIEW_COLOR;
  side->wireframe = false;
  Value table, healthy;
  if (!explain(renderer, scene, side, x, y, &arena, &table, error)) return NULL;
  if (settings_fault(side)) {
    value_put(&arena, &table, "fault", value_string(settings_fault(side)));
    side->thing.set &= ~FIELD_BIT(SETTINGS_FAULT);
    if (!explain(renderer, scene, side, x, y, &arena, &healthy, error)) return NULL;
    value_put(&arena, &table, "healthy_stages", *value_get(&healthy, "stages"));
    value_put(&arena, &table, "first_divergence",
              first_divergence(value_get(&table, "stages"), value_get(&healthy, "stages")));
  }
  return document_new(&table);
}
