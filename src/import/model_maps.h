// The images of a model's materials. The model owns all that these return.
#pragma once

#include "import/model_build.h"

// Both give NULL, after a warning, for an image that is missing or cannot be read. `as_stored` is as in
// AssetRequest.
Image *model_image_file(Model *model, const char *namer, const char *name, bool as_stored);
Image *model_image_inside(Model *model, const void *bytes, size_t size, const char *name, bool as_stored);

// A grey image that is offset + weights · (r, g, b, a) of another, for data that our maps keep in other channels.
typedef struct ChannelMix {
  float weights[4], offset;
} ChannelMix;

#define CHANNEL_MIX_LUMINANCE ((ChannelMix){.weights = {0.2126F, 0.7152F, 0.0722F}})

Image *model_mixed_image(Model *model, const Image *image, ChannelMix mix);
// The grey of an opacity map: its alpha if that varies, and else its brightness.
Image *model_opacity_image(Model *model, Image *image);
// OBJ and FBX meant a height map by "bump", but most exporters now put a normal map there. Gives the image if it is
// one, and else NULL, after a warning.
Image *model_bump_image(Model *model, Image *image);
// The start of a map's table; nil for NULL.
Value model_map(Model *model, Image *image);
