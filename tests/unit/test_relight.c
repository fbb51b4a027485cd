// The rasteriser's fast paths run, and never show: a picture made from kept work equals one made from nothing.
#include "check.h"
// cmocka's header comes first.
#include "base/file.h"
#include "gpu/context.h"
#include "session/session.h"

#define FOLDER "out/test_relight/"

// The tiny wart's alpha_cutoff changes no pixel, but it does change the key of all that is kept for a view.
#define SET                                                                                              \
  "settings = ml.settings { size = { 40, 30 }, samples = 1 } "                                           \
  "camera = ml.camera { position = { 0, 2.5, 4 } } "                                                     \
  "floor = ml.plane { size = 8, position = { 0, -1, 0 }, material = { shading = 'lambert' } } "          \
  "wart = ml.box { size = 0.01, material = { shading = 'lambert', diffuse = 0.123 } } "                  \
  "ball = ml.sphere { radius = 0.8, segments = 12, material = { shading = 'lambert', diffuse = 0.6 } } " \
  "sun = ml.directional_light { to_light = { 1, 2, 1 }, shadows = true } "
#define PANE \
  "pane = ml.plane { size = 1.5, position = { 1, 0.9, 0.5 }, material = { shading = 'lambert', opacity = 0.5 } } "

// alter gives a field the first other value that it accepts, and returns a function that undoes that.
static const char helpers[] =
    "special = { compare = { exposure = 1 }, size = { 30, 20 }, uniforms = { gain = 0.4 }, shader = 'other.glsl', "
    "            parent = ml.group {}, file = 'other.ies', samples = 4, view = 'shadow', bounces = 1, "
    "            shadow_map = { size = 64 }, effect = 'vignette', effect_uniforms = { vignette = 0.9 } } "
    "function alter(thing, name, choices) "
    "  local old, tries = thing[name], { 0.3, 3000, { 0.1, 0, 0 }, 'checker', table.unpack(choices) } "
    "  if type(old) == 'boolean' then tries = { not old } end "
    "  if type(old) == 'number' then tries = { 0.75 * old + 0.01, old + 1 } end "
    "  if type(old) == 'table' and type(old[1]) == 'number' then "
    "    old, tries = { table.unpack(old) }, { {} } "
    "    for i, number in ipairs(old) do tries[1][i] = 0.75 * number + 0.05 * i end "
    "  end "
    "  if name == 'uniforms' then old = { gain = 0.2 } end "
    "  if name == 'effect_uniforms' then old = { vignette = 0.6 } end "
    "  table.insert(tries, 1, special[name] or tries[1]) "
    "  for _, try in ipairs(tries) do "
    "    if try ~= old and pcall(function() thing[name] = try end) then "
    "      return function() thing[name] = old end "
    "    end "
    "  end "
    "  error('no other value is known for ' .. name) "
    "end ";

typedef struct Shot {
  Picture *picture;
  RenderStats stats;
} Shot;

static Renderer *renderer;  // one for all tests, so that each program is compiled once
static Session *elsewhere;  // another scene with shadows, whose maps replace those that are held
static Options options;

#define assert_succeeds(call)                              \
  do {                                                     \
    Error error;                                           \
    if (!(call)) assert_string_equal(error.message, "ok"); \
  } while (0)

static void save(const char *path, const char *text) {
  assert_succeeds(file_write(path, text, strlen(text), &error));
}

static Session *load(const char *script) {
  g_autofree char *text = g_strconcat(helpers, script, NULL);
  save(FOLDER "scene.lua", text);
  Session *session = NULL;
  assert_succeeds((session = session_open(&options, &error)) && session_load(session, options.pins, &error));
  return session;
}

static void run(const Session *session, const char *lua) {
  assert_succeeds(script_evaluate(session->script, lua, &error));
}

static Shot shoot(const Session *session) {
  Shot shot = {0};
  RenderRequest request = {
      .scene = session->scene, .settings = session->scene->settings, .wanted = {.linear = true, .display = true}};
  assert_succeeds(shot.picture = renderer_draw(renderer, &request, &error));
  shot.stats = renderer_stats(renderer);
  return shot;
}

static RenderStats stats_after(const Session *session, const char *lua) {
  run(session, lua);
  Shot shot = shoot(session);
  resource_unref(shot.picture);
  return shot.stats;
}

