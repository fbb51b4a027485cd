// Intel Open Image Denoise, where the build found it.
#pragma once

#include "image/image.h"

typedef struct Denoiser Denoiser;

bool denoiser_is_built(void);
// Where it is not built, the error says how to get it.
Denoiser *denoiser_new(Error *error);
void denoiser_free(Denoiser *denoiser);
// Changes the RGB of `light`. All three are floats, of one size.
bool denoiser_run(Denoiser *denoiser, Image *light, const Image *albedo, const Image *normal, Error *error);
