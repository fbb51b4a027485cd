// The photons' light on the surfels. Each function adds it to the mean luminance that each surfel's lobe gets.
#pragma once

#include "trace/indirect/photon_map.h"

bool caustics_add_to_matte(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error);
// The highlights of the lamps' images in flat mirrors, for the lobes that no chain follows.
bool caustics_add_to_gloss(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error);
