#include "base/hash.h"
#include "base/limits.h"
#include "scene/twin_faces.h"
#include "stage/building.h"
#include "stage/refine.h"

static void stage_clear(void *resource) {
  Stage *stage = resource;
  resource_unref(stage->settings);
  g_ptr_array_unref(stage->assets);
  arena_clear(&stage->arena);
}

static Stage *empty_stage(const Scene *scene, const Settings *settings) {
  Stage *stage = resource_new(sizeof *stage, stage_clear);
  stage->settings = thing_clone(&settings->thing);
  stage->assets = g_ptr_array_new_with_free_func(resource_unref);
  stage->time = scene->time;
  return stage;
}

// Stored tangents are used as they are. Others follow the UVs that the normal map reads.
static const Mesh *formed_mesh(Derived *derived, const Mesh *mesh, const StageMaterial *material) {
  bool faceted = material->interpolation == INTERPOLATION_FLAT;
  bool with_tangents = material->needs_tangents && !mesh->attributes[ATTRIBUTE_TANGENT];
  bool merged = mesh->twin_count && material_has_inside(material);
  if (!faceted && !with_tangents && !merged) return mesh;
  const StageMap *normals = material->maps[MAP_NORMAL];
  bool second = with_tangents && normals && normals->uv_set && mesh->attributes[ATTRIBUTE_SECOND_UV];
  uint64_t form = (uint64_t)(faceted | with_tangents << 1 | second << 2 | merged << 3);
  Mesh *formed = derived_find(derived, mesh, form);
  if (formed) return formed;
  g_autoptr(Mesh) skin = merged ? twin_faces_merged(mesh) : resource_ref(mesh);
  g_autoptr(Mesh) plain = faceted ? mesh_faceted(skin) : resource_ref(skin);
  formed =
      with_tangents ? mesh_with_tangents(plain, second ? ATTRIBUTE_SECOND_UV : ATTRIBUTE_UV) : resource_ref(plain);
  return derived_add(derived, mesh, form, formed, resource_unref);
}

// Unless it is given: the narrowest side of the object's own box.
static double thickness_of(const PlacedObject *placed) {
  if (thing_has(&placed->material->thing, MATERIAL_THICKNESS)) {
    Affine shape = object_mesh_transform(placed->object);
    double scale = cbrt(fabs(affine_determinant(&placed->world) / affine_determinant(&shape)));
    return placed->material->thickness * (isfinite(scale) ? scale : 1);
  }
  Slab slab = slab_of(placed);
  return fabs(v3_dot(slab.normal, v3_sub(slab.sides[1], slab.sides[0])));
}

// A refined mesh is measured from another origin.
static void resolve_own_space(const PlacedObject *placed, StageObject *resolved) {
  Affine shape = object_mesh_transform(placed->object);
  Vec3 shift = resolved->is_refined ? refined_origin(placed->world, resolved->world.origin) : v3_all(0);
  v3_store(v3(shape.axis[0].x, shape.axis[1].y, shape.axis[2].z), resolved->own_scale);
  v3_store(affine_point(&shape, shift), resolved->own_origin);
}

static bool resolve_effects(Building *building) {
  Stage *stage = building->stage;
  const Settings *settings = stage->settings;
  stage->effects = stage_array(stage, settings_effect_count(settings), sizeof *stage->effects);
  for (guint i = 0; i < settings_effect_count(settings); i++)
    if (!stage_resolve_shader(building, settings->effect->shaders->pdata[i], settings->effect_uniforms,
                              &stage->effects[i]))
      return error_at(building->error, settings->thing.file, settings->thing.line);
  return true;
}

static void resolve_object(Building *building, const PlacedObject *placed, guint material, StageObject *resolved) {
  const Object *object = placed->object;
  const StageMaterial *own = &building->stage->materials[material];
  resolved->mesh = (Mesh *)formed_mesh(building->derived, object->mesh, own);
  if (resolved == building->stage->objects || resolved->mesh != resolved[-1].mesh)
    stage_keep(building->stage, resolved->mesh);
  resolved->world = placed->world;
  resolved->bounds = placed->bounds;
  resolved->material = material;
  if (own->features & (FEATURE_TRANSMISSION | FEATURE_ABSORPTION | FEATURE_SUBSURFACE) || own->shader)
    resolved->thickness = (float)thickness_of(placed);
  resolved->id = object->id;
  resolved->part = object->part;
  resolved->number = object->node.thing.number;
  resolved->is_part = object->part_of != NULL;
  resolved->casts_shadow = placed->casts_shadow;
  g_autoptr(Mesh) refined = refine_near_camera(resolved, building->stage->viewpoint.frame.origin);
  stage_keep(building->stage, refined);
  if (own->shader && own->shader->reads_object_position) resolve_own_space(placed, resolved);
}

