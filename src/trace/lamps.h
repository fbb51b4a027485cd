// Light from lamps. An Arrival's light here is a factor on the lamp's `diffuse` and `specular` colours.
#pragma once

#include "stage/stage.h"
#include "trace/light_tree.h"

typedef struct Lamp {
  vec3 place, diffuse, specular;
  Basis axes;  // it shines along -z
  LightRow row;
  const StageLight *staged;
  float area;         // as seen along its axis
  float disc_height;  // of a distant one: 1 - the cosine of its angular radius
  float chance;       // of a distant one, among those
  bool can_be_met;    // by a ray, so its light is refracted truly; if not, it passes glass in a straight line
} Lamp;

typedef struct Lamps {
  Lamp *all;  // the nearby ones, then the distant ones; dark ones are left out
  int count, nearby_count;
  LightTree tree;  // of the nearby ones
  bool any_can_be_met;
} Lamps;

// Starts from zeroed Lamps.
void lamps_update(Lamps *lamps, const Stage *stage, Vec3 origin);
void lamps_clear(Lamps *lamps);

// As light_tree_pick. There must be some lamps of that kind.
void lamps_pick_nearby(const Lamps *lamps, LightPick *picks, int count);
void lamps_pick_distant(const Lamps *lamps, LightPick *picks, int count);
float lamps_chance(const Lamps *lamps, const Receiver *receiver, int index);

// Both are false if no light comes that way.
bool lamp_sample(const Lamp *lamp, vec3 place, vec2 random, Arrival *arrival);
bool lamp_meet(const Lamp *lamp, vec3 place, vec3 way, Arrival *arrival);