static Picture *shoot_from_nothing(const Session *session) {
  static int count;
  stats_after(elsewhere, "sun.intensity = 1");
  g_autofree char *lua = g_strdup_printf("wart.material.alpha_cutoff = %d / 10000", ++count);
  run(session, lua);
  Shot shot = shoot(session);
  assert_true(session->scene->settings->compare || shot.stats.passes_relit == 0);
  return shot.picture;
}

static bool same_image(const Image *a, const Image *b) {
  return image_bytes(a) == image_bytes(b) && memcmp(a->pixels, b->pixels, image_bytes(a)) == 0;
}

static bool same_picture(const Picture *a, const Picture *b) {
  return same_image(a->linear, b->linear) && same_image(a->display, b->display);
}

static uint64_t visibility_of(const Session *session, Derived *derived) {
  g_autoptr(Stage) stage = NULL;
  assert_succeeds(stage = stage_new(session->scene, session->scene->settings, 0, derived, &error));
  return stage->keys[KEY_VISIBILITY];
}

// Runs the changes twice: with all that the rasteriser keeps, and with nothing. A change that starts with a space
// is not drawn. Returns how many pictures were relit and differed from the one before.
static int compare_series(const char *script, const GPtrArray *changes) {
  g_autoptr(Session) kept = load(script);
  g_autoptr(Session) fresh = load(script);
  g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(resource_unref);
  int relit = 0, stale = 0;
  stats_after(kept, "sun.visible = true");
  g_ptr_array_add(pictures, shoot(kept).picture);
  for (guint i = 0; i < changes->len; i++) {
    run(kept, changes->pdata[i]);
    if (*(char *)changes->pdata[i] == ' ') continue;
    Shot shot = shoot(kept);
    relit += shot.stats.passes_relit && !same_picture(shot.picture, pictures->pdata[pictures->len - 1]);
    g_ptr_array_add(pictures, shot.picture);
  }
  for (guint i = 0, drawn = 1; i < changes->len; i++) {
    run(fresh, changes->pdata[i]);
    if (*(char *)changes->pdata[i] == ' ') continue;
    g_autoptr(Picture) truth = shoot_from_nothing(fresh);
    if (same_picture(truth, pictures->pdata[drawn++])) continue;
    print_error("the picture is stale after change %u: %s\n", i, (char *)changes->pdata[i]);
    stale++;
  }
  assert_int_equal(stale, 0);
  return relit;
}

static void each_fast_path_runs(void **state) {
  g_autoptr(Session) session = load(SET);
  RenderStats first = stats_after(session, "sun.intensity = 1");
  assert_true(first.passes_relit == 0 && first.shadows_cast > 0);
  RenderStats all = stats_after(session, "sun.intensity = 2");
  assert_true(all.passes_relit == 1 && all.shadows_cast == 0);
  RenderStats ball = stats_after(session, "ball.material.diffuse = 0.3");
  RenderStats floor = stats_after(session, "floor.material.diffuse = 0.4");
  assert_true(ball.fragments_shaded > 0 && floor.fragments_shaded > 0 && ball.triangles == 0);
  assert_int_equal(ball.fragments_shaded + floor.fragments_shaded, all.fragments_shaded);
  RenderStats exposed = stats_after(session, "settings.exposure = 1");
  assert_true(exposed.passes_relit == 1 && exposed.fragments_shaded == 0);
  RenderStats turned = stats_after(session, "sun.to_light = { -1, 2, 1 }");
  assert_true(turned.fragments_shaded == all.fragments_shaded && turned.shadows_cast > 0);
  RenderStats moved = stats_after(session, "camera.position.x = 0.1");
  assert_true(moved.passes_relit == 0 && moved.shadows_cast > 0);
  assert_int_equal(stats_after(session, "camera.position.x = 0").passes_relit, 1);
  assert_int_equal(stats_after(session, "settings.samples = 16").passes_relit, 0);
  assert_int_equal(stats_after(session, "sun.intensity = 3").passes_relit, 16);
  g_autoptr(Session) again = load(SET);  // as when a script is saved
  assert_int_equal(stats_after(again, "sun.intensity = 4").passes_relit, 1);
}

