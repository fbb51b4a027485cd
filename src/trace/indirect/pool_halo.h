// The halo that a lit pool or a lampshade has in fog. Paths from the fog would find such a hot spot too rarely, so
// its photons are sampled, and the paths leave it out.
#pragma once

#include "trace/indirect/hot_spots.h"
#include "trace/path_state.h"

// Those of the lamps alone. Few paths find what is small beside the picture.
// `camera` is that of the whole picture, so that the faces of a wide lens agree.
void pools_find(HotSpots *pools, const Work *work, const RayCamera *camera);
LampsApart pools_apart(const HotSpots *pools);

// One sample of the luminance that the fog scatters of their light into a ray, within its length.
vec3 pools_halo(const HotSpots *pools, const World *world, const Ray *ray, vec4 random);
