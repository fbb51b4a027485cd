#include "raster/batches.h"

#include "base/hash.h"
#include "gpu/mesh.h"

// A software driver transforms vertices on this thread and fills pixels on others, but only starts filling at a
// flush. A GPU's watchdog resets it if one draw takes too long.
enum { MIN_TRIANGLES_PER_FLUSH = 16384, MAX_TRIANGLES_PER_FLUSH = 1 << 20, FLUSHES = 12 };

static bool hides_its_backs(const Stage *stage, const Item *item) {
  const StageMaterial *m = stage_material(stage, item->object);
  const Mesh *mesh = stage->objects[item->object].mesh;
  // Light that passes through solid glass is worked out at the side where it leaves towards the camera.
  if ((m->features & (FEATURE_TRANSMISSION | FEATURE_THIN)) == FEATURE_TRANSMISSION)
    return !mesh->fills_bounds || (mesh->closed && item->seen_from_outside);
  bool has_holes =
      material_is_layered(m) || material_masks(m, mesh_has_colors(mesh)) || (m->shader && m->shader->discards);
  return mesh->closed && item->seen_from_outside && !has_holes;
}

static Batch batch_for(const Stage *stage, const BatchRequest *request, const Item *item) {
  const StageObject *object = &stage->objects[item->object];
  const StageMaterial *material = &stage->materials[object->material];
  bool layered = request->layers && material_is_layered(material);
  return (Batch){.material = object->material,
                 .object = object,
                 .mesh = object->mesh,
                 .mirrored = affine_determinant(&object->world) < 0,
                 .draws_backs = request->draws_backs || (material->double_sided && !hides_its_backs(stage, item)),
                 .group = layered ? BATCHES_LAYERED : BATCHES_OPAQUE,
                 .order = layered ? -item->depth : item->farthest};
}

static uint64_t key_of(const Painter *painter, const Batch *batch) {
  uint64_t key = hash_word(batch->mesh->resource.serial, (uint64_t)(batch->mirrored | batch->draws_backs << 1));
  if (painter->stage->materials[batch->material].shader)
    key = hash_bytes(hash_bytes(key, batch->object->own_scale, sizeof(float[3])), batch->object->own_origin,
                     sizeof(float[3]));
  return hash_word(key ^ painter->materials->entries[batch->material].kind,
                   (uint64_t)material_table_page(painter->materials, batch->material));
}

// Gives each item its batch, and counts the batches' instances.
static void group(const Painter *painter, const BatchRequest *request, const GArray *items, GArray *batches,
                  guint *batch_of_item) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  void *last_layered = NULL;
  bool joins = painter->stage->settings->instancing;
  for (guint i = 0; i < items->len; i++) {
    Batch batch = batch_for(painter->stage, request, &g_array_index(items, Item, i));
    void *key = GSIZE_TO_POINTER(key_of(painter, &batch));
    // A layered object joins only the one just behind it, so that the batches keep their order of depth.
    if (batch.group == BATCHES_LAYERED && key != last_layered) g_hash_table_remove(numbers, key);
    if (batch.group == BATCHES_LAYERED) last_layered = key;
    guint number = joins ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)) : 0;
    if (!number) {
      number = g_array_append_val(batches, batch)->len;
      if (joins) g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    Batch *own = &g_array_index(batches, Batch, number - 1);
    if (own->group == BATCHES_OPAQUE) own->order = greater(own->order, batch.order);
    own->count++;
    batch_of_item[i] = number - 1;
  }
}

static Instance instance_of(const Painter *painter, const BatchRequest *request, guint index) {
  const StageObject *object = &painter->stage->objects[index];
  const Affine *world = request->worlds ? &request->worlds[index] : &object->world;
  Instance instance = {.material_row = (float)material_table_row_on_page(painter->materials, object->material),
                       .id = (float)object->id,
                       .part = (float)object->part,
                       .number = (float)(index + 1),
                       .thickness = object->mesh->fills_bounds ? -object->thickness : object->thickness,
                       .run = (float)(gbuffer_run_of(object->material, mesh_has_colors(object->mesh)) + 1)};
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 3; column++) instance.rows[row][column] = (float)world->axis[column].at[row];
    instance.rows[row][3] = (float)(world->origin.at[row] - request->origin.at[row]);
  }
  return instance;
}

