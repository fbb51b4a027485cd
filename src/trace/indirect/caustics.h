// The photons' light on the surfels. Each function adds it to the mean luminance that one lobe of each surfel gets.
#pragma once

#include "trace/indirect/photon_map.h"

bool caustics_add_to_matte(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error);
// Chains find that light by themselves, and a lobe has none here as far as the matte one stands in for it.
bool caustics_add_to_gloss(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error);
