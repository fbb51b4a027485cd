#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "script/binding.h"

#define API_KEY "moonlit.api"
#define FRAME_SLACK 1e-7  // of a frame, so that a time typed as 0.1 counts as frame 6

typedef struct Call {
  const char *text;
  const Picture *picture;
  double time, step;
  bool answer;
  Document *table;
} Call;

static void note_stop(Script *script, lua_State *L) {
  Origin origin = script_origin(L);
  if (!script->stop.file[0]) error_at(&script->stop, origin.file, origin.line);
}

static void *allocate(void *user, void *block, size_t old_size, size_t size) {
  Script *script = user;
  size_t freed = block ? old_size : 0;
  if (size > freed && size - freed > LIMIT_LUA_BYTES - MIN(script->memory, LIMIT_LUA_BYTES)) {
    script->stop.file[0] = '\0';
    note_stop(script, script->L);
    return NULL;
  }
  script->watchdog.shields++;
  void *moved = size ? realloc(block, size) : NULL;
  if (!size) free(block);
  script->watchdog.shields--;
  if (moved || !size) script->memory += size - freed;
  return moved;
}

// Once it has fired, it fires at every instruction, so no pcall can carry on. Coroutines have it all along, at a
// slow beat, since the signal cannot know which of them is running.
static void stop_if_due(lua_State *L, lua_Debug *frame) {
  Script *script = script_of(L);
  if (!script->watchdog.expired && !script->exiting) return;
  note_stop(script, L);
  lua_sethook(L, stop_if_due, LUA_MASKCOUNT, 1);
  lua_pushliteral(L, "the script is being stopped");
  lua_error(L);
}

Arena *scratch_begin(lua_State *L) {
  Arena *scratch = &script_of(L)->scratch;
  arena_reset(scratch);
  return scratch;
}

Script *script_new(Scene *scene, const ScriptOptions *options, const ScriptHost *host) {
  Script *script = g_new0(Script, 1);
  script->scene = scene;
  script->options = options;
  script->host = host;
  script->files = g_ptr_array_new_with_free_func(g_free);
  script->written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return script;
}

// An abandoned state may be half way through anything, so it and what it holds are left alone for good.
void script_free(Script *script) {
  if (!script) return;
  static GSList *abandoned;
  if (script->L && !script->abandoned && sigsetjmp(script->watchdog.escape, 0) == 0) {
    watchdog_start(&script->watchdog);  // a trusted script may have finalizers
    lua_close(script->L);
    script->L = NULL;
  }
  watchdog_clear(&script->watchdog);
  arena_clear(&script->scratch);
  g_clear_pointer(&script->files, g_ptr_array_unref);
  g_clear_pointer(&script->written, g_hash_table_unref);
  if (script->L) {
    abandoned = g_slist_prepend(abandoned, script);
  } else {
    g_free(script);
  }
}

static bool fail_with_stop(const Script *script, Error *error) {
  return error_at(error, script->stop.file[0] ? script->stop.file : NULL, script->stop.line);
}

static bool explain_outcome(Script *script, int status, Error *error) {
  if (script->watchdog.expired)
    return fail(error,
                "the script ran past its timeout of %g s without rendering; is there an endless loop? (--timeout "
                "changes the limit)",
                script->options->timeout) ||
           fail_with_stop(script, error);
  if (script->exiting)
    return script->exit_status == 0 || fail(error, "the script called os.exit(%d)", script->exit_status) ||
           fail_with_stop(script, error);
  if (status == LUA_OK) return true;
  const char *message =
      lua_type(script->L, -1) == LUA_TSTRING ? lua_tostring(script->L, -1) : "an error without a message";
  if (status == LUA_ERRMEM || g_str_has_suffix(message, "not enough memory"))
    return fail(error, "the script needs more than the limit of 2 GiB of memory") || fail_with_stop(script, error);
  error_from_message(script, message, error);
  return error_at(error, script->scene->script, 0);
}