static int compare_batches(const void *first, const void *second) {
  const Batch *a = first, *b = second;
  return (a->order > b->order) - (a->order < b->order);
}

// The opaque items stay as they are, and the layered ones follow from the farthest.
static int compare_items(const void *first, const void *second, void *stage) {
  const Item *a = first, *b = second;
  bool a_is_layered = material_is_layered(stage_material(stage, a->object)),
       b_is_layered = material_is_layered(stage_material(stage, b->object));
  return a_is_layered && b_is_layered ? (a->depth < b->depth) - (a->depth > b->depth) : a_is_layered - b_is_layered;
}

static GArray *ordered_items(const Stage *stage, const BatchRequest *request) {
  bool any_layered = false;
  for (guint i = 0; request->layers && i < stage->material_count; i++)
    any_layered |= material_is_layered(&stage->materials[i]);
  if (!any_layered) return g_array_ref((GArray *)request->items);
  GArray *items = g_array_copy((GArray *)request->items);
  g_array_sort_with_data(items, compare_items, (void *)stage);
  return items;
}

Batches batches_build(const Painter *painter, const BatchRequest *request, GpuBuffer *instances) {
  g_autoptr(GArray) items = ordered_items(painter->stage, request);
  Batches batches = {.list = g_array_new(false, false, sizeof(Batch)), .instances = instances};
  g_autofree guint *batch_of_item = g_new(guint, items->len);
  group(painter, request, items, batches.list, batch_of_item);
  for (guint i = 0, first = 0; i < batches.list->len; i++) {
    Batch *batch = &g_array_index(batches.list, Batch, i);
    batches.groups |= batch->group;
    batch->first = first;
    first += batch->count;
    batch->count = 0;
  }
  g_autofree Instance *all = g_new(Instance, items->len);
  for (guint i = 0; i < items->len; i++) {
    Batch *batch = &g_array_index(batches.list, Batch, batch_of_item[i]);
    all[batch->first + batch->count++] = instance_of(painter, request, g_array_index(items, Item, i).object);
  }
  buffer_fill(instances, all, items->len * sizeof *all, 0);
  g_array_sort(batches.list, compare_batches);
  return batches;
}

void batches_clear(Batches *batches) { g_clear_pointer(&batches->list, g_array_unref); }

void instances_attach(const GpuBuffer *instances, guint first) {
  glBindBuffer(GL_ARRAY_BUFFER, instances->name);
  for (GLuint i = 0; i < INSTANCE_VECTORS; i++) {
    glVertexAttribPointer(ATTRIBUTE_INSTANCE + i, 4, GL_FLOAT, GL_FALSE, sizeof(Instance),
                          (const void *)(first * sizeof(Instance) + i * sizeof(float[4])));
    glVertexAttribDivisor(ATTRIBUTE_INSTANCE + i, 1);
    glEnableVertexAttribArray(ATTRIBUTE_INSTANCE + i);
  }
}

typedef struct Queue {
  RenderStats *stats;
  long flush_at, queued;  // triangles
} Queue;

static void submit(Queue *queue, long first_triangle, long triangles, guint instances) {
  if (queue->queued >= queue->flush_at) {
    glFlush();
    queue->queued = 0;
  }
  glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * triangles), GL_UNSIGNED_INT,
                          (const void *)(first_triangle * sizeof(uint32_t[3])), (GLsizei)instances);
  queue->queued += triangles * instances;
  queue->stats->draws++;
  queue->stats->triangles += triangles * instances;
}

