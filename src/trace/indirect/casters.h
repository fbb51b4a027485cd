// The surfaces that throw one source's photons, each with the number that it deserves.
#pragma once

#include "rays/patch.h"
#include "trace/estimate/work.h"

// Whether photons carry what it bends of this source's light. A lamp that rays cannot meet is never refracted, nor
// is one by glass that casts no shadow. `lamp` is NULL for the environment.
static inline bool object_refracts_photons(const World *world, unsigned object, const Lamp *lamp) {
  const RayMaterial *material = world_material(world, object);
  return material->is_glass && !material->is_clear_sheet &&
         (!lamp || (lamp->can_be_met && stage_blocks_light(&world->stage->objects[object], lamp->staged)));
}

// For a ray to a glowing thing.
static inline Shadowing glow_shadowing(bool has_photons) {
  return (Shadowing){
      .takes_mean = true, .passes_glass = true, .leaves_bent_light = has_photons, .ends_at_glow = true};
}

// A lamp by itself, or one that is picked from many. Rays find the reflections of GLOW by
// themselves.
typedef enum SourceKind { ONE_LAMP, NEARBY_LAMPS, DISTANT_LAMPS, SKY_PEAKS, GLOW } SourceKind;

typedef struct Caster {
  Patch patch;
  float area;
  float density;     // of its photons, in a square metre
  float for_size;    // as many as its size in the picture asks for
  uint32_t end;      // the number that casters_allot gave it and all before it
  float stands_for;  // the area that each of those does
} Caster;

// `lamp` is NULL unless it is ONE_LAMP. `budget` is the number for a lamp
// that lights nothing else.
GArray *casters_find(const Work *work, SourceKind kind, const Lamp *lamp, float budget);

// How many they deserve together.
double casters_photons(const GArray *casters);
// Shares about `count` among them, and returns how many that makes.
int casters_allot(GArray *casters, int count);

// Where one of those starts. As the lamp moves, a caster keeps its photons but for the last few, so that a caustic
// does not shimmer.
typedef struct PhotonStart {
  const Caster *caster;
  uint32_t seed, number;  // the caster's own
} PhotonStart;

PhotonStart casters_start(const GArray *casters, uint32_t photon);
