// From a renderer's linear light to the picture: bloom, exposure, tone mapping and encoding, over the whole image.
#pragma once

#include "picture/picture.h"
#include "stage/renderer.h"

typedef struct PictureParts {
  bool linear, display;
} PictureParts;

// What a renderer must give for these parts of a picture.
Wanted develop_needs(const Settings *settings, PictureParts parts);
// A data view is made readable instead. The picture may share the rendering's linear image.
Picture *develop(const Rendering *rendering, const Settings *settings, PictureParts parts, Error *error);

// One colour after each step, without bloom or dither; for the probe.
typedef struct DevelopedColor {
  Vec3 exposed, toned, encoded;
} DevelopedColor;

DevelopedColor develop_color(Vec3 linear, const Settings *settings);
