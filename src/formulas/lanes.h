// GLSL's vectors for the CPU. Each is four floats in one register, of which the lanes that it lacks hold anything.
#pragma once

typedef float Lanes __attribute__((vector_size(16)));

#ifdef __cplusplus
#include "formulas/glsl.hpp"
#else
typedef Lanes vec2, vec3, vec4;
#endif
