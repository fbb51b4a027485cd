// Controls, made from parameters and from the field tables.
#pragma once

#include "viewer/engine_state.h"

Section section_of_parameters(const Engine *engine, Arena *arena);
Section section_of_thing(const Engine *engine, const Thing *thing, Arena *arena);
// As in "ball  (sphere)". It lasts as long as the arena.
const char *thing_title(const Thing *thing, Arena *arena);
