// An environment as a few distant lights, one for each region of the sphere, so that shadow maps can block it.
#pragma once

#include "base/vec.h"
#include "image/image.h"

typedef struct SkyLight {
  Vec3 direction;   // towards it, in the map's space
  Vec3 irradiance;  // of its whole region
  double spread;    // the angular radius, in radians, of the disc that it stands for
} SkyLight;

typedef struct SkyRegions SkyRegions;

// A sun gets a region of its own, and bright parts get more regions than dim ones. `map` is RGB floats.
SkyRegions *sky_regions_new(const Image *map, int count);
void sky_regions_free(void *regions);
// With one pass, each region's light comes from its middle. Over many, it comes from all of the region, by
// brightness.
SkyLight sky_regions_light(const SkyRegions *regions, int region, int pass, int passes);
