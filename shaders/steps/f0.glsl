// Most non-metals reflect 4% head-on; a metal reflects its colour.
vec3 head_on_reflectance(vec3 base_color, float metallic) { return mix(vec3(0.04), base_color, metallic); }
