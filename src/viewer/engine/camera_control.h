// Moving the camera with the mouse; or the light that is being looked through.
#pragma once

#include "viewer/edits/edits.h"
#include "viewer/engine.h"
#include "viewer/engine/sight.h"

// For ORDER_ORBIT, ORDER_TURN, ORDER_PAN, ORDER_ZOOM and ORDER_FLY.
bool camera_steer(const Sight *sight, Edits *edits, const Order *order, Error *error);
// Shows all of the node; or of the scene, if that is NULL or has no size.
bool camera_frame_node(Scene *scene, Edits *edits, Node *node, Error *error);
