#include "scene/material.h"

#include "base/limits.h"
#include "base/value_text.h"
#include "scene/field_types.h"
#include "scene/scene.h"

#define MAP_BIT(role) FIELD_BIT(MATERIAL_MAPS + (role))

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
  material_derive_unset(m);
  return derived;
}

static bool check(Thing *thing, FieldMask touched, const Origin *origin, Error *error) {
  Material *m = (Material *)thing;
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++)
    if (m->maps[role] && map_role_is_color(role) && m->maps[role]->compress)
      return fail(error, "compress is for data maps, and %s holds colours", map_role_name(role));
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
                                 sizeof(Material), material_fields, MATERIAL_FIELD_COUNT,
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
  return given & classic && !(given & material_physical_fields()) ? SHADING_BLINN_PHONG : SHADING_PBR;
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
  material_derive_unset(material);
}

bool material_blends(const Material *material) { return material->opacity < 1 || material->alpha == ALPHA_BLEND; }

bool material_has_cutouts(const Material *material) {
  const Map *map = material->maps[MAP_DIFFUSE];
  return material->alpha == ALPHA_MASK && (material->maps[MAP_OPACITY] || (map && image_has_alpha(map->file)));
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
