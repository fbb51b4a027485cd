// The split-sum table: what the pbr lobe reflects of a white surround is F0·scale + bias.
#pragma once

#include <glad/gl.h>

void split_sum_integrate(double n_dot_v, double roughness, float scale_and_bias[2]);
// Left bound to its unit.
GLuint split_sum_texture(void);
