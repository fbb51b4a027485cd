#include "trace/indirect/albedos.h"

#include "trace/bsdf.h"
#include "trace/estimate/gloss.h"

// What has landed on glass is all that did not pass.
Albedos albedos_seen_from(const World *world, const Point *point, vec3 V) {
  Surface s;
  Bsdf bsdf;
  point_surface(point, V, &s);
  s.multiscatter = world->stage->settings->multiscatter;
  bsdf_of_surface(&bsdf, &s, point->smooth, 1.5F);
  bsdf_find_albedo(&bsdf);
  float landed = point->material->is_glass ? maxf(1 - largest(s.transmitted_share), 1e-3F) : 1;
  Albedos albedos = {.near = lanes_min(bsdf.albedo / landed, splat(1)), .alpha = 1};
  if (bsdf.is_lambert) return albedos;
  unsigned lobes = bsdf_lobe_bits(&bsdf);
  if (lobes & LOBE_BIT(LOBE_TRANSLUCENT)) albedos.far = s.translucent_share * bsdf.rest_gain / landed;
  if (lobes & LOBE_BIT(LOBE_SUBSURFACE)) albedos.sunk = bsdf.sunk / landed;
  if (lobes & LOBE_BIT(LOBE_SHEEN)) {
    albedos.sheen = s.sheen_share * bsdf.rest_gain / landed;
    albedos.sheen_roughness = s.sheen_roughness;
  }
  albedos.gloss = lanes_min(bsdf.gloss_albedo / landed, albedos.near);
  if (point->material->throws_photons) albedos.thrown = albedos.gloss;
  GlossLobe lobe = gloss_of_point(point, SURFEL_FRONT, V);
  albedos.alpha = lobe.alpha;
  albedos.grazing_gain = lobe.grazing_gain;
  albedos.glints = point_glints(point);
  return albedos;
}