static void a_huge_floor_is_relit_too(void **state) {
  g_autoptr(Session) session = load(SET "floor.size = 1e8");
  stats_after(session, "sun.intensity = 1");
  RenderStats second = stats_after(session, "sun.intensity = 2");
  assert_true(second.passes_relit == 1 && second.shadows_cast == 0);
}

static void only_the_layers_that_are_there_are_peeled(void **state) {
  g_autoptr(Session) session = load(SET PANE);
  assert_int_equal(stats_after(session, "sun.intensity = 1").layers, 1);
  RenderStats three = stats_after(session, "ball.material.opacity = 0.5 wart.visible = false");
  assert_int_equal(three.layers, 3);
  assert_int_equal(stats_after(session, "sun.intensity = 2").passes_relit, 1);
}

static void see_through_surfaces_take_one_pass_unless_they_bend_rays(void **state) {
  g_autoptr(Session) session = load(SET PANE "settings.samples = 4");
  stats_after(session, "sun.intensity = 1");
  assert_int_equal(stats_after(session, "sun.intensity = 2").passes_relit,
                   renderer_context(renderer)->limits.shades_samples ? 1 : 4);
  stats_after(session, "ball.material = 'glass'");
  assert_int_equal(stats_after(session, "sun.intensity = 3").passes_relit, 4);
}

static void a_comment_that_says_discard_costs_nothing(void **state) {
  g_autoptr(Session) session = load(SET "ball.material.shader = 'own.glsl'");
  stats_after(session, "sun.intensity = 1");
  assert_int_equal(stats_after(session, "ball.material.uniforms.gain = 0.5").passes_relit, 1);
}

static void a_seeded_series_of_changes_leaves_no_trace(void **state) {
  static const char *const kinds[] = {
      "sun.intensity = 1 + %g",
      "sun.to_light = { %g, 2, 1 }",
      "ball.material.diffuse = %g",
      "floor.material.emission = %g",
      "pane.material.opacity = 0.2 + 0.6 * %g",
      "pane.material.diffuse = %g",
      "pane.visible = not pane.visible -- %g",
      "floor.material.uv_scale = 1 + math.floor(2 * %g)",
      "settings.exposure = %g",
      "settings.background = %g",
      "settings.view = settings.view == 'color' and 'normal' or 'color' -- %g",
      "camera.position.x = math.floor(2 * %g)",
  };
  for (int samples = 1; samples <= 16; samples *= 4) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)samples);
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < (samples < 16 ? 50 : 20); i++) {
      g_autoptr(GString) lua = g_string_new(kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))]);
      g_autofree char *share = g_strdup_printf("0.%03d", g_rand_int_range(random, 0, 1000));
      g_string_replace(lua, "%g", share, 0);
      g_ptr_array_add(changes, g_strdup(lua->str));
    }
    g_autofree char *script =
        g_strdup_printf("%s floor.material.diffuse_map = 'checker' settings.samples = %d", SET PANE, samples);
    assert_true(compare_series(script, changes) >= 5);
  }
}

static int compare_changes(const char *script, const char *const *lua) {
  g_autoptr(GPtrArray) changes = g_ptr_array_new();
  while (*lua) g_ptr_array_add(changes, (void *)*lua++);
  return compare_series(script, changes);
}

static void changes_of_kind_leave_no_trace(void **state) {
  compare_changes(
      SET PANE "settings.samples = 4 fading = ml.texture { size = 8, pixel = function(u) return 1, 1, 1, u end }",
      (const char *[]){
          "pane.material.opacity = 1", "pane.material.diffuse_map = fading", "pane.material.alpha_cutoff = 0.8",
          "ball.material.diffuse = 0.2", "ball.material, pane.material = pane.material, ball.material",
          "ball.segments = 6", "ball.casts_shadow = false", "settings.wireframe = true",
          "floor.material.emission = 0.2", "settings.wireframe = false", "sky = ml.environment { map = 'uv.exr' }",
          "sky = ml.environment { backdrop = false }", "ball.position.y = 0.2", "ball.material.opacity = 0", NULL});
}

