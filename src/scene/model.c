#include "scene/model.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/value_text.h"
#include "scene/scene.h"

static void model_clear(void *resource) {
  Model *model = resource;
  g_free(model->path);
  arena_clear(&model->arena);
  g_array_unref(model->nodes);
  g_ptr_array_unref(model->assets);
  g_ptr_array_unref(model->warnings);
  sources_free(model->sources);
}

Model *model_new(const char *path) {
  Model *model = resource_new(sizeof *model, model_clear);
  model->path = g_strdup(path);
  model->nodes = g_array_new(false, false, sizeof(ModelNode));
  model->materials = value_list();
  model->assets = g_ptr_array_new_with_free_func(resource_unref);
  model->warnings = g_ptr_array_new_with_free_func(g_free);
  model->sources = sources_new();
  return model;
}

static void use_clear(void *resource) {
  ModelUse *use = resource;
  g_ptr_array_unref(use->materials);
  resource_unref(use->model);
}

static bool make_materials(ModelUse *use, Scene *scene, const Origin *user, Error *error) {
  Origin in_file = {.file = use->model->path, .layer = LAYER_FILE};
  for (size_t i = 0; i < use->model->materials.count; i++) {
    Material *material = material_new(scene, user);
    g_ptr_array_add(use->materials, material);
    if (!thing_assign(&material->thing, &use->model->materials.items[i], &in_file, NULL, error))
      return error_at(error, in_file.file, 0);
    if (!material_finish(material, error)) return false;
  }
  return true;
}

static bool parse_model(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                        Error *error) {
  if (value->kind != VALUE_STRING) return fail_expected(error, field->name, "the path of a model", value);
  Scene *scene = thing->owner;
  g_autofree char *path = path_beside(origin->file, value->string);
  Model *model = scene->importer->model(scene, path, error);
  if (!model) return false;
  ModelUse *use = resource_new(sizeof *use, use_clear);
  use->model = model;
  use->materials = g_ptr_array_new_with_free_func(resource_unref);
  if (make_materials(use, scene, origin, error)) {
    *(ModelUse **)slot = use;
    return true;
  }
  resource_unref(use);
  return false;
}

static Value read_model(const Field *field, const void *slot, Arena *arena) {
  return value_string((*(ModelUse *const *)slot)->model->path);
}

const FieldType field_model = {
    "string",          sizeof(ModelUse *), .holds = HOLDS_RESOURCE, .names_files = true, .parse = parse_model,
    .read = read_model};

bool model_check(const Object *object, Error *error) { return object->file || fail(error, "a model needs a file"); }

static Node *add_node(Object *object, const ModelNode *source, Node *parent, Error *error) {
  g_auto(Arena) arena = {0};
  Value fields = value_table();
  for (size_t i = 0; i < source->fields.count; i++) value_push(&arena, &fields, source->fields.items[i]);
  value_put(&arena, &fields, "parent", (Value){.kind = VALUE_THING, .pointer = parent});
  const Thing *thing = &object->node.thing;
  const ThingType *type = source->is_light ? &light_types[source->light_kind] : &object_types[OBJECT_PART];
  Node *node = scene_add(thing->owner, type, &fields, &(Origin){thing->file, thing->line, LAYER_FILE}, error);
  if (!node || source->is_light) return node;
  Object *part = (Object *)node;
  part->id = object->id;
  if (source->mesh) part->part = ++((Scene *)thing->owner)->parts_given;
  part->mesh = resource_ref(source->mesh);
  part->part_of = resource_ref(object->file);
  part->material_slot = source->material;
  return node;
}

// The one part that holds all others, and carries the fit.
static Object *holder_of(const Object *object) {
  EACH (Object, child, object->node.children) {
    if (child->node.role == NODE_OBJECT && child->part_of && child->material_slot < 0) return child;
  }
  return NULL;
}

static bool add_parts(Object *object, Error *error) {
  const GArray *sources = object->file->model->nodes;
  Node *holder = add_node(object, &(ModelNode){.material = -1}, &object->node, error);
  g_autofree Node **nodes = g_new0(Node *, sources->len);
  for (guint i = 0; holder && i < sources->len; i++) {
    const ModelNode *source = &g_array_index(sources, ModelNode, i);
    if (source->is_light) continue;
    nodes[i] = add_node(object, source, source->parent < 0 ? holder : nodes[source->parent], error);
    if (!nodes[i]) return false;
    ((Object *)nodes[i])->model_node = i + 1;
  }
  return holder != NULL;
}

