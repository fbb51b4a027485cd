#include "scene/material.h"

#include "base/limits.h"
#include "base/value_text.h"
#include "scene/field_types.h"
#include "scene/scene.h"

#define MOST_SHININESS 1e4
#define MAP_BIT(role) FIELD_BIT(MATERIAL_MAPS + (role))
#define MAP_FIELD(role, field_name) \
  [MATERIAL_MAPS + (role)] = {.name = (field_name), .type = &field_map, .offset = offsetof(Material, maps[role])

const char *const shading_names[] = {"unlit", "lambert", "phong", "blinn_phong", "cook_torrance", "pbr", NULL};
const char *const interpolation_names[] = {"fragment", "vertex", "flat", NULL};
static const char *const alpha_names[] = {"mask", "blend", "ignore", NULL};

static const Field fields[] =
    {[MATERIAL_NAME] = {FIELD(Material, name, field_text),
                        .help = "For --set and the panel. Its file's stem unless set."},
     [MATERIAL_DESCRIPTION] = {FIELD(Material, description, field_text), .help = "A note for readers."},
     [MATERIAL_SHADING] =
         {FIELD(Material, shading, field_choice), "pbr", .choices = shading_names,
          .help = "Unless named: blinn_phong for a material made with classic fields and no physical ones."},
     [MATERIAL_AMBIENT] = {FIELD(Material, ambient, field_reflectance), "0.8",
                           .help = "Classic: the share of ambient light sent back. Follows diffuse until set."},
     [MATERIAL_DIFFUSE] = {FIELD(Material, diffuse, field_reflectance), "0.8",
                           .help = "Classic: the matte colour. The twin of base_color."},
     [MATERIAL_SPECULAR] = {FIELD(Material, specular, field_reflectance), "0.5",
                            .help = "Classic: the highlight's colour. Until set, mix(0.5, base_color, metallic)."},
     [MATERIAL_SHININESS] = {FIELD(Material, shininess, field_number), "30", .range = {0, MOST_SHININESS},
                             .help = "Classic: the highlight's exponent. The twin of roughness."},
     [MATERIAL_BASE_COLOR] = {FIELD(Material, base_color, field_reflectance), "0.8",
                              .help = "Physical: the matte colour, or a metal's reflectance head-on."},
     [MATERIAL_METALLIC] = {FIELD(Material, metallic, field_number), "0", .range = RANGE_UNIT,
                            .help = "Physical: 1 for a metal. Setting it on a classic preset selects pbr."},
     [MATERIAL_ROUGHNESS] = {FIELD(Material, roughness, field_number), "0.5", .range = RANGE_UNIT,
                             .help = "Physical: from mirror to matte. Shaded as at least 0.045."},
     [MATERIAL_EMISSION] = {FIELD(Material, emission, field_color), "0", .unit = "cd/m²",
                            .help = "Its own glow, which lights nothing else."},
     [MATERIAL_SHADER] = {FIELD(Material, shader, field_shader),
                          .help = "A GLSL file whose shade function replaces the shading's."},
     [MATERIAL_UNIFORMS] = {FIELD(Material, uniforms, field_uniforms),
                            .help = "Values for the shader's uniforms. Assigning adds to those already set."},
     MAP_FIELD(MAP_DIFFUSE, "diffuse_map"),
     .alias = "base_color_map",
     .help = "sRGB. Multiplies diffuse, ambient and base_color."},
                   MAP_FIELD(MAP_EMISSION, "emission_map"), .help = "sRGB. Multiplies emission."
}
, MAP_FIELD(MAP_SPECULAR, "specular_map"), .help = "Classic: multiplies specular."
}
, MAP_FIELD(MAP_NORMAL, "normal_map"), .help = "In tangent space, with green up."
}
, MAP_FIELD(MAP_HEIGHT, "height_map"), .help = "For parallax occlusion. Red; 1 is the surface and 0 lies deepest."
}
, MAP_FIELD(MAP_OCCLUSION, "occlusion_map"), .help = "Red. Multiplies the ambient term."
}
, MAP_FIELD(MAP_ROUGHNESS, "roughness_map"), .help = "Green. Multiplies roughness."
}
, MAP_FIELD(MAP_METALLIC, "metallic_map"), .help = "Blue. Multiplies metallic."
}
,
    {FIELD(Material, opacity, field_number), "1", .range = RANGE_UNIT,
     .help = "Below 1, it is blended in linear light."},
    {FIELD(Material, alpha, field_choice), "mask", .choices = alpha_names,
     .help = "What the colour map's alpha does."},
    {FIELD(Material, alpha_cutoff, field_number), "0.5", .range = RANGE_UNIT,
     .help = "A mask cuts away where alpha is below this."},
    {FIELD(Material, double_sided, field_bool), "true", .help = "Whether back faces are drawn."},
    {FIELD(Material, interpolation, field_choice), "fragment", .choices = interpolation_names,
     .help = "Light is worked out at each pixel, at each vertex (Gouraud), or at each triangle's centre."},
    {FIELD(Material, uv_scale, field_pair), "1", .help = "Multiplies the UVs."},
    {FIELD(Material, uv_offset, field_pair), "0", .help = "Is then added to them."},
    {FIELD(Material, normal_strength, field_number), "1", .range = {-100, 100},
     .help = "Scales the normal map's tilt."},
    {FIELD(Material, normal_flip_y, field_bool), "false",
     .help = "For DirectX normal maps, whose green points down."},
    {FIELD(Material, occlusion_strength, field_number), "1", .range = RANGE_UNIT,
     .help = "How much of the occlusion map applies."},
    {FIELD(Material, height_scale, field_number), "0.05", .range = RANGE_UNIT, .unit = "UV",
     .help = "The depth of the height map's 0."},
}
;

