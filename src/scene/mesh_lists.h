// The lists that ml.mesh takes, and the mesh made from them.
#pragma once

#include "scene/object.h"

extern const FieldType field_vector_list, field_uv_list, field_color_list, field_index_list;  // NumberList *

bool mesh_lists_check(const Object *object, Error *error);
// Gives it the mesh of its lists. Equal lists share one, also from one run of a script to the next.
void mesh_lists_build(Object *object);

// One item at a time, in constant time; the mesh follows in scene_update_meshes. Indices count from 0 and must be
// below the length, which is 0 unless the field is one of a mesh's lists and is set.
size_t mesh_list_length(const Thing *thing, const Field *field);
Value mesh_list_item(const Thing *thing, const Field *field, size_t index, Arena *arena);
bool mesh_list_set_item(Thing *thing, const Field *field, size_t index, const Value *item, Error *error);
