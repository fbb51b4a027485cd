#include "scene/model_pose.h"

#include <string.h>

#include "scene/scene.h"

static void move_part(Object *part, TrackTarget target, Vec3 value) {
  static const int rows[] = {
      [TRACK_POSITION] = OBJECT_POSITION, [TRACK_ROTATION] = OBJECT_ROTATION, [TRACK_SCALE] = OBJECT_SCALE};
  if (!part || part->node.thing.overridden & FIELD_BIT(rows[target])) return;
  Vec3 *field = target == TRACK_POSITION   ? &part->node.position
                : target == TRACK_ROTATION ? &part->rotation
                                           : &part->scale;
  part->node.thing.revision += v3_distance(*field, value) != 0;
  *field = value;
}

static void rest_track(const ModelUse *use, const Track *track) {
  const Placement *rest = &model_node_at(use->model, track->node)->placement;
  if (track->target == TRACK_WEIGHTS) {
    memcpy(use->weights + track->first_weight, &g_array_index(use->model->weights, double, track->first_weight),
           track->width * sizeof(double));
  } else {
    move_part(use->parts[track->node], track->target,
              track->target == TRACK_POSITION   ? rest->position
              : track->target == TRACK_ROTATION ? rest->rotation
                                                : rest->scale);
  }
}

static void play_track(const ModelUse *use, const Track *track, double time) {
  if (track->target == TRACK_WEIGHTS) {
    track_sample(track, time, use->weights + track->first_weight);
    return;
  }
  double numbers[4];
  track_sample(track, time, numbers);
  Vec3 value = v3(numbers[0], numbers[1], numbers[2]);
  if (track->target == TRACK_ROTATION) {
    Affine turn = affine_from_quaternion(numbers);
    value = affine_to_euler(&turn);
  }
  move_part(use->parts[track->node], track->target, value);
}

void model_pose(ModelUse *use, const Animation *animation, double time) {
  const Animation *before = use->playing;
  if (animation == before && (!animation || time == use->playing_time)) return;
  for (size_t i = 0; before && before != animation && i < before->track_count; i++)
    rest_track(use, &before->tracks[i]);
  for (size_t i = 0; animation && i < animation->track_count; i++) play_track(use, &animation->tracks[i], time);
  use->playing = animation;
  use->playing_time = time;
  use->owner->node.thing.revision++;  // for the weights
}

void model_animate(Object *object) {
  const Animation *animation = model_animation(object);
  double time = ((const Scene *)object->node.thing.owner)->time;
  if (thing_has(&object->node.thing, OBJECT_ANIMATION_TIME)) {
    time = object->animation_time;
  } else if (animation && animation->duration > 0) {
    time -= animation->duration * floor(time / animation->duration);
  }
  model_pose(object->file, animation, time);
}

// From each part's space to the holder's. The model's own place is left out, so that moving it bends nothing anew.
static Affine *place_parts(const ModelUse *use) {
  Affine *places = g_new(Affine, use->model->nodes->len);
  for (guint i = 0; i < use->model->nodes->len; i++) {
    const Node *node = (const Node *)use->parts[i];
    const ModelNode *source = model_node_at(use->model, i);
    int parent = source->parent;
    places[i] = node ? node_local(node) : placement_to_affine(&source->placement);  // a removed joint stays at rest
    if (node ? node->parent == (const Node *)use->holder : parent < 0) continue;
    if (!node || (parent >= 0 && node->parent == (const Node *)use->parts[parent])) {
      places[i] = affine_multiply(&places[parent], &places[i]);
    } else {  // a script has hung it elsewhere
      Affine holder = node_world(&use->holder->node), from_world = affine_inverse(&holder),
             world = node_world(node);
      places[i] = affine_multiply(&from_world, &world);
    }
  }
  return places;
}

// The joints alone say where a skinned mesh is, so its own node's place is undone.
static Affine *joint_transforms(const ModelNode *node, const Affine *places, const Affine *own_place) {
  const Skin *skin = node->skin;
  Affine *joints = g_new(Affine, node->deformer->joint_count), to_own = affine_inverse(own_place);
  for (size_t j = 0; j < node->deformer->joint_count; j++) {
    Affine joint = skin->joints[j] < 0 ? to_own : affine_multiply(&to_own, &places[skin->joints[j]]);
    joints[j] = affine_multiply(&joint, &skin->inverse_binds[j]);
  }
  return joints;
}

void model_deform(const ModelUse *use) {
  if (!use->model->has_deformers || !use->holder) return;
  g_autofree Affine *places = place_parts(use);
  for (guint i = 0; i < use->model->nodes->len; i++) {
    const ModelNode *node = model_node_at(use->model, i);
    if (!node->deformer || !use->parts[i]) continue;
    g_autofree Affine *joints = node->skin ? joint_transforms(node, places, &places[i]) : NULL;
    object_replace_mesh(use->parts[i], deformer_pose(node->deformer, use->weights + node->first_weight, joints));
  }
}
