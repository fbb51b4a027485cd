// The mistake: metals lose their colour, and turn nearly black.
vec3 head_on_reflectance(vec3 base_color, float metallic) { return vec3(0.04); }
