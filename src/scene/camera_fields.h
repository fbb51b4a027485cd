// The fields by which a calibrated camera is entered.
#pragma once

#include "base/field.h"

enum { INTRINSICS_COUNT = 4 };

// Document *: fx, fy, cx and cy. A nil among them is not given: it keeps the camera's own, or else follows fov.
extern const FieldType field_intrinsics;
extern const FieldType field_pose;  // Document *: the X, Y and Z axes and the origin, each as a vector

// What to assign so that one of the intrinsics changes. `given` is what is being assigned already, or nil.
Value intrinsics_with(const Value *given, int index, Value number, Arena *arena);
