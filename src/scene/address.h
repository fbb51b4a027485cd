// How a thing is named from outside its script.
#pragma once

#include "scene/param.h"

// What pins call a thing that has no name, or shares it: "object#3" is the third made. The caller frees it.
char *thing_address(const Thing *thing);
// A material that a pin gave to an object is numbered after that object. This gives that object's number, or 0.
int pinned_material_owner(const char *address);
// Its `name`; "camera" and the like for the only one of a kind; else NULL.
const char *thing_name(const Thing *thing);
// The first thing with this name or address, or NULL. The first call makes an index, so later ones are quick.
Thing *scene_find_thing(const Scene *scene, const char *name);
// Whether it has a name that no other thing has, and that a pin can say.
bool thing_has_own_name(const Thing *thing);
// Keeps that index true: call it when a numbered thing is made, or may have a new name.
void scene_index_thing(Scene *scene, Thing *thing);
