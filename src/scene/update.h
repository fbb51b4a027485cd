// What is worked out late: the pose of an animated model, and a mesh whose lists a script has edited.
#pragma once

#include "scene/object.h"

// Moves the nodes of animated models to the scene's time, and a camera that follows one. It is cheap, since no mesh
// is bent yet.
void scene_animate(Scene *scene);
// Whether a model plays an animation, so that the picture changes with the time.
bool scene_is_animated(const Scene *scene);
// Brings every Object.mesh up to date. Whoever reads those calls this first; the scene means the same afterwards.
void scene_update_meshes(Scene *scene);
// The same for one object, and all parts of its model.
void object_update_mesh(Object *object);

// Puts it on the scene's list of what the above look at, or takes it off.
void object_set_changing(Object *object, bool changing);
