// The mistake: moving normals as if they lay in the surface. It shows under uneven scale.
vec3 normal_to_world(mat3 model, vec3 normal) { return model * normal; }
