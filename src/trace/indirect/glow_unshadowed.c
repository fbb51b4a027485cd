// Reads the GlowField for a tile. Where a sheet's light is smooth, most of its cells are interpolated.
#include "trace/indirect/glow_tile.h"

enum { STEP = 5 };  // so that the last of a tile's 16 cells is a corner too

#define SMOOTH_ENOUGH 0.015F  // the error in the middle of a square, as a share of its light

// By how far its normal turns across the cell, or small glints would sparkle (Kaplanyan et al. 2016).
static GlossLobe widened_lobe(const GlowTile *tile, uint32_t index) {
  const Level *level = tile->work->pyramid->levels;
  const Surfel *surfel = &level->surfels[index];
  GlossLobe lobe = *glow_tile_lobe(tile, index);
  uint32_t layer = index - level_cell(level, surfel->x, surfel->y).first;
  float variance = 0;
  for (int axis = 0; axis < 2; axis++) {
    Span cell = level_cell(level, surfel->x ^ (axis == 0), surfel->y ^ (axis == 1));
    if (layer >= cell.count || !(surfels_likeness(surfel, &level->surfels[cell.first + layer], 0) > 0)) continue;
    const GlossLobe *other = glow_tile_lobe(tile, cell.first + layer);
    if (other->alpha > 0)
      variance += 0.05F * minf(dot(other->normal - lobe.normal, other->normal - lobe.normal), 0.1F);
  }
  lobe.alpha = sqrtf(square(lobe.alpha) + variance);
  return lobe;
}

// A negative light has yet to be found.
static vec3 light_at(const GlowTile *tile, vec3 *lights, uint32_t index) {
  if (lights[index][0] >= 0) return lights[index];
  const Surfel *surfel = &tile->work->pyramid->levels->surfels[index];
  GlossLobe lobe = tile->is_matte ? (GlossLobe){0} : widened_lobe(tile, index);
  return lights[index] = glow_field_reflected(tile->work->glow_field, surfel->position, surfel->normal,
                                              tile->is_matte ? NULL : &lobe);
}

static inline vec4 bilinear(const vec4 corners[4], int x, int y) {
  vec4 top = corners[0] + (corners[1] - corners[0]) * ((float)x / STEP);
  return top + (corners[2] + (corners[3] - corners[2]) * ((float)x / STEP) - top) * ((float)y / STEP);
}

// Only cells whose lobe is what the corners' lead one to expect, which those of a map are not.
static void interpolate_square(const GlowTile *tile, vec3 *lights, int left, int top) {
  const Level *level = tile->work->pyramid->levels;
  vec4 values[4], lobes[4];
  for (int i = 0; i < 4; i++) {
    uint32_t corner = level_cell(level, left + i % 2 * STEP, top + i / 2 * STEP).first;
    values[i] = light_at(tile, lights, corner);
    lobes[i] = with_last(glow_tile_lobe(tile, corner)->normal, glow_tile_lobe(tile, corner)->alpha);
  }
  vec3 middle = light_at(tile, lights, level_cell(level, left + STEP / 2, top + STEP / 2).first);
  if (!(total(lanes_abs(bilinear(values, STEP / 2, STEP / 2) - middle)) < SMOOTH_ENOUGH * total(middle)) ||
      !(total(lanes_abs(values[0] - values[3]) + lanes_abs(values[1] - values[2])) < total(middle)))
    return;
  for (int i = 0; i < (STEP + 1) * (STEP + 1); i++) {
    int x = i % (STEP + 1), y = i / (STEP + 1);
    uint32_t index = level_cell(level, left + x, top + y).first;
    const GlossLobe *lobe = glow_tile_lobe(tile, index);
    vec4 error = lanes_abs(bilinear(lobes, x, y) - with_last(lobe->normal, lobe->alpha));
    if (lights[index][0] < 0 && sum_of_four(error) < 0.02F * lobe->alpha) lights[index] = bilinear(values, x, y);
  }
}

void glow_tile_find_unshadowed(const GlowTile *tile, vec3 *lights) {
  enum { SQUARES = SURFEL_TILE / STEP };
  const Pyramid *pyramid = tile->work->pyramid;
  int left = tile->number % pyramid->columns * SURFEL_TILE, top = tile->number / pyramid->columns * SURFEL_TILE;
  EACH_IN_SPAN (i, tile->span) lights[i] = splat(glow_tile_lobe(tile, i)->alpha > 0 ? -1 : 0);
  for (int i = 0; pyramid->is_sheet[tile->number] && i < SQUARES * SQUARES; i++)
    interpolate_square(tile, lights, left + i % SQUARES * STEP, top + i / SQUARES * STEP);
  EACH_IN_SPAN (i, tile->span) light_at(tile, lights, i);
}
