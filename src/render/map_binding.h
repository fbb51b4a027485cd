// A material's maps on their texture units. `roles` has a bit for each map that the program reads.
#pragma once

#include "render/frame.h"

// Equal for maps that draw alike.
uint64_t map_fingerprint(const Map *map);
// So that filtering gives no weight to the colour of texels that are not there.
static inline bool map_is_premultiplied(const Material *material, MapRole role) {
  return role == MAP_DIFFUSE && material->alpha != ALPHA_IGNORE && image_has_alpha(material->maps[role]->file);
}
bool maps_are_transformed(const Material *material, unsigned roles);
bool maps_bind(const Frame *frame, const Material *material, unsigned roles, bool stored_texels, GLuint program,
               Error *error);
bool image_fits_driver(const Frame *frame, const Image *image, Error *error);