static void settle_indirect(const Building *building) {
  Settings *settings = building->stage->settings;
  bool holds = settings->indirect && !settings_fault(settings);
  for (guint i = 0; holds && i < building->layout.objects->len; i++)
    holds = stage_interpolation(settings, layout_object(&building->layout, i)->material) != INTERPOLATION_VERTEX;
  building->stage->is_indirect = holds;
  if (!holds) return;
  settings->ambient = v3_all(0);
  settings->ambient_occlusion = 0;
}

static bool resolve_objects(Building *building) {
  Stage *stage = building->stage;
  const Layout *layout = &building->layout;
  stage->object_count = layout->objects->len;
  stage->objects = stage_array(stage, stage->object_count, sizeof *stage->objects);
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);  // from a Material to its index, plus one
  for (guint i = 0; i < stage->object_count; i++) {
    void *material = (void *)layout_object(layout, i)->material;
    if (!g_hash_table_contains(numbers, material))
      g_hash_table_insert(numbers, material, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
  }
  stage->materials = stage_array(stage, g_hash_table_size(numbers), sizeof *stage->materials);
  for (guint i = 0; i < stage->object_count; i++) {
    const PlacedObject *placed = layout_object(layout, i);
    guint index = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, placed->material)) - 1;
    if (index == stage->material_count &&
        !stage_resolve_material(building, placed->material, &stage->materials[stage->material_count++]))
      return false;
    resolve_object(building, placed, index, &stage->objects[i]);
  }
  return true;
}

static bool resolve_fogs(Building *building) {
  Stage *stage = building->stage;
  stage->fogs = stage_array(stage, building->layout.regions->len, sizeof *stage->fogs);
  for (guint i = 0; i < building->layout.regions->len; i++) {
    const PlacedRegion *placed = layout_region(&building->layout, i);
    const Thing *thing = &placed->object->node.thing;
    const FogFields *fog = &placed->object->fog;
    if (object_kind(placed->object) != OBJECT_FOG || fog->density == 0 ||
        !(fabs(affine_determinant(&placed->world)) > 1e-45))
      continue;
    if (stage->fog_count == LIMIT_FOGS)
      return fail(building->error, "more than %d fogs are visible", LIMIT_FOGS) ||
             error_at(building->error, thing->file, thing->line);
    stage->fogs[stage->fog_count++] = (StageFog){
        placed->world,  v3_min(fog->color, v3_all(1)), fog->density, fog->anisotropy, fog->falloff, fog->noise,
        fog->noise_size};
  }
  return true;
}

// The stage's structs start zeroed, padding too, so each is hashed whole: a member that is added cannot be
// forgotten. These take the struct with its one pointer replaced by the serial number of what it points to.
#define HASH_WITH_SERIAL(hash, Type, item, pointer)                           \
  do {                                                                        \
    Type plain;                                                               \
    memcpy(&plain, item, sizeof plain);                                       \
    plain.pointer = NULL;                                                     \
    uint64_t serial = (item)->pointer ? (item)->pointer->resource.serial : 0; \
    (hash) = hash_bytes(hash_word(hash, serial), &plain, sizeof plain);       \
  } while (0)

static uint64_t camera_key(const Stage *stage) {
  const Viewpoint *view = &stage->viewpoint;
  const double depths[] = {view->lens_radius, view->lens_radius > 0 ? view->focus : 0, stage->near, stage->far};
  return hash_bytes(hash_bytes(viewpoint_lens_key(view), &view->frame, sizeof view->frame), depths, sizeof depths);
}

static void derive_material_keys(const Stage *stage, uint64_t *keys) {
  const unsigned lets_light_in = FEATURE_TRANSMISSION | FEATURE_TRANSLUCENCY | FEATURE_SUBSURFACE;
  for (const StageMaterial *m = stage->materials; m < stage->materials + stage->material_count; m++) {
    const MaterialRow *row = &m->row;
    const float gloss[] = {(float)m->shading,
                           (float)(m->features & FEATURE_CLEARCOAT),
                           row->roughness,
                           row->shininess,
                           row->clearcoat_roughness,
                           row->anisotropy,
                           row->anisotropy_rotation,
                           row->metallic,
                           (float)material_is_mostly_gloss(m)};
    bool is_opaque = !m->blends && !shader_has_shade(m->shader) && !(m->features & lets_light_in);
    keys[KEY_VISIBILITY] = hash_word(keys[KEY_VISIBILITY], m->keys.visibility);
    keys[KEY_OCCLUDERS] = hash_word(keys[KEY_OCCLUDERS], is_opaque ? m->keys.visibility : m->keys.shading);
    keys[KEY_GLOSS] =
        hash_bytes(m->shader ? hash_word(keys[KEY_GLOSS], m->keys.shading) : keys[KEY_GLOSS], gloss, sizeof gloss);
    keys[KEY_MATERIALS] = hash_word(keys[KEY_MATERIALS], m->keys.shading);
  }
}

