// How far the mirrored view turns within a pixel.
#include "material/table.glsl"

// Across the mirrored view: in the plane of incidence, and out of it. Then that direction itself.
mat3 mirror_axes(vec3 N, vec3 V) {
  vec3 mirrored = reflect(-V, N);
  vec3 aside = normalize(cross(N, V) + 1e-5 * any_tangent_of(mirrored));
  return mat3(cross(aside, mirrored), aside, mirrored);
}

// A covariance along the first two of those is kept as xx, yy and xy.
vec3 covariance_of(vec3 vector, mat3 axes) {
  vec2 step = (vector * axes).xy;
  return step.xyx * step.xyy;
}

float determinant_of(vec3 c) { return max(c.x * c.y - c.z * c.z, 1e-6 * c.x * c.y + 1e-30); }

// As matrices.
vec3 root_of(vec3 c) {
  float area = sqrt(determinant_of(c));
  return (c + vec3(area, area, 0.0)) * inversesqrt(c.x + c.y + 2.0 * area);
}
vec3 square_of(vec3 c) { return vec3(c.xy * c.xy + c.z * c.z, c.z * (c.x + c.y)); }
