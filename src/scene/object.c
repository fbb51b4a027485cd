#include "scene/object.h"

#include "base/limits.h"
#include "base/value_text.h"
#include "scene/field_types.h"
#include "scene/mesh_lists.h"
#include "scene/model_lamps.h"
#include "scene/scene.h"
#include "scene/update.h"

#define KIND(name) (1U << OBJECT_##name)
#define ROUND (KIND(SPHERE) | KIND(CYLINDER) | KIND(CONE) | KIND(TORUS) | KIND(SHADER_BALL))
#define REGIONS (KIND(MODEL) - (KIND(MESH) << 1))
#define FOG_FIELD(member, field_type) \
  .name = #member, .kinds = KIND(FOG), .type = &(field_type), .offset = offsetof(Object, fog.member)
#define FIELDS_BETWEEN(first, last) (FIELD_BIT((last) + 1) - FIELD_BIT(first))

typedef struct Matrix {
  Resource resource;
  Affine transform;
} Matrix;

static bool parse_matrix(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                         Error *error) {
  double rows[4][4];
  if (value->kind != VALUE_LIST || value->count != 4)
    return fail_expected(error, field->name, "four rows of four numbers", value);
  for (int row = 0; row < 4; row++)
    if (!field_parse_numbers(&(Field){.name = "each row of matrix"}, &value->items[row], 4, false, rows[row],
                             error))
      return false;
  if (fabs(rows[3][0]) + fabs(rows[3][1]) + fabs(rows[3][2]) + fabs(rows[3][3] - 1) > 1e-6)
    return fail(error, "the last row of matrix must be { 0, 0, 0, 1 }; the position belongs in its last column");
  Matrix *matrix = *(Matrix **)slot = resource_new(sizeof *matrix, NULL);
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 3; column++) matrix->transform.axis[column].at[row] = rows[row][column];
    matrix->transform.origin.at[row] = rows[row][3];
  }
  return true;
}

static Value derive_matrix(const Thing *thing, Arena *arena) {
  Affine local = node_local((const Node *)thing);
  Value rows = value_list();
  for (int row = 0; row < 3; row++)
    value_push(arena, &rows,
               value_numbers(arena,
                             (double[]){local.axis[0].at[row] + 0.0, local.axis[1].at[row] + 0.0,
                                        local.axis[2].at[row] + 0.0, local.origin.at[row]},
                             4));
  value_push(arena, &rows, value_numbers(arena, (double[]){0, 0, 0, 1}, 4));
  return rows;
}

static const FieldType field_matrix = {
    .lua_type = "number[][]", .size = sizeof(Matrix *), .holds = HOLDS_RESOURCE, .parse = parse_matrix};