double roughness_from_shininess(double shininess) { return pow(2 / (shininess + 2), 0.25); }

double shininess_from_roughness(double roughness) {
  return clamp(2 / greater(pow(roughness, 4), 1e-9) - 2, 1, MOST_SHININESS);
}

static FieldMask set_twins(Material *m, FieldMask touched) {
  FieldMask colors = FIELD_BIT(MATERIAL_DIFFUSE) | FIELD_BIT(MATERIAL_BASE_COLOR);
  FieldMask glosses = FIELD_BIT(MATERIAL_SHININESS) | FIELD_BIT(MATERIAL_ROUGHNESS);
  if ((touched & colors) == FIELD_BIT(MATERIAL_DIFFUSE)) m->base_color = m->diffuse;
  if ((touched & colors) == FIELD_BIT(MATERIAL_BASE_COLOR)) m->diffuse = m->base_color;
  if ((touched & glosses) == FIELD_BIT(MATERIAL_SHININESS)) m->roughness = roughness_from_shininess(m->shininess);
  if ((touched & glosses) == FIELD_BIT(MATERIAL_ROUGHNESS)) m->shininess = shininess_from_roughness(m->roughness);
  return (touched & colors ? colors : 0) | (touched & glosses ? glosses : 0);
}

static void derive_unset(Material *m) {
  const Thing *t = &m->thing;
  if (!thing_has(t, MATERIAL_BASE_COLOR)) m->base_color = m->diffuse = v3_all(m->maps[MAP_DIFFUSE] ? 1 : 0.8);
  if (!thing_has(t, MATERIAL_ROUGHNESS)) m->roughness = m->maps[MAP_ROUGHNESS] ? 1 : 0.5;
  if (!thing_has(t, MATERIAL_SHININESS)) m->shininess = shininess_from_roughness(m->roughness);
  if (!thing_has(t, MATERIAL_METALLIC)) m->metallic = m->maps[MAP_METALLIC] ? 1 : 0;
  if (!thing_has(t, MATERIAL_EMISSION)) m->emission = v3_all(m->maps[MAP_EMISSION] ? 1 : 0);
  if (!thing_has(t, MATERIAL_AMBIENT)) m->ambient = m->diffuse;
  if (!thing_has(t, MATERIAL_SPECULAR))
    m->specular = m->maps[MAP_SPECULAR] ? v3_all(1) : v3_lerp(v3_all(0.5), m->base_color, m->metallic);
}

static FieldMask follow_metalness(Material *m, FieldMask touched, Layer layer) {
  bool sets_metalness = touched & (FIELD_BIT(MATERIAL_METALLIC) | MAP_BIT(MAP_METALLIC));
  if (touched & FIELD_BIT(MATERIAL_SHADING)) {
    m->has_physical_twin = layer == LAYER_FILE && m->shading == SHADING_BLINN_PHONG && sets_metalness &&
                           touched & FIELD_BIT(MATERIAL_SHININESS);
    return 0;
  }
  if (!sets_metalness || !m->has_physical_twin) return 0;
  m->shading = SHADING_PBR;
  return FIELD_BIT(MATERIAL_SHADING);
}

static void replace_document(Document **slot, Document *document) {
  resource_unref(*slot);
  *slot = document;
}

static void merge_uniforms(Material *m) {
  bool any = m->file_uniforms || m->script_uniforms;
  replace_document(
      &m->uniforms,
      any ? uniforms_merged(m->file_uniforms, m->script_uniforms ? &m->script_uniforms->root : NULL) : NULL);
  if (any) m->thing.set |= FIELD_BIT(MATERIAL_UNIFORMS);
}

static FieldMask settle(Thing *thing, FieldMask touched, const Origin *origin) {
  Material *m = (Material *)thing;
  m->given |= touched;
  if (touched & FIELD_BIT(MATERIAL_UNIFORMS)) {
    Document **layer = origin->layer == LAYER_FILE ? &m->file_uniforms : &m->script_uniforms;
    replace_document(layer, m->uniforms ? uniforms_merged(*layer, &m->uniforms->root) : NULL);
    merge_uniforms(m);
  }
  FieldMask derived = set_twins(m, touched) | follow_metalness(m, touched, origin->layer);
  thing->set |= derived;
  derive_unset(m);
  return derived;
}

