// An image on a material, with the way that it is laid on and sampled.
#pragma once

#include "base/thing.h"
#include "image/image.h"

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;
typedef enum Filter { FILTER_TRILINEAR, FILTER_LINEAR, FILTER_NEAREST } Filter;

// Never changed once made.
typedef struct Map {
  Thing thing;
  Image *file;
  int wrap, wrap_v, filter;
  double max_anisotropy;
  bool compress;
  double scale[2], offset[2], rotation;
  int uv_set;
} Map;

extern const ThingType map_type;
extern const FieldType field_map;  // Map *

// The same map on another image.
Map *map_with_image(const Map *map, Image *image);
