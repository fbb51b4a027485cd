#include "trace/estimate/fine_shadows.h"

enum { SIDE = SURFEL_TILE >> FINE_BLOCK_SHIFT };

bool tile_has_fine_shadows(const Level *level, int tile, const RatioSums *sums, unsigned blocks) {
  float shares[SIDE * SIDE] = {0}, counts[SIDE * SIDE] = {0}, variance = 0, noise = 0;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    const Surfel *surfel = &level->surfels[i];
    int block = (surfel->y >> FINE_BLOCK_SHIFT) % SIDE * SIDE + (surfel->x >> FINE_BLOCK_SHIFT) % SIDE;
    float whole = total(sums[i].whole);
    if (!(blocks >> block & 1) || !(whole > 0)) continue;
    float share = total(sums[i].part) / whole;
    shares[block] += share;
    counts[block]++;
    variance += square(share);
    noise += square((sums[i].part[3] - share * sums[i].whole[3]) / whole);
  }
  for (int block = 0; block < SIDE * SIDE; block++) variance -= square(shares[block]) / maxf(counts[block], 1);
  return variance > 1.25F * noise + 0.5F;
}
