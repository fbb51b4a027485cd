// Light under a surface, as a random walk.
#pragma once

#include "trace/rays.h"

// Walks from `point`, and moves it to where the walk comes out, seen from outside. Returns the share of the light
// that gets there; if that is 0, the point means nothing.
vec3 subsurface_walk(const World *world, const Surface *s, const Sieve *sieve, vec4 random, Point *point);
