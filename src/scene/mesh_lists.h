// The lists that ml.mesh takes, and the mesh made from them.
#pragma once

#include "scene/object.h"

extern const FieldType field_vector_list, field_uv_list, field_color_list, field_index_list;  // NumberList *

bool mesh_lists_check(const Object *object, Error *error);
Mesh *mesh_from_lists(const Object *object);
