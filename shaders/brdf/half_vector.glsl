// Halfway between two unit vectors; zero, not NaN, when they are opposite.
vec3 brdf_half_vector(vec3 L, vec3 V) {
  vec3 sum = L + V;
  return sum * (dot(sum, sum) > 1e-20 ? inversesqrt(dot(sum, sum)) : 0.0);
}
