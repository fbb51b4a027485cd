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

struct PrincipalAxes {
  vec2 first;  // the one that is nearer to x
  vec2 variances;
};

PrincipalAxes principal_axes(vec3 c) {
  vec2 excess = vec2(0.5 * (c.x - c.y), c.z);
  float size = length(excess), side = excess.x < 0.0 ? -1.0 : 1.0;
  return PrincipalAxes(normalize(excess * side + vec2(size + 1e-15, 0.0)),
                       0.5 * (c.x + c.y) + side * vec2(size, -size));
}

vec3 covariance_along(PrincipalAxes axes) {
  vec3 first = axes.first.xyx * axes.first.xyy;
  return first * axes.variances.x + vec3(first.yx, -first.z) * axes.variances.y;
}
