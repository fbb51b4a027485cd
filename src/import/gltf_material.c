// glTF's materials and lamps as moonlit's fields. Defaults are those of the glTF 2.0 specification.
#include "import/gltf.h"

enum { GLTF_NEAREST = 9728, GLTF_LINEAR = 9729, GLTF_CLAMP = 33071, GLTF_MIRROR = 33648 };

static Value wrap_of(const Value *sampler, const char *key) {
  double wrap = gltf_number(sampler, key, 0);
  return value_string(wrap == GLTF_CLAMP ? "clamp" : wrap == GLTF_MIRROR ? "mirror" : "repeat");
}

// glTF's v runs down from the top and ours runs up, so its transform is conjugated by that flip.
static void put_transform(Model *model, Value *map, const Value *transform) {
  double scale[2] = {1, 1}, offset[2] = {0, 0}, angle = gltf_number(transform, "rotation", 0);
  value_to_numbers(value_get(transform, "scale"), scale, 2);
  value_to_numbers(value_get(transform, "offset"), offset, 2);
  double flipped[2] = {offset[0] + sin(angle) * scale[1], 1 - offset[1] - cos(angle) * scale[1]};
  model_put(model, map, "scale", value_numbers(&model->arena, scale, 2));
  model_put(model, map, "rotation", value_number(degrees(angle)));
  model_put(model, map, "offset", value_numbers(&model->arena, flipped, 2));
}

static bool put_map(Gltf *gltf, Value *fields, const char *field, const Value *info, Error *error) {
  Model *model = gltf->model;
  const Value *texture = gltf_item(value_get(&gltf->root, "textures"), value_get(info, "index"));
  const Value *sampler = gltf_item(value_get(&gltf->root, "samplers"), value_get(texture, "sampler"));
  const Value *transform = gltf_extension(info, "KHR_texture_transform");
  Value map;
  if (!gltf_image(gltf, value_get(texture, "source"), &map, error)) return false;
  if (map.kind == VALUE_NIL) return true;
  model_put(model, &map, "wrap", wrap_of(sampler, "wrapS"));
  model_put(model, &map, "wrap_v", wrap_of(sampler, "wrapT"));
  if (gltf_number(sampler, "magFilter", GLTF_LINEAR) == GLTF_NEAREST)
    model_put(model, &map, "filter", value_string("nearest"));
  if (transform) put_transform(model, &map, transform);
  double uv_set = gltf_number(transform, "texCoord", gltf_number(info, "texCoord", 0));
  if (uv_set > 1) model_warn(model, "%s reads UV set %.0f, but only two are supported", field, uv_set);
  model_put_number(model, &map, "uv_set", floor(uv_set), 1);
  model_put(model, fields, field, map);
  return true;
}

static void put_alpha(Model *model, Value *fields, const Value *material, double factor) {
  const char *mode = gltf_string(material, "alphaMode", "OPAQUE");
  bool blends = g_str_equal(mode, "BLEND"), masks = g_str_equal(mode, "MASK");
  double cutoff = gltf_number(material, "alphaCutoff", 0.5);
  model_put(model, fields, "alpha", value_string(blends ? "blend" : masks ? "mask" : "ignore"));
  if (blends || (masks && cutoff > factor)) model_put_number(model, fields, "opacity", blends ? factor : 0, 1);
  if (masks) model_put_number(model, fields, "alpha_cutoff", cutoff / greater(factor, 1e-9), 1);
}

