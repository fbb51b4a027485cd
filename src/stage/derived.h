// A cache of what is made from a resource, such as a mesh with tangents or a texture on the GPU. An entry lasts for
// as long as its original does.
#pragma once

#include "base/resource.h"

typedef GHashTable Derived;

Derived *derived_new(void);
// Frees the entries whose originals are gone.
void derived_drop_orphans(Derived *derived);
// `form` tells apart several things that are made from one original. NULL if there is none yet.
void *derived_find(Derived *derived, const void *original, uint64_t form);
// Returns `made`.
void *derived_add(Derived *derived, const void *original, uint64_t form, void *made, GDestroyNotify free_made);
