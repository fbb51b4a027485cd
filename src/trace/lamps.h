// Light from lamps. A LightSample's light here is a factor on the lamp's `diffuse` and `specular` colours.
#pragma once

#include "stage/stage.h"
#include "trace/light_tree.h"

typedef struct Lamp {
  vec3 position, diffuse, specular;
  Basis axes;  // it shines along -z
  LightRow row;
  const StageLight *staged;
  float area;         // as seen along its axis
  float disc_height;  // 1 - the cosine of its softness
  float chance;       // of a distant one, among those
  bool can_be_met;    // by a ray, so its light is refracted truly; if not, it passes glass in a straight line
} Lamp;

static inline bool lamp_is_flat(const Lamp *lamp) {
  return lamp->staged->shape == LIGHT_SHAPE_RECTANGLE || lamp->staged->shape == LIGHT_SHAPE_DISC;
}

enum { MAX_LAMPS_SAMPLED_EACH = 8 };  // where that is worth it; of more, one is picked

typedef struct Lamps {
  Lamp *all;  // the nearby ones, then the distant ones; dark ones are left out
  int count, nearby_count;
  LightTree tree;  // of the nearby ones
  bool any_can_be_met, any_cannot_be_met;
} Lamps;

Lamp lamp_of(const StageLight *light, Vec3 origin);
// Starts from zeroed Lamps.
void lamps_update(Lamps *lamps, const Stage *stage, Vec3 origin);
void lamps_clear(Lamps *lamps);

// As light_tree_pick. There must be some lamps of that kind.
void lamps_pick_nearby(const Lamps *lamps, LightPick *picks, int count);
void lamps_pick_distant(const Lamps *lamps, LightPick *picks, int count);
float lamps_chance(const Lamps *lamps, const Receiver *receiver, int index);

// Both are false if no light comes that way.
bool lamp_sample(const Lamp *lamp, vec3 position, vec2 random, LightSample *sample);
bool lamp_meet(const Lamp *lamp, vec3 position, vec3 direction, LightSample *sample);

// How the light of its centre gets to a point, as shaders/light/arrival.glsl has it.
typedef struct LampArrival {
  vec3 direction;  // to the lamp
  float distance, falloff, cone;
  float beam;  // the cone, with a panel's cosine and the luminance of its pattern
} LampArrival;
LampArrival lamp_arrival(const Lamp *lamp, vec3 position);

// Shadow rays end this much early, since a lamp may lie in a wall of any size.
#define SHORT_OF_A_LAMP 0.9999F

static inline Ray lamp_ray_to_centre(const Lamp *lamp, vec3 position) {
  if (lamp->staged->is_distant) return (Ray){position, lamp->position, INFINITY};
  float distance = length(lamp->position - position);
  return (Ray){position, (lamp->position - position) / maxf(distance, 1e-30F), distance};
}

// Into which a nearby lamp shines; a panel's cosine counts.
float lamp_solid_angle(const Lamp *lamp);
// A ray of a nearby lamp's light; and the lamp's whole flux, were all of it like the light that has come this far
// along such a ray.
Ray lamp_emit(const Lamp *lamp, vec4 random);
vec3 lamp_flux(const Lamp *lamp, vec3 direction, float distance);

// False only if its range or its cone leaves all of this ball dark.
bool lamp_may_reach(const Lamp *lamp, vec3 centre, float radius);
// Of the ball around it, as seen from there; 0 for a lamp without a size.
float lamp_sine_of_radius(const Lamp *lamp, vec3 position);
// To a point of the lamp, from a surface with this normal. Returns that point's weight in the irradiance, up to a
// factor that is the same for all points. With 0, the ray means nothing.
float lamp_shadow_ray(const Lamp *lamp, vec3 origin, vec3 normal, vec2 random, Ray *ray);
