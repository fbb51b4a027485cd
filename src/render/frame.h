// What the passes share: the renderer's lasting GL state, and what is worked out anew for each picture.
#pragma once

#include "gpu/buffer.h"
#include "gpu/copies.h"
#include "gpu/target.h"
#include "render/blocks.h"
#include "render/renderer.h"

typedef struct ShadowStore {
  GLuint texture, framebuffer, samplers[2];
  int size, layers;
  uint64_t *contents;  // a fingerprint of what each layer holds
  GpuBuffer block, instances;
} ShadowStore;

// Fingerprints of what the radiance target shows.
typedef struct HeldPicture {
  uint64_t surroundings;
  uint64_t *looks;  // one for each item
} HeldPicture;

struct Renderer {
  GpuContext *context;
  Programs *programs;
  Copies *copies;
  Layout layout;  // of the latest frame
  GLuint split_sum, empty_vertex_array, map_samplers[MAP_ROLE_COUNT];
  GpuBuffer frame_block, materials, lights, clusters, instances, pairs;
  Target radiance, display_sum, linear, display, probe;
  ShadowStore shadows;
  HeldPicture held;
};

typedef enum Purpose { PURPOSE_PICTURE, PURPOSE_SURVEY, PURPOSE_PROBE } Purpose;

typedef struct Tile {
  int x, y, width, height;
} Tile;

// A material as this frame draws it.
typedef struct Look {
  const Material *material;
  Shading shading;
  Interpolation interpolation;
  bool blended;
  int row;               // in the material table; equal materials share one
  uint64_t kind;         // equal for looks that differ in nothing but their row
  uint64_t fingerprint;  // of its kind and its row's values
} Look;

// An object to draw.
typedef struct Item {
  guint object;  // in the layout
  bool in_view, seen_from_outside;
  double depth, farthest;  // of its centre, and of its bounds
} Item;

typedef struct Frame {
  Renderer *renderer;
  const Scene *scene;
  const Settings *settings;
  Purpose purpose;
  RenderStats *stats;
  double nudge;  // see renderer_survey

  gint64 lap_start;
  Viewpoint viewpoint;
  double near, far;
  GArray *items;  // of Item: what may be in view
  GArray *looks;  // of Look
  guint *look_of_object;
  bool draws_by_material;  // there are so few that each has its own page and draws, which sort by depth better
  GPtrArray *lights;       // of PlacedLight, in the order of the light array
  bool clustered;
  GArray *batches;   // of Batch
  GString *defines;  // that every forward program gets
  FrameBlock block;
} Frame;

// Fill in the first six members, and zero the rest.
bool frame_begin(Frame *frame, Error *error);
void frame_clear(Frame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)

static inline const Layout *frame_layout(const Frame *frame) { return &frame->renderer->layout; }
static inline const Look *frame_look(const Frame *frame, guint object) {
  return &g_array_index(frame->looks, Look, frame->look_of_object[object]);
}
// Whether it shows light, as against data, which takes the nearest surface at each pixel's centre.
bool frame_shows_light(const Frame *frame);
int frame_samples(const Frame *frame);
// Sets the projection so that each pixel of the tile looks through `place` within it, and uploads the block.
void frame_aim(Frame *frame, Tile tile, const double place[2], int pass);
void frame_upload_block(Frame *frame);
// Adds the time since the last lap to a pass's.
void frame_lap(Frame *frame, Pass pass);
// Runs a fragment shader over the viewport: make it current, set its uniforms, then draw.
GLuint frame_use_screen_program(const Frame *frame, const char *fragment, const char *defines, Error *error);
void frame_draw_screen(const Frame *frame);
