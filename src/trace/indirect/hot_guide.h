// The light of the hot spots, roughly and without shadows or noise, as that of a few clusters of their photons.
#pragma once

#include "trace/indirect/hot_spots.h"

enum { CLUSTER_GROUPS = 4 };

// Four of them, each taken for a ball that shines evenly all round.
typedef struct Clusters {
  Lanes x, y, z, squared_radius, intensity;
} Clusters;

typedef struct HotGuide {
  Clusters clusters[CLUSTER_GROUPS];
} HotGuide;

// There must be some.
HotGuide hot_guide_of(const HotSpots *spots);

// The mean luminance over a hemisphere, in one channel; never 0. Right before a flat spot, the true one is four
// times that.
float hot_guide_at(const HotGuide *guide, vec3 position, vec3 normal);
