// The fields by which a calibrated camera is entered.
#pragma once

#include "base/field.h"

extern const FieldType field_intrinsics;  // Document *: fx, fy, cx and cy
extern const FieldType field_pose;        // Document *: the X, Y and Z axes and the origin, each as a vector
