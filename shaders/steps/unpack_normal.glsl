vec3 unpack_normal_texel(vec3 texel) { return texel * 2.0 - 1.0; }
