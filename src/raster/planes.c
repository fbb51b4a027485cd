#include "raster/planes.h"

#include "raster/blocks.h"

// One more plane follows for each map's texel.
#define PLANES(X) \
  X(place)        \
  X(normal)       \
  X(mesh_normal)  \
  X(tangent)      \
  X(bitangent) X(color) X(uvs) X(centre) X(labels) X(face_normal) X(coat_normal) X(object_position) X(footprint)
#define PLANE_CONSTANT(member) PLANE_##member,
#define PLANE_NAME(member) #member,
enum { PLANES(PLANE_CONSTANT) PLANE_FIRST_TEXEL };
#define PLANE(member) ((Planes)1 << PLANE_##member)

// Only a lobe about the mesh's own normal does.
static bool may_glint(const StageMaterial *material) {
  return material->shading == SHADING_PBR && !shader_has_shade(material->shader) &&
         material->interpolation == INTERPOLATION_FRAGMENT &&
         (!material->maps[MAP_NORMAL] || material->features & FEATURE_CLEARCOAT);
}

Planes planes_of(const StageMaterial *material, bool vertex_colors, PlaneNeeds needs) {
  // These maps have done their work by the time that there is a fragment.
  const unsigned spent = 1U << MAP_NORMAL | 1U << MAP_HEIGHT | 1U << MAP_CLEARCOAT_NORMAL | 1U << MAP_OPACITY;
  Planes planes = PLANE(place) | PLANE(normal) | (Planes)(material->map_roles & ~spent) << PLANE_FIRST_TEXEL;
  if (material->shader && material->shader->reads_object_position) planes |= PLANE(object_position);
  if (material->maps[MAP_NORMAL] || needs.reflections) planes |= PLANE(mesh_normal);
  if (material->shader || material->features & FEATURE_ANISOTROPY) planes |= PLANE(tangent) | PLANE(bitangent);
  if (material->features & (FEATURE_TRANSMISSION | FEATURE_SUBSURFACE | FEATURE_ABSORPTION))
    planes |= PLANE(bitangent);
  if (vertex_colors) planes |= PLANE(color);
  if (material->shader || needs.data) planes |= PLANE(uvs);
  if (material->interpolation == INTERPOLATION_FLAT) planes |= PLANE(centre);
  if (needs.data) planes |= PLANE(labels) | PLANE(face_normal);
  if (material->maps[MAP_CLEARCOAT_NORMAL]) planes |= PLANE(coat_normal);
  if (needs.glints && may_glint(material)) planes |= PLANE(footprint);
  return planes;
}

void planes_define(GString *defines, Planes planes) {
  static const char *const names[] = {PLANES(PLANE_NAME)};
  g_string_append(defines, "#define EACH_PLANE(X)");
  for (int plane = 0, slot = 0; planes >> plane; plane++) {
    if (!(planes >> plane & 1)) continue;
    if (plane < PLANE_FIRST_TEXEL) g_string_append_printf(defines, " X(%s, %d)", names[plane], slot++);
    if (plane >= PLANE_FIRST_TEXEL)
      g_string_append_printf(defines, " X(texels.of[%d], %d)", plane - PLANE_FIRST_TEXEL, slot++);
  }
  g_string_append_c(defines, '\n');
  define_flag(defines, "HAS_PLANE_mesh_normal", planes & PLANE(mesh_normal));
  define_flag(defines, "HAS_PLANE_footprint", planes & PLANE(footprint));
  define_flag(defines, "HAS_PLANE_coat_normal", planes & PLANE(coat_normal));
}
