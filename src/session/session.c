#include "session/session.h"

#include <stdio.h>

#include "base/confinement.h"
#include "import/importer.h"
#include "render/probe.h"
#include "session/lookaround.h"
#include "session/progress.h"
#include "session/readable.h"

enum { DEFAULT_TIMEOUT = 60, MAX_RERUNS = 16 };
#define PATIENT_SECONDS 0.7
#define SLICE_SECONDS 0.1

static bool is_stopped(const Session *session, const Scene *scene) {
  return progress_interrupted() ||
         (session->hooks.interrupts && session->hooks.interrupts(session->hooks.user, scene));
}

// A picture that takes longer than a moment shows its progress, and can be stopped. Whoever takes the script's
// lines has the terminal too, and its Ctrl-C.
static bool finish_picture(Session *session, const Scene *scene, Error *error) {
  RenderProgress done;
  if (!renderer_advance(session->renderer, session->hooks.interrupts ? SLICE_SECONDS : PATIENT_SECONDS, &done,
                        error))
    return false;
  if (done.done == done.total) return true;
  Progress bar = session->hooks.print ? (Progress){0} : progress_begin("percent of the picture", 100);
  bar.started -= (gint64)(PATIENT_SECONDS * G_USEC_PER_SEC);
  bool going = true;
  while (going && done.done < done.total) {
    going = is_stopped(session, scene) ? fail(error, "interrupted before the picture was finished")
                                       : renderer_advance(session->renderer, SLICE_SECONDS, &done, error);
    progress_reach(&bar, 100.0 * (double)done.done / (double)done.total);
  }
  progress_erase(&bar);
  return going;
}

static Picture *draw(Session *session, RenderRequest request, Error *error) {
  request.seed = session->script_options.seed;
  g_autoptr(PicturePlan) plan = picture_plan_new(&request, renderer_derived(session->renderer), error);
  if (!plan) return NULL;
  renderer_begin(session->renderer, plan);
  return finish_picture(session, request.scene, error) ? renderer_read(session->renderer, error) : NULL;
}

static Picture *host_render(void *user, RenderRequest request, Error *error) {
  Session *session = user;
  if (is_stopped(session, request.scene)) {
    fail(error, "the script was interrupted while it was rendering");
    return NULL;
  }
  return draw(session, request, error);
}

static Derived *host_derived(void *user) { return renderer_derived(((Session *)user)->renderer); }

static Document *host_probe(void *user, Scene *scene, int x, int y, Error *error) {
  return renderer_probe(((Session *)user)->renderer, scene, scene->settings, x, y, error);
}

static bool host_brdf(void *user, const Scene *scene, const Material *material, BrdfSample *samples, size_t count,
                      Error *error) {
  g_autoptr(Stage) stage = stage_of_material(scene, material, error);
  return stage && renderer_brdf(((Session *)user)->renderer, stage, samples, count, error);
}

MeterPlan *session_read_meters(Session *session, Scene *scene, const Object *meter, Error *error) {
  RenderRequest request = {.scene = scene, .settings = scene->settings, .seed = session->script_options.seed};
  g_autoptr(MeterPlan) plan = meter_plan_new(&request, meter, renderer_derived(session->renderer), error);
  for (bool is_finished = false; plan && !is_finished;) {
    if (!meterings_advance(renderer_meterings(session->renderer), plan, SLICE_SECONDS, &is_finished, error))
      return NULL;
    if (!is_finished && is_stopped(session, scene)) {
      fail(error, "interrupted before the meter was read");
      return NULL;
    }
  }
  return g_steal_pointer(&plan);
}

static bool host_meter(void *user, const Object *meter, MeterReading *reading, Error *error) {
  Session *session = user;
  Scene *scene = meter->node.thing.owner;
  if (is_stopped(session, scene)) return fail(error, "the script was interrupted while it was measuring");
  g_autoptr(MeterPlan) plan = session_read_meters(session, scene, meter, error);
  return plan && meterings_read(renderer_meterings(session->renderer), plan, 0, reading, error);
}