// Draws the triangles from `start` to before `end`.
static void submit_in_pieces(Queue *queue, const Batch *batch, const GpuBuffer *instances, long start, long end) {
  if (start == end) return;
  guint together = (guint)MAX(1, queue->flush_at / (end - start));
  for (guint done = 0; done < batch->count; done += together) {
    instances_attach(instances, batch->first + done);
    for (long first = start; first < end; first += queue->flush_at)
      submit(queue, first, MIN(queue->flush_at, end - first), MIN(together, batch->count - done));
  }
}

static bool is_drawn(const Painter *painter, const Batch *batch, unsigned groups) {
  return batch->group & groups && painter->stage->materials[batch->material].row.opacity != 0;
}

// The see-through batches are lit by the same pass, later.
static void prepare_programs(const Painter *painter, const Batches *batches, unsigned groups,
                             const MaterialPass *pass) {
  if (pass->use == USE_LIGHTING) groups |= BATCHES_LAYERED;
  painter->device->programs->wants_notice = false;
  for (guint i = 0; i < batches->list->len; i++) {
    const Batch *batch = &g_array_index(batches->list, Batch, i);
    if (is_drawn(painter, batch, groups))
      material_prepare(painter, pass, batch->material, mesh_has_colors(batch->mesh));
  }
}

// A software driver compiles each program further at its first draw. The later ones are linked meanwhile.
static bool bind_batch(const Painter *painter, const Batches *batches, unsigned groups, const MaterialPass *pass,
                       const Batch *batch, BoundMaterial *bound, Error *error) {
  if (!material_bind(painter, pass, batch->material, mesh_has_colors(batch->mesh), bound, error)) return false;
  material_place(bound, batch->object);
  if (painter->device->programs->wants_notice) prepare_programs(painter, batches, groups, pass);
  glBindVertexArray(gpu_vertex_array(painter->device->uploads, batch->mesh));
  return true;
}

// One triangle of each is enough, and the viewport has no pixels.
void batches_warm_up(const Painter *painter, const Batches *batches, guint count, const MaterialPass *pass) {
  BoundMaterial bound = {0};
  Error later;
  draw_state_apply(&pass->state);
  glViewport(0, 0, 0, 0);
  for (guint i = 0; i < batches->list->len && count; i++) {
    const Batch *batch = &g_array_index(batches->list, Batch, i);
    if (!is_drawn(painter, batch, BATCHES_OPAQUE) || !batch->mesh->index_count) continue;
    if (!bind_batch(painter, batches, BATCHES_OPAQUE, pass, batch, &bound, &later)) return;
    instances_attach(batches->instances, batch->first);
    glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 1);
    count--;
  }
}

bool batches_draw(const Painter *painter, const Batches *batches, unsigned groups, const MaterialPass *pass,
                  Error *error) {
  const Batch *list = (const Batch *)(const void *)batches->list->data;
  int64_t triangles = 0;
  for (guint i = 0; i < batches->list->len; i++)
    triangles += (int64_t)list[i].count * (int64_t)list[i].mesh->index_count / 3;
  Queue queue = {.stats = &painter->device->stats,
                 .flush_at = CLAMP(triangles / FLUSHES, MIN_TRIANGLES_PER_FLUSH, MAX_TRIANGLES_PER_FLUSH)};
  BoundMaterial bound = {0};
  draw_state_apply(&pass->state);
  for (guint i = 0; i < batches->list->len; i++) {
    const Batch *batch = &list[i];
    if (!is_drawn(painter, batch, groups)) continue;
    if (!bind_batch(painter, batches, groups, pass, batch, &bound, error)) return false;
    glFrontFace(batch->mirrored ? GL_CCW : GL_CW);  // the picture is upside down
    (batch->draws_backs ? glDisable : glEnable)(GL_CULL_FACE);
    long first_twin = (long)mesh_first_twin(batch->mesh);
    submit_in_pieces(&queue, batch, batches->instances, 0, first_twin);
    glEnable(GL_CULL_FACE);
    submit_in_pieces(&queue, batch, batches->instances, first_twin, (long)batch->mesh->index_count / 3);
  }
  return true;
}
