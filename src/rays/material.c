#include "rays/material.h"

#include "image/asset.h"

// Decoding can be slow, so the last stage's images are looked through first.
static const Image *resolved_image(Materials *materials, GHashTable *earlier, const StageMap *map, Error *error) {
  void *key = GSIZE_TO_POINTER(map->image->resource.serial * 2 + map->is_color);
  Image *image = g_hash_table_lookup(materials->images, key);
  if (image) return image;
  image = earlier ? resource_ref(g_hash_table_lookup(earlier, key)) : NULL;
  if (!image) image = image_resolve(map->image, map->is_color ? IMAGE_AS_COLOR : IMAGE_AS_DATA, error);
  if (image) g_hash_table_insert(materials->images, key, image);
  return image;
}

static bool add_textures(Materials *materials, GHashTable *earlier, RayMaterial *material, Error *error) {
  const StageMaterial *staged = material->staged;
  if (material->map_roles) material->textures = g_new0(Texture, MAP_ROLE_COUNT);
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    if (!(material->map_roles >> role & 1)) continue;
    const Image *image = resolved_image(materials, earlier, staged->maps[role], error);
    if (!image) return error_at(error, staged->file, staged->line);
    material->textures[role] = texture_of(staged->maps[role], image);
  }
  return true;
}

static bool add_shader(Materials *materials, GHashTable *earlier, const Stage *stage, RayMaterial *material,
                       Error *error) {
  const StageMaterial *staged = material->staged;
  if (!staged->shader) return true;
  void *key = GSIZE_TO_POINTER(own_program_key(staged));
  if ((material->own = g_hash_table_lookup(materials->programs, key))) return true;
  material->own = own_program_new(stage, staged);
  g_hash_table_insert(materials->programs, key, material->own);
  materials->any_shader = true;
  for (int i = 0; i < staged->shader->image_count; i++) {
    const Image *image = resolved_image(materials, earlier, staged->values.images[i], error);
    if (!image) return error_at(error, staged->file, staged->line);
    material->own->samplers.textures[i] = texture_of(staged->values.images[i], image);
  }
  return true;
}

static bool throws_photons(const StageMaterial *material) {
  const MaterialRow *row = &material->row;
  bool is_polished =
      row->roughness < 0.3F || (material->features & FEATURE_CLEARCOAT && row->clearcoat_roughness < 0.3F);
  return material->shading >= SHADING_COOK_TORRANCE && !shader_has_shade(material->shader) &&
         !(material->features & FEATURE_SHEEN) && (is_polished || material_is_mirror_like(material));
}

static RayMaterial describe(const StageMaterial *staged) {
  const MaterialRow *row = &staged->row;
  bool transmits = staged->features & FEATURE_TRANSMISSION, is_thin = staged->features & FEATURE_THIN;
  bool absorbs = staged->features & FEATURE_ABSORPTION;
  bool is_volume = material_is_volume(staged);
  RayMaterial material = {
      .staged = staged,
      .may_be_missed = staged->blends || staged->has_cutouts || (staged->shader && staged->shader->discards),
      .is_glass = transmits,
      .is_solid_glass = transmits && !is_thin,
      .is_volume = is_volume,
      .has_inside = material_has_inside(staged),
      .is_clear_sheet = transmits && is_thin &&
                        (row->roughness <= MIN_ROUGHNESS || staged->maps[MAP_ROUGHNESS] ||
                         shader_sets(staged->shader, MATERIAL_ROUGHNESS)),
      .is_mirror = material_is_mirror_like(staged),
      .throws_photons = throws_photons(staged),
      .glows = largest(vec_at(row->emission)) > 0 || staged->shading == SHADING_UNLIT ||
               shader_sets(staged->shader, MATERIAL_EMISSION)};
  for (int c = 0; is_volume && absorbs && c < 3; c++)
    material.absorption[c] =
        minf(-logf(maxf(row->attenuation_color[c], 1e-20F)) / maxf(row->attenuation_distance, 1e-20F), 1e20F);
  return material;
}

static bool has_lamp_within(const Stage *stage, Bounds bounds) {
  for (const StageLight *light = stage->lights; light < stage->lights + stage->light_count; light++)
    if (!light->is_distant && bounds_distance(bounds, light->frame.origin) == 0) return true;
  return false;
}

static unsigned roles_for_shadows(const RayMaterial *material) {
  const unsigned gloss = 1U << MAP_HEIGHT | 1U << MAP_NORMAL | 1U << MAP_ROUGHNESS | 1U << MAP_CLEARCOAT_NORMAL |
                         1U << MAP_CLEARCOAT_ROUGHNESS;
  bool reads_alpha = material->staged->alpha != ALPHA_IGNORE && material->may_be_missed;
  return material->is_glass || material->staged->shader ? ~0U
         : reads_alpha                                  ? gloss | 1U << MAP_DIFFUSE | 1U << MAP_OPACITY
                                                        : gloss;
}

bool materials_update(Materials *materials, const Stage *stage, bool all_maps, Error *error) {
  g_autoptr(GHashTable) earlier = g_steal_pointer(&materials->images);
  materials_clear(materials);
  *materials = (Materials){.all = g_new0(RayMaterial, stage->material_count),
                           .count = stage->material_count,
                           .programs = g_hash_table_new_full(NULL, NULL, NULL, own_program_free),
                           .images = g_hash_table_new_full(NULL, NULL, NULL, resource_unref)};
  for (guint i = 0; i < stage->material_count; i++) {
    const StageMaterial *staged = &stage->materials[i];
    RayMaterial *material = &materials->all[i];
    *material = describe(staged);
    material->map_roles = staged->map_roles & (all_maps ? ~0U : roles_for_shadows(material));
    if (!add_textures(materials, earlier, material, error) ||
        !add_shader(materials, earlier, stage, material, error))
      return false;
    materials->any_single_sided |= !staged->double_sided;
    materials->any_subsurface |= (staged->features & FEATURE_SUBSURFACE) != 0;
    materials->any_glass |= material->is_glass;
    materials->any_volume |= material->is_volume;
    materials->any_dispersion |= staged->row.dispersion > 0;
    materials->any_clear_sheet |= material->is_clear_sheet;
  }
  for (const StageObject *object = stage->objects; object < stage->objects + stage->object_count; object++) {
    RayMaterial *material = &materials->all[object->material];
    material->may_be_missed |= material->staged->alpha == ALPHA_MASK && object->mesh->attributes[ATTRIBUTE_COLOR];
    if (material->staged->features & FEATURE_SUBSURFACE && !material->may_hold_lamps)
      material->may_hold_lamps = has_lamp_within(stage, object->bounds);
    materials->any_missed |= material->may_be_missed;
    materials->any_twins |= object->mesh->twin_count > 0;
  }
  return true;
}

bool materials_check(const Materials *materials, Error *error) {
  for (guint i = 0; materials->any_shader && i < materials->count; i++)
    if (materials->all[i].own && materials->all[i].own->is_endless)
      return shader_fail_endless(materials->all[i].staged->shader, error);
  return true;
}

void materials_clear(Materials *materials) {
  for (guint i = 0; i < materials->count; i++) g_free(materials->all[i].textures);
  g_clear_pointer(&materials->programs, g_hash_table_unref);
  g_free(materials->all);
  g_clear_pointer(&materials->images, g_hash_table_unref);
  *materials = (Materials){0};
}