static bool host_key_down(void *user, const char *key) {
  const SessionHooks *hooks = &((Session *)user)->hooks;
  return hooks->key_down && hooks->key_down(hooks->user, key);
}

void session_print_nothing(void *user, const char *line, size_t length) {}

static void host_print(void *user, const char *line, size_t length) {
  const Session *session = user;
  if (session->hooks.print) {
    session->hooks.print(session->hooks.user, line, length);
    return;
  }
  FILE *stream = session->script_options.stdout_is_taken ? stderr : stdout;
  fwrite(line, 1, length, stream);
  fputc('\n', stream);
  fflush(stream);
}

// A value from the command line holds, but in the window it is only where the slider starts.
static bool host_set_param(void *user, const Scene *scene, const char *name, const char *text) {
  Session *session = user;
  const Pin *held = pins_find(scene->pins, name);
  if (held && pin_is_required(held) && !session->hooks.sliders_move_given) return false;
  pins_set(session->moved_params, name, text);
  return true;
}

void session_take_options(Session *session, const Options *options) {
  g_ptr_array_unref(session->named_paths);
  session->named_paths = named_paths_of(options);
  session->script_options.seed = options->seed;
  session->script_options.timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
  session->script_options.fps = options->fps;
}

Session *session_new(Renderer *renderer) {
  Session *session = g_new0(Session, 1);
  session->named_paths = g_ptr_array_new();
  session->renderer = renderer;
  session->importer = &file_importer;
  session->moved_params = pins_new();
  session->warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  session->host = (ScriptHost){.user = session,
                               .render = host_render,
                               .derived = host_derived,
                               .probe = host_probe,
                               .brdf = host_brdf,
                               .meter = host_meter,
                               .key_down = host_key_down,
                               .print = host_print,
                               .set_param = host_set_param};
  return session;
}

Session *session_open(const Options *options, Error *error) {
  g_autoptr(Session) session = session_new(renderer_new(options->device));
  session->script_options =
      (ScriptOptions){.out_folder = "out", .trusted = options->trust, .stdout_is_taken = options->json};
  session->arguments = (const char *const *)options->arguments->pdata;
  session_take_options(session, options);
  const char *scene = options_operand(options, 0);
  return !scene || subject_find(scene, &session->subject, error) ? g_steal_pointer(&session) : NULL;
}

void session_retarget(Session *session, Subject subject) {
  subject_clear(&session->subject);
  session->subject = subject;
  g_clear_pointer(&session->confined_for, g_free);
}

static void drop_run(Script *script, Scene *scene) {
  script_free(script);
  scene_free(scene);
}

void session_close(Session *session) {
  if (!session) return;
  lookaround_free(session->lookaround);
  drop_run(session->script, session->scene);
  renderer_close(session->renderer);
  sources_free(session->sources);
  sources_free(session->failed_sources);
  g_ptr_array_unref(session->moved_params);
  g_ptr_array_unref(session->named_paths);
  g_hash_table_unref(session->warned);
  subject_clear(&session->subject);
  g_free(session->confined_for);
  g_free(session);
}

// Once each, however many cells or reloads meet it.
static void print_warnings(Session *session, const Scene *scene) {
  for (guint i = 0; i < scene->warnings->len; i++)
    if (g_hash_table_add(session->warned, g_strdup(scene->warnings->pdata[i])))
      fprintf(stderr, "%s\n", (char *)scene->warnings->pdata[i]);
}

static bool run_subject(Session *session, Script *script, Error *error) {
  static const char *const kinds[] = {[SUBJECT_MATERIAL] = "material",
                                      [SUBJECT_SHADER] = "shader",
                                      [SUBJECT_MODEL] = "model",
                                      [SUBJECT_ENVIRONMENT] = "environment",
                                      [SUBJECT_LAMP] = "lamp"};
  bool previews = session->subject.kind != SUBJECT_SCRIPT;
  session->preview_arguments[0] = kinds[session->subject.kind];
  session->preview_arguments[1] = session->subject.path;
  session->script_options.arguments = previews ? session->preview_arguments : session->arguments;
  return previews ? script_run_shipped(script, "preview", error)
                  : script_run_text(script, session->subject.path, session->subject.text, error);
}

