// A blend of unit vectors is shorter than they are.
vec3 restore_unit_length(vec3 normal) { return normal * inversesqrt(max(dot(normal, normal), 1e-30)); }