static const Field fields[] = {
    NODE_FIELDS,
    [OBJECT_POSITION] = {FIELD(Node, position, field_vector), "0,0,0", .unit = "m",
                         .help = "In its parent's space."},
    [OBJECT_ROTATION] =
        {FIELD(Object, rotation, field_rotation), "0,0,0", .unit = "degrees",
         .help = "About X, then Y, then Z; or { axis, angle }, or { quaternion }. Reads back as three angles."},
    [OBJECT_SCALE] = {FIELD(Object, scale, field_extent), "1", .help = "Negative mirrors it."},
    [OBJECT_MATRIX] =
        {FIELD(Object, matrix, field_matrix), .derive = derive_matrix,
         .help = "Position, rotation and scale as four rows of four. Its shear lasts until scale is set."},
    [OBJECT_MATERIAL] =
        {FIELD(Object, material, field_material), .except = REGIONS,
         .help = "A name, a path, a table of fields or a material. A group's or model's reaches what is in it."},
    [OBJECT_FILE] = {FIELD(Object, file, field_model), .kinds = KIND(MODEL),
                     .help = "glTF, GLB, OBJ with MTL, PLY, STL or FBX."},
    [OBJECT_FIT] = {FIELD(Object, fit, field_number), .range = RANGE_POSITIVE, .unit = "m", .kinds = KIND(MODEL),
                    .help = "Centres it, and scales its longest side to this."},
    [OBJECT_ANIMATION] = {FIELD(Object, animation, field_animation), .kinds = KIND(MODEL),
                          .help = "One of `animations`, by name or by number from 1; a list of them; or \"all\". "
                                  "They play together, and loop with the scene's time."},
    [OBJECT_ANIMATION_TIME] = {FIELD(Object, animation_time, field_number), .unit = "s", .kinds = KIND(MODEL),
                               .help = "Holds the animation at this time."},
    [OBJECT_VARIANT] = {FIELD(Object, variant, field_text), .kinds = KIND(MODEL),
                        .help = "One of `variants`: a set of materials that the file offers."},
    [OBJECT_CAMERA] = {FIELD(Object, camera, field_file_camera), .kinds = KIND(MODEL),
                       .help = "One of `cameras`, by name or by number from 1. The scene's camera follows it."},
    [OBJECT_LIGHTS] =
        {FIELD(Object, lights, field_lamps), "false", .kinds = KIND(MODEL),
         .help = "Also imports the file's lamps. A table, such as { shadows = true }, sets fields of each."},
    [OBJECT_POSITIONS] = {FIELD(Object, positions, field_vector_list), .unit = "m", .kinds = KIND(MESH),
                          .help = "One for each vertex."},
    [OBJECT_INDICES] =
        {FIELD(Object, indices, field_index_list), .kinds = KIND(MESH),
         .help = "Three for each triangle, from 1, counter-clockwise. Unless set, the positions in order."},
    [OBJECT_NORMALS] = {FIELD(Object, normals, field_vector_list), .kinds = KIND(MESH),
                        .help = "One for each vertex. Unless set, smooth ones."},
    [OBJECT_UVS] = {FIELD(Object, uvs, field_uv_list), .kinds = KIND(MESH), .help = "One for each vertex."},
    [OBJECT_COLORS] = {FIELD(Object, colors, field_color_list), .kinds = KIND(MESH),
                       .help = "One for each vertex. They multiply the base colour."},
    [OBJECT_RADIUS] = {FIELD(Object, radius, field_number), "1", .range = RANGE_POSITIVE, .unit = "m",
                       .kinds = ROUND, .help = "From its axis; on a torus, to the middle of the tube."},
    [OBJECT_SEGMENTS] = {FIELD(Object, segments, field_integer), "64", .range = {3, LIMIT_SEGMENTS}, .kinds = ROUND,
                         .help = "Around Y. A sphere has half as many rings."},
    [OBJECT_TUBE_RADIUS] = {FIELD(Object, tube_radius, field_number), "0.25", .range = RANGE_POSITIVE, .unit = "m",
                            .kinds = KIND(TORUS), .help = "Half the tube's thickness."},
    {FIELD(Object, height, field_number), "2", .range = RANGE_POSITIVE, .unit = "m",
     .kinds = KIND(CYLINDER) | KIND(CONE), .help = "Along Y, centred on its position."},
    {.name = "size",
     .type = &field_extent,
     .offset = offsetof(Object, box_size),
     "1",
     .range = RANGE_POSITIVE,
     .unit = "m",
     .kinds = KIND(BOX),
     .help = "Along X, Y and Z."},
    {.name = "size",
     .type = &field_pair,
     .offset = offsetof(Object, plane_size),
     "10",
     .range = RANGE_POSITIVE,
     .unit = "m",
     .kinds = KIND(PLANE) | KIND(METER),
     .help = "Along X and Z."},
    {FIELD(Object, grid, field_pixels), "16", .range = {1, LIMIT_METER_GRID}, .kinds = KIND(METER),
     .help = "Its cells along X and Z. It measures at the centre of each."},
    {FOG_FIELD(size, field_extent), "20", .range = RANGE_POSITIVE, .unit = "m", .help = "Along X, Y and Z."},
    {FOG_FIELD(density, field_number), "0.05", .range = {0, 1e9}, .unit = "1/m",
     .help = "A way of length d through it passes exp(-density × d) of the light."},
    {FOG_FIELD(color, field_color), "1", .range = RANGE_UNIT,
     .help = "The share of the stopped light that is scattered. The rest is absorbed."},
    {FOG_FIELD(anisotropy, field_number), "0", .range = {-0.999, 0.999},
     .help = "Henyey and Greenstein's g. Positive scatters forwards."},
    {FOG_FIELD(falloff, field_number), .range = RANGE_POSITIVE, .unit = "m",
     .help = "The height over which the density falls by e, from its floor."},
    {FOG_FIELD(noise, field_number), "0", .range = RANGE_UNIT,
     .help = "How uneven it is. The mean density is kept."},
    {FOG_FIELD(noise_size, field_number), "1", .range = RANGE_POSITIVE, .unit = "m", .help = "Of its wisps."},
    {FIELD(Object, casts_shadow, field_bool), "true", .except = REGIONS,
     .help = "False on a group or model reaches what is in it."},
    {FIELD(Object, label, field_text), .help = "A caption that follows it."},
    {.name = "class",
     .type = &field_text,
     .offset = offsetof(Object, class_name),
     .except = REGIONS,
     .help = "What kind of thing it is, for a sweep's manifest."},
};

