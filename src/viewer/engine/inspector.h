// What is selected, and what is worked out about the scene once the user pauses: the findings, the probe and the
// lobe.
#pragma once

#include "viewer/engine/handles.h"

typedef struct Inspector {
  Identity *selection;  // or NULL
  Tool tool;
  Grab grab;
  bool has_probe;
  Spot probe_place;
  char *findings, *probe;  // each NULL for none
  LobePlot lobe;
  bool is_stale, lobe_is_stale;
} Inspector;

void inspector_clear(Inspector *inspector);
void inspector_select(Inspector *inspector, Identity *selection);
// The material that the panel shows, or NULL. A preview is there for its material, so that shows from the start.
Material *inspector_material(const Inspector *inspector, const Session *session);
// Selects and probes what shows there. A click on a model selects it whole, and a further one its part.
bool inspector_pick(Inspector *inspector, const Sight *sight, Renderer *renderer, Identities *identities, Spot spot,
                    Error *error);
void inspector_plot_lobe(Inspector *inspector, const Session *session);
void inspector_settle(Inspector *inspector, const Session *session, const Sight *sight);
