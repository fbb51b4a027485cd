// What a cell's record says of its scene. moonlit serve describes a scene in the same terms.
#pragma once

#include "session/session.h"

// describe.c.
void sweep_describe_scene(Scene *scene, Arena *arena, Value *record);
Value sweep_describe_params(const Scene *scene, Arena *arena);
Value sweep_describe_warnings(const Scene *scene, Arena *arena);
// Adds "meters", each with its reading, if the scene has any.
bool sweep_describe_meters(Session *session, Arena *arena, Value *record, Error *error);
// The record's measures, after those of its meters.
Value sweep_all_measures(const Value *record, Arena *arena);
// Adds what ml.measure makes of the picture, which shows `view`.
bool sweep_measure(Script *script, const Picture *picture, const char *view, Arena *arena, Value *record,
                   Error *error);

// labels.c. `ids` is the scene's id view.
void sweep_label_objects(const Session *session, const Image *ids, Arena *arena, Value *record);
// Adds what the labels of an earlier version lack.
void sweep_complete_labels(const Scene *scene, Arena *arena, Value *record);
