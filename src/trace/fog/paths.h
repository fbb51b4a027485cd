// Paths in fog. A scattering there counts as a bounce. Lamps are gathered along each ray, and not where it
// scatters, since only then can a beam be aimed at.
#pragma once

#include "trace/path_state.h"

// Takes each path along its ray, towards its hit. Those that get there are left in `paths` and `hits`, and their
// count is returned. Those that scatter first, and go on, are added to `turned`.
int fog_cross(Path **paths, Hit *hits, int count, Path **turned, int *turned_count);

// For the rasteriser's estimates: the path always gets to `distance`. See path_meet.
void fog_cross_smoothly(Path *path, float distance, SmoothFog *fog);

// One sample of the luminance that the fog scatters into a path's ray, within its length: of that which comes
// straight from the lamps, of their photon beams, and of all the rest.
vec3 fog_lamp_light(const Path *path, const Ray *ray);
vec3 fog_photon_light(const Path *path, const Ray *ray);
vec3 fog_trace(Path path);
