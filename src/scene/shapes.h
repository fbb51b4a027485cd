// The built-in shapes, at unit size. Equal shapes share one mesh; each call returns a reference to it.
#pragma once

#include "scene/mesh.h"

typedef enum Shape {
  SHAPE_SPHERE,
  SHAPE_BOX,
  SHAPE_PLANE,
  SHAPE_CYLINDER,
  SHAPE_CONE,
  SHAPE_TORUS,
  SHAPE_SHADER_BALL
} Shape;

// Round shapes have radius 1 and reach from y = -1 to 1; a box and a plane have sides of 1. `tube` is a torus's
// second radius.
Mesh *shape_mesh(Shape shape, int segments, double tube);
