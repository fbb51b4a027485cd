// Finds what rays have worked out for a fragment.
#include "light/estimates.glsl"
#include "light/helper_pixels.glsl"
#include "light/receiver.glsl"

// The surfels that stand for a fragment's front, its far side and its coat.
struct Surfels {
  bool is_found;
  int front, behind, coat, tile;
};

// How unlike the fragment a surfel is: about the distance between their planes in pixels, and more if they are turned.
float surfel_mismatch(vec4 plane, Receiver receiver, float per_metre) {
  float turn = 1.0 - dot(plane.xyz, receiver.normal), gap = abs(dot(plane.xyz, receiver.offset) + plane.w) * per_metre;
  bool has_same_roles = (floatBitsToInt(plane.x) & 3) == SURFEL_ROLES;
  return gap + 8.0 * turn + (has_same_roles ? 0.0 : 2.0);
}

// The cells around one, from the nearest on: the eight that touch it, and eight that are two away.
ivec2 cell_around(int step) {
  int turn = (step - 1) & 3, ring = (step - 1) >> 2, reach = 1 + (ring >> 1);
  ivec2 along = ivec2(turn == 0 ? reach : turn == 1 ? -reach : 0, turn == 2 ? reach : turn == 3 ? -reach : 0);
  return step == 0 ? ivec2(0) : along + ivec2(-along.y, along.x) * (ring & 1);
}

// Nearly always the fragment's own cell has its surfel. At an outline, the ray through the cell's middle may have met
// something else, and then a neighbour's stands in.
Surfels find_surfels(Receiver receiver) {
  ivec2 own = ivec2((receiver.pixel + this_frame.sample_offset) * this_estimates.cells_per_pixel);
  ivec2 cell = own, best_cell = own;
  float per_metre = 1.0 / pixel_size_at(receiver.offset), minimum = 1e29;
  int best = -1, roles = 0, step = 0, layer = 0;
  do {
    cell = clamp(own + cell_around(step), ivec2(0), this_estimates.cells - 1);
    int word = estimate_word(cell.y * this_estimates.cells.x + cell.x);
    int count = word & ((1 << CELL_COUNT_BITS) - 1), surfel = int(uint(word) >> CELL_COUNT_BITS) + layer;
    vec4 plane = estimate_of(surfel, ESTIMATE_SURFACE);
    float mismatch = count > 0 ? surfel_mismatch(plane, receiver, per_metre) : 1e30;
    if (mismatch < minimum) {
      minimum = mismatch;
      best = surfel;
      best_cell = cell;
      roles = floatBitsToInt(plane.x) & 3;
    }
    layer += 1 + (floatBitsToInt(plane.x) & 1) + (floatBitsToInt(plane.x) >> 1 & 1);
    if (layer >= count) {
      layer = 0;
      step++;
    }
  } while ((layer > 0 || (minimum > 1.0 + 0.25 * float(step) && step < 17)) && !is_idle_helper());
  int front = max(best, 0), columns = (this_estimates.cells.x + 15) >> 4;
  ivec2 tile = best_cell >> 4;  // SURFEL_TILE is 16
  return Surfels(best >= 0, front, front + (roles & 1), roles >= 2 ? front + 1 + (roles & 1) : front,
                 tile.y * columns + tile.x);
}
