// The engine's renders: the view, what follows once the user pauses, screenshots and thumbnails.
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/value_text.h"
#include "image/color.h"
#include "import/importer.h"
#include "import/presets.h"
#include "jobs/check.h"
#include "jobs/probe.h"
#include "render/probe.h"
#include "viewer/engine_state.h"

// While things move, a slow driver draws smaller pictures so as to keep to these times.
#define DRAGGING_SECONDS 0.05
#define PLAYING_SECONDS 0.085
#define LOBE_INCIDENCE 45.0
enum { DRAGGING_MICROSECONDS = 200000 };

Settings *engine_settings(const Engine *engine, double resolution) {
  Error unreachable;
  Settings *settings = settings_with(engine_scene(engine)->settings, NULL, &unreachable);
  for (int i = 0; i < 2; i++)
    settings->size[i] = CLAMP((int)lround(engine->view_size[i] * resolution), 1, LIMIT_IMAGE_SIDE);
  return settings;
}

static Picture *draw_at(Engine *engine, double resolution, bool is_draft, RenderStats *stats, Error *error) {
  g_autoptr(Settings) settings = engine_settings(engine, resolution);
  if (is_draft) settings->samples = MIN(settings->samples, 4);
  RenderRequest request = {engine_scene(engine), settings, false, true, engine->pixel_scale * resolution, stats};
  return renderer_draw(engine->session->renderer, &request, error);
}

static void show(Engine *engine, double resolution, bool is_draft) {
  Error error;
  g_autoptr(Picture) picture = draw_at(engine, resolution, is_draft, &engine->stats, &error);
  engine->needs_picture = false;
  engine->has_news = true;
  engine->drawn_fingerprint = scene_fingerprint(engine_scene(engine));
  if (!picture && !g_str_equal(error.message, engine->draw_error.message)) error_print(&error);
  engine->draw_error = picture ? (Error){0} : error;
  if (!picture) return;
  resource_unref(engine->picture);
  engine->picture = resource_ref(picture->display);
  engine->resolution = resolution;
  engine->is_draft = is_draft && (resolution < 1 || engine_scene(engine)->settings->samples > 4);
  engine->pictures_drawn++;
}

// The estimate falls at once and rises slowly, so one frame that compiled a shader does not blur the next.
static void learn_speed(Engine *engine) {
  double seconds = (engine->stats.seconds[PASS_FORWARD] + engine->stats.seconds[PASS_DISPLAY]) /
                   (engine->resolution * engine->resolution);
  engine->full_seconds =
      engine->full_seconds > 0 ? lesser(seconds, 1.5 * engine->full_seconds) : lesser(seconds, DRAGGING_SECONDS);
}

static void plot_lobe(Engine *engine);

// A lone change, such as a save, gets a whole picture. Only a run of them gets drafts.
void engine_draw(Engine *engine) {
  gint64 now = g_get_monotonic_time();
  bool in_a_run = engine->drafts && now - engine->drawn < DRAGGING_MICROSECONDS,
       dragging = now - engine->touched < DRAGGING_MICROSECONDS;
  double fitting = sqrt((dragging ? DRAGGING_SECONDS : PLAYING_SECONDS) / greater(engine->full_seconds, 1e-6));
  double resolution = clamp(round(fitting * 8) / 8, dragging ? 0.375 : 0.625, 1);
  if (fabs(fitting - engine->resolution) < 0.11 && resolution < 1) resolution = engine->resolution;
  show(engine, in_a_run ? resolution : 1, in_a_run);
  learn_speed(engine);
  if (engine->lobe_is_stale) plot_lobe(engine);
  engine->drawn = g_get_monotonic_time();
}

void engine_refine(Engine *engine) {
  if (engine->is_draft && !engine->halted && g_get_monotonic_time() - engine->drawn > DRAGGING_MICROSECONDS)
    show(engine, 1, false);
  if (engine->draw_error.message[0]) engine->is_draft = false;
}

static void find_findings(Engine *engine) {
  Error error;
  g_autoptr(Document) findings = check_scene(engine->session->renderer, engine_scene(engine), &error);
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; findings && i < findings->root.count; i++) {
    g_autofree char *line = finding_to_text(&findings->root.items[i]);
    g_string_append_printf(text, "%s%s", i ? "\n" : "", line);
  }
  g_free(engine->findings);
  engine->findings = text->len ? g_strdup(text->str) : NULL;
}

static void probe(Engine *engine) {
  g_clear_pointer(&engine->probe, g_free);
  if (!engine->has_probe) return;
  g_autoptr(Settings) settings = engine_settings(engine, 1);
  Error error;
  g_autoptr(Document) table = renderer_probe(engine->session->renderer, engine_scene(engine), settings,
                                             (int)(engine->probe_place[0] * settings->size[0]),
                                             (int)(engine->probe_place[1] * settings->size[1]), &error);
  engine->probe = table ? probe_to_text(&table->root) : error_describe(&error);
}

