#include "image/noise.h"

#include <stb_perlin.h>

double noise_at(Vec3 point) {
  float p[3];
  for (int i = 0; i < 3; i++) p[i] = (float)(point.at[i] - 256 * floor(point.at[i] / 256));
  return clamp(stb_perlin_noise3(p[0], p[1], p[2], 0, 0, 0), -1, 1);
}

double noise_tiling(double u, double v, int across, int up) {
  double sum = 0, weight = 0.55;
  for (int octave = 0; octave < 4 && across <= 256 && up <= 256; octave++, across *= 2, up *= 2, weight /= 2)
    sum += weight * stb_perlin_noise3((float)(u * across), (float)(v * up), 0.37F + (float)octave, across, up, 0);
  return sum;
}
