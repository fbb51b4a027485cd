// How a thing is named from outside its script.
#pragma once

#include "scene/param.h"

// What pins call a thing that has no name, or shares it: "object#3" is the third made. The caller frees it.
char *thing_address(const Thing *thing);
// Its `name`; "camera" and the like for the only one of a kind; else NULL.
const char *thing_name(const Thing *thing);
// The first thing with this name or address, or NULL.
Thing *scene_find_thing(const Scene *scene, const char *name);
