// A highlight that is smaller than a pixel would be hit or missed by chance, and sparkle. Under `indirect`, its core is
// spread over the pixel as a bell of the same energy. The lobe's tails are wide enough to stay as they are.
#include "light/footprint.glsl"
#include "light/sized.glsl"

// A bell of this variance, in pixels, has the same sum over them within 2% wherever it lies.
const float PIXEL_VARIANCE = 0.144;

// Of a distance's square, in variances. Unlike a Gaussian it ends, so a sun's glint is no wider than a dim one.
float bell(float squared) {
  float left = max(1.0 - 0.1 * squared, 0.0);
  return 0.4 / PI * left * left * left;
}

// The trace of the first, over the second. It is large if the first is the wider in any direction.
float covariance_ratio(vec3 a, vec3 b) { return (a.x * b.y + a.y * b.x - 2.0 * a.z * b.z) / determinant_of(b); }

// A lobe's value is to be multiplied by `rest`, and its albedo times `core` added.
struct Glint {
  float core, rest;
};

// A lamp whose image is several pixels long keeps its shape, however thin it is. But on a wire, no panel could be
// widened enough.
Glint glint_of(LightRow light, LightArrival arrival, mat3 axes, float cosine, float alpha, vec3 steps) {
  vec3 pixel = PIXEL_VARIANCE * steps;
  vec3 lobe = 2.0 * alpha * alpha * vec3(1.0, max(cosine * cosine, 1e-4), 0.0), lamp = vec3(0.0);
  if (LIGHTS_SIZED && int(light.shape) != LIGHT_SHAPE_POINT) {
    Panel panel = panel_of(light, arrival);
    lamp = (covariance_of(panel.across, axes) + covariance_of(panel.up, axes)) /
           (arrival.distance * arrival.distance * (panel.is_round ? 4.0 : 3.0));
  }
  float keeps_shape =
      smoothstep(13.0, 38.0, covariance_ratio(lamp, pixel + lobe)) * (1.0 - smoothstep(0.1, 0.3, steps.x + steps.y));
  float share = smoothstep(0.45, 1.25, covariance_ratio(pixel, lamp + lobe)) * (1.0 - keeps_shape);
  vec3 spread = pixel + 0.3 * lamp + 0.6 * lobe, L = arrival.L * axes;
  vec2 offset = 2.0 * L.xy / max(1.0 + L.z, 1e-3);
  float squared = covariance_ratio(offset.xyx * offset.xyy, spread), area = sqrt(determinant_of(spread));
  float in_core = 3.7 * area / (3.7 * area + sqrt(determinant_of(lobe)));  // GGX's, where `rest` takes it out
  return Glint(share * in_core * arrival.facing * bell(squared) / area,
               1.0 - share * (1.0 - smoothstep(5.0, 10.0, squared)));
}

// A panel's image that is thinner than a pixel would break into dashes. It is widened in that direction alone, and
// keeps its intensity.
void widen_panel(inout LightRow light, LightArrival arrival, mat3 axes, float alpha, vec3 steps) {
  vec3 up = cross(light.right, light.direction);
  mat2 sides = mat2((light.right * axes).xy, (up * axes).xy);
  mat2 pixel = transpose(sides) * mat2(steps.xzzy) * sides;
  vec3 least = 0.3 * vec3(pixel[0].x, pixel[1].y, pixel[0].y) - 6.0 * alpha * alpha * vec3(1.0, 1.0, 0.0);
  least *= arrival.distance * arrival.distance / max((least.x + least.y) / 0.1, 1.0);
  vec3 own = vec3(light.half_size * light.half_size, 0.0);
  PrincipalAxes lacking = principal_axes(least - own);
  lacking.variances = max(lacking.variances, 0.0);
  PrincipalAxes widened = principal_axes(own + covariance_along(lacking));
  if (lacking.variances == vec2(0.0)) return;
  light.right = light.right * widened.first.x + up * widened.first.y;
  light.half_size = sqrt(max(widened.variances, min(own.x, own.y)));
}

// Takes the cores out of the surface's lobes, and returns what they add to shade(s, L). A map's normals change too
// quickly for the footprint to hold.
vec3 take_glints(inout Surface s, Receiver receiver, inout LightRow light, LightArrival arrival) {
  mat3 axes = mirror_axes(receiver.normal, s.V);
  float cosine = dot(receiver.normal, s.V);
  float parallax = light.is_nearby * pixel_size_at(receiver.offset) / arrival.distance;
  vec3 steps = square_of((receiver.footprint + vec3(parallax, parallax, 0.0)) / this_estimates.cells_per_pixel);
  float grazing = brdf_grazing_weight(dot(s.V, brdf_half_vector(arrival.L, s.V)));  // of the facet that glints
  vec3 cores = vec3(0.0);
  float narrowest = 1.0;
  if (!HAS_MAP(MAP_NORMAL) && !OWN_NORMAL && !brdf_has(s, FEATURE_ANISOTROPY)) {
    Glint glint = glint_of(light, arrival, axes, cosine, s.alpha, steps);
    s.energy_gain *= glint.rest;
    narrowest = s.alpha;
    cores += mix(s.f0, vec3(s.f90), grazing) * (s.under_coatings * glint.core);
  }
  if (HAS_COAT && !HAS_MAP(MAP_CLEARCOAT_NORMAL)) {
    Glint glint = glint_of(light, arrival, axes, cosine, s.coat_alpha, steps);
    s.coat_gain *= glint.rest;
    narrowest = min(narrowest, s.coat_alpha);
    cores += s.clearcoat * mix(0.04, 1.0, grazing) * glint.core;
  }
  if (LIGHTS_SIZED && int(light.shape) == LIGHT_SHAPE_RECTANGLE) widen_panel(light, arrival, axes, narrowest, steps);
  return cores;
}
