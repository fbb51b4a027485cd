#include "trace/indirect/frost.h"

#include "trace/estimate/gloss.h"

static bool is_frosted_pane(const Vertex *vertex) {
  return vertex->point.is_flat && bsdf_lobe_bits(&vertex->bsdf) & LOBE_BIT(LOBE_REFRACTION) &&
         vertex->bsdf.facets.stretch[0] > GLOSS_SHARP_ALPHA;
}

static bool is_far_face(const Vertex *vertex) { return is_frosted_pane(vertex) && !vertex->bsdf.surface; }

// A lamp with a size is sampled from both ends, as on a path.
static vec3 lamp_light(Vertex lit) {
  PixelSums sums = {0};
  Path path = *lit.path;
  path.sums = &sums;
  lit.path = &path;
  gather_direct(&lit, 1, SAMPLE_LAMPS);
  BsdfSample sample = bsdf_sample(&lit.bsdf, path_random(&path, FOR_BSDF));
  if (path.lit->lamps.any_can_be_met && path_scatter(&lit, &sample, 0)) {
    Hit hit;
    bool is_met = rays_first_hit(path.world, &path.ray, &(HitFilter){.min_opacity = 0.5F}, &hit);
    gather_lamps_met(&path, is_met ? &hit : NULL);
  }
  return pixel_sums_rest(&sums);
}

bool frost_gather_lamps(const PaneLobe *lobe, const Vertex *vertex) {
  Path *path = vertex->path;
  if (lobe->scatterings != path->scatterings || !is_far_face(vertex)) return false;
  float other = refraction_density(&lobe->facets, lobe->boundary, basis_in(&lobe->basis, -path->ray.direction));
  path_add_rest(path, lamp_light(*vertex) * (path->last.density / (path->last.density + other)));
  return true;
}

// False if no lamp shines here from that side.
static bool find_lamp(const Vertex *vertex, vec3 side, vec4 random, vec3 *direction) {
  const Lamps *lamps = &vertex->path->lit->lamps;
  LightPick pick = {.receiver = {vertex->point.position, side}, .random = random[2]};
  bool is_nearby = random[3] * (float)lamps->count < (float)lamps->nearby_count;
  (is_nearby ? lamps_pick_nearby : lamps_pick_distant)(lamps, &pick, 1);
  LightSample sample;
  if (pick.source < 0 || !lamp_sample(&lamps->all[pick.source], vertex->point.position, random, &sample))
    return false;
  *direction = sample.direction;
  return dot(sample.direction, side) > 0 && total(sample.light) > 0;
}

// It is weighed as if the near face had chosen it, for which the balance heuristic's share makes up.
static void send_second_ray(const PaneLobe *lobe, Vertex near) {
  PixelSums unused = {0}, sums = {0};
  Path *chain = near.path, path = *chain;
  path.sums = &unused;
  near.path = &path;
  vec3 local = refraction_sample(&lobe->facets, lobe->boundary, path_random(&path, FOR_PANE_RAY), BELOW_ONE);
  BsdfSample sample = {.direction = -basis_out(&lobe->basis, local), .lobe = LOBE_REFRACTION};
  if (!path_scatter(&near, &sample, 0)) return;
  path.step++;
  Vertex far;
  if (path_meet(&path, path_cast(&path), &far, NULL) != SCATTERS) return;
  path.sums = &sums;
  frost_gather_lamps(lobe, &far);
  path_add_rest(chain, pixel_sums_rest(&sums));
}

PaneLobe frost_aim_at_lamp(const Vertex *vertex) {
  if (!vertex->path->lit->lamps.count || !is_frosted_pane(vertex)) return (PaneLobe){0};
  float eta = vertex->bsdf.boundary.eta;
  vec3 inward = vertex->surface.N * (eta > 1 ? -1.0F : 1.0F), to_lamp;
  if (!find_lamp(vertex, inward, path_random(vertex->path, FOR_PANE_LAMP), &to_lamp)) return (PaneLobe){0};
  PaneLobe lobe = {
      basis_about(inward), vertex->bsdf.facets, {.eta = maxf(eta, 1 / eta)}, vertex->path->scatterings + 1};
  lobe.facets.V = basis_in(&lobe.basis, to_lamp);
  send_second_ray(&lobe, *vertex);
  return lobe;
}
