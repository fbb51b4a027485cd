// What the rasteriser did for a picture, and how long it took.
#pragma once

typedef enum Pass { PASS_PREPARE, PASS_SHADOWS, PASS_FORWARD, PASS_DISPLAY, PASS_COUNT } Pass;
extern const char *const pass_names[PASS_COUNT];

typedef struct RenderStats {
  double seconds[PASS_COUNT];
  int objects, lights, draws, shadow_maps, shadow_maps_redrawn;
  long triangles;
  int layers;             // the most see-through surfaces that were peeled in one pass
  int passes_relit;       // that were shaded from a kept G-buffer, without drawing the opaque objects
  long fragments_shaded;  // in those passes
} RenderStats;
