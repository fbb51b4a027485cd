#include "render/frame.h"

#include <cglm/cam.h>
#include <string.h>

#include "render/batches.h"
#include "render/clusters.h"
#include "render/environment.h"
#include "render/faults.h"
#include "render/lights.h"
#include "render/looks.h"
#include "render/shadows.h"
#include "render/visibility.h"

bool frame_shows_light(const Frame *frame) {
  return frame->purpose == PURPOSE_PICTURE && view_is_light((View)frame->settings->view);
}

int frame_samples(const Frame *frame) {
  bool covers = frame->purpose == PURPOSE_PICTURE && frame->settings->view == VIEW_COVERAGE;
  return frame_shows_light(frame) || covers ? frame->settings->samples : 1;
}

static bool needs_lights(const Frame *frame) {
  if (frame->purpose != PURPOSE_PICTURE) return frame->purpose == PURPOSE_PROBE;
  switch (frame->settings->view) {
    case VIEW_BRDF_D:
    case VIEW_BRDF_F:
    case VIEW_BRDF_VIS:
    case VIEW_TERMS:
    case VIEW_SHADOW:
    case VIEW_LIGHT_COUNT:
    case VIEW_FALSE_COLOR: return true;
    default: return frame_shows_light(frame);
  }
}

static void describe_camera(Frame *frame) {
  const Viewpoint *viewpoint = &frame->viewpoint;
  FrameBlock *block = &frame->block;
  for (int i = 0; i < 3; i++) v3_store(viewpoint->frame.axis[i], block->camera_axes[i]);
  v3_store(viewpoint->frame.origin, block->camera_position);
  block->time = (float)frame->scene->time;
  v3_store(frame->settings->ambient, block->ambient_light);
  block->ambient_light[3] = 1;
}

static void define_view(Frame *frame) {
  View view = (View)frame->settings->view;
  define_flag(frame->defines, "PROBING", frame->purpose == PURPOSE_PROBE);
  define_flag(frame->defines, "MULTISCATTER", frame->settings->multiscatter);
  define_flag(frame->defines, "AMBIENT_LIGHT", v3_largest(frame->settings->ambient) > 0);
  define_number(frame->defines, "DETAIL",
                view == VIEW_BRDF_F                            ? DETAIL_FRESNEL
                : view == VIEW_BRDF_D || view == VIEW_BRDF_VIS ? DETAIL_LOBE
                                                               : DETAIL_TALLIES);
}

// Along the camera's rays, so that outlines stay where they are. Orthographic depth is even, and needs less.
static void nudge_objects(Frame *frame) {
  const Affine *camera = &frame->viewpoint.frame;
  for (guint i = 0; i < frame_layout(frame)->objects->len; i++) {
    Affine *world = &g_array_index(frame_layout(frame)->objects, PlacedObject, i).world;
    double share = frame->nudge * fmod(i * 0.6180339887, 1);
    Vec3 away = frame->viewpoint.orthographic ? v3_scale(camera->axis[2], (frame->near - frame->far) / 50)
                                              : v3_sub(world->origin, camera->origin);
    world->origin = v3_step(world->origin, away, share);
    for (int axis = 0; axis < 3 && !frame->viewpoint.orthographic; axis++)
      world->axis[axis] = v3_scale(world->axis[axis], 1 + share);
  }
}

bool frame_begin(Frame *frame, Error *error) {
  Renderer *renderer = frame->renderer;
  frame->lap_start = g_get_monotonic_time();
  if (!camera_check_aim(frame->scene->camera, error) || !scene_check_light_limits(frame->scene, error))
    return false;
  copies_drop_orphans(renderer->copies);
  layout_fill(&renderer->layout, frame->scene);
  frame->viewpoint = camera_viewpoint(frame->scene->camera, frame->settings->size);
  frame->defines = g_string_new("");
  describe_camera(frame);
  define_view(frame);
  visibility_find(frame);
  if (frame->nudge != 0) nudge_objects(frame);
  looks_gather(frame);
  lights_gather(frame, needs_lights(frame));
  clusters_build(frame);
  if (!environment_bind(frame, needs_lights(frame), error)) return false;
  frame_upload_block(frame);
  frame_lap(frame, PASS_PREPARE);
  if (!shadows_update(frame, error)) return false;
  frame_lap(frame, PASS_SHADOWS);
  frame->batches = batches_build(frame, frame->items, frame->viewpoint.frame.origin, false, &renderer->instances);
  frame_lap(frame, PASS_PREPARE);
  return true;
}

void frame_clear(Frame *frame) {
  g_clear_pointer(&frame->items, g_array_unref);
  g_clear_pointer(&frame->looks, g_array_unref);
  g_clear_pointer(&frame->batches, g_array_unref);
  g_clear_pointer(&frame->lights, g_ptr_array_unref);
  g_clear_pointer(&frame->look_of_object, g_free);
  if (frame->defines) g_string_free(g_steal_pointer(&frame->defines), true);
}

// The picture is drawn upside down, so that GL's first row is the top one, as in an Image.
void frame_aim(Frame *frame, Tile tile, const double place[2], int pass) {
  const Viewpoint *view = &frame->viewpoint;
  double spread = view->orthographic ? 1 : frame->near, x = tile.x + place[0] - 0.5, y = tile.y + place[1] - 0.5;
  double pixel = 2 * spread * view->half_height / view->height;
  float left = (float)((x - view->width / 2.0) * pixel),
        right = (float)((x + tile.width - view->width / 2.0) * pixel);
  float first = (float)((view->height / 2.0 - y) * pixel),
        last = (float)((view->height / 2.0 - y - tile.height) * pixel);
  mat4 projection, turn = GLM_MAT4_IDENTITY_INIT, product;
  (view->orthographic ? glm_ortho : glm_frustum)(left, right, first, last, (float)frame->near, (float)frame->far,
                                                 projection);
  for (int i = 0; i < 9; i++) turn[i / 3][i % 3] = frame->block.camera_axes[i % 3][i / 3];
  glm_mat4_mul(projection, turn, product);
  memcpy(frame->block.clip_from_offset, product, sizeof product);
  frame->block.corner[0] = tile.x;
  frame->block.corner[1] = tile.y;
  frame->block.noise_phase = (float)fmod(pass * 0.6180339887, 1);
  frame_upload_block(frame);
}

void frame_upload_block(Frame *frame) {
  buffer_fill(&frame->renderer->frame_block, &frame->block, sizeof frame->block, 0);
  buffer_bind_block(&frame->renderer->frame_block, BLOCK_FRAME);
}

void frame_lap(Frame *frame, Pass pass) {
  if (!frame->stats) return;
  glFinish();
  gint64 now = g_get_monotonic_time();
  frame->stats->seconds[pass] += (double)(now - frame->lap_start) / G_USEC_PER_SEC;
  frame->lap_start = now;
}

GLuint frame_use_screen_program(const Frame *frame, const char *fragment, const char *defines, Error *error) {
  Recipe recipe = {"screen.vert", fragment, defines, {fault_swap(frame->settings, true)}};
  return programs_use(frame->renderer->programs, &recipe, error);
}

void frame_draw_screen(const Frame *frame) {
  glDisable(GL_CULL_FACE);
  glBindVertexArray(frame->renderer->empty_vertex_array);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}