static void plot_lobe(Engine *engine) {
  const Material *material = engine_selected_material(engine);
  LobePlot *plot = &engine->lobe;
  double cosine = cos(radians(LOBE_INCIDENCE));
  BrdfSample samples[LOBE_POINTS];
  for (int i = 0; i < LOBE_POINTS; i++) {
    double angle = radians(clamp(i - 90, -89.5, 89.5));
    samples[i] = (BrdfSample){v3(-sin(radians(LOBE_INCIDENCE)), 0, cosine), v3(sin(angle), 0, cos(angle))};
  }
  Error shown_by_the_view;
  engine->lobe_is_stale = false;
  plot->incidence = LOBE_INCIDENCE;
  plot->known = material &&
                renderer_brdf(engine->session->renderer, engine_scene(engine), material, samples, LOBE_POINTS,
                              &shown_by_the_view) &&
                renderer_furnace(engine->session->renderer, engine_scene(engine), material, cosine, &plot->furnace,
                                 &shown_by_the_view);
  for (int i = 0; plot->known && i < LOBE_POINTS; i++) {
    plot->diffuse[i] = color_luminance(samples[i].diffuse) / cosine;
    plot->whole[i] = plot->diffuse[i] + color_luminance(samples[i].specular) / cosine;
  }
}

void engine_settle(Engine *engine) {
  engine->settled = g_get_monotonic_time();
  if (!engine_scene(engine) || !engine->view_size[0]) return;
  plot_lobe(engine);
  probe(engine);
  find_findings(engine);
  engine->has_news = true;
}

// Making the file with O_EXCL claims its name, even against another window.
static char *claim_screenshot_name(const char *stem, Error *error) {
  if (!folder_make("out", error)) return NULL;
  for (int number = 1;; number++) {
    g_autofree char *path = g_strdup_printf("out/%s-%04d.png", stem, number);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0 && close(descriptor) == 0) return g_steal_pointer(&path);
    if (errno == EEXIST) continue;
    fail(error, "cannot write '%s': %s", path, g_strerror(errno));
    return NULL;
  }
}

void engine_screenshot(Engine *engine) {
  Error error;
  g_autofree char *stem = path_stem(engine->session->subject.path);
  g_autoptr(Picture) picture = draw_at(engine, 1, false, NULL, &error);
  g_autofree char *path = picture ? claim_screenshot_name(stem, &error) : NULL;
  if (path && picture_save(picture, path, &error)) {
    engine_notice(engine, "Saved %s", path);
    return;
  }
  if (path) unlink(path);
  engine_notice_error(engine, &error);
}

static Scene *thumbnail_scene(Error *error) {
  static const char *const pins[][2] = {{"settings.size", "128x128"},     {"settings.tonemap", "neutral"},
                                        {"settings.transparent", "true"}, {"camera.position", "0,1,7"},
                                        {"camera.fov", "17.5"},           {"environment.map", "studio"}};
  g_autoptr(GPtrArray) given = pins_new();
  for (size_t i = 0; i < G_N_ELEMENTS(pins); i++) pins_set(given, pins[i][0], pins[i][1]);
  g_autoptr(Scene) scene = scene_new(NULL, given, &file_importer, NULL, error);
  g_auto(Arena) arena = {0};
  Value ball = value_table(), key = value_from_option(&arena, "{ to_light: [-4, 5, 5], intensity: 1.2 }");
  bool made = scene && scene_add(scene, &object_types[OBJECT_SPHERE], &ball, &(Origin){0}, error) &&
              scene_add(scene, &light_types[LIGHT_DIRECTIONAL], &key, &(Origin){0}, error);
  return made ? g_steal_pointer(&scene) : NULL;
}

bool engine_next_thumbnail(Engine *engine) {
  if (!engine->thumbnail_names || !engine->thumbnail_names[engine->thumbnails_done]) return false;
  const char *name = engine->thumbnail_names[engine->thumbnails_done++];
  Error error;
  if (!engine->thumbnail_scene) engine->thumbnail_scene = thumbnail_scene(&error);
  const Scene *scene = engine->thumbnail_scene;
  g_autofree char *path = preset_path(name);
  Value reference = value_string(path);
  bool dressed = scene && scene_set(scene->objects.head->data, &object_types[0].fields[OBJECT_MATERIAL], &reference,
                                    &(Origin){0}, &error);
  g_autoptr(Picture) picture =
      dressed
          ? renderer_draw(engine->session->renderer, &(RenderRequest){scene, scene->settings, false, true}, &error)
          : NULL;
  if (picture) engine_reply(engine, (Reply){REPLY_THUMBNAIL, name, picture->display});
  if (!picture) engine_notice_error(engine, &error);
  return true;
}
