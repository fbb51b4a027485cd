// Its paths start as if they had met a matte surface with an albedo of π, whose luminance is then the illuminance.
#include "trace/sensor.h"

#include "trace/path_state.h"

Sensor sensor_at(const World *world, Vec3 position, Vec3 normal, double size) {
  Sensor sensor = {.position = vec_of(v3_sub(position, world->geometry.origin)), .normal = vec_of(normal)};
  sensor.margin = 0x1p-18F * (largest(lanes_abs(sensor.position)) + (float)size);
  sensor.media = world_media_at(world, v3_step(position, normal, sensor.margin));
  return sensor;
}

static Path path_from(const LitWorld *lit, const Sensor *sensor, uint32_t seed, int index, PixelSums *sums) {
  Path path = path_of(lit, GATHER_IRRADIANCE, (Sampler){.seed = seed, .index = (uint32_t)index}, sums);
  if (lit->world.materials.any_dispersion) path.hue = path_random(&path, FOR_HUE)[0];
  path.media = sensor->media;
  path.eta_scale = eta_scale_in(&path, &path.media);
  path.weight = splat(PI / path.eta_scale);  // the light in its own medium, not in the camera's
  path.has_guides = path.was_turned_back = true;
  return path;
}

vec3 sensor_trace(const LitWorld *lit, const Sensor *sensor, uint32_t seed, int first, int end) {
  PixelSums sums = {0};
  Vertex start = {
      .point = {.position = sensor->position,
                .face = sensor->normal,
                .smooth = sensor->normal,
                .margin = sensor->margin},
      .surface = {.shading = SHADING_LAMBERT, .diffuse = splat(1), .N = sensor->normal, .V = sensor->normal}};
  bsdf_of_surface(&start.bsdf, &start.surface, sensor->normal, 1);
  Path bundle[BUNDLE], *paths[BUNDLE];
  Vertex vertices[BUNDLE];
  for (int i = 0; i < MIN(end - first, BUNDLE); i++) {
    vertices[i] = start;
    vertices[i].path = &bundle[i];
  }
  for (; first < end; first += BUNDLE) {
    int count = MIN(end - first, BUNDLE), going_on = 0;
    for (int i = 0; i < count; i++) bundle[i] = path_from(lit, sensor, seed, first + i, &sums);
    gather_direct(vertices, count, SAMPLE_ALL);
    for (int i = 0; i < count; i++) {
      BsdfSample sample = bsdf_sample(&start.bsdf, path_random(&bundle[i], FOR_CAMERA));
      if (path_scatter(&vertices[i], &sample, 0)) paths[going_on++] = &bundle[i];
      bundle[i].step++;
    }
    paths_follow(&lit->world, paths, going_on);
  }
  return sums.terms[TERM_DIFFUSE] + sums.terms[TERM_SPECULAR] + pixel_sums_rest(&sums);
}