static const FieldMask placement_fields = FIELDS_BETWEEN(OBJECT_POSITION, OBJECT_SCALE);
static const FieldMask mesh_fields = FIELDS_BETWEEN(OBJECT_POSITIONS, OBJECT_COLORS);
static const FieldMask model_fields = FIELDS_BETWEEN(OBJECT_FILE, OBJECT_LIGHTS);
static const FieldMask shape_fields = FIELDS_BETWEEN(OBJECT_RADIUS, OBJECT_TUBE_RADIUS);

static bool meshes_are_within_limit(void) {
  if (mesh_bytes_in_use() > LIMIT_MESH_BYTES) cache_release_unused();
  return mesh_bytes_in_use() <= LIMIT_MESH_BYTES;
}

static bool check(Thing *thing, FieldMask touched, const Origin *origin, Error *error) {
  Object *object = (Object *)thing;
  if (object->matrix && touched & placement_fields)
    return fail(error, "give matrix, or position, rotation and scale, not both");
  if ((!object->mesh || touched & (mesh_fields | shape_fields)) && !meshes_are_within_limit())
    return fail(error, "the meshes need more than the limit of 2 GiB of memory");
  if (object_kind(object) == OBJECT_MESH && (!object->mesh || touched & mesh_fields))
    return mesh_lists_check(object, error);
  if (object_kind(object) == OBJECT_MODEL && (!object->file || touched & model_fields))
    return model_check(object, touched, error);
  return true;
}

void object_replace_mesh(Object *object, Mesh *mesh) {
  resource_unref(object->mesh);
  object->mesh = mesh;
}

static FieldMask take_matrix_apart(Object *object) {
  Placement placement = placement_from_affine(&object->matrix->transform);
  object->node.position = placement.position;
  object->rotation = placement.rotation;
  object->scale = placement.scale;
  object->shear = placement.shear;
  g_clear_pointer(&object->matrix, resource_unref);
  object->node.thing.set = (object->node.thing.set & ~FIELD_BIT(OBJECT_MATRIX)) | placement_fields;
  return placement_fields;
}

