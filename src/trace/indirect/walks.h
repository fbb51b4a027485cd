// Light under a surface, by the path tracer's random walks. A walk that comes out close to where it began only
// tells how much of the light is left; the shaders have that light already, with its sharp shadows. Any other lands
// on a white site. Both are divided by the base colour, so that textures stay sharp.
#pragma once

#include "trace/indirect/beams.h"

// For each 2 × 2 cells; 0 if no such surface is in view. The fewer there are, the more each gets.
int walks_per_block(const Work *work);
// Does nothing but clear `local` unless the surfel is an inside.
void walks_take(const Work *work, uint32_t index, int per_block, Beams *beams, RatioSums *local);
// Likewise for each site that the surfels' rays have found.
int walks_per_site(const Work *work, const Cache *cache);
// For a site that is `sunk`. The light that they carry is taken out of `albedos`. Returns what it gives out of the
// light that they meet within.
vec3 walks_from_site(const Site *site, uint32_t index, int count, Albedos *albedos, Beams *beams);
// The mean of that light at a point. Each `number` has other walks.
vec3 walks_glow(const Work *work, const Point *start, uint32_t number, int count);
