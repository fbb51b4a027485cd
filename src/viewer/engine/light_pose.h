// Where a light is and what it points at, in the world, and the edits that change that, whichever fields it has.
#pragma once

#include "viewer/edits/edits.h"

// A distant light stands as far from the camera's target as the camera does. A lamp that cannot aim has that target
// for its focus.
typedef struct LightPose {
  Vec3 position, focus;
} LightPose;

static inline bool light_can_aim(const Light *light) {
  return type_find_field(light->node.thing.type, "target") != NULL;
}
LightPose light_pose(const Light *light);

// One gesture's way to edit.
typedef struct Hand {
  Edits *edits;
  unsigned gesture;
  double step;  // lengths are rounded to the power of ten at or below this, so that the script stays readable
} Hand;

bool hand_set_vector(Hand hand, Thing *thing, const char *field, Vec3 vector, double step, Error *error);
// To three significant digits.
bool hand_set_size(Hand hand, Thing *thing, const char *field, const double *numbers, size_t count, Error *error);
// To a place in the world.
bool hand_move(Hand hand, Node *node, Vec3 place, Error *error);
bool hand_aim_lamp(Hand hand, Light *light, Vec3 point, Error *error);
bool hand_pose_light(Hand hand, Light *light, LightPose pose, Error *error);

// The fields for a new light of any kind, which lights what the camera looks at, from above and to one side.
Value new_light_fields(const Scene *scene, LightKind kind, Arena *arena);
