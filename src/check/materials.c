// Findings about materials and their maps.
#include "check/check.h"

static bool script_gave(const Material *material, const char *name) {
  return material_layers_named(material->layers, MATERIAL_TABLE, MATERIAL_PINS) &
         field_mask(&material_type, type_find_field(&material_type, name));
}

static void report_idle(Check *check, const Material *material, bool idle, const char *const *fields,
                        const char *why) {
  for (; idle && *fields; fields++)
    if (script_gave(material, *fields))
      check_report(check, "field_has_no_effect", &material->thing, "%s does nothing in %s, %s", *fields,
                   check_name(check, &material->thing), why);
}

static void check_idle_for_shading(Check *check, const Material *m) {
  bool classic = m->shading != SHADING_UNLIT && !shading_is_physical((Shading)m->shading);
  report_idle(
      check, m, shading_is_physical((Shading)m->shading),
      (const char *[]){"ambient", "specular", "specular_map", NULL},
      "since physical shading has no such field; use roughness and metallic, or set shading = \"blinn_phong\"");
  report_idle(check, m, classic && (thing_has(&m->thing, MATERIAL_SPECULAR) || m->shading == SHADING_LAMBERT),
              (const char *[]){"metallic", "metallic_map", NULL},
              "since classic shading has no metals; set shading = \"pbr\"");
  report_idle(check, m, m->shading == SHADING_LAMBERT,
              (const char *[]){"specular", "specular_map", "shininess", "roughness", "roughness_map", NULL},
              "since lambert has no highlight; set shading = \"blinn_phong\" or \"pbr\"");
  report_idle(check, m, m->shading == SHADING_UNLIT,
              (const char *[]){"ambient", "specular", "shininess", "roughness", "metallic", "normal_map", NULL},
              "since it is unlit; choose another shading");
}

static void check_idle_for_maps(Check *check, const Material *m, bool has_maps) {
  report_idle(check, m, !m->maps[MAP_NORMAL], (const char *[]){"normal_strength", "normal_flip_y", NULL},
              "which has no normal_map; add one, or leave this out");
  report_idle(check, m, !m->maps[MAP_HEIGHT], (const char *[]){"height_scale", NULL},
              "which has no height_map; add one, or leave this out");
  report_idle(check, m, !material_has_cutouts(m), (const char *[]){"alpha_cutoff", NULL},
              "which has no masked colour map with alpha; add one, or leave this out");
  report_idle(check, m, !has_maps && !m->shader, (const char *[]){"uv_scale", "uv_offset", NULL},
              "which has no maps; add one, as with diffuse_map = \"checker\"");
}

// A normal map's texels are unit vectors that mostly point out of the surface.
static bool looks_like_normals(const Image *image, bool may_lack_z) {
  enum { GRID = 24 };
  int plausible = 0;
  for (int i = 0; i < GRID * GRID; i++) {
    float texel[4];
    image_get(image, (2 * (i % GRID) + 1) * image->width / (2 * GRID),
              (2 * (i / GRID) + 1) * image->height / (2 * GRID), texel);
    Vec3 normal = v3_step(v3_all(-1), v3_from_floats(texel), 2);
    if (may_lack_z && texel[2] == 0) normal.z = sqrt(greater(1 - normal.x * normal.x - normal.y * normal.y, 0));
    bool unused = v3_largest(v3_from_floats(texel)) == 0,
         grey = fabs(normal.x - normal.z) + fabs(normal.y - normal.z) < 0.01;
    plausible += (unused && i % 2) || (!grey && normal.z > 0 && fabs(v3_length(normal) - 1) < 0.2);
  }
  return plausible > 0.6 * GRID * GRID;
}

static void check_material(Check *check, const Material *m, bool has_maps) {
  const Settings *settings = check->scene->settings;
  bool forced = thing_has(&settings->thing, SETTINGS_SHADING);
  Shading shading = (Shading)(forced && m->shading != SHADING_UNLIT ? settings->shading : m->shading);
  if (!m->shader && !forced && !settings->compare) check_idle_for_shading(check, m);
  check_idle_for_maps(check, m, has_maps);
  report_idle(check, m, !m->shader && !check_has_ambient_light(check), (const char *[]){"occlusion_map", NULL},
              "since it only dims ambient light, and there is none; add ml.environment { map = \"studio\" }");
  if (!m->shader && (shading == SHADING_PHONG || shading == SHADING_BLINN_PHONG) && m->shininess < 1 &&
      v3_largest(m->specular) > 0)
    check_report(check, "flat_highlight", &m->thing,
                 "shininess = %.3g spreads the highlight over the whole lit side; try shininess = %.3g (tables "
                 "that run to 1 mean a share of 128)",
                 m->shininess, m->shininess > 0 ? 128 * m->shininess : 32);
  const Map *normals = m->maps[MAP_NORMAL];
  if (normals && !looks_like_normals(normals->file, normals->compress))
    check_report(check, "not_a_normal_map", &m->thing,
                 "the normal_map%s%s does not hold tangent-space normals, which look light blue; a grey image is a "
                 "height_map, and a picture a diffuse_map",
                 normals->file->source ? " " : "", normals->file->source ? normals->file->source : "");
}

void check_materials(Check *check) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < check->layout.objects->len; i++) {
    const PlacedObject *placed = layout_object(&check->layout, i);
    const Thing *thing = &placed->object->node.thing;
    bool has_maps = false;
    for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) has_maps |= placed->material->maps[role] != NULL;
    if (g_hash_table_add(seen, (void *)placed->material)) check_material(check, placed->material, has_maps);
    if (has_maps && !placed->object->mesh->attributes[ATTRIBUTE_UV])
      check_report(check, "missing_uvs", thing,
                   "%s has maps but no UVs, so it shows one texel all over; give it uvs = { ... }, or export the "
                   "model with them",
                   check_name(check, thing));
  }
}