// Every way into Lua goes through here.
static bool protect(Script *script, lua_CFunction body, Call *call, Error *error) {
  lua_State *L = script->L;
  if (script->abandoned) return explain_outcome(script, LUA_ERRRUN, error);
  script->stop.file[0] = '\0';
  script->exiting = script->updating = false;
  lua_settop(L, 0);
  lua_sethook(L, NULL, 0, 0);
  if (sigsetjmp(script->watchdog.escape, 0) != 0) {
    watchdog_stop(&script->watchdog);
    script->abandoned = true;
    note_stop(script, script->L);
    return explain_outcome(script, LUA_ERRRUN, error);
  }
  lua_pushcfunction(L, locate_error);
  lua_pushcfunction(L, body);
  lua_pushlightuserdata(L, call);
  watchdog_start(&script->watchdog);
  int status = lua_pcall(L, 1, 0, 1);
  watchdog_stop(&script->watchdog);
  return explain_outcome(script, status, error);
}

static int open_libraries(lua_State *L) {
  const ScriptOptions *options = script_of(L)->options;
  lua_pushboolean(L, !options->trusted);
  lua_setfield(L, LUA_REGISTRYINDEX, "LUA_NOENV");
  luaL_openlibs(L);
  api_open(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, API_KEY);
  lua_setglobal(L, "ml");
  lua_newtable(L);
  lua_pushstring(L, script_of(L)->scene->script);
  lua_rawseti(L, -2, 0);
  for (int i = 0; options->arguments && options->arguments[i]; i++) {
    lua_pushstring(L, options->arguments[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setglobal(L, "arg");
  sandbox_open(L);
  return 0;
}

static bool start(Script *script, Error *error) {
  script->L = lua_newstate(allocate, script);
  if (!script->L) return fail(error, "not enough memory for Lua");
  *(Script **)lua_getextraspace(script->L) = script;
  if (!watchdog_init(&script->watchdog, script->L, stop_if_due, script->options->timeout)) {
    script->abandoned = true;
    script->watchdog.L = NULL;
    return fail(error, "cannot start the timer for --timeout");
  }
  return protect(script, open_libraries, NULL, error);
}

static bool push_callback(lua_State *L, const char *name) {
  lua_getfield(L, LUA_REGISTRYINDEX, API_KEY);
  lua_pushstring(L, name);
  bool defined = lua_rawget(L, -2) != LUA_TNIL;
  lua_remove(L, -2);
  if (!defined) lua_pop(L, 1);
  return defined;
}

static void refuse_global_callback(lua_State *L, const char *name) {
  if (push_callback(L, name)) return;
  lua_pushglobaltable(L);
  lua_pushstring(L, name);
  if (lua_rawget(L, -2) != LUA_TFUNCTION) return;
  lua_Debug function;
  lua_getinfo(L, ">S", &function);
  Error error;
  fail(&error, "a global function '%s' is never called; did you mean 'ml.%s'?", name, name);
  if (function.source[0] == '@') error_at(&error, function.source + 1, function.linedefined);
  raise_error(L, &error);
}

static int run_chunk(lua_State *L) {
  const Call *call = lua_touserdata(L, 1);
  const char *const *arguments = script_of(L)->options->arguments;
  (call->answer ? load_shipped_file : load_user_file)(L, call->text);
  int count = 0;
  for (; arguments && arguments[count]; count++) {
    luaL_checkstack(L, 1, "too many arguments");
    lua_pushstring(L, arguments[count]);
  }
  lua_call(L, count, 0);
  refuse_global_callback(L, "update");
  refuse_global_callback(L, "keypressed");
  return 0;
}

bool script_run_file(Script *script, const char *path, Error *error) {
  return start(script, error) && protect(script, run_chunk, &(Call){path}, error);
}

bool script_run_shipped(Script *script, const char *name, Error *error) {
  return start(script, error) && protect(script, run_chunk, &(Call){name, .answer = true}, error);
}

void call_update(lua_State *L, double time, double step) {
  Script *script = script_of(L);
  script->scene->time = time;
  script->started = true;
  scene_drop_frame_captions(script->scene);
  lua_pushcfunction(L, locate_error);
  int handler = lua_gettop(L), status = LUA_OK;
  if (push_callback(L, "update")) {
    lua_pushnumber(L, time);
    lua_pushnumber(L, step);
    script->updating = true;
    status = lua_pcall(L, 2, 0, handler);
    script->updating = false;
  }
  if (status != LUA_OK) lua_error(L);
  lua_pop(L, 1);
}

void step_to(lua_State *L, double time) {
  Script *script = script_of(L);
  double fps = script->options->fps;
  if (script->started && fabs((time - script->scene->time) * fps - 1) < FRAME_SLACK) {  // a film's next frame
    call_update(L, fabs(time * fps - round(time * fps)) < FRAME_SLACK ? round(time * fps) / fps : time, 1 / fps);
    return;
  }
  if (!script->started && !script->moved_param) call_update(L, 0, 0);
  while (!script->moved_param && script->scene->time < time - FRAME_SLACK / fps && push_callback(L, "update")) {
    lua_pop(L, 1);
    double before = script->scene->time, frame = floor(before * fps + FRAME_SLACK) + 1;
    bool whole = frame <= time * fps + FRAME_SLACK;
    call_update(L, whole ? frame / fps : time,
                whole && before == (frame - 1) / fps ? 1 / fps : (whole ? frame / fps : time) - before);
  }
  if (!script->moved_param && fabs(script->scene->time - time) > FRAME_SLACK / fps) script->scene->time = time;
}

static int update(lua_State *L) {
  const Call *call = lua_touserdata(L, 1);
  call_update(L, call->time, call->step);
  return 0;
}

bool script_update(Script *script, double time, double step, Error *error) {
  return protect(script, update, &(Call){.time = time, .step = step}, error);
}

static int step(lua_State *L) {
  step_to(L, ((const Call *)lua_touserdata(L, 1))->time);
  return 0;
}

bool script_step_to(Script *script, double time, Error *error) {
  return protect(script, step, &(Call){.time = time}, error);
}

static int press_key(lua_State *L) {
  Call *call = lua_touserdata(L, 1);
  if (!push_callback(L, "keypressed")) return 0;
  lua_pushstring(L, call->text);
  lua_call(L, 1, 1);
  call->answer = lua_toboolean(L, -1);
  return 0;
}

bool script_press_key(Script *script, const char *key, bool *claimed, Error *error) {
  Call call = {key};
  bool pressed = protect(script, press_key, &call, error);
  *claimed = call.answer;
  return pressed;
}

static int measure(lua_State *L) {
  Call *call = lua_touserdata(L, 1);
  if (!push_callback(L, "measure")) return raise_message(L, "ml.measure is not defined");
  lua_Debug function;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">S", &function);
  push_picture(L, call->picture);
  lua_call(L, 1, 1);
  Value table = value_from_lua(L, -1, scratch_begin(L));
  bool valid = value_is_table(&table);
  for (size_t i = 0; valid && i < table.count; i++) valid = table.items[i].kind == VALUE_NUMBER;
  if (!valid) {
    Error error;
    fail(&error, "ml.measure must return a table of named numbers, as in { brightness = 0.5 }");
    if (function.source[0] == '@') error_at(&error, function.source + 1, function.linedefined);
    return raise_error(L, &error);
  }
  table.kind = VALUE_TABLE;
  call->table = document_new(&table);
  return 0;
}

Document *script_measure(Script *script, const Picture *picture, Error *error) {
  Call call = {.picture = picture};
  if (protect(script, measure, &call, error) && !call.table) fail(error, "ml.measure did not return");
  return call.table;
}

// As in the standalone interpreter, the line is tried as an expression first.
static int evaluate(lua_State *L) {
  const char *line = ((const Call *)lua_touserdata(L, 1))->text,
             *expression = lua_pushfstring(L, "return %s", line);
  lua_getglobal(L, "print");
  int printer = lua_gettop(L);
  if (luaL_loadbufferx(L, expression, strlen(expression), "=(prompt)", "t") != LUA_OK) {
    lua_pop(L, 1);
    if (luaL_loadbufferx(L, line, strlen(line), "=(prompt)", "t") != LUA_OK) return lua_error(L);
  }
  lua_call(L, 0, LUA_MULTRET);
  if (lua_gettop(L) > printer) lua_call(L, lua_gettop(L) - printer, 0);
  return 0;
}

bool script_evaluate(Script *script, const char *line, Error *error) {
  return protect(script, evaluate, &(Call){line}, error);
}

static int defines(lua_State *L) {
  Call *call = lua_touserdata(L, 1);
  call->answer = push_callback(L, call->text);
  return 0;
}

bool script_defines(Script *script, const char *callback) {
  Call call = {callback};
  Error abandoned;
  return protect(script, defines, &call, &abandoned) && call.answer;
}
