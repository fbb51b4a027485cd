// Controls, made from parameters and from the field tables.
#pragma once

#include "viewer/edits/edits.h"
#include "viewer/snapshot.h"

Section section_of_parameters(const Edits *edits, const Scene *scene, Arena *arena);
Section section_of_thing(const Edits *edits, const Thing *thing, Arena *arena);
// As in "ball  (sphere)". It lasts as long as the arena.
const char *thing_title(const Thing *thing, Arena *arena);
