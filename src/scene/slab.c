#include "scene/slab.h"

Slab slab_of_box(Bounds box, const Affine *world) {
  int thin = 0;
  for (int i = 1; i < 3; i++)
    if (bounds_size(box).at[i] * v3_length(world->axis[i]) <
        bounds_size(box).at[thin] * v3_length(world->axis[thin]))
      thin = i;
  Vec3 normal = v3_normalize(v3_cross(world->axis[(thin + 1) % 3], world->axis[(thin + 2) % 3]));
  return (Slab){.normal = v3_scale(normal, v3_dot(normal, world->axis[thin]) < 0 ? -1 : 1),
                .sides = {affine_point(world, box.min), affine_point(world, box.max)}};
}

bool box_contains(Bounds box, const Affine *world, Vec3 point) {
  if (affine_determinant(world) == 0) return false;
  Affine from_world = affine_inverse(world);
  return bounds_distance(box, affine_point(&from_world, point)) == 0;
}