static FieldMask settle(Thing *thing, FieldMask touched, const Origin *origin) {
  Object *object = (Object *)thing;
  ObjectKind kind = object_kind(object);
  node_settle(&object->node);
  if (kind < OBJECT_MESH && (!object->mesh || touched & shape_fields))
    object_replace_mesh(object, shape_mesh((Shape)kind, object->segments,
                                           kind == OBJECT_TORUS ? object->tube_radius / object->radius : 0));
  if (kind <= OBJECT_MESH && !object->part) object->part = ++((Scene *)thing->owner)->parts_given;
  if (touched & mesh_fields) mesh_lists_build(object);
  if (touched & FIELD_BIT(OBJECT_SCALE) && v3_length(object->shear) > 0) {
    object->shear = v3_all(0);
    thing->revision++;
  }
  return object->matrix ? take_matrix_apart(object) : 0;
}

void object_release(Object *object) {
  object_set_changing(object, false);
  model_forget(object);
  object_replace_mesh(object, NULL);
  g_clear_pointer(&object->part_of, resource_unref);
  g_clear_pointer(&object->material, resource_unref);
  g_clear_pointer(&object->file, resource_unref);
  object->node.thing.set &= ~(FIELD_BIT(OBJECT_MATERIAL) | FIELD_BIT(OBJECT_FILE));
}

static const char *advise(const Thing *thing, const char *name) {
  if (object_is_region((const Object *)thing)) return NULL;
  bool of_material = g_str_equal(name, "color") || type_find_field(&material_type, name);
  return of_material
             ? "that belongs to its material, as in material = { base_color = \"#c04030\", roughness = 0.3 }"
             : NULL;
}

#define OBJECT_TYPE(kind, name, help) NODE_TYPE(Object, "object", kind, name, help)

const ThingType object_types[OBJECT_KIND_COUNT] = {
    OBJECT_TYPE(OBJECT_SPHERE, "sphere", "A ball."),
    OBJECT_TYPE(OBJECT_BOX, "box", "A box. Each face shows the whole texture."),
    OBJECT_TYPE(OBJECT_PLANE, "plane", "A rectangle that faces +Y, with u along +X and v along -Z."),
    OBJECT_TYPE(OBJECT_CYLINDER, "cylinder", "A closed cylinder about Y."),
    OBJECT_TYPE(OBJECT_CONE, "cone", "A closed cone with its tip up."),
    OBJECT_TYPE(OBJECT_TORUS, "torus", "A ring about Y."),
    OBJECT_TYPE(OBJECT_SHADER_BALL, "shader_ball", "A shape for judging materials. It stands on y = -radius."),
    OBJECT_TYPE(OBJECT_MESH, "mesh", "Triangles from lists."),
    OBJECT_TYPE(OBJECT_METER, "meter",
                "A rectangle that faces +Y, and measures the light that falls on it. It is unseen and blocks "
                "nothing, so it has no `material`, `casts_shadow` or `class`."),
    OBJECT_TYPE(
        OBJECT_FOG, "fog",
        "A box of fog, haze or smoke. Fogs that overlap add up. It has no `material`, `casts_shadow` or `class`."),
    OBJECT_TYPE(OBJECT_MODEL, "model", "A model file, with its hierarchy and materials."),
    OBJECT_TYPE(OBJECT_GROUP, "group", "A parent for other things."),
    OBJECT_TYPE(OBJECT_PART, "part", "A node of a model, from model:find."),
};

Affine object_mesh_transform(const Object *object) {
  Affine transform = affine_identity();
  switch (object_kind(object)) {
    case OBJECT_SPHERE:
    case OBJECT_TORUS:
    case OBJECT_SHADER_BALL: return affine_scaling(v3_all(object->radius));
    case OBJECT_CYLINDER:
    case OBJECT_CONE: return affine_scaling(v3(object->radius, object->height / 2, object->radius));
    case OBJECT_BOX: return affine_scaling(object->box_size);
    case OBJECT_FOG: return affine_scaling(object->fog.size);
    case OBJECT_METER:
    case OBJECT_PLANE: return affine_scaling(v3(object->plane_size[0], 1, object->plane_size[1]));
    default: transform.origin = object->mesh->origin; return transform;
  }
}

