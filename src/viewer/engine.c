// The engine's thread: takes orders, follows the files, runs the script, and publishes snapshots.
#include "import/importer.h"
#include "viewer/engine_state.h"

enum {
  WINDOW_TIMEOUT = 5,
  SETTLE_MICROSECONDS = 250000,
  FRAME_MICROSECONDS = 16000,
  STOP_MICROSECONDS = 1500000,
  MOST_REPLIES = 2000
};
#define LONGEST_STEP 0.5

static void order_free(void *item) {
  Order *order = item;
  g_free((char *)order->name);
  g_free((char *)order->text);
  g_free(order);
}

void reply_free(void *item) {
  Reply *reply = item;
  g_free((char *)reply->text);
  resource_unref(reply->image);
  g_free(reply);
}

void engine_reply(Engine *engine, Reply reply) {
  reply.text = g_utf8_make_valid(reply.text, -1);
  resource_ref(reply.image);
  g_async_queue_push(engine->replies, g_memdup2(&reply, sizeof reply));
  if (g_async_queue_length(engine->replies) == 1) engine->wake();
}

void engine_notice(Engine *engine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  engine_reply(engine, (Reply){REPLY_NOTICE, text});
}

void engine_notice_error(Engine *engine, const Error *error) {
  g_autofree char *text = error_describe(error);
  engine_notice(engine, "%s", text);
}

void engine_touch(Engine *engine) {
  engine->needs_picture = engine->has_news = true;
  engine->touched = g_get_monotonic_time();
}

static void print_line(void *user, const char *line, size_t length) {
  Engine *engine = user;
  printf("%s\n", line);
  fflush(stdout);
  g_autofree char *shown = g_strndup(line, MIN(length, 4096));
  if (g_async_queue_length(engine->replies) < MOST_REPLIES) engine_reply(engine, (Reply){REPLY_CONSOLE, shown});
}

static bool key_is_down(void *user, const char *key) {
  return g_hash_table_contains(((Engine *)user)->held_keys, key);
}

static bool is_stopping(Engine *engine) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  return engine->stopping;
}

// A script that renders in an endless loop never times out, so saving it, or closing the window, ends it.
static bool interrupts(void *user, const Scene *scene) {
  Engine *engine = user;
  engine->changed_roles |= sources_poll(scene->sources);
  return engine->changed_roles & SOURCE_SCRIPT || is_stopping(engine);
}

static void report(Engine *engine, Error *slot, const Error *error) {
  *slot = *error;
  error_print(error);
  engine->has_news = true;
}

void engine_halt(Engine *engine, const Error *error) {
  report(engine, &engine->load_error, error);
  engine->halted = true;
  engine->needs_picture = false;
}

static void take_moved_params(Engine *engine) {
  Pins *moved = engine->session->moved_params;
  if (moved->len) edits_begin_gesture(engine, G_MAXUINT);  // a run of them is undone as one
  for (guint i = 0; i < moved->len; i++)
    pins_set(engine->edits, ((Pin *)moved->pdata[i])->name, ((Pin *)moved->pdata[i])->text)->lenient = true;
  engine->needs_load |= moved->len > 0;
  g_ptr_array_set_size(moved, 0);
}

