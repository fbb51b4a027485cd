// The mistake: reading an OpenGL map as a DirectX one, so bumps are lit from the wrong side along v.
vec3 unpack_normal_texel(vec3 texel) { return (texel * 2.0 - 1.0) * vec3(1.0, -1.0, 1.0); }