static void soft_shadows_follow_their_lights(void **state) {
  compare_changes(SET "sun.softness = 10 sky = ml.environment { shadows = true }",
                  (const char *[]){"sun.softness = 20", "sky.rotation = 30", "sun.intensity = 1",
                                   "sun.to_light = { 0, 1, 1 }", "ball.position.x = 1", "sky.color = 'red'", NULL});
}

static void a_tinted_shadow_follows_the_encoding(void **state) {
  compare_changes(SET PANE "pane.material = { transmission = 1, thin = true, diffuse_map = 'crate' }",
                  (const char *[]){"settings.encoding = 'none'", NULL});
}

// Objects with equal materials are drawn together, which changes the order, and with it the winner.
static void surfaces_that_coincide_keep_their_order(void **state) {
  compare_changes(SET "local function tile(z, diffuse) "
                      "  return ml.plane { size = 1, position = { 2, 0, z }, material = { shading = 'lambert', "
                      "diffuse = diffuse } } "
                      "end "
                      "first, second, far = tile(0, 0.1), tile(0, 0.9), tile(-2, 0.2)",
                  (const char *[]){"first.material.diffuse = 0.2", "first.material.diffuse = 0.3", NULL});
}

// A switch or a map needs a new program, which takes a second. Where it also changes the key of all that is kept,
// nothing can be stale, and it is not drawn.
static int walk_rows(const char *script, const char *name, const ThingType *type) {
  g_autoptr(Session) session = load(script);
  g_autoptr(GHashTable) derived = derived_new();
  g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
  for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
    if (!type_has_field(type, field) || g_str_equal(field->name, "denoise")) continue;
    g_autofree char *choices = field->choices ? g_strjoinv("', '", (char **)field->choices) : g_strdup("");
    g_autofree char *change = g_strdup_printf("undo = alter(%s, '%s', { '%s' })", name, field->name, choices);
    uint64_t before = visibility_of(session, derived);
    run(session, change);
    bool is_drawn =
        visibility_of(session, derived) == before || field->type == &field_number || field->type == &field_pair;
    run(session, "undo()");
    g_ptr_array_add(changes, g_strconcat(is_drawn ? "" : " ", change, NULL));
    g_ptr_array_add(changes, g_strdup(is_drawn ? "undo()" : " undo()"));
  }
  return compare_series(script, changes);
}

static void no_material_field_leaves_a_stale_picture(void **state) {
  const char *script = SET
      "settings.ambient = 0.1 "
      "ball.material = { shader = 'own.glsl', uniforms = { gain = 0.2 }, metallic = 0.3, emission = 0.1, ior = "
      "1.4, "
      "  clearcoat = 0.5, sheen = 0.2, anisotropy = 0.5, iridescence = 0.5, translucency = 0.2, subsurface = 0.1, "
      "  dispersion = 1, attenuation_distance = 1, shading = 'pbr', normal_map = 'bricks_normal' }";
  assert_true(walk_rows(script, "ball.material", &material_type) >= 50);
}

static void no_setting_leaves_a_stale_picture(void **state) {
  assert_true(walk_rows(SET "settings.ambient, settings.ambient_occlusion, settings.paths = 0.1, 1, 1 "
                            "settings.effect = { 'vignette', 'outline' }",
                        "settings", &settings_type) >= 10);
}

static void no_light_field_leaves_a_stale_picture(void **state) {
  // Together they need all of the light loop's code, so that no change needs another program.
  const char *script = SET
      "sun.shadows = false "
      "local function lamp(kind, fields) "
      "  fields.position, fields.range, fields.absorption, fields.attenuation = { 1, 2, 1 }, 9, 0.1, { 0.1, 0, 1 } "
      "  fields.ambient, fields.specular, fields.range_window = 0.1, 0.5, 'gltf' "
      "  return ml[kind](fields) "
      "end "
      "point_light, area_light = lamp('point_light', { radius = 0.1 }), lamp('area_light', {}) "
      "spot_light, ies_light = lamp('spot_light', { gobo = 'uv_grid' }), lamp('ies_light', { file = 'own.ies' }) "
      "settings.light_culling, directional_light, sun = false, sun, ml.sun {}";
  for (const ThingType *type = light_types; type < light_types + LIGHT_KIND_COUNT; type++)
    assert_true(walk_rows(script, type->name, type) >= 10);
}

