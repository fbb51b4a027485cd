// The mistake: light dims between the vertices, and highlights most of all.
vec3 restore_unit_length(vec3 normal) { return normal; }
