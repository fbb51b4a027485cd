// Lamps behind a frosted pane. A chain that goes by chance at one face seldom leaves in the direction from which
// the other face shows the lamp, and then finds a firefly. So a second ray is aimed that way, and the two share the
// lamps' light there by the balance heuristic (Veach 1997).
#pragma once

#include "trace/path_state.h"

// The directions within the pane in which a parallel far face would show one lamp.
typedef struct PaneLobe {
  Basis basis;
  Facets facets;
  Boundary boundary;
  int scatterings;  // of the path, once it has left the near face; 0 if there is no such lobe
} PaneLobe;

// At any vertex, before its path scatters. If it is a near face, this adds the second ray's light.
PaneLobe frost_aim_at_lamp(const Vertex *vertex);
// If the vertex is the far face for this lobe, it adds all that the chain gets from lamps there, and returns true.
bool frost_gather_lamps(const PaneLobe *lobe, const Vertex *vertex);
