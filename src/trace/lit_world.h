// A world with its sources of light, ready to be sampled. One serves the path tracer and the rasteriser's
// estimates.
#pragma once

#include "rays/world.h"
#include "trace/glow/glow.h"
#include "trace/lamps.h"
#include "trace/sky.h"
#include "trace/sky_sight.h"
#include "trace/trace.h"

struct LitWorld {
  World world;
  Lamps lamps;
  Glow glow;
  Sky sky;
  SkySight sight;
  uint64_t sight_key;
  bool has_sky;       // for the world's own stage
  uint64_t glow_key;  // of what the glow was made from
};

// What takes long to prepare, as bits. The lamps, and the maps that shadows depend on, are always there.
enum { WITH_SKY = 1, WITH_GLOW = 2, WITH_ALL_MAPS = 4, WITH_ALL_LIGHT = 7, WITH_SKY_SIGHT = 8 };

// Costs next to nothing if it fits the stage already. Its other user may have changed it since the last call.
bool lit_world_update(LitWorld *lit, const Stage *stage, unsigned with, Error *error);
