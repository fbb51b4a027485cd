#include "scene/update.h"

#include "scene/mesh_lists.h"
#include "scene/model_camera.h"
#include "scene/model_pose.h"
#include "scene/scene.h"

void object_set_changing(Object *object, bool changing) {
  GQueue *list = ((Scene *)object->node.thing.owner)->changing;
  if (changing == (object->changing_link.data != NULL)) return;
  object->changing_link.data = changing ? object : NULL;
  (changing ? g_queue_push_tail_link : g_queue_unlink)(list, &object->changing_link);
}

void scene_animate(Scene *scene) {
  EACH (Object, object, *scene->changing) {
    if (object->file) model_animate(object);
  }
  Error reported_when_assigned;
  scene_follow_camera(scene, &reported_when_assigned);
}

bool scene_is_animated(const Scene *scene) {
  EACH (Object, object, *scene->changing) {
    if (object->file && object->file->animations->len && !thing_has(&object->node.thing, OBJECT_ANIMATION_TIME))
      return true;
  }
  return false;
}

void object_update_mesh(Object *object) {
  Object *owner = object->part_of ? object->part_of->owner : object;
  if (!owner || !owner->changing_link.data) return;
  if (owner->file) {
    model_animate(owner);
    model_deform(owner->file);
  } else {
    mesh_lists_build(owner);
  }
}

void scene_update_meshes(Scene *scene) {
  for (GList *link = scene->changing->head, *next = NULL; link; link = next) {
    next = link->next;
    object_update_mesh(link->data);
  }
}
