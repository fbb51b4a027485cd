#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "os/posix.h"

char *os_program_path(void) { return g_file_read_link("/proc/self/exe", NULL); }

void posix_widen_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

// The driver's blocks come from the heap too. So it is grown in one step, and that stretch gets huge pages.
void os_keep_freed_memory(OsKeeping keeping) {
#ifdef __GLIBC__
  enum { DEFAULT_MMAP_MAX = 65536, SLACK = 64 << 20 };
  int kept = (int)MIN(keeping == OS_KEEP_IMAGES ? 256 << 20 : 1792 << 20, os_memory_limit() / 4);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, kept + SLACK);
  if (keeping == OS_KEEP_FOR_ALL_THREADS) mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  void *stretch = g_try_malloc((size_t)kept);
  os_prefer_huge_pages(stretch, (size_t)kept);
  g_free(stretch);
  mallopt(M_MMAP_MAX, DEFAULT_MMAP_MAX);
#endif
}

void os_prefer_huge_pages(void *block, size_t bytes) {
  enum { HUGE_PAGE = 2 << 20 };
  size_t before = -(uintptr_t)block % HUGE_PAGE;
  if (block && bytes >= before + HUGE_PAGE)
    madvise((char *)block + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

// A job on a cluster is given only some of the machine's cores.
int os_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)g_get_num_processors();
}

GThread *os_thread_new(const char *name, GThreadFunc run, void *user) { return g_thread_new(name, run, user); }

void posix_read_times(const struct stat *status, OsFile *file) {
  file->modified = posix_nanoseconds(status->st_mtim);
  file->changed = posix_nanoseconds(status->st_ctim);
}

