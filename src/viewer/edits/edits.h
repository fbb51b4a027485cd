// The window's edits, with their undo. An edit holds in the running scene as a pin, and in every later run, until
// it is saved into a file.
#pragma once

#include "session/session.h"
#include "viewer/edits/edit_list.h"

typedef struct Edits {
  Identities *identities;
  Pins *given;             // on the command line
  EditList *list;          // made in the panel, by a handle, or by ml.set_param
  EditList *camera_moves;  // by the mouse; undo passes over them until they are saved
  GPtrArray *undo, *redo;  // of EditList
  unsigned gesture;        // edits of one gesture are undone together; 0 is always a new one
  bool need_rerun;         // some edit cannot be made in the running scene
  unsigned revision;       // grows with every change
} Edits;

// Copies `given`, which may be NULL.
Edits *edits_new(const Pins *given);
void edits_free(Edits *edits);

// Runs the session's script under the edits. `lost` gets the names of edits whose things have gone.
bool edits_run(Edits *edits, Session *session, GPtrArray *lost, Error *error);
// The command line's pins, then the list's. The caller frees them.
Pins *edits_pins(const Edits *edits, const EditList *list);
// The edits whose things are there, then the camera's moves. The caller frees the list.
EditList *edits_in_force(const Edits *edits, const Scene *scene);

// `name` and `text` are as for --set.
bool edits_set(Edits *edits, Scene *scene, const char *name, const char *text, unsigned gesture, Error *error);
bool edits_set_field(Edits *edits, Thing *thing, const char *field, const Value *value, unsigned gesture,
                     Error *error);
bool edits_move_camera(Edits *edits, Scene *scene, const char *field, const Value *value, Error *error);
// Drops the edit of this name.
void edits_revert(Edits *edits, Scene *scene, const char *name);
// Drops the edit of this member, if it has the value that it replaced.
void edits_drop_if_unchanged(Edits *edits, const Thing *thing, const char *member);
// Drops the camera's moves and edits.
void edits_reset_camera(Edits *edits, const Scene *scene);
// Starts a step of undo, unless the gesture has one.
void edits_begin_gesture(Edits *edits, unsigned gesture);
void edits_undo(Edits *edits);
void edits_redo(Edits *edits);

// How many there are to save, without the camera's moves.
int edits_count(const Edits *edits, const Scene *scene);
// Those that wait for a thing that is gone, each as NAME=VALUE. The caller frees the list.
GStrv edits_set_aside(const Edits *edits, const Scene *scene);
// Whether an edit changes this member of the thing; with NULL, any. With no thing, `member` is a parameter.
bool edits_touch(const Edits *edits, const Thing *thing, const char *member);
bool edits_have_deleted(const Edits *edits, const Thing *thing);

// Lights. Each of the first two returns the new light, which the next run makes.
Identity *edits_add_light(Edits *edits, const Scene *scene, const ThingType *type, const Value *fields);
Identity *edits_duplicate_light(Edits *edits, const Light *light, Vec3 offset);
void edits_delete_light(Edits *edits, const Light *light);
// Adds to the list all that makes a light like `light`, as `made`. What the list says of `made` already stays.
// `call` is the Lua that once made it, or NULL.
void edit_list_describe_light(EditList *list, Identity *made, const Light *light, const char *call);
// Adds one of the list's new lights to a scene that the script has made.
Node *edit_list_make_light(const EditList *list, const Identity *light, Scene *scene, Error *error);
// Adds them all to the running scene.
bool edits_make_lights(Edits *edits, Scene *scene, Error *error);

// The caller frees these.
char *edits_as_lua(const Edits *edits, const Scene *scene);
char *edits_as_command(const Edits *edits, const Session *session, const char *scene_word, double time);
