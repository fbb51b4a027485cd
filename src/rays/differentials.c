#include "rays/differentials.h"

#include "base/golden.h"

#define STEP 0.04F            // in radians
#define CELL_VARIANCE 0.144F  // of the bell, over the square of a side; shaders/light/glint.glsl has the reasons
#define WIDEST 2.0F           // no slope holds further than this

Differentials differentials_of_camera(const Viewpoint *view, const Ray *ray, float cell_size) {
  float distance =
      view->orthographic ? INFINITY : maxf(length(ray->origin - vec_of(view->frame.origin)), cell_size);
  Differentials cell = {0};
  for (int i = 0; i < 2; i++) {
    vec3 step = cell.origin[i] = vec_of(view->frame.axis[i]) * cell_size;
    cell.direction[i] = (step - ray->direction * dot(step, ray->direction)) / distance;
  }
  return cell;
}

Differentials differentials_of_cone(vec3 direction, float width) {
  Basis basis = basis_about(direction);
  return (Differentials){.direction = {basis.x * width, basis.y * width}, .is_cone = true};
}

void differentials_turn(Differentials *differentials, const Point *point, vec3 normal, vec3 from, vec3 to,
                        float eta) {
  float before = dot(from, normal), after = copysignf(maxf(fabsf(dot(to, normal)), 1e-3F), dot(to, normal));
  for (int i = 0; i < 2; i++) {
    vec3 turn = differentials->direction[i], shift = differentials->origin[i] + turn * point->hit.distance;
    shift -= from * (dot(shift, point->face) / minf(dot(from, point->face), -1e-3F));
    // At a slant, a cell covers many ripples, whose slopes do not add up.
    vec3 tilt = point_normal_change(point, shift);
    tilt *= minf(point->mesh->normal_spread / maxf(length(tilt), 1e-20F), 1);
    float steepening = dot(turn, normal) + dot(from, tilt);
    turn = turn * eta - tilt * (eta * before - after) - normal * ((eta - eta * eta * before / after) * steepening);
    float scale = minf(WIDEST / maxf(length(turn), 1e-20F), 1);
    differentials->origin[i] = shift * scale;
    differentials->direction[i] = turn * scale;
  }
}

Differentials differentials_at(const Differentials *differentials, vec3 middle, float distance) {
  Differentials cell = *differentials;
  for (int i = 0; i < 2; i++)
    cell.direction[i] +=
        (cell.origin[i] - middle * dot(cell.origin[i], middle)) / maxf(distance, length(cell.origin[i]));
  return cell;
}

// The cell as a rectangle. A long one is made wider, since it is bent too.
typedef struct Footprint {
  vec3 along, across;  // of unit length
  float length, width;
} Footprint;

static Footprint footprint_of(const Differentials *differentials, vec3 middle) {
  const vec3 *sides = differentials->direction;
  int longer = length(sides[1]) > length(sides[0]);
  float size = length(sides[longer]);
  vec3 along = size > 1e-9F ? sides[longer] / size : basis_about(middle).x, across = cross(middle, along);
  return (Footprint){along, across, size,
                     maxf(fabsf(dot(sides[!longer], across)), size * minf(square(size) / 4, 1))};
}

float differentials_width(const Differentials *differentials) {
  return maxf(length(differentials->direction[0]), length(differentials->direction[1]));
}

// Both are taken as bells, whose variances add up.
float differentials_share(const Differentials *differentials, vec3 middle, vec3 direction, float solid_angle) {
  Footprint cell = footprint_of(differentials, middle);
  float own = solid_angle / (4 * PI), along = own + CELL_VARIANCE * square(cell.length),
        across = own + CELL_VARIANCE * square(cell.width);
  float x = square(dot(direction, cell.along)), y = square(dot(direction, cell.across));
  float stretch = 2 * (1 - dot(direction, middle)) / maxf(x + y, 1e-12F);  // from sines to chords, which keep areas
  float left = maxf(1 - 0.1F * stretch * (x / along + y / across), 0);
  return solid_angle * left * left * left * 0.4F / (PI * sqrtf(along * across));
}

int differentials_count(const Differentials *differentials) {
  return 1 + (int)minf(differentials_width(differentials) / STEP, MAX_DIRECTIONS_IN_CELL - 1);
}

void differentials_directions(const Differentials *differentials, vec3 middle, int count, vec3 *directions) {
  Footprint cell = footprint_of(differentials, middle);
  for (int i = 0; i < count; i++) {
    float along = ((float)i + 0.5F) / (float)count, across = 0.5F + (float)i * (float)GOLDEN_SHARE;
    across -= (float)(int)across;
    directions[i] = normalize(middle + cell.along * (cell.length * (along - 0.5F)) +
                              cell.across * (cell.width * (across - 0.5F)));
  }
}
