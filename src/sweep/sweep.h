// What the parts of moonlit sweep share. docs/sweeps.md describes the folder.
#pragma once

#include "image/sheet.h"
#include "session/session.h"
#include "sweep/plan.h"

#define SWEEP_FORMAT 1
#define SWEEP_STATE_FOLDER ".cells"

typedef struct Sweep {
  const Options *options;
  Session *session;
  Plan plan;
  char *folder;
  int picture_size[2];
  int lock;             // a descriptor, held while this process writes to the folder; or -1
  GHashTable *digests;  // from a file's name in the records to its SHA-256, or to "" if it is missing
  GHashTable *stamps;   // from the same names to the stamp that the file had then
  bool *done;           // for each cell

  Sheet sheet;
  GHashTable *sheet_places;  // from a cell's index to its place on the sheet, both plus one
  bool *placed;              // for each place
} Sweep;

// The folder. Callers free paths.
char *sweep_cell_name(const Sweep *sweep, long cell, const char *suffix);
char *sweep_path(const Sweep *sweep, const char *name);
char *sweep_record_path(const Sweep *sweep, long cell);
// Within the folder: the picture that the sheet and the page show.
char *sweep_shown_name(const Sweep *sweep, long cell);
// Takes the folder for this sweep and finds its finished cells, or refuses a folder that holds another.
bool sweep_claim(Sweep *sweep, Error *error);
// NULL if the cell has none.
Document *sweep_read_record(const Sweep *sweep, long cell);
// What makes this sweep itself: its scene, axes, outputs and options.
Value sweep_identity(const Sweep *sweep, Arena *arena);

// The files that cells read.
bool sweep_list_inputs(Sweep *sweep, const Sources *sources, Arena *arena, Value *inputs, Error *error);
// The name of the first that is no longer as listed, or NULL.
const char *sweep_changed_input(Sweep *sweep, const Value *inputs);

// What a cell's record says of its scene.
void sweep_describe_scene(const Scene *scene, Arena *arena, Value *record);
bool sweep_write_manifests(const Sweep *sweep, Error *error);
bool sweep_write_page(const Sweep *sweep, Error *error);

bool sweep_sheet_begin(Sweep *sweep, Error *error);
// Does nothing for a cell that the sheet leaves out. Safe on the writer's threads.
bool sweep_sheet_place(const Sweep *sweep, long cell, const Image *display, Error *error);
bool sweep_sheet_finish(const Sweep *sweep, Error *error);