bool os_file_describes_process(const char *path) {
  struct statfs system;
  return statfs(path, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

int os_create_scratch(void) { return memfd_create("moonlit", MFD_CLOEXEC); }

int os_create_nameless(const char *folder) { return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666); }

bool os_clone(const char *original, const char *path) {
  int from = open(original, O_RDONLY | O_CLOEXEC), to = from < 0 ? -1 : os_create(path, true);
  bool is_cloned = to >= 0 && ioctl(to, FICLONE, from) == 0;
  if (from >= 0) close(from);
  if (to >= 0) close(to);
  if (to >= 0 && !is_cloned) unlink(path);
  return is_cloned;
}

bool os_name_nameless(int descriptor, const char *path) {
  g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", descriptor);
  return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

// In a container, /proc may know the process by another number than getpid does.
char *os_path_of_nameless(int descriptor) {
  g_autofree char *process = g_file_read_link("/proc/self", NULL);
  return g_strdup_printf("/proc/%s/fd/%d", process ? process : "self", descriptor);
}

// OpenGL comes from EGL's devices, which need no display.

enum { MAX_DEVICES = 32 };

#define EGL_FUNCTIONS(X) \
  X(BindAPI)             \
  X(CreateContext) X(DestroyContext) X(GetProcAddress) X(Initialize) X(MakeCurrent) X(ReleaseThread) X(Terminate)
#define EGL_MEMBER(name) __typeof__(&egl##name) name;
#define EGL_LOAD(name) egl.name = (__typeof__(egl.name))os_library_symbol(library, "egl" #name);

static struct { EGL_FUNCTIONS(EGL_MEMBER) } egl;

// On first use, so that the path tracer also runs where the library is not installed.
static void *load_egl(void *unused) {
  g_autofree char *cause = NULL;
  void *library = os_library_open("libEGL.so.1", &cause);
  if (!library) return NULL;
  EGL_FUNCTIONS(EGL_LOAD)
  return library;
}

static bool has_egl(void) {
  static GOnce once = G_ONCE_INIT;
  return g_once(&once, load_egl, NULL) != NULL;
}

struct OsGl {
  EGLDisplay display;
  EGLContext context;
};

// All contexts of a device have the same display, and terminating it would destroy them all.
G_LOCK_DEFINE_STATIC(displays);
static GSList *displays;  // with an entry for each context

static int query_devices(EGLDeviceEXT devices[MAX_DEVICES]) {
  if (!has_egl()) return 0;
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)egl.GetProcAddress("eglQueryDevicesEXT");
  EGLint count = 0;
  return query && query(MAX_DEVICES, devices, &count) ? count : 0;
}

int os_gl_count_devices(void) { return query_devices((EGLDeviceEXT[MAX_DEVICES]){0}); }

static EGLDeviceEXT device_at(int number) {
  EGLDeviceEXT devices[MAX_DEVICES];
  return number < query_devices(devices) ? devices[number] : NULL;
}

const char *os_gl_gpu_name(int device) {
  PFNEGLQUERYDEVICESTRINGEXTPROC query =
      (PFNEGLQUERYDEVICESTRINGEXTPROC)egl.GetProcAddress("eglQueryDeviceStringEXT");
  const char *extensions = query ? query(device_at(device), EGL_EXTENSIONS) : NULL;
  if (!extensions || !strstr(extensions, "EGL_EXT_device_drm")) return NULL;
  const char *file = query(device_at(device), EGL_DRM_DEVICE_FILE_EXT);
  return file ? file : "no device file";
}

const char *os_gl_advice(void) { return "without a GPU, install libegl1, libegl-mesa0 and libgl1-mesa-dri"; }

static EGLDisplay open_display(EGLDeviceEXT device) {
  PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
      (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl.GetProcAddress("eglGetPlatformDisplayEXT");
  G_LOCK(displays);
  EGLDisplay display = get_display ? get_display(EGL_PLATFORM_DEVICE_EXT, device, NULL) : NULL;
  if (display && !egl.Initialize(display, NULL, NULL)) display = NULL;
  if (display) displays = g_slist_prepend(displays, display);
  G_UNLOCK(displays);
  return display;
}

static void close_display(EGLDisplay display) {
  G_LOCK(displays);
  displays = g_slist_remove(displays, display);
  if (!g_slist_find(displays, display)) egl.Terminate(display);
  G_UNLOCK(displays);
}

// These are EGL_KHR_create_context's attributes, which EGL 1.4 takes too.
static EGLContext create_context(EGLDisplay display, const OsGl *shared, bool is_debug, bool reports_resets) {
  const EGLint attributes[][2] = {{EGL_CONTEXT_MAJOR_VERSION_KHR, 3},
                                  {EGL_CONTEXT_MINOR_VERSION_KHR, 3},
                                  {EGL_CONTEXT_OPENGL_PROFILE_MASK_KHR, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT_KHR},
                                  {EGL_CONTEXT_FLAGS_KHR, is_debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0},
                                  {reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR : EGL_NONE,
                                   EGL_LOSE_CONTEXT_ON_RESET_KHR},
                                  {EGL_NONE}};
  return egl.CreateContext(display, EGL_NO_CONFIG_KHR, shared ? shared->context : EGL_NO_CONTEXT, attributes[0]);
}

OsGl *os_gl_open(int device, bool is_debug, const OsGl *shared) {
  OsGl *gl = g_new0(OsGl, 1);
  gl->display = open_display(device_at(device));
  if (gl->display && egl.BindAPI(EGL_OPENGL_API)) {
    gl->context = create_context(gl->display, shared, is_debug, true);
    if (!gl->context) gl->context = create_context(gl->display, shared, is_debug, false);
  }
  if (gl->context) return gl;
  os_gl_close(gl);
  return NULL;
}

// Closing the thread's last context forgets which API was bound.
bool os_gl_make_current(OsGl *gl) {
  return egl.BindAPI(EGL_OPENGL_API) && egl.MakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
}

void os_gl_release(OsGl *gl) { egl.MakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

OsGlFunction os_gl_function(const char *name) { return egl.GetProcAddress(name); }

void os_gl_close(OsGl *gl) {
  if (gl->context) egl.DestroyContext(gl->display, gl->context);
  if (gl->display) close_display(gl->display);
  g_free(gl);
}

void os_gl_leave_thread(void) {
  if (has_egl()) egl.ReleaseThread();
}
