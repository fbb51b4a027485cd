// The scene as the window looks at it: at the screen's size, under its aids, and perhaps through a light. None of
// that changes the scene itself.
#pragma once

#include "script/script.h"
#include "viewer/edits/identity.h"
#include "viewer/snapshot.h"

typedef struct Aids {
  int room[2];        // for the picture, in the screen's pixels; 0 until the panel has said
  Pins *settings;     // over the scene's
  Identity *through;  // a light to look through, or NULL
} Aids;

typedef struct Sight {
  Scene *scene;
  Script *script;        // to move the scene for a flow view; NULL unless its user sets it
  Camera *camera;        // a reference to the scene's, or to one at the light
  const Light *through;  // or NULL
  Settings *settings;
  Viewpoint view;
  double scale;  // the screen's pixels for each of the script's
} Sight;

// It holds until the scene next changes.
Sight sight_of(Scene *scene, const Aids *aids);
void sight_clear(Sight *sight);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sight, sight_clear)

// x and y as shares of the picture, and z the depth; and back.
Vec3 sight_project(const Sight *sight, Vec3 point);
Vec3 sight_unproject(const Sight *sight, Spot spot, double depth);
// For a picture of it with these settings, at their size.
RenderRequest sight_request(const Sight *sight, const Settings *settings);

// What shows at a spot. See sketch_pick.
typedef struct Sighting {
  const Object *object;  // NULL for none
  Vec3 position, normal;
} Sighting;

bool sight_pick(const Sight *sight, Derived *derived, Spot spot, Sighting *sighting, Error *error);
static inline int pixel_at_share(double share, int size) { return (int)clamp(share * size, 0, size - 1); }

// An aid that has the scene's own value is dropped, so that the script has the setting back. NULL drops it too.
bool aids_set(Aids *aids, const Scene *scene, const char *field, const char *text, Error *error);
Look look_of(const Settings *settings);
void aids_set_look(Aids *aids, const Scene *scene, Look look);
// A setting's value after `steps` through its choices, or with that added. The caller frees it.
char *setting_cycled(const Settings *settings, const char *field, double steps);
