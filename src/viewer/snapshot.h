// All that the panel shows, as plain data that no one changes.
#pragma once

#include "base/field.h"
#include "render/renderer.h"

typedef enum ControlKind {
  CONTROL_SWITCH,
  CONTROL_NUMBERS,
  CONTROL_COLOR,
  CONTROL_CHOICE,
  CONTROL_TEXT,
  CONTROL_FIXED
} ControlKind;

typedef struct Control {
  ControlKind kind;
  const char *label, *help;
  const char *pin;   // the name that an edit of it has
  const char *text;  // its value, as after --set
  double numbers[4];
  int count;
  Range range;  // both 0 for none
  double step, step_origin;
  const char *const *choices;
  bool edited, can_clear, is_none, is_hex;
} Control;

typedef struct Section {
  const char *title;
  GArray *controls;  // of Control
} Section;

typedef struct TreeRow {
  const char *label, *address;
  int depth;
  bool edited, hidden;
} TreeRow;

// Places in the view are shares of its width and height.
typedef struct LightHandle {
  const char *address;
  double x, y;
} LightHandle;

enum { LOBE_POINTS = 181 };

typedef struct LobePlot {
  bool known;
  double incidence;                                 // degrees from the normal
  double diffuse[LOBE_POINTS], whole[LOBE_POINTS];  // the BRDF's luminance, for viewers from -90° to 90°
  Vec3 furnace;
} LobePlot;

typedef struct Snapshot {
  Resource resource;
  Arena arena;
  unsigned orders_done;
  const char *title;
  Image *picture;  // the last good one, or NULL
  int wanted_size[2];
  const char *error, *error_source, *findings, *probe;  // each NULL for none

  Section parameters, selected, material;
  GArray *tree;     // of TreeRow
  GArray *handles;  // of LightHandle
  const char *selection;
  bool has_outline;
  Vec3 outline[8];  // the corners of the selection's bounds, with z as depth
  const char *material_file;
  bool material_is_edited, material_is_preset, material_is_installed, lacks_material;
  LobePlot lobe;

  const char *view;
  double probe_place[2];
  double wipe;  // negative without compare
  bool shows_markers, hears_keys, paused, can_undo, can_redo, drafts;
  int edits;
  double time, lua_seconds, resolution;
  RenderStats stats;
  long pictures_drawn;
  const char *renderer;
} Snapshot;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, resource_unref)