static bool check(Thing *thing, FieldMask touched, const Origin *origin, Error *error) {
  Material *m = (Material *)thing;
  for (MapRole role = 0; map_role_is_color(role); role++)
    if (m->maps[role] && m->maps[role]->compress)
      return fail(error, "compress is for data maps, and %s holds colours", fields[MATERIAL_MAPS + role].name);
  return !(touched & FIELD_BIT(MATERIAL_UNIFORMS)) || shader_check_uniforms(m->shader, m->uniforms, error);
}

static const char *advise(const Thing *thing, const char *name) {
  if (g_str_equal(name, "color") || g_str_equal(name, "colour") || g_str_equal(name, "albedo"))
    return "did you mean 'base_color'?";
  return g_str_equal(name, "metalness") ? "did you mean 'metallic'?" : NULL;
}

static void clear(Thing *thing) {
  Material *m = (Material *)thing;
  if (m->link.data) g_queue_unlink(&((Scene *)thing->owner)->materials, &m->link);
  resource_unref(m->file_uniforms);
  resource_unref(m->script_uniforms);
  g_free(m->reference);
  g_free(m->referrer);
  g_free(m->path);
}

const ThingType material_type = {"material",       "material",       "How a surface answers light.",
                                 sizeof(Material), fields,           G_N_ELEMENTS(fields),
                                 .check = check,   .settle = settle, .advise = advise,
                                 .clear = clear};

Material *material_new(Scene *scene, const Origin *origin) { return thing_new(&material_type, scene, origin); }

Material *material_copy(const Material *material, const Origin *origin) {
  Material *copy = thing_clone(&material->thing);
  thing_set_origin(&copy->thing, origin);
  copy->thing.pinned = 0;
  copy->given = material->given;
  copy->given_inline = material->given_inline;
  copy->has_physical_twin = material->has_physical_twin;
  copy->file_uniforms = resource_ref(material->file_uniforms);
  copy->script_uniforms = resource_ref(material->script_uniforms);
  copy->reference = g_strdup(material->reference);
  copy->referrer = g_strdup(material->referrer);
  copy->path = g_strdup(material->path);
  return copy;
}

// A specular map counts as classic, since physical shading would ignore it.
Shading shading_inferred(FieldMask given) {
  FieldMask classic = FIELD_BIT(MATERIAL_AMBIENT) | FIELD_BIT(MATERIAL_DIFFUSE) | FIELD_BIT(MATERIAL_SPECULAR) |
                      FIELD_BIT(MATERIAL_SHININESS) | MAP_BIT(MAP_SPECULAR);
  FieldMask physical = FIELD_BIT(MATERIAL_BASE_COLOR) | FIELD_BIT(MATERIAL_METALLIC) |
                       FIELD_BIT(MATERIAL_ROUGHNESS) | MAP_BIT(MAP_ROUGHNESS) | MAP_BIT(MAP_METALLIC);
  return given & classic && !(given & physical) ? SHADING_BLINN_PHONG : SHADING_PBR;
}

static void infer_shading(Material *m, FieldMask given) {
  if (!thing_has(&m->thing, MATERIAL_SHADING)) m->shading = shading_inferred(given);
}

bool material_finish(Material *material, Error *error) {
  Scene *scene = material->thing.owner;
  material->given_inline = material->given & material->thing.overridden;
  infer_shading(material, material->given);
  if (!material->thing.number) material->thing.number = ++scene->materials_made;
  material->link.data = material;
  g_queue_push_tail_link(&scene->materials, &material->link);
  return pins_apply(scene->pins, &material->thing, ~(FieldMask)0, error);
}

void material_rebase(Material *material, const Material *fresh) {
  Thing *thing = &material->thing;
  thing_copy_fields(thing, &fresh->thing, ~thing->overridden);
  material->given = fresh->given | (material->given & thing->overridden);
  if (!(material->given & thing->overridden & FIELD_BIT(MATERIAL_SHADING)))
    material->has_physical_twin = fresh->has_physical_twin;
  replace_document(&material->file_uniforms, resource_ref(fresh->file_uniforms));
  g_free(material->path);
  material->path = g_strdup(fresh->path);
  merge_uniforms(material);
  infer_shading(material, fresh->given | material->given_inline);
  derive_unset(material);
}

bool material_blends(const Material *material) { return material->opacity < 1 || material->alpha == ALPHA_BLEND; }

bool material_has_cutouts(const Material *material) {
  const Map *map = material->maps[MAP_DIFFUSE];
  return material->alpha == ALPHA_MASK && map && image_has_alpha(map->file);
}

static bool parse_material(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                           Error *error) {
  Scene *scene = thing->owner;
  Material *shared = value_thing(value, "material");
  Origin own = *origin;
  if (origin->layer == LAYER_PIN)
    own.number = LIMIT_OBJECTS + thing->number;  // so that the script's keep their numbers
  *(Material **)slot = shared ? resource_ref(shared) : scene->importer->material(scene, value, NULL, &own, error);
  return *(Material **)slot != NULL;
}

const FieldType field_material = {"string|ml.MaterialFields|ml.Material",
                                  sizeof(Material *),
                                  .holds = HOLDS_RESOURCE,
                                  .names_files = true,
                                  .parse = parse_material,
                                  .read = field_read_thing};
