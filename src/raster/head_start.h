// Loading a driver keeps one core busy for a while, and so does compiling programs. The first picture's rays are
// cast meanwhile, on the others. The estimator keeps the passes that it has finished by then.
#pragma once

#include "raster/frame.h"

// `first` may be NULL.
bool head_start_open_device(Estimator *estimator, const Stage *first, Device *device, int number,
                            const GpuHost *host, Error *error);
// Any error comes again when the picture is drawn.
void head_start_compile(Estimator *estimator, const Frame *frame, const Aim *aim);
