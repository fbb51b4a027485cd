#include "scene/layout.h"

#include "scene/update.h"

// What a node hands down to its children.
typedef struct Inheritance {
  const Node *node;
  Affine world;
  const Material *material;
  bool casts_shadow;
} Inheritance;

static void place_object(Layout *layout, const Object *object, const Inheritance *own) {
  PlacedObject placed = {.object = object,
                         .material = object->material ? object->material : own->material,
                         .world = object_placement_at(object, &own->world),
                         .casts_shadow = own->casts_shadow && object->casts_shadow};
  if (!placed.material) placed.material = model_part_material(object);
  if (!placed.material) placed.material = ((const Scene *)object->node.thing.owner)->default_material;
  placed.bounds = bounds_transformed(object->mesh->bounds, &placed.world);
  g_array_append_val(layout->objects, placed);
}

static void visit(Layout *layout, const Node *node, const Inheritance *above, GArray *pending) {
  if (!node->visible) return;
  Inheritance own = {.node = node,
                     .world = node_local(node),
                     .material = above ? above->material : NULL,
                     .casts_shadow = !above || above->casts_shadow};
  if (above) own.world = affine_multiply(&above->world, &own.world);
  if (node->role == NODE_LIGHT) {
    const Light *light = (const Light *)node;
    Affine frame = light_frame(light, &own.world);
    PlacedLight placed = {.light = light,
                          .position = frame.origin,
                          .direction = v3_scale(frame.axis[2], -1),
                          .strength = light_strength(light),
                          .frame = frame};
    g_array_append_val(layout->lights, placed);
  } else if (node->role == NODE_OBJECT) {
    const Object *object = (const Object *)node;
    if (object->mesh) place_object(layout, object, &own);
    if (object_is_region(object))
      g_array_append_vals(layout->regions, &(PlacedRegion){object, object_placement_at(object, &own.world)}, 1);
    if (object_is_container(object) && object->material) own.material = object->material;
    if (object_is_container(object) && !object->casts_shadow) own.casts_shadow = false;
  }
  if (node->children.length) g_array_append_val(pending, own);
}

static int compare_lights(const void *a, const void *b) {
  return ((const PlacedLight *)a)->light->node.thing.number - ((const PlacedLight *)b)->light->node.thing.number;
}

void layout_fill(Layout *layout, Scene *scene) {
  scene_update_meshes(scene);
  if (!layout->objects)
    *layout = (Layout){.objects = g_array_sized_new(false, false, sizeof(PlacedObject), scene->objects.length),
                       .lights = g_array_new(false, false, sizeof(PlacedLight)),
                       .regions = g_array_new(false, false, sizeof(PlacedRegion))};
  g_array_set_size(layout->regions, 0);
  g_array_set_size(layout->objects, 0);
  g_array_set_size(layout->lights, 0);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Inheritance));
  visit(layout, &scene->camera->node, NULL, pending);
  EACH (Node, node, scene->objects) {
    if (!node->parent) visit(layout, node, NULL, pending);
  }
  EACH (Node, node, scene->lights) {
    if (!node->parent) visit(layout, node, NULL, pending);
  }
  for (guint i = 0; i < pending->len; i++) {
    Inheritance above = g_array_index(pending, Inheritance, i);
    EACH (Node, child, above.node->children) visit(layout, child, &above, pending);
  }
  g_array_sort(layout->lights, compare_lights);
}

void layout_clear(Layout *layout) {
  g_clear_pointer(&layout->objects, g_array_unref);
  g_clear_pointer(&layout->lights, g_array_unref);
  g_clear_pointer(&layout->regions, g_array_unref);
}

bool object_blocks_light(const PlacedObject *placed, const Light *light) {
  const Object *object = placed->object, *parent = (const Object *)light->node.parent;
  if (!placed->casts_shadow || parent == object) return false;
  return !parent || !object->part_of || parent->node.role != NODE_OBJECT || parent->file != object->part_of;
}
