#include "trace/indirect/hot_guide.h"

// Of some photons' places, by their intensity, which is in the last lane of `first`.
typedef struct Moments {
  vec4 first;
  float second;
} Moments;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void add_moments(const HotSpots *spots, int32_t child, vec3 origin, Moments *moments) {
  for (int i = 0; child > 0 && i < 4; i++)
    add_moments(spots, light_tree_children(&spots->tree, child)[i], origin, moments);
  if (child >= 0) return;
  const Photon *photon = &g_array_index(spots->photons, Photon, ~child);
  vec3 place = photon->position - origin;
  moments->first += with_last(place, 1) * total(photon->near + photon->far);
  moments->second += dot(place, place) * total(photon->near + photon->far);
}

// They are the grandchildren of the tree's root.
HotGuide hot_guide_of(const HotSpots *spots) {
  HotGuide guide = {0};
  vec3 origin = g_array_index(spots->photons, Photon, 0).position;
  for (int i = 0; i < 4 * CLUSTER_GROUPS; i++) {
    int32_t parent = light_tree_children(&spots->tree, 0)[i / 4];
    Moments moments = {0};
    add_moments(spots,
                parent > 0 ? light_tree_children(&spots->tree, parent)[i % 4]
                : i % 4    ? 0
                           : parent,
                origin, &moments);
    float intensity = moments.first[3], scale = 1 / maxf(intensity, 1e-30F);
    vec3 middle = moments.first * scale;
    Clusters *group = &guide.clusters[i / 4];
    group->x[i % 4] = origin[0] + middle[0];
    group->y[i % 4] = origin[1] + middle[1];
    group->z[i % 4] = origin[2] + middle[2];
    group->squared_radius[i % 4] =
        maxf(moments.second * scale - dot(middle, middle), 0) + spots->mean_area / 4 + 1e-12F;
    group->intensity[i % 4] = intensity;
  }
  return guide;
}

// The cosine fades smoothly below the horizon, since a kink would show.
float hot_guide_at(const HotGuide *guide, vec3 position, vec3 normal) {
  Lanes sum = splat(0);
  for (const Clusters *c = guide->clusters; c < guide->clusters + CLUSTER_GROUPS; c++) {
    Lanes x = c->x - position[0], y = c->y - position[1], z = c->z - position[2];
    Lanes squared = x * x + y * y + z * z + c->squared_radius,
          height = x * normal[0] + y * normal[1] + z * normal[2];
    sum += c->intensity * (height + lanes_sqrt(height * height + c->squared_radius + 0.01F * squared)) /
           (squared * lanes_sqrt(squared));
  }
  return sum_of_four(sum) / (24 * PI) + 1e-20F;
}
