// The mistake: using the texel as a vector, so every normal leans towards +u and +v.
vec3 unpack_normal_texel(vec3 texel) { return texel; }