void engine_update(Engine *engine, double step) {
  Error error;
  if (!engine_scene(engine) || engine->halted) return;
  gint64 start = g_get_monotonic_time();
  if (!script_update(engine->session->script, engine->time, step, &error)) engine_halt(engine, &error);
  engine->lua_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

// Once more, if edits turn out to belong at other addresses.
static bool run_script(Engine *engine, Error *error) {
  g_autoptr(GArray) marks = edits_mark(engine);
  g_autoptr(GPtrArray) pins = edits_all_pins(engine);
  if (!session_load(engine->session, pins, error)) return false;
  g_hash_table_remove_all(engine->unedited);
  if (!edits_follow(engine, marks)) return true;
  g_autoptr(GPtrArray) followed = edits_all_pins(engine);
  return session_load(engine->session, followed, error);
}

// The first run steps to --time as a render would. Later ones keep the clock.
void engine_load(Engine *engine) {
  if (!engine->needs_load) return;
  bool is_first = !engine_scene(engine);
  Error error;
  engine->needs_load = false;
  engine->changed_roles = 0;
  if (!run_script(engine, &error)) {
    engine->needs_load = engine->changed_roles != 0;
    if (!engine->needs_load) report(engine, &engine->load_error, &error);
    return;
  }
  Script *script = engine->session->script;
  engine->load_error.message[0] = '\0';
  engine->halted = false;
  engine->clock = g_get_monotonic_time();
  engine_touch(engine);
  if (!engine->wanted_size[0])
    memcpy(engine->wanted_size, engine_scene(engine)->settings->size, sizeof engine->wanted_size);
  if (!(is_first ? script_step_to(script, engine->time, &error) : script_update(script, engine->time, 0, &error)) ||
      !pins_check_used(engine_scene(engine), &error))
    engine_halt(engine, &error);
}

static void follow_files(Engine *engine) {
  unsigned roles = session_poll(engine->session) | engine->changed_roles;
  Error error;
  engine->changed_roles = 0;
  if (!roles) return;
  if (roles & SOURCE_SCRIPT || engine->halted || !engine_scene(engine)) {
    engine->needs_load = true;
  } else if (import_refresh(engine_scene(engine), &error)) {
    if (!engine->session->failed_sources) engine->load_error.message[0] = '\0';
    engine_touch(engine);
  } else {
    report(engine, &engine->load_error, &error);
  }
}

static bool has_timed_shader(const Scene *scene) {
  EACH (Material, material, scene->materials) {
    if (material->shader && material->shader->reads_time) return true;
  }
  return false;
}

static void advance_clock(Engine *engine) {
  gint64 now = g_get_monotonic_time();
  Scene *scene = engine_scene(engine);
  if (now - engine->clock < FRAME_MICROSECONDS) return;
  double step = lesser((double)(now - engine->clock) / G_USEC_PER_SEC, LONGEST_STEP);
  engine->clock = now;
  bool timed = scene && has_timed_shader(scene);
  if (!scene || engine->paused || engine->halted || !engine->picture ||
      !(timed || script_defines(engine->session->script, "update")))
    return;
  engine->time += step;
  engine_update(engine, step);
  // An ml.update that changed nothing needs no picture.
  if (!engine->halted && !engine->draw_error.message[0] &&
      (timed || scene_fingerprint(scene) != engine->drawn_fingerprint))
    engine->needs_picture = true;
}

static void set_busy(Engine *engine, bool busy) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  engine->busy_since = busy ? g_get_monotonic_time() : 0;
}

// Kept ready for engine_stop, which may find this thread too busy to ask.
static void note_unsaved(Engine *engine) {
  char *command = engine->edits->len ? edits_as_command(engine) : NULL;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  g_free(engine->unsaved);
  engine->unsaved = command;
}

static void publish(Engine *engine) {
  note_unsaved(engine);
  Snapshot *snapshot = snapshot_take(engine);
  g_mutex_lock(&engine->lock);
  Snapshot *old = engine->snapshot;
  engine->snapshot = snapshot;
  g_mutex_unlock(&engine->lock);
  resource_unref(old);
  engine->has_news = false;
  engine->wake();
}

static void take_orders(Engine *engine, bool waits) {
  set_busy(engine, false);
  Order *order = g_async_queue_timeout_pop(engine->orders, waits ? SOURCES_POLL_MICROSECONDS : 0);
  set_busy(engine, true);
  for (; order; order = g_async_queue_try_pop(engine->orders)) {
    engine_obey(engine, order);
    note_unsaved(engine);
    engine->orders_done++;
    engine->has_news = true;
    order_free(order);
  }
}

static void work(Engine *engine) {
  gint64 polled = 0;
  for (bool waits = false; !is_stopping(engine);) {
    take_orders(engine, waits);
    if (g_get_monotonic_time() - polled >= SOURCES_POLL_MICROSECONDS) {
      follow_files(engine);
      polled = g_get_monotonic_time();
    }
    if (engine->needs_load) engine_load(engine);
    advance_clock(engine);
    take_moved_params(engine);
    bool draws = engine->needs_picture && !engine->needs_load && engine_scene(engine) && engine->view_size[0];
    (draws ? engine_draw : engine_refine)(engine);
    if (engine->has_news) publish(engine);
    if (engine->settled < engine->touched && g_get_monotonic_time() - engine->touched > SETTLE_MICROSECONDS)
      engine_settle(engine);
    waits = !(engine_next_thumbnail(engine) || draws || engine->has_news);
  }
}

