// Wax with a lamp in it is a small, bright source too, which few rays would find. So walks from all over its
// surface make it a hot spot.
#pragma once

#include "trace/indirect/hot_spots.h"

// Adds Photons to the array, and returns the area of the surfaces that they lie on.
float inner_glow_add_photons(const Work *work, GArray *photons);
