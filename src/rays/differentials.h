// How a ray changes from one cell of the picture to the next (Igehy 1999). Curved glass can spread a cell over much
// of the sky.
#pragma once

#include "rays/point.h"

typedef struct Differentials {
  vec3 origin[2], direction[2];  // for a step to the right, and a step down
  bool is_cone;                  // of a blurred lobe, and no cell; the sky is not averaged over it
} Differentials;

// For a ray from the camera that has been moved on to where a cell has this side.
Differentials differentials_of_camera(const Viewpoint *view, const Ray *ray, float cell_size);
// For a ray that starts at a point, and stands for others within this angle.
Differentials differentials_of_cone(vec3 direction, float width);
// Where the ray that has met the point is reflected or refracted about `normal`. `eta` is the index of refraction
// that it leaves, over the one that it enters; 1 if it stays in its medium.
void differentials_turn(Differentials *differentials, const Point *point, vec3 normal, vec3 from, vec3 to,
                        float eta);

// The cell as it spreads over a lamp at `distance`: a step of the origin then counts as a turn too.
Differentials differentials_at(const Differentials *differentials, vec3 middle, float distance);

// Of the cell's longer side, in radians.
float differentials_width(const Differentials *differentials);
// The share of the cell about `middle` that a small source fills, which has this direction and solid angle.
float differentials_share(const Differentials *differentials, vec3 middle, vec3 direction, float solid_angle);

// How many directions it takes to cover the cell, a few degrees apart; and those.
enum { MAX_DIRECTIONS_IN_CELL = 12 };
int differentials_count(const Differentials *differentials);
void differentials_directions(const Differentials *differentials, vec3 middle, int count, vec3 *directions);
