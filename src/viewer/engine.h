// The window has two threads. The engine's runs Lua and renders; the other draws the panel and the engine's latest
// picture. They share no scene, only orders one way and snapshots the other, so no script or load can hang the
// window.
#pragma once

#include "session/options.h"
#include "viewer/snapshot.h"

typedef enum OrderKind {
  ORDER_RESIZE,  // x, y: the view in the screen's pixels; z: how many of those make a script's pixel
  ORDER_KEY,     // name; x: 1 to offer it to ml.keypressed; y: the modifiers, for the reply
  ORDER_KEY_UP,  // name
  ORDER_EDIT,    // name, text
  ORDER_REVERT,  // name
  ORDER_CYCLE,   // name: a field of the settings; x: steps through its choices, or is added to it
  ORDER_UNDO,
  ORDER_REDO,
  ORDER_SELECT,      // name: an address
  ORDER_PICK,        // x, y: shares of the view
  ORDER_DRAG_LIGHT,  // name; x, y: shares of the view
  ORDER_ORBIT,       // x, y: degrees
  ORDER_LOOK,        // x, y: degrees
  ORDER_PAN,         // x, y: shares of the view's height
  ORDER_ZOOM,        // x: a factor
  ORDER_FLY,         // x, y, z: along the camera's axes, in distances to its target
  ORDER_FRAME,
  ORDER_RESET_CAMERA,
  ORDER_PAUSE,
  ORDER_SHIFT_TIME,  // x: seconds; y: frames
  ORDER_SET_TIME,    // x
  ORDER_RELOAD,
  ORDER_SCREENSHOT,
  ORDER_SAVE,  // x: 1 for a local copy
  ORDER_COPY_LUA,
  ORDER_COPY_COMMAND,
  ORDER_OPEN,      // name: a file; or with x: 1, a material in any form
  ORDER_EVALUATE,  // text
  ORDER_THUMBNAILS,
  ORDER_TOGGLE_DRAFTS,

} OrderKind;

typedef struct Order {
  OrderKind kind;
  const char *name, *text;
  double x, y, z;
  unsigned gesture;  // edits of one gesture are undone together
} Order;

typedef enum ReplyKind {
  REPLY_KEY,        // text: a key that the script did not claim
  REPLY_CLIPBOARD,  // text
  REPLY_CONSOLE,    // text: a line
  REPLY_NOTICE,     // text: a passing message
  REPLY_THUMBNAIL,  // text: a preset's name; image
} ReplyKind;

typedef struct Reply {
  ReplyKind kind;
  const char *text;
  Image *image;
  int modifiers;
} Reply;

typedef struct Engine Engine;

// Fails if there is no such scene or device. `wake` is called on the engine's thread whenever there is news.
Engine *engine_start(const Options *options, void (*wake)(void), Error *error);
// False if it is still busy after a moment; it is then left to end with the process.
bool engine_stop(Engine *engine);
// Copies the order's strings. Returns its number, as Snapshot.orders_done counts.
unsigned engine_send(Engine *engine, Order order);
// A new reference to the latest, or NULL.
Snapshot *engine_snapshot(Engine *engine);
// NULL when there is none.
Reply *engine_next_reply(Engine *engine);
void reply_free(void *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)
// How long it has been at one piece of work.
double engine_busy_seconds(Engine *engine);
