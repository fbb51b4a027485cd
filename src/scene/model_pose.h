// Poses the parts of an ml.model.
#pragma once

#include "scene/model.h"

// Sets the nodes and morph weights as this animation has them at this time; at rest for NULL. What a script or a
// pin has set on a part stays.
void model_pose(ModelUse *use, const Animation *animation, double time);
// The same, by the object's fields and the scene's time.
void model_animate(Object *object);
// Bends the meshes to the weights, and to where the joints are now.
void model_deform(const ModelUse *use);
