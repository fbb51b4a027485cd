#include "render/faults.h"

#define FAULT(name, step)                                   \
  {                                                         \
    name, { "steps/" step ".glsl", "faults/" name ".glsl" } \
  }

static const struct {
  const char *name;
  GlslSwap swap;
} faults[] = {
    FAULT("no_encode", "encode"),
    FAULT("double_encode", "encode"),
    FAULT("no_normal_matrix", "transform_normal"),
    FAULT("unnormalized_normals", "renormalize"),
    FAULT("unclamped_cosine", "cosine"),
    FAULT("specular_leak", "highlight_side"),
    FAULT("mixed_spaces", "light_space"),
    FAULT("no_normal_unpack", "unpack_normal"),
    FAULT("flipped_green", "unpack_normal"),
    FAULT("flipped_v", "image_uv"),
    FAULT("roughness_not_squared", "alpha"),
    FAULT("constant_f0", "f0"),
    FAULT("absolute_positions", "vertex_offset"),
};

static bool has_fault(const Settings *settings, const char *name) {
  return g_strcmp0(settings_fault(settings), name) == 0;
}

GlslSwap fault_swap(const Settings *settings, bool in_display) {
  for (size_t i = 0; settings_fault(settings) && i < G_N_ELEMENTS(faults); i++)
    if (has_fault(settings, faults[i].name) && g_str_equal(faults[i].swap.name, "steps/encode.glsl") == in_display)
      return faults[i].swap;
  return (GlslSwap){0};
}

int map_decodes(const Settings *settings, MapRole role) {
  if (!map_role_is_color(role)) return has_fault(settings, "decode_data");
  if (has_fault(settings, "double_decode")) return 2;
  return settings->encoding != ENCODING_NONE && !has_fault(settings, "no_decode");
}