Material *object_material(const Object *object) {
  if (object->material) return object->material;
  for (const Node *above = object->node.parent; above; above = above->parent) {
    const Object *container = (const Object *)above;
    if (above->role == NODE_OBJECT && object_is_container(container) && container->material)
      return container->material;
  }
  return model_part_material(object);
}

Affine object_placement_at(const Object *object, const Affine *world) {
  const Object *holder = object->mesh_is_in_holders_space ? object->part_of->holder : NULL;
  Affine space = holder ? node_world(&holder->node) : *world, size = object_mesh_transform(object);
  return affine_multiply(&space, &size);
}

Affine object_placement(const Object *object) {
  Affine world = node_world(&object->node);
  return object_placement_at(object, &world);
}

// Exact, from the vertices: a turned box of bounds would overstate a ball by up to 73%.
static Bounds object_bounds(const Object *object, const Affine *world) {
  Affine place = object_placement_at(object, world);
  bool upright = true;
  for (int i = 0; i < 3; i++)
    upright = upright && place.axis[i].at[(i + 1) % 3] == 0 && place.axis[i].at[(i + 2) % 3] == 0;
  if (upright) return bounds_transformed(object->mesh->bounds, &place);
  Bounds bounds = bounds_empty();
  for (size_t v = 0; v < object->mesh->vertex_count; v++)
    bounds = bounds_add(bounds, affine_point(&place, mesh_position(object->mesh, v)));
  return bounds;
}

static bool is_shown(const Node *node) {
  while (node && node->visible) node = node->parent;
  return !node;
}

typedef struct Ancestor {
  const Node *node;
  Affine world;
  bool counts;
} Ancestor;

// The way down from the root is kept, since asking each node of a long chain for its place would take quadratic
// time.
static Bounds bounds_under(Node *root, bool only_shown) {
  Bounds bounds = bounds_empty();
  g_autoptr(GArray) path = g_array_new(false, false, sizeof(Ancestor));
  for (const Node *at = root; at; at = node_next(at, root)) {
    Object *object = at->role == NODE_OBJECT ? (Object *)at : NULL;
    if (object && (at == root || !object->part_of)) object_update_mesh(object);  // a model updates all its parts
    while (path->len && g_array_index(path, Ancestor, path->len - 1).node != at->parent)
      g_array_set_size(path, path->len - 1);
    Ancestor above = path->len ? g_array_index(path, Ancestor, path->len - 1)
                               : (Ancestor){.world = node_parent_world(root), .counts = true};
    Affine local = node_local(at);
    Ancestor here = {.node = at,
                     .world = affine_multiply(&above.world, &local),
                     .counts = above.counts && (at->visible || !only_shown)};
    g_array_append_val(path, here);
    if (object && object->mesh && here.counts) bounds = bounds_union(bounds, object_bounds(object, &here.world));
  }
  return bounds;
}

static Bounds region_bounds(const Node *node) {
  const Object *object = (const Object *)node;
  if (node->role != NODE_OBJECT || !object_is_region(object)) return bounds_empty();
  Vec3 corner = v3(0.5, object_kind(object) == OBJECT_METER ? 0 : 0.5, 0.5);
  Affine place = object_placement(object);
  return bounds_transformed((Bounds){.min = v3_scale(corner, -1), .max = corner}, &place);
}

Bounds node_bounds(Node *node) { return bounds_union(region_bounds(node), bounds_under(node, false)); }

Bounds node_bounds_to_frame(Node *node) {
  return bounds_union(region_bounds(node), bounds_under(node, is_shown(node)));
}

Bounds node_visible_bounds(Node *node) { return bounds_under(node, true); }

Vec3 object_rotation_towards(const Object *object, Vec3 point) {
  Affine parent = node_parent_world(&object->node), from_world = affine_inverse(&parent);
  Vec3 away = v3_sub(object->node.position, affine_point(&from_world, point));
  Affine turned = affine_looking(v3_all(0), away, affine_vector(&from_world, v3(0, 1, 0)));
  return affine_to_euler(&turned);
}
