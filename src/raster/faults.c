#include "raster/faults.h"

#define FAULT(name, step)                                   \
  {                                                         \
    name, { "steps/" step ".glsl", "faults/" name ".glsl" } \
  }

static const struct {
  const char *name;
  GlslSwap swap;
} faults[] = {
    FAULT("no_normal_matrix", "transform_normal"), FAULT("unnormalized_normals", "renormalize"),
    FAULT("unclamped_cosine", "cosine"),           FAULT("specular_leak", "highlight_side"),
    FAULT("mixed_spaces", "light_space"),          FAULT("no_normal_unpack", "unpack_normal"),
    FAULT("flipped_green", "unpack_normal"),       FAULT("flipped_v", "image_uv"),
    FAULT("roughness_not_squared", "alpha"),       FAULT("constant_f0", "f0"),
    FAULT("absolute_positions", "vertex_offset"),
};

GlslSwap fault_swap(const Settings *settings) {
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
    if (g_strcmp0(settings_fault(settings), faults[i].name) == 0) return faults[i].swap;
  return (GlslSwap){0};
}
