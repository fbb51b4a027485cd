// The engine's renders: the view, at a size that keeps up, and screenshots of it.
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "viewer/engine_state.h"

// While things move, a slow driver draws smaller pictures so as to keep to these times.
#define DRAGGING_SECONDS 0.05
#define PLAYING_SECONDS 0.085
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
  if (engine->lobe_is_stale) engine_plot_lobe(engine);
  engine->drawn = g_get_monotonic_time();
}

void engine_refine(Engine *engine) {
  if (engine->is_draft && !engine->halted && g_get_monotonic_time() - engine->drawn > DRAGGING_MICROSECONDS)
    show(engine, 1, false);
  if (engine->draw_error.message[0]) engine->is_draft = false;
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
