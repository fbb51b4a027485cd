// The inverse transpose, up to a positive factor. As cofactors it needs no division, and survives a scale of 0.
vec3 normal_to_world(mat3 model, vec3 normal) {
  mat3 cofactors = mat3(cross(model[1], model[2]), cross(model[2], model[0]), cross(model[0], model[1]));
  return cofactors * normal * (dot(model[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}
