// A highlight that is smaller than a pixel would be hit or missed by chance, and sparkle. Under `indirect`, its core is
// spread over the pixel as a Gaussian of the same energy. The lobe's tails are wide enough to stay as they are.
#include "light/footprint.glsl"
#include "light/sized.glsl"

// The trace of the first, over the second. It is large if the first is the wider in any direction.
float covariance_ratio(vec3 a, vec3 b) { return (a.x * b.y + a.y * b.x - 2.0 * a.z * b.z) / determinant_of(b); }

// A lobe's value is to be multiplied by `rest`, and its albedo times `core` added.
struct Glint {
  float core, rest;
};

// A lamp whose image is several pixels long keeps its shape, however thin it is.
Glint glint_of(LightRow light, LightArrival arrival, mat3 axes, float cosine, float alpha, vec3 steps) {
  vec3 pixel = 0.23 * steps;  // any narrower, and its sum over the pixels would waver by more than 4%
  vec3 lobe = 2.0 * alpha * alpha * vec3(1.0, max(cosine * cosine, 1e-4), 0.0), lamp = vec3(0.0);
  if (LIGHTS_SIZED && int(light.shape) != LIGHT_SHAPE_POINT) {
    Panel panel = panel_of(light, arrival);
    lamp = (covariance_of(panel.across, axes) + covariance_of(panel.up, axes)) /
           (arrival.distance * arrival.distance * (panel.is_round ? 4.0 : 3.0));
  }
  float share = smoothstep(0.7, 2.0, covariance_ratio(pixel, lamp + lobe)) *
                (1.0 - smoothstep(8.0, 24.0, covariance_ratio(lamp, pixel + lobe)));
  vec3 spread = pixel + 0.6 * (lamp + lobe), L = arrival.L * axes;
  vec2 offset = 2.0 * L.xy / max(1.0 + L.z, 1e-3);
  float squared = covariance_ratio(offset.xyx * offset.xyy, spread), area = sqrt(determinant_of(spread));
  float in_core = 4.5 * area / (4.5 * area + sqrt(determinant_of(lobe)));  // GGX's, within three deviations
  return Glint(share * in_core * arrival.facing * exp(-0.5 * squared) / (2.0 * PI * area),
               1.0 - share * (1.0 - smoothstep(4.0, 16.0, squared)));
}

// A panel's image that is thinner than a pixel would break into dashes. It is widened, and keeps its intensity.
vec2 unbroken_size(LightRow light, LightArrival arrival, mat3 axes, float alpha, vec3 steps) {
  vec3 across = covariance_of(light.right, axes), up = covariance_of(cross(light.right, light.direction), axes);
  vec2 pixel = vec2(dot(across * vec3(1.0, 1.0, 2.0), steps), dot(up * vec3(1.0, 1.0, 2.0), steps));
  vec2 least = sqrt(clamp(0.3 * pixel - 6.0 * alpha * alpha, 0.0, 0.06)) * arrival.distance;
  return max(light.half_size, least);
}

// Takes the cores out of the surface's lobes, and returns what they add to shade(s, L). A map's normals change too
// quickly for the footprint to hold.
vec3 take_glints(inout Surface s, Receiver receiver, inout LightRow light, LightArrival arrival) {
  mat3 axes = mirror_axes(receiver.normal, s.V);
  float cosine = dot(receiver.normal, s.V);
  float parallax = light.is_nearby * pixel_size_at(receiver.offset) / arrival.distance;
  vec3 steps = square_of((receiver.footprint + vec3(parallax, parallax, 0.0)) / this_estimates.cells_per_pixel);
  vec3 cores = vec3(0.0);
  float narrowest = 1.0;
  if (!HAS_MAP(MAP_NORMAL) && !OWN_NORMAL && !brdf_has(s, FEATURE_ANISOTROPY)) {
    Glint glint = glint_of(light, arrival, axes, cosine, s.alpha, steps);
    s.energy_gain *= glint.rest;
    narrowest = s.alpha;
    cores += s.mirror_share * glint.core;
  }
  if (HAS_COAT && !HAS_MAP(MAP_CLEARCOAT_NORMAL)) {
    Glint glint = glint_of(light, arrival, axes, cosine, s.coat_alpha, steps);
    s.coat_gain *= glint.rest;
    narrowest = min(narrowest, s.coat_alpha);
    cores += s.coat_share * glint.core;
  }
  if (LIGHTS_SIZED && int(light.shape) == LIGHT_SHAPE_RECTANGLE)
    light.half_size = unbroken_size(light, arrival, axes, narrowest, steps);
  return cores;
}
