#pragma once

#include "base/vec.h"

// Perlin's gradient noise, within -1..1, with features about one unit apart. It repeats every 256 units.
double noise_at(Vec3 point);
// Several octaves over the unit square, with `across` by `up` features (powers of two), tiling seamlessly.
double noise_tiling(double u, double v, int across, int up);
