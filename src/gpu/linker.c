#include "gpu/linker.h"

#include "os/os.h"

struct Linker {
  const GpuContext *context;
  GThread *thread;
  GMutex lock;
  GCond changed;
  GQueue waiting;
  GLuint linking;  // or 0
  bool stops;
};

// Another context is sure to see the result only after glFinish.
static void compile_and_link(GLuint program) {
  GLuint shaders[2];
  GLsizei count = 0;
  glGetAttachedShaders(program, G_N_ELEMENTS(shaders), &count, shaders);
  for (int i = 0; i < count; i++) glCompileShader(shaders[i]);
  glLinkProgram(program);
  glFinish();
}

// Waits for one. Returns 0 when it is time to stop.
static GLuint next_program(Linker *linker) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);
  linker->linking = 0;
  g_cond_broadcast(&linker->changed);
  while (!linker->stops && !linker->waiting.length) g_cond_wait(&linker->changed, &linker->lock);
  if (!linker->stops) linker->linking = GPOINTER_TO_UINT(g_queue_pop_head(&linker->waiting));
  return linker->linking;
}

static void stop(Linker *linker) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);
  linker->stops = true;
  g_cond_broadcast(&linker->changed);
}

// Without a second context it does nothing, and each program is linked when it is needed.
static void *link_programs(void *data) {
  Linker *linker = data;
  OsGl *companion = gpu_open_companion(linker->context);
  if (companion && os_gl_make_current(companion)) {
    for (GLuint program = next_program(linker); program; program = next_program(linker)) compile_and_link(program);
    os_gl_release(companion);
  }
  if (companion) os_gl_close(companion);
  os_gl_leave_thread();
  stop(linker);
  return NULL;
}

Linker *linker_new(const GpuContext *context) {
  Linker *linker = g_new0(Linker, 1);
  linker->context = context;
  g_mutex_init(&linker->lock);
  g_cond_init(&linker->changed);
  linker->thread = os_thread_new("linker", link_programs, linker);
  return linker;
}

void linker_free(Linker *linker) {
  stop(linker);
  g_thread_join(linker->thread);
  g_queue_clear(&linker->waiting);
  g_mutex_clear(&linker->lock);
  g_cond_clear(&linker->changed);
  g_free(linker);
}

void linker_add(Linker *linker, GLuint program) {
  glFlush();
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);
  g_queue_push_tail(&linker->waiting, GUINT_TO_POINTER(program));
  g_cond_broadcast(&linker->changed);
}

void linker_take(Linker *linker, GLuint program) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);
  g_queue_remove(&linker->waiting, GUINT_TO_POINTER(program));
  while (linker->linking == program) g_cond_wait(&linker->changed, &linker->lock);
}

void linker_wait(Linker *linker) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&linker->lock);
  while (!linker->stops && (linker->linking || linker->waiting.length))
    g_cond_wait(&linker->changed, &linker->lock);
}