// A sweep's command line can be long, so the places are only worked out anew for another scene or output folder.
static void confine(Session *session) {
  g_autofree char *key = g_strconcat(session->subject.path, "\n", session->script_options.out_folder, NULL);
  if (g_strcmp0(key, session->confined_for) == 0) return;
  confinement_set(session->script_options.trusted ? NULL : session_readable_places(session));
  g_free(session->confined_for);
  session->confined_for = g_steal_pointer(&key);
}

static bool run_afresh(Session *session, const Pins *pins, Error *error) {
  confine(session);
  Sources *sources = sources_new();
  Scene *scene = scene_new(session->subject.kind == SUBJECT_SCRIPT ? session->subject.path : NULL, pins,
                           session->importer, sources, error);
  if (scene && session->subject.text) scene->project[0] = '\0';
  Script *script = scene ? script_new(scene, &session->script_options, &session->host) : NULL;
  g_ptr_array_set_size(session->moved_params, 0);
  bool loaded = script && run_subject(session, script, error);
  if (scene) print_warnings(session, scene);
  g_clear_pointer(&session->failed_sources, sources_free);
  if (!loaded) {
    drop_run(script, scene);
    session->failed_sources = sources;
    return false;
  }
  drop_run(session->script, session->scene);  // only now, so that the new scene found its assets still cached
  sources_free(session->sources);
  session->script = script;
  session->scene = scene;
  session->sources = sources;
  return true;
}

bool session_load(Session *session, const Pins *pins, Error *error) {
  lookaround_start_over(session->lookaround);
  return run_afresh(session, pins, error);
}

// A later move replaces the script's own pin.
bool session_follow_moves(Session *session, bool updates, Error *error) {
  for (int rerun = 0; session->moved_params->len; rerun++) {
    if (rerun == MAX_RERUNS)
      return fail(error, "ml.set_param keeps changing a parameter, so the scene never settles") ||
             error_at(error, session->scene->script, 0);
    g_autoptr(GPtrArray) pins = pins_copy(session->scene->pins);
    for (guint i = 0; i < session->moved_params->len; i++) {
      const Pin *move = session->moved_params->pdata[i];
      pins_set(pins, move->name, move->text)->source = PIN_SCRIPT;
    }
    double time = session->scene->time;
    if (!run_afresh(session, pins, error) || (updates && !script_update(session->script, time, 0, error)))
      return false;
  }
  return true;
}

bool session_step(Session *session, double time, Error *error) {
  for (bool moved = true; moved;) {
    if (!script_step_to(session->script, time, error)) return false;
    moved = session->moved_params->len > 0;
    if (!session_follow_moves(session, true, error)) return false;
  }
  return true;
}

bool session_advance(Session *session, double time, Error *error) {
  if (!session_step(session, time, error)) return false;
  print_warnings(session, session->scene);
  return pins_check_used(session->scene, error);
}

Picture *session_render(Session *session, const char *view, bool wants_linear, bool wants_display, Error *error) {
  g_autoptr(Settings) settings = settings_with(session->scene->settings, NULL, error);
  if (!settings) return NULL;
  if (view) {
    settings->view = choice_index(view_names, view);
    settings->thing.pinned |= FIELD_BIT(SETTINGS_VIEW);
  }
  RenderRequest request = {
      .scene = session->scene, .settings = settings, .wanted = {.linear = wants_linear, .display = wants_display}};
  g_auto(OtherFrames) frames = {0};
  if (!lookaround_stage_frames(session, &request, &frames, error)) return NULL;
  request.other_frames = frames;
  return draw(session, request, error);
}

unsigned session_poll(Session *session) {
  unsigned roles = session->sources ? sources_poll(session->sources) : 0;
  if (session->failed_sources && (sources_poll(session->failed_sources) || roles)) roles |= SOURCE_SCRIPT;
  return renderer_poll_shaders(session->renderer) ? roles | SOURCE_ASSET : roles;
}
