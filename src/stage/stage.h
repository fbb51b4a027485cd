// A scene, resolved: what a renderer reads. A stage never changes, owns all that it points to, and knows neither GL
// nor Lua, so any thread may read it while the script goes on. Make it and let go of it on the scene's thread.
#pragma once

#include "scene/camera.h"
#include "scene/marks.h"
#include "scene/scene.h"
#include "stage/derived.h"
#include "stage/environment.h"
#include "stage/lights.h"
#include "stage/materials.h"

typedef struct StageObject {
  Mesh *mesh;     // with tangents if its material needs them; faceted under flat interpolation
  Affine world;   // from its mesh's space
  Bounds bounds;  // in the world; may be larger than the triangles
  guint material;
  float thickness;  // in metres: its material's, scaled; or an estimate from its shape
  int id, part;     // as the views of those names show them
  int number;       // its place among the scene's objects; see stage_blocks_light
  bool is_part, casts_shadow;
  bool is_refined;  // it is so large that its mesh was divided around the camera; see stage/refine.h
} StageObject;

// Equal keys mean equal content, also from one run of a script to the next.
typedef struct StageKeys {
  uint64_t geometry;    // the meshes and where they are
  uint64_t visibility;  // that, the camera, and all else that decides the surface at each sample, with its texels
  uint64_t lights;      // the lamps, the environment, and the settings that shading reads
  uint64_t materials;   // each object's, whole
  uint64_t transport;   // all of the above and the seed: everything but the view, the paths and the finish
} StageKeys;

typedef struct Stage {
  Resource resource;
  Settings *settings;  // a copy of its own
  Viewpoint viewpoint;
  double near, far;  // the camera's, or 0 where they are not set
  double time;
  long seed;
  StageObject *objects;  // visible, with triangles, in the order of the scene's Layout
  StageMaterial *materials;
  StageLight *lights;  // visible, as created
  guint object_count, material_count, light_count;
  StageEnvironment environment;
  StageKeys keys;
  Arena arena;
  GPtrArray *assets;  // a reference to each mesh, image and shader above
} Stage;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, resource_unref)

// `derived` keeps costly results, such as tangents and cleaned panoramas, for later stages.
Stage *stage_new(const Scene *scene, const Settings *settings, long seed, Derived *derived, Error *error);
// A stage with only this material, which need not be on any object.
Stage *stage_of_material(const Scene *scene, const Material *material, Error *error);

static inline const StageMaterial *stage_material(const Stage *stage, guint object) {
  return &stage->materials[stage->objects[object].material];
}

// A light's parent does not block it; nor do the parts of a model that is its parent.
static inline bool stage_blocks_light(const StageObject *object, const StageLight *light) {
  return object->casts_shadow && object->number != light->parent_number &&
         !(object->is_part && object->id == light->parent_model_id);
}
