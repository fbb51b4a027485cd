// Lights are in the same space as surfaces. w is 1 for a place and 0 for a direction.
vec3 in_surface_space(vec4 of_light) { return of_light.xyz; }
