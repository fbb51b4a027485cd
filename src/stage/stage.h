// A scene, resolved: what a renderer reads. A stage never changes, owns all that it points to, and knows neither GL
// nor Lua, so any thread may read it while the script goes on. Make it on the scene's thread.
#pragma once

#include "scene/camera.h"
#include "scene/marks.h"
#include "scene/scene.h"
#include "stage/derived.h"
#include "stage/environment.h"
#include "stage/lights.h"
#include "stage/materials.h"
#include "stage/passes.h"

typedef struct StageObject {
  Mesh *mesh;          // with tangents if its material needs them; faceted under flat interpolation
  Affine world;        // from its mesh's space
  Bounds bounds;       // in the world; may be larger than the triangles
  Vec3 refined_about;  // if it `is_refined`, the point of its own mesh from which this one is measured
  guint material;
  float thickness;                    // in metres: its material's, scaled; or an estimate from its shape
  float own_scale[3], own_origin[3];  // from its mesh's space to s.object_position; 0 unless a shader reads that
  int id, part;                       // as the views of those names show them
  int number;                         // its place among the scene's objects; see stage_blocks_light
  bool is_part, casts_shadow;
  bool is_refined;  // it is so large that its mesh was divided around the camera; see stage/refine.h
} StageObject;

typedef struct StageFog {
  Affine world;  // from the cube of side 1 around the origin
  Vec3 color;
  double density, anisotropy, falloff, noise, noise_size;
} StageFog;

typedef struct Stage {
  Resource resource;
  Settings *settings;  // a copy of its own
  Viewpoint viewpoint;
  Viewpoint whole_view;  // the camera's own, which stays when the stage is reframed
  double near, far;      // the camera's, or 0 where they are not set
  double time;
  const struct Stage *other_frame;  // that a flow view compares it with; NULL if nothing moves
  int64_t seed;
  bool is_indirect;  // settings.indirect holds: all lights have shadows, and the stand-ins for bounces are left out
  StageObject *objects;  // visible, with triangles, in the order of the scene's Layout
  StageMaterial *materials;
  StageLight *lights;  // visible, as created
  StageFog *fogs;      // visible, with some density and some volume
  guint object_count, material_count, light_count, fog_count;
  StageEnvironment environment;
  ShaderValues *effects;  // for each of settings_effect_count
  uint64_t keys[STAGE_KEY_COUNT];
  Arena arena;
  GPtrArray *assets;  // a reference to each mesh, image and shader above
} Stage;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, resource_unref)

// `derived` keeps costly results, such as tangents and cleaned panoramas, for later stages.
Stage *stage_new(Scene *scene, const Settings *settings, int64_t seed, Derived *derived, Error *error);
// The same through another camera than the scene's own.
Stage *stage_through(const Camera *camera, Scene *scene, const Settings *settings, int64_t seed, Derived *derived,
                     Error *error);
// The same things from another viewpoint, and at its size. It has settings of its own.
Stage *stage_reframed(const Stage *stage, const Viewpoint *viewpoint);
// Before the stage is shared. It keeps a reference.
void stage_set_other_frame(Stage *stage, const Stage *other);
// A stage with only this material, which need not be on any object.
Stage *stage_of_material(const Scene *scene, const Material *material, Error *error);

static inline uint64_t stage_key(const Stage *stage, KeySet reads) { return keys_combined(stage->keys, reads); }
static inline void ledger_take_stage(Ledger *ledger, const Stage *stage) {
  memcpy(ledger->keys, stage->keys, sizeof stage->keys);
}

static inline const StageMaterial *stage_material(const Stage *stage, guint object) {
  return &stage->materials[stage->objects[object].material];
}

// A light's parent does not block it; nor do the parts of a model that is its parent.
static inline bool stage_blocks_light(const StageObject *object, const StageLight *light) {
  return object->casts_shadow && object->number != light->parent_number &&
         !(object->is_part && object->id == light->parent_model_id);
}

// Of all that it is.
uint64_t stage_light_key(const StageLight *light);