// NULL if the script has taken it away. The holder is number 0.
static Node *part_numbered(const Object *object, Node *holder, guint number) {
  for (Node *node = holder; node; node = node_next(node, holder)) {
    const Object *part = (const Object *)node;
    if (node->role == NODE_OBJECT && part->part_of == object->file && part->model_node == number) return node;
  }
  return NULL;
}

// The file's own lamps are those whose parent no script has set.
static GPtrArray *lamps_under(Node *holder) {
  GPtrArray *lamps = g_ptr_array_new();
  for (Node *node = holder; node; node = node_next(node, holder))
    if (node->role == NODE_LIGHT && !(node->thing.overridden & FIELD_BIT(NODE_PARENT)) &&
        ((Object *)node->parent)->part_of == ((Object *)holder)->part_of)
      g_ptr_array_add(lamps, node);
  return lamps;
}

static bool switch_lamps(Object *object, Object *holder, Error *error) {
  g_autoptr(GPtrArray) lamps = lamps_under(&holder->node);
  for (guint i = lamps->len; !object->lights && i-- > 0;) node_remove(lamps->pdata[i]);
  const GArray *sources = object->file->model->nodes;
  for (guint i = 0; object->lights && !lamps->len && i < sources->len; i++) {
    const ModelNode *source = &g_array_index(sources, ModelNode, i);
    Node *parent = source->is_light ? part_numbered(object, &holder->node, (guint)(source->parent + 1)) : NULL;
    Node *lamp = parent ? add_node(object, source, parent, error) : NULL;
    if (parent && !lamp) return false;
    if (lamp) light_scale_reach((Light *)lamp, holder->scale.x);
  }
  return true;
}

// Its lamps are scaled with it, so that it is lit as before.
static void fit_parts(const Object *object, Object *holder) {
  double before = holder->scale.x;
  holder->scale = v3_all(1);
  holder->node.position = v3_all(0);
  Node *parent = g_steal_pointer(&holder->node.parent);  // to measure it in the model's own space
  Bounds bounds = node_bounds(&holder->node);
  holder->node.parent = parent;
  double longest = v3_largest(bounds_size(bounds));
  if (thing_has(&object->node.thing, OBJECT_FIT) && longest > 0) {
    holder->scale = v3_all(object->fit / longest);
    holder->node.position = v3_scale(bounds_centre(bounds), -holder->scale.x);
  }
  g_autoptr(GPtrArray) lamps = lamps_under(&holder->node);
  for (guint i = 0; i < lamps->len; i++) light_scale_reach(lamps->pdata[i], holder->scale.x / before);
}

bool model_unfold(Object *object, FieldMask touched, Error *error) {
  bool remakes = touched & FIELD_BIT(OBJECT_FILE);
  if (remakes && holder_of(object)) node_remove(&holder_of(object)->node);
  if (remakes && !add_parts(object, error)) return false;
  Object *holder = holder_of(object);
  if (!holder) return true;
  if (remakes || touched & FIELD_BIT(OBJECT_FIT)) fit_parts(object, holder);
  return !(remakes || touched & FIELD_BIT(OBJECT_LIGHTS)) || switch_lamps(object, holder, error);
}

Material *model_part_material(const Object *object) {
  return object->part_of && object->mesh ? object->part_of->materials->pdata[object->material_slot] : NULL;
}

static void fail_to_find(const char *what, const char *name, GPtrArray *names, Error *error) {
  fail(error, "the model has no %s '%s'", what, name);
  for (guint i = 0; i < MIN(names->len, 60); i++)
    error_append(error, i ? ", %s" : "; it has %s", (char *)names->pdata[i]);
  if (names->len > 60) error_append(error, ", ...");
  Suggestion suggestion = suggestion_for(name);
  for (guint i = 0; i < names->len; i++) suggestion_offer(&suggestion, names->pdata[i]);
  suggestion_append(&suggestion, error);
}

Node *model_find(const Object *object, const char *name, Error *error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (Node *node = node_next(&object->node, &object->node); node; node = node_next(node, &object->node)) {
    if (node->name && g_str_equal(node->name, name)) return node;
    if (node->name) g_ptr_array_add(names, node->name);
  }
  fail_to_find("node", name, names, error);
  return NULL;
}

const char *model_material_name(const ModelUse *use, int slot) {
  return value_get(&use->model->materials.items[slot], "name")->string;
}

int model_material_slot(const ModelUse *use, const char *name, Error *error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int slot = 0; slot < (int)use->materials->len; slot++) {
    if (g_str_equal(model_material_name(use, slot), name)) return slot;
    g_ptr_array_add(names, (char *)model_material_name(use, slot));
  }
  fail_to_find("material", name, names, error);
  return -1;
}
