// The surfaces that the camera sees, found by a ray through the middle of each cell.
#pragma once

#include "rays/transmittance.h"
#include "trace/estimate/pyramid.h"

// A surfel's class.
typedef enum SurfelRole {
  SURFEL_FRONT,
  SURFEL_BEHIND,
  SURFEL_INSIDE,  // in place of that, for a material with `subsurface`
  SURFEL_COAT,    // or the sheen of a material without one
} SurfelRole;

static inline SurfelRole surfel_role(const Surfel *surfel) { return surfel->kind % SURFEL_CLASSES; }

static inline bool surfel_is_sheen(const Surfel *surfel, const StageMaterial *material) {
  return surfel_role(surfel) == SURFEL_COAT && material->has_traced_sheen;
}

// Whether the light from all round it is of any use.
static inline bool surfel_is_matte(const Surfel *surfel, const StageMaterial *material) {
  return surfel_role(surfel) == SURFEL_FRONT || surfel_is_sheen(surfel, material) ||
         (surfel_role(surfel) == SURFEL_BEHIND && material_passes_matte_light(material));
}

// Of those that a matte surface would get. A mirror has little use for them, and sheen shares them with its base.
static inline int matte_rays_for(const StageMaterial *material, int count) {
  return count / (material_is_mirror_like(material) ? 8 : material->has_traced_sheen ? 2 : 1);
}

static inline bool material_shows_what_is_behind(const StageMaterial *material) {
  return material_is_layered(material) || (material->shader && material->shader->discards);
}

// Where a surfel of the finest level lies. Its position is clear of the triangle, so that rays can start there.
typedef struct SurfelHit {
  float face[3];  // the triangle's normal, on the surfel's side
  float view[3];  // towards the viewer
  Hit hit;
} SurfelHit;

// Around a tile's surfels.
typedef struct TileBounds {
  vec3 low, high;
  vec3 normal;      // of the first one's triangle
  float height;     // the least of theirs along it
  float radius;     // from the middle, with room for the fragments around them
  unsigned object;  // that all lie on, or NO_OBJECT
  bool is_flat;     // all are fronts with that normal
} TileBounds;

static inline vec3 tile_middle(const TileBounds *bounds) { return (bounds->low + bounds->high) / 2; }

typedef struct Surfels {
  Pyramid pyramid;
  SurfelHit *hits;
  vec4 *planes;     // ESTIMATE_SURFACE
  uint32_t *cells;  // as Estimates has them
  TileBounds *tile_bounds;
  Scratch memory[4];
} Surfels;

static inline const Level *surfels_finest(const Surfels *surfels) { return surfels->pyramid.levels; }

typedef struct SurfelGrid {
  int width, height;
  double cells_per_pixel;
  double lens[2];
} SurfelGrid;

// Starts from zeroed Surfels, and fills the pyramid's finest level.
bool surfels_find(Surfels *surfels, const World *world, const SurfelGrid *grid, Error *error);
void surfels_clear(Surfels *surfels);

// How far a straight ray from the camera gets before a surface hides the rest; or its whole length.
float surfels_depth_along(const World *world, Ray ray);

// The surfels left, right, above and below that lie on the same surface; its own index where there is none. Points
// between those are seen too, so a ray from one cannot start beyond a wall.
typedef struct Neighbours {
  uint32_t of[4];
} Neighbours;

Neighbours surfel_neighbours(const Surfels *surfels, uint32_t index);
// How a vector changes from the surfel to each of them, to a point of its cell. `x` and `y` run from 0 to 1.
static inline vec3 change_within_cell(const vec3 steps[4], float x, float y) {
  return steps[x > 0.5F] * fabsf(x - 0.5F) + steps[2 + (y > 0.5F)] * fabsf(y - 0.5F);
}
// Those of the position, which never lead under the surfel's triangle, or those that rise beside it.
void surfel_position_steps(const Surfels *surfels, uint32_t index, const Neighbours *neighbours, vec3 steps[4]);

// As the viewer's ray met it.
void surfel_point(const World *world, const Surfels *surfels, uint32_t index, Point *point);

// As rays_start, for a ray that would else start at `origin`.
static inline vec3 surfel_ray_origin(const World *world, const Surfels *surfels, uint32_t index, vec3 origin,
                                     vec3 direction) {
  const SurfelHit *hit = &surfels->hits[index];
  const Surfel *surfel = &surfels_finest(surfels)->surfels[index];
  vec3 face = vec_at(hit->face);
  if (dot(direction, face) >= 0.05F || dot(face, surfel->normal) > 0.999999F ||
      surfel_role(surfel) == SURFEL_BEHIND)
    return origin;
  Point point;
  surfel_point(world, surfels, index, &point);
  return rays_lifted(world, &point, origin);
}
