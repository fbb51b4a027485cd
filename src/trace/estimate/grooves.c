#include "trace/estimate/grooves.h"

#define MAX_REACH 0.014F  // as a share of the picture's side

typedef struct Groove {
  float along[2];  // in the picture, of unit length
  float turn;      // of the normal across it, in radians for each cell
} Groove;

// By the structure tensor of the normals.
static Groove groove_at(const Surfels *surfels, uint32_t index) {
  const Surfel *all = surfels_finest(surfels)->surfels;
  Neighbours neighbours = surfel_neighbours(surfels, index);
  vec3 changes[2];
  for (int i = 0; i < 2; i++) {
    uint32_t before = neighbours.of[2 * i], after = neighbours.of[2 * i + 1];
    changes[i] = (all[after].normal - all[before].normal) * (before != index && after != index ? 0.5F : 1);
  }
  float xx = dot(changes[0], changes[0]), yy = dot(changes[1], changes[1]);
  float xy = dot(changes[0], changes[1]),
        cosine = (xx - yy) / maxf(sqrtf(square(xx - yy) + 4 * xy * xy), 1e-30F);  // of twice the angle across
  return (Groove){{-copysignf(safe_sqrt((1 - cosine) / 2), xy), safe_sqrt((1 + cosine) / 2)}, sqrtf(xx + yy)};
}

static float likeness(const Surfel *a, const Surfel *b, float tolerance) {
  vec3 turn = a->normal - b->normal;
  return maxf(1 - dot(turn, turn) / square(tolerance * 1.2F), 0) * surfels_likeness(a, b, 1);
}

vec3 groove_light(const Work *work, const vec4 *lights, uint32_t surfel, float alpha) {
  const Level *level = work->pyramid->levels;
  const Surfel *own = &level->surfels[surfel];
  if (alpha <= GLOSS_SHARP_ALPHA || surfel_is_flat(own) || !material_is_mostly_gloss(surfel_material(work, surfel)))
    return lights[surfel];
  float tolerance = gloss_tolerance(alpha);
  Groove groove = groove_at(work->surfels, surfel);
  // The filter has done enough where the normal takes some dozens of cells to turn by the tolerance.
  float reach = minf(minf(150 * groove.turn / tolerance - 4, 300 * alpha),
                     MAX_REACH * sqrtf((float)level->width * (float)level->height));
  vec4 sum = with_last(lights[surfel], 1);
  // The filter has left the next cell much the same, so every other one will do.
  for (int step = -(int)maxf(reach, 0) | 1; step <= (int)reach; step += 2) {
    int x = own->x + (int)lrintf(groove.along[0] * (float)step),
        y = own->y + (int)lrintf(groove.along[1] * (float)step);
    EACH_IN_SPAN (i, level_cell(level, x, y))
      if (work->surfels->hits[i].hit.object == work->surfels->hits[surfel].hit.object)
        sum += with_last(lights[i], 1) *
               (likeness(own, &level->surfels[i], tolerance) * 2 * maxf(1 - square((float)step / reach), 0));
  }
  return sum / sum[3];
}