uint64_t stage_light_key(const StageLight *light) {
  uint64_t key = 0;
  HASH_WITH_SERIAL(key, StageLight, light, pattern);
  return key;
}

static void derive_keys(Stage *stage) {
  uint64_t *keys = stage->keys, labels = 0;
  for (const StageObject *object = stage->objects; object < stage->objects + stage->object_count; object++) {
    keys[KEY_GEOMETRY] = hash_word(keys[KEY_GEOMETRY],
                                   hash_bytes(object->mesh->resource.serial, &object->world, sizeof object->world));
    size_t rest = offsetof(StageObject, material);
    labels = hash_word(labels, hash_bytes(0, (const char *)object + rest, sizeof *object - rest));
  }
  FieldKeys settings = thing_keys(&stage->settings->thing);
  const uint64_t seen[] = {keys[KEY_GEOMETRY], labels, settings.visibility, camera_key(stage)};
  keys[KEY_VISIBILITY] = hash_bytes(0, seen, sizeof seen);
  uint64_t fogs = hash_bytes(0, stage->fogs, stage->fog_count * sizeof *stage->fogs);
  keys[KEY_OCCLUDERS] = hash_word(hash_word(labels, fogs), stage->settings->multiscatter);
  keys[KEY_GLOSS] = keys[KEY_MATERIALS] = labels;
  derive_material_keys(stage, keys);
  for (guint i = 0; i < stage->light_count; i++)
    keys[KEY_LAMPS] = hash_word(keys[KEY_LAMPS], stage_light_key(&stage->lights[i]));
  HASH_WITH_SERIAL(keys[KEY_ENVIRONMENT], StageEnvironment, &stage->environment, map);
  keys[KEY_SETTINGS] = hash_word(settings.shading, fogs);
  keys[KEY_FINISH] = settings.finish;
  keys[KEY_SEED] = (uint64_t)stage->seed;
}

Stage *stage_new(Scene *scene, const Settings *settings, int64_t seed, Derived *derived, Error *error) {
  return stage_through(scene->camera, scene, settings, seed, derived, error);
}

Stage *stage_through(const Camera *camera, Scene *scene, const Settings *settings, int64_t seed, Derived *derived,
                     Error *error) {
  if (!camera_check_whole(camera, error) || !scene_check_light_limits(scene, error)) return NULL;
  g_autoptr(Stage) stage = empty_stage(scene, settings);
  stage->viewpoint = stage->whole_view = camera_viewpoint_for(camera, settings);
  stage->near = camera->near;
  stage->far = camera->far;
  stage->seed = seed;
  derived_drop_orphans(derived);
  Building building = {.stage = stage, .scene = scene, .derived = derived, .error = error};
  layout_fill(&building.layout, scene);
  settle_indirect(&building);
  bool resolved = resolve_objects(&building) && resolve_fogs(&building) && stage_resolve_lights(&building) &&
                  stage_resolve_environment(&building) && resolve_effects(&building);
  layout_clear(&building.layout);
  if (!resolved) return NULL;
  derive_keys(stage);
  return g_steal_pointer(&stage);
}

Stage *stage_reframed(const Stage *stage, const Viewpoint *viewpoint) {
  Stage *reframed = resource_new(sizeof *reframed, stage_clear);
  memcpy(&reframed->resource + 1, &stage->resource + 1, sizeof *stage - sizeof stage->resource);
  reframed->arena = (Arena){0};
  reframed->assets = g_ptr_array_new_with_free_func(resource_unref);
  g_ptr_array_add(reframed->assets, resource_ref(stage));
  reframed->settings = thing_clone(&stage->settings->thing);
  reframed->settings->size[0] = viewpoint->width;
  reframed->settings->size[1] = viewpoint->height;
  reframed->viewpoint = *viewpoint;
  const uint64_t seen[] = {stage->keys[KEY_VISIBILITY], camera_key(reframed), (uint64_t)viewpoint->width,
                           (uint64_t)viewpoint->height};
  reframed->keys[KEY_VISIBILITY] = hash_bytes(0, seen, sizeof seen);
  return reframed;
}

void stage_set_other_frame(Stage *stage, const Stage *other) {
  stage->other_frame = other;
  stage_keep(stage, other);
}

Stage *stage_of_material(const Scene *scene, const Material *material, Error *error) {
  g_autoptr(Stage) stage = empty_stage(scene, scene->settings);
  stage->materials = stage_array(stage, 1, sizeof *stage->materials);
  stage->material_count = 1;
  Building building = {.stage = stage, .scene = scene, .error = error};
  return stage_resolve_material(&building, material, stage->materials) ? g_steal_pointer(&stage) : NULL;
}