bool gltf_material(Gltf *gltf, const Value *material, Value *fields, Error *error) {
  Model *model = gltf->model;
  const Value *pbr = value_get(material, "pbrMetallicRoughness"),
              *packed = value_get(pbr, "metallicRoughnessTexture");
  const Value *normal = value_get(material, "normalTexture"), *occlusion = value_get(material, "occlusionTexture");
  const Value *two_sided = value_get(material, "doubleSided");
  double base[4] = {1, 1, 1, 1},
         glow = gltf_number(gltf_extension(material, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
  Vec3 emission = v3_all(0);
  value_to_numbers(value_get(pbr, "baseColorFactor"), base, 4);
  value_to_numbers(value_get(material, "emissiveFactor"), emission.at, 3);
  *fields = value_table();
  model_put(model, fields, "name", value_string(gltf_string(material, "name", NULL)));
  model_put(model, fields, "shading",
            value_string(gltf_extension(material, "KHR_materials_unlit") ? "unlit" : "pbr"));
  model_put_color(model, fields, "base_color", v3(base[0], base[1], base[2]), 1);
  model_put_number(model, fields, "metallic", gltf_number(pbr, "metallicFactor", 1), 1);
  model_put_number(model, fields, "roughness", gltf_number(pbr, "roughnessFactor", 1), 1);
  model_put_color(model, fields, "emission", v3_scale(emission, glow), FIELD_HUGE);
  model_put(model, fields, "normal_strength", value_number(clamp(gltf_number(normal, "scale", 1), -100, 100)));
  model_put_number(model, fields, "occlusion_strength", gltf_number(occlusion, "strength", 1), 1);
  model_put(model, fields, "double_sided",
            value_bool(two_sided && two_sided->kind == VALUE_BOOL && two_sided->boolean));
  put_alpha(model, fields, material, base[3]);
  return put_map(gltf, fields, "diffuse_map", value_get(pbr, "baseColorTexture"), error) &&
         put_map(gltf, fields, "emission_map", value_get(material, "emissiveTexture"), error) &&
         put_map(gltf, fields, "roughness_map", packed, error) &&
         put_map(gltf, fields, "metallic_map", packed, error) &&
         put_map(gltf, fields, "normal_map", normal, error) &&
         put_map(gltf, fields, "occlusion_map", occlusion, error);
}

bool gltf_light(const Gltf *gltf, const Value *node, ModelNode *light) {
  Model *model = gltf->model;
  const Value *lamps = value_get(gltf_extension(&gltf->root, "KHR_lights_punctual"), "lights");
  const Value *lamp = gltf_item(lamps, value_get(gltf_extension(node, "KHR_lights_punctual"), "light"));
  if (!lamp) return false;
  const char *type = gltf_string(lamp, "type", "point");
  LightKind kind = g_str_equal(type, "directional") ? LIGHT_DIRECTIONAL
                   : g_str_equal(type, "spot")      ? LIGHT_SPOT
                                                    : LIGHT_POINT;
  Value fields = value_table();
  Vec3 color = v3_all(1);
  value_to_numbers(value_get(lamp, "color"), color.at, 3);
  model_put(model, &fields, "name", value_string(gltf_string(lamp, "name", NULL)));
  model_put_color(model, &fields, "color", color, FIELD_HUGE);
  model_put_number(model, &fields, "intensity", gltf_number(lamp, "intensity", 1), FIELD_HUGE);
  if (kind != LIGHT_POINT) model_put(model, &fields, "direction", value_vec3(&model->arena, v3(0, 0, -1)));
  if (kind != LIGHT_DIRECTIONAL && gltf_number(lamp, "range", 0) > 0)
    model_put_number(model, &fields, "range", gltf_number(lamp, "range", 0), FIELD_HUGE);
  if (kind == LIGHT_SPOT) {
    double outer = clamp(degrees(gltf_number(value_get(lamp, "spot"), "outerConeAngle", M_PI / 4)), 0, 180);
    model_put_number(model, &fields, "inner", degrees(gltf_number(value_get(lamp, "spot"), "innerConeAngle", 0)),
                     outer);
    model_put_number(model, &fields, "outer", outer, 180);
    model_put(model, &fields, "edge", value_string("squared"));
  }
  *light = (ModelNode){.fields = fields, .is_light = true, .light_kind = kind};
  return true;
}
