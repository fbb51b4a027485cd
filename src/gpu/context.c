#include "gpu/context.h"

#include <glad/gl.h>
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DEVICES = 32, MOST_BLOCK_BYTES = 65536, MOST_TILE_SIDE = 2048 };

static bool wants(const char *mode) {
  const char *modes = g_getenv("MOONLIT_GL");
  return modes && strstr(modes, mode);
}

// GPUs come first, then Mesa's software device.
static int query_devices(EGLDeviceEXT devices[MOST_DEVICES]) {
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  EGLint count = 0;
  return query && query(MOST_DEVICES, devices, &count) ? count : 0;
}

static GpuLimits query_limits(void) {
  GpuLimits limits = {.anisotropy = 1};
  glGetIntegerv(GL_MAX_UNIFORM_BLOCK_SIZE, &limits.block_bytes);
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limits.buffer_texels);
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limits.texture_side);
  if (GLAD_GL_EXT_texture_filter_anisotropic) glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &limits.anisotropy);
  limits.block_bytes = MIN(limits.block_bytes, MOST_BLOCK_BYTES);
  limits.tile_side = MIN(limits.texture_side, MOST_TILE_SIDE);
  return wants("minimum") ? (GpuLimits){16384, 65536, limits.texture_side, 1024, limits.anisotropy} : limits;
}

static void GLAD_API_PTR complain(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                  const GLchar *message, const void *context) {
  if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || source == GL_DEBUG_SOURCE_SHADER_COMPILER ||
      type == GL_DEBUG_TYPE_PERFORMANCE)
    return;
  fprintf(stderr, "OpenGL: %s\n", message);
  ((GpuContext *)context)->complaints++;
}

static bool make_current(GpuContext *context, EGLDeviceEXT device) {
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               3,
                               EGL_CONTEXT_MINOR_VERSION,
                               3,
                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                               EGL_CONTEXT_OPENGL_DEBUG,
                               wants("debug"),
                               EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (!display || !eglInitialize(display, NULL, NULL)) return false;
  context->display = display;
  if (eglBindAPI(EGL_OPENGL_API))
    context->handle = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  return context->handle && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle) &&
         gladLoadGL(eglGetProcAddress);
}

static GpuContext *open_device(EGLDeviceEXT device) {
  GpuContext *context = g_new0(GpuContext, 1);
  if (!make_current(context, device)) {
    gpu_close(context);
    return NULL;
  }
  g_strlcpy(context->renderer, (const char *)glGetString(GL_RENDERER), sizeof context->renderer);
  g_strlcpy(context->version, (const char *)glGetString(GL_VERSION), sizeof context->version);
  context->limits = query_limits();
  if (wants("debug") && GLAD_GL_KHR_debug) {
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(complain, context);
  }
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  return context;
}

GStrv gpu_list_devices(void) {
  EGLDeviceEXT devices[MOST_DEVICES];
  int count = query_devices(devices);
  GStrv names = g_new0(char *, count + 1);
  for (int i = 0; i < count; i++) {
    GpuContext *context = open_device(devices[i]);
    names[i] = g_strdup(context ? context->renderer : "(offers no OpenGL 3.3)");
    gpu_close(context);
  }
  return names;
}

GpuContext *gpu_open(int device, Error *error) {
  EGLDeviceEXT devices[MOST_DEVICES];
  int count = query_devices(devices);
  for (int i = 0; i < count; i++) {
    GpuContext *context = device == GPU_ANY_DEVICE || device == i ? open_device(devices[i]) : NULL;
    if (context) return context;
  }
  if (device == GPU_ANY_DEVICE) {
    fail(error, "no EGL device offers OpenGL 3.3; without a GPU, install libegl-mesa0 and libgl1-mesa-dri");
    return NULL;
  }
  fail(error, "cannot use device %d; the devices are:", device);
  g_auto(GStrv) names = gpu_list_devices();
  for (int i = 0; names[i]; i++) error_append(error, "\n  %d  %s", i, names[i]);
  return NULL;
}

void gpu_close(GpuContext *context) {
  if (!context) return;
  if (context->handle) {
    eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(context->display, context->handle);
  }
  if (context->display) eglTerminate(context->display);
  eglReleaseThread();
  g_free(context);
}

bool gpu_check(GpuContext *context, Error *error) {
  GLenum code = glGetError();
  if (code == GL_OUT_OF_MEMORY) return fail(error, "%s ran out of memory", context->renderer);
  if (code != GL_NO_ERROR)
    return fail(error, "OpenGL error 0x%04x on %s; MOONLIT_GL=debug says more", code, context->renderer);
  return !context->complaints || fail(error, "the debug context complained");
}
