// Assimp's animations. It resamples an FBX file's curves, so all keys are linear.
#include <assimp/cimport.h>

#include "import/fbx/fbx.h"

typedef struct Recorder {
  const Fbx *fbx;
  double ticks_per_second;
  GArray *tracks;
  GArray *times, *values;  // of float: the keys of the track that is being recorded
} Recorder;

static void add_key(const Recorder *recorder, double ticks, const float *values, guint width) {
  float seconds = (float)clamp(ticks / recorder->ticks_per_second, -FIELD_HUGE, FIELD_HUGE);
  g_array_append_val(recorder->times, seconds);
  for (guint i = 0; i < width; i++)
    g_array_append_vals(recorder->values, &(float){isfinite(values[i]) ? values[i] : 0}, 1);
}

static const float *keep_floats(Model *model, GArray *floats) {
  size_t bytes = floats->len * sizeof(float);
  const float *copy = memcpy(arena_alloc(&model->arena, bytes), floats->data, bytes);
  g_array_set_size(floats, 0);
  return copy;
}

static void end_track(const Recorder *recorder, Track track) {
  if (!recorder->times->len) return;
  track.key_count = recorder->times->len;
  track.width = recorder->values->len / track.key_count;
  track.times = keep_floats(recorder->fbx->model, recorder->times);
  track.values = keep_floats(recorder->fbx->model, recorder->values);
  g_array_append_val(recorder->tracks, track);
}

static void record_vectors(const Recorder *recorder, const struct aiVectorKey *keys, unsigned count, Track track) {
  for (unsigned k = 0; k < count; k++)
    add_key(recorder, keys[k].mTime, (float[]){keys[k].mValue.x, keys[k].mValue.y, keys[k].mValue.z}, 3);
  end_track(recorder, track);
}

// A node turns by the inverse of its PostRotation. Where Assimp folds that into the node's own keys, as 5.2 does,
// it forgets to invert it, so it is taken out twice. The nodes of a chain of steps have no record, and need
// nothing.
static struct aiQuaternion post_rotation_repair(const FbxRecord *record) {
  static const struct aiVector3D axes[3] = {{.x = 1}, {.y = 1}, {.z = 1}};
  struct aiQuaternion repair = {.w = 1}, turn;
  for (int i = 0; i < 2 * 3; i++) {
    aiQuaternionFromAxisAngle(&turn, &axes[i % 3], (float)-radians(fbx_property(record, "PostRotation", i % 3, 0)));
    aiQuaternionMultiply(&repair, &turn);
  }
  return repair;
}

static void record_node(const Recorder *recorder, const struct aiNodeAnim *channel) {
  const FbxNode *node = g_hash_table_lookup(recorder->fbx->nodes, channel->mNodeName.data);
  if (!node) return;
  record_vectors(recorder, channel->mPositionKeys, channel->mNumPositionKeys,
                 (Track){.node = node->index, .target = TRACK_POSITION});
  record_vectors(recorder, channel->mScalingKeys, channel->mNumScalingKeys,
                 (Track){.node = node->index, .target = TRACK_SCALE});
  struct aiQuaternion repair = post_rotation_repair(node->record);
  for (unsigned k = 0; k < channel->mNumRotationKeys; k++) {
    struct aiQuaternion q = channel->mRotationKeys[k].mValue;
    aiQuaternionMultiply(&q, &repair);
    add_key(recorder, channel->mRotationKeys[k].mTime, (float[]){q.x, q.y, q.z, q.w}, 4);
  }
  end_track(recorder, (Track){.node = node->index, .target = TRACK_ROTATION});
}

typedef struct WeightKey {
  unsigned target;  // as Assimp counts them
  double ticks, weight;
} WeightKey;

static int compare_targets(const void *a, const void *b) {
  unsigned first = ((const WeightKey *)a)->target, second = ((const WeightKey *)b)->target;
  return (first > second) - (first < second);
}

// By target, and then by time, since the sort is stable.
static GArray *weight_keys(const struct aiMeshMorphAnim *channel) {
  GArray *keys = g_array_new(false, false, sizeof(WeightKey));
  for (const struct aiMeshMorphKey *key = channel->mKeys; key < channel->mKeys + channel->mNumKeys; key++)
    for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
      g_array_append_vals(
          keys, &(WeightKey){.target = key->mValues[i], .ticks = key->mTime, .weight = key->mWeights[i]}, 1);
  g_array_sort(keys, compare_targets);
  return keys;
}

// Assimp counts the targets of each blend shape deformer from 0, and does not say which deformer it means.
static bool has_one_deformer(const GArray *shape_keys) {
  const ShapeKey *keys = (const ShapeKey *)shape_keys->data;
  for (guint i = 1; i < shape_keys->len; i++)
    if (keys[i].channel && keys[0].channel && keys[i].channel->owner != keys[0].channel->owner) return false;
  return true;
}

// A key lists only the morph targets that have one at that time, so each target gets a track of its own.
static void record_weights(const Recorder *recorder, const struct aiMeshMorphAnim *channel) {
  g_autofree char *name = g_strndup(channel->mName.data, strcspn(channel->mName.data, "*"));
  const FbxNode *node = g_hash_table_lookup(recorder->fbx->nodes, name);
  if (!node || !node->shape_keys) return;
  if (!has_one_deformer(node->shape_keys)) {
    model_warn(recorder->fbx->model, "a mesh has several blend shape deformers, so their animation is left out");
    return;
  }
  g_autofree size_t *weights = g_new0(size_t, node->shape_keys->len);
  for (guint i = 0; i < node->shape_keys->len; i++)
    weights[g_array_index(node->shape_keys, ShapeKey, i).assimps_index] = node->first_weight + i;
  g_autoptr(GArray) list = weight_keys(channel);
  const WeightKey *keys = (const WeightKey *)list->data;
  for (guint k = 0; k < list->len && keys[k].target < node->shape_keys->len; k++) {
    add_key(recorder, keys[k].ticks, &(float){(float)keys[k].weight}, 1);
    if (k + 1 == list->len || keys[k + 1].target != keys[k].target)
      end_track(recorder,
                (Track){.node = node->index, .target = TRACK_WEIGHTS, .first_weight = weights[keys[k].target]});
  }
}

void fbx_add_animation(const Fbx *fbx, const struct aiAnimation *source) {
  g_autoptr(GArray) tracks = g_array_new(false, false, sizeof(Track));
  g_autoptr(GArray) times = g_array_new(false, false, sizeof(float));
  g_autoptr(GArray) values = g_array_new(false, false, sizeof(float));
  Recorder recorder = {.fbx = fbx,
                       .ticks_per_second = source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 1,
                       .tracks = tracks,
                       .times = times,
                       .values = values};
  for (unsigned i = 0; i < source->mNumChannels; i++) record_node(&recorder, source->mChannels[i]);
  for (unsigned i = 0; i < source->mNumMorphMeshChannels; i++)
    record_weights(&recorder, source->mMorphMeshChannels[i]);
  Animation animation = {.name = source->mName.data,
                         .duration = clamp(source->mDuration / recorder.ticks_per_second, 0, FIELD_HUGE),
                         .tracks = arena_alloc(&fbx->model->arena, tracks->len * sizeof(Track)),
                         .track_count = tracks->len};
  for (guint i = 0; i < tracks->len; i++) animation.tracks[i] = g_array_index(tracks, Track, i);
  model_add_animation(fbx->model, animation);
}
