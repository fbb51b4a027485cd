// A lamp in the world.
#pragma once

#include "base/vec.h"
#include "image/image.h"
#include "scene/shadow_map.h"
#include "stage/light_row.h"

typedef struct StageLight {
  Affine frame;   // orthonormal: X is its width, Y its height, and it shines along -Z
  LightRow row;   // with `place` and `pattern` left for the renderer; see stage_light_row
  Vec3 strength;  // in candela, or lux if distant; without the terms' weights
  LightShape shape;
  bool is_distant;
  bool is_sized;                // it has a shape; or under `indirect`, a disc as wide as its softness
  bool shadows;                 // in the rasteriser
  ShadowMapOptions shadow_map;  // if it has shadows, and takes them from a map
  double range;                 // 0 without one
  double reach;                 // the widest angle from its axis at which it shines, in degrees
  double softness;  // its angular radius in degrees: a distant light's disc, or a stand-in for a lamp's size
  // Linear floats that multiply its strength, or NULL: a gobo's RGB, or an IES table over its peak, in one channel.
  // shaders/light/reach.glsl finds the place in it.
  Image *pattern;
  int parent_number, parent_model_id;  // of the object that holds it, or -1
} StageLight;

// With its place measured from `origin`.
LightRow stage_light_row(const StageLight *light, Vec3 origin);
