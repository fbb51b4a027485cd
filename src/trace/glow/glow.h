// Glowing triangles as sources of light. Those that are not listed here still light things, when a path meets them.
#pragma once

#include "rays/patch.h"
#include "trace/light_tree.h"

typedef struct Glow {
  // Triangles; or parts of them, where they are long and thin, or a map makes their glow uneven.
  Patch *patches;  // in the order of their objects, triangles and codes
  vec3 *means;     // of each one's luminance
  size_t count;
  LightTree tree;
} Glow;

// Starts from a zeroed Glow. The world's stage, geometry and materials are in place.
void glow_update(Glow *glow, const World *world);
void glow_clear(Glow *glow);

// A patch, as if it were evenly bright.
typedef struct GlowTriangle {
  vec3 corners[3], normal, luminance;
  float area;
  bool is_two_sided;
} GlowTriangle;

GlowTriangle glow_triangle(const Glow *glow, const World *world, size_t index);

#define SHORT_OF_A_GLOW 0.999999F  // shadow rays end this much early; a glowing triangle knows its own margin

static inline Ray ray_to_glow(vec3 origin, vec3 end) {
  return (Ray){origin, normalize(end - origin), length(end - origin) * SHORT_OF_A_GLOW};
}

// A point of the patch that was picked from the tree. False if no light comes.
bool glow_sample(const Glow *glow, const World *world, const LightPick *pick, vec2 random, LightSample *sample);
// The same for a point that is lit from every side. `choice` picks the patch.
bool glow_sample_around(const Glow *glow, const World *world, vec3 position, float choice, vec2 random,
                        LightSample *sample);
// The density with which glow_sample gives this point.
float glow_density(const Glow *glow, const World *world, const Receiver *receiver, const Point *point);