static void no_environment_field_leaves_a_stale_picture(void **state) {
  const char *script =
      SET "sun.shadows = false sky = ml.environment { map = 'uv.exr', blur = 0.1 } special.map = 'vu.exr'";
  assert_true(walk_rows(script, "sky", &environment_type) >= 14);
}

static void save_panorama(const char *path, int channel) {
  g_autoptr(Image) map = NULL;
  assert_succeeds(map = image_new(8, 4, 3, PIXELS_F32, &error));
  for (int i = 0; i < 32; i++) ((float *)map->pixels)[3 * i + channel] = (float)(i % 5) / 5;
  g_autoptr(Picture) picture = picture_new(resource_ref(map), NULL);
  assert_succeeds(picture_save(picture, path, &error));
}

// It shows every field that it could be handed stale, and its comment must not count as code.
#define SHADER                                                                                                     \
  "uniform float gain = 0.2;  // discard\n"                                                                        \
  "Lobes shade(Surface s, vec3 L) {\n"                                                                             \
  "  float sum = s.metallic + s.roughness + s.shininess + s.ior + s.specular_weight + s.clearcoat + s.anisotropy " \
  "+\n"                                                                                                            \
  "    s.clearcoat_roughness + s.sheen_roughness + s.anisotropy_rotation + s.iridescence + s.iridescence_ior +\n"  \
  "    s.film_thickness + s.thickness + s.attenuation_distance + s.dispersion + s.translucency + s.uv.x + "        \
  "s.N.x;\n"                                                                                                       \
  "  vec3 tints = s.base_color + s.diffuse + s.specular + s.specular_tint + s.sheen + s.attenuation_color +\n"     \
  "    s.translucency_color + s.subsurface;\n"                                                                     \
  "  return Lobes(gain * 0.01 * (tints + sum), vec3(0.0));\n"                                                      \
  "}\n"
#define IES "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n"

// A GPU draws anew sooner than it would relight. -1 if there is none.
static int software_device(void) {
  g_auto(GStrv) names = gpu_list_devices();
  for (int i = 0; names[i]; i++)
    if (gpu_is_software(names[i])) return i;
  return -1;
}

static int open_all(void **state) {
  save(FOLDER "own.glsl", SHADER);
  save(FOLDER "other.glsl",
       "uniform float gain;\nLobes shade(Surface s, vec3 L) { return Lobes(vec3(gain), vec3(0.0)); }");
  save(FOLDER "own.ies", IES "10 8 0\n");
  save(FOLDER "other.ies", IES "10 2 0\n");
  save_panorama(FOLDER "uv.exr", 0);
  save_panorama(FOLDER "vu.exr", 1);
  options = options_default();
  g_ptr_array_add(options.operands, FOLDER "scene.lua");
  assert_succeeds(renderer = renderer_open(software_device(), &error));
  elsewhere = load(SET "sun.to_light = { 0, 1, 0 } camera.position.z = 9");
  return 0;
}

static int close_all(void **state) {
  session_close(elsewhere);
  renderer_close(renderer);
  options_clear(&options);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_fast_path_runs),
      cmocka_unit_test(a_huge_floor_is_relit_too),
      cmocka_unit_test(only_the_layers_that_are_there_are_peeled),
      cmocka_unit_test(see_through_surfaces_take_one_pass_unless_they_bend_rays),
      cmocka_unit_test(a_comment_that_says_discard_costs_nothing),
      cmocka_unit_test(a_seeded_series_of_changes_leaves_no_trace),
      cmocka_unit_test(changes_of_kind_leave_no_trace),
      cmocka_unit_test(soft_shadows_follow_their_lights),
      cmocka_unit_test(a_tinted_shadow_follows_the_encoding),
      cmocka_unit_test(surfaces_that_coincide_keep_their_order),
      cmocka_unit_test(no_material_field_leaves_a_stale_picture),
      cmocka_unit_test(no_setting_leaves_a_stale_picture),
      cmocka_unit_test(no_light_field_leaves_a_stale_picture),
      cmocka_unit_test(no_environment_field_leaves_a_stale_picture),
  };
  if (software_device() < 0) {
    puts("Skipped: only a software driver relights, and there is none.");
    return 77;
  }
  return cmocka_run_group_tests(tests, open_all, close_all);
}