static void announce(Engine *engine, bool *flag) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  *flag = true;
  g_cond_broadcast(&engine->changed);
}

static void *run(void *user) {
  Engine *engine = user;
  Session *session = engine->session = session_open(engine->options, &engine->start_failure);
  bool ready = session && session_renderer(session, &engine->start_failure);
  if (ready) {
    engine->start_failure.message[0] = '\0';
    session->hooks = (SessionHooks){engine, print_line, key_is_down, interrupts};
    if (engine->options->timeout < 0) session->script_options.timeout = WINDOW_TIMEOUT;
  }
  announce(engine, &engine->started);
  if (ready) work(engine);
  scene_free(engine->thumbnail_scene);
  session_close(session);
  announce(engine, &engine->stopped);
  return NULL;
}

static GPtrArray *stack_of_pins(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref); }

Engine *engine_start(const Options *options, void (*wake)(void), Error *error) {
  Engine *engine = g_new(Engine, 1);
  *engine = (Engine){
      g_async_queue_new_full(order_free),
      g_async_queue_new_full(reply_free),
      wake,
      .options = options,
      .scene_word = g_strdup(options_operand(options, 0)),
      .held_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .given = pins_copy(options->pins),
      .edits = pins_new(),
      .camera = pins_new(),
      .undo = stack_of_pins(),
      .redo = stack_of_pins(),
      .baselines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, resource_unref),
      .script_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
      .unedited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
      .time = options->time,
      .needs_load = true,
      .pixel_scale = 1,
      .drafts = true,
      .resolution = 1};
  engine->thread = g_thread_new("engine", run, engine);
  g_mutex_lock(&engine->lock);
  while (!engine->started) g_cond_wait(&engine->changed, &engine->lock);
  g_mutex_unlock(&engine->lock);
  if (!engine->start_failure.message[0]) return engine;
  *error = engine->start_failure;
  engine_stop(engine);
  return NULL;
}

static void engine_free(Engine *engine) {
  g_thread_join(engine->thread);
  g_async_queue_unref(engine->orders);
  g_async_queue_unref(engine->replies);
  GPtrArray *lists[] = {engine->given, engine->edits, engine->camera, engine->undo, engine->redo};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_unref(lists[i]);
  char *texts[] = {engine->scene_word, engine->selection, engine->findings, engine->probe, engine->unsaved};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
  GHashTable *tables[] = {engine->held_keys, engine->baselines, engine->script_lines, engine->unedited};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
  g_strfreev(engine->thumbnail_names);
  resource_unref(engine->snapshot);
  resource_unref(engine->picture);
  g_free(engine);
}

// Edits that were never saved are printed, so that closing the window loses nothing.
bool engine_stop(Engine *engine) {
  gint64 deadline = g_get_monotonic_time() + STOP_MICROSECONDS;
  g_mutex_lock(&engine->lock);
  engine->stopping = true;
  while (!engine->stopped && g_cond_wait_until(&engine->changed, &engine->lock, deadline)) continue;
  bool stopped = engine->stopped;
  if (engine->unsaved) fprintf(stderr, "The edits that were not saved:\n  %s\n", engine->unsaved);
  g_mutex_unlock(&engine->lock);
  if (stopped) engine_free(engine);
  return stopped;
}

unsigned engine_send(Engine *engine, Order order) {
  order.name = g_strdup(order.name);
  order.text = g_strdup(order.text);
  g_async_queue_push(engine->orders, g_memdup2(&order, sizeof order));
  return ++engine->orders_sent;
}

Snapshot *engine_snapshot(Engine *engine) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  return resource_ref(engine->snapshot);
}

Reply *engine_next_reply(Engine *engine) { return g_async_queue_try_pop(engine->replies); }

double engine_busy_seconds(Engine *engine) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
  return engine->busy_since ? (double)(g_get_monotonic_time() - engine->busy_since) / G_USEC_PER_SEC : 0;
}
