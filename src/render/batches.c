#include "render/batches.h"

#include "base/hash.h"
#include "render/blend_order.h"

// A software driver transforms vertices on this thread and fills pixels on others, but only starts filling at a
// flush.
enum { TRIANGLES_PER_FLUSH = 16384, MOST_FLUSHES = 12 };

static Batch batch_for(const Frame *frame, const Item *item, bool for_shadow) {
  const PlacedObject *placed = layout_object(frame_layout(frame), item->object);
  const Look *look = frame_look(frame, item->object);
  Batch batch = {look, placed->object->mesh, *item, affine_determinant(&placed->world) < 0, true, true};
  if (for_shadow) return batch;
  bool has_holes = look_lets_light_through(look) || (look->material->shader && look->material->shader->discards);
  bool hides_backs = batch.mesh->closed && item->seen_from_outside && !has_holes && frame->settings->object_culling;
  batch.draws_backs = look->material->double_sided && !hides_backs;
  batch.blended = look->blended && frame_shows_light(frame);
  return batch;
}

static uint64_t key_of(const Frame *frame, const Batch *batch, bool for_shadow) {
  uint64_t key = hash_word(batch->mesh->resource.serial, (uint64_t)(batch->mirrored | batch->draws_backs << 1));
  if (for_shadow && !look_lets_light_through(batch->look)) return key;
  return hash_word(key ^ batch->look->kind, (uint64_t)look_page(frame, batch->look));
}

// Gives each item its batch, and counts the batches' instances.
static void group(const Frame *frame, const GArray *items, bool for_shadow, GArray *batches, guint *batch_of_item) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < items->len; i++) {
    const Item *item = &g_array_index(items, Item, i);
    Batch batch = batch_for(frame, item, for_shadow);
    void *key = GSIZE_TO_POINTER(key_of(frame, &batch, for_shadow));
    bool alone = batch.blended || !frame->settings->object_culling;
    guint number = alone ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!number) {
      batch.order = batch.blended ? -item->depth : item->farthest;
      number = g_array_append_val(batches, batch)->len;
      if (!alone) g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    Batch *own = &g_array_index(batches, Batch, number - 1);
    if (!own->blended) own->order = greater(own->order, item->farthest);
    own->count++;
    batch_of_item[i] = number - 1;
  }
}

static Instance instance_of(const Frame *frame, guint object, Vec3 origin) {
  const PlacedObject *placed = layout_object(frame_layout(frame), object);
  Instance instance = {.material_row = (float)look_row_on_page(frame, frame_look(frame, object)),
                       .id = (float)placed->object->id,
                       .place = (float)(object + 1)};
  for (int row = 0; row < 3; row++) {
    for (int column = 0; column < 3; column++)
      instance.rows[row][column] = (float)placed->world.axis[column].at[row];
    instance.rows[row][3] = (float)(placed->world.origin.at[row] - origin.at[row]);
  }
  return instance;
}

static int compare_batches(const void *first, const void *second) {
  const Batch *a = first, *b = second;
  return a->blended != b->blended ? a->blended - b->blended : (a->order > b->order) - (a->order < b->order);
}

GArray *batches_build(const Frame *frame, const GArray *items, Vec3 origin, bool for_shadow, GpuBuffer *instances) {
  GArray *batches = g_array_new(false, false, sizeof(Batch));
  g_autofree guint *batch_of_item = g_new(guint, items->len);
  group(frame, items, for_shadow, batches, batch_of_item);
  for (guint i = 0, first = 0; i < batches->len; i++) {
    Batch *batch = &g_array_index(batches, Batch, i);
    batch->first = first;
    first += batch->count;
    batch->count = 0;
  }
  g_autofree Instance *all = g_new(Instance, items->len);
  for (guint i = 0; i < items->len; i++) {
    Batch *batch = &g_array_index(batches, Batch, batch_of_item[i]);
    all[batch->first + batch->count++] = instance_of(frame, g_array_index(items, Item, i).object, origin);
  }
  buffer_fill(instances, all, items->len * sizeof *all, 0);
  blend_order_refine(frame, batches);
  g_array_sort(batches, compare_batches);
  return batches;
}

typedef struct Drawing {
  const Frame *frame;
  const BatchPass *pass;
  GLuint program;
  uint64_t bound;         // which look and mesh features the program is for
  long flush_at, queued;  // triangles
} Drawing;

static void point_at_instances(const GpuBuffer *instances, guint first) {
  glBindBuffer(GL_ARRAY_BUFFER, instances->name);
  for (GLuint i = 0; i < 4; i++) {
    glVertexAttribPointer(ATTRIBUTE_MODEL + i, 4, GL_FLOAT, GL_FALSE, sizeof(Instance),
                          (const void *)(first * sizeof(Instance) + i * sizeof(float[4])));
    glVertexAttribDivisor(ATTRIBUTE_MODEL + i, 1);
    glEnableVertexAttribArray(ATTRIBUTE_MODEL + i);
  }
}

static void submit(Drawing *drawing, long first_triangle, long triangles, guint instances) {
  if (drawing->queued >= drawing->flush_at) {
    glFlush();
    drawing->queued = 0;
  }
  glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * triangles), GL_UNSIGNED_INT,
                          (const void *)(first_triangle * sizeof(uint32_t[3])), (GLsizei)instances);
  drawing->queued += triangles * instances;
  if (!drawing->frame->stats) return;
  drawing->frame->stats->draws++;
  drawing->frame->stats->triangles += triangles * instances;
}

static void submit_in_pieces(Drawing *drawing, const Batch *batch, const GpuMesh *mesh) {
  long triangles = mesh->index_count / 3;
  guint together = (guint)MAX(1, drawing->flush_at / triangles);
  for (guint done = 0; done < batch->count; done += together) {
    point_at_instances(drawing->pass->instances, batch->first + done);
    for (long first = 0; first < triangles; first += drawing->flush_at)
      submit(drawing, first, MIN(drawing->flush_at, triangles - first), MIN(together, batch->count - done));
  }
}

static bool bind_look(Drawing *drawing, const Batch *batch, Error *error) {
  LookUse use = drawing->pass->use;
  use.vertex_colors = batch->mesh->attributes[ATTRIBUTE_COLOR] != NULL;
  uint64_t wanted = hash_word(batch->look->kind, use.vertex_colors);
  if (drawing->program && drawing->bound == wanted) {
    look_bind_row(drawing->frame, batch->look);
    return true;
  }
  drawing->bound = wanted;
  drawing->program = look_bind(drawing->frame, batch->look, &use, error);
  if (drawing->program && drawing->pass->set_uniforms)
    drawing->pass->set_uniforms(drawing->program, drawing->pass->user);
  return drawing->program || error_at(error, batch->look->material->thing.file, batch->look->material->thing.line);
}

static bool draw_batch(Drawing *drawing, const Batch *batch, Error *error) {
  if (batch->look->material->opacity == 0) return true;
  if (!bind_look(drawing, batch, error)) return false;
  const Map *normal_map = batch->look->material->maps[MAP_NORMAL];
  MeshForm form = {batch->look->interpolation == INTERPOLATION_FLAT, look_needs_tangents(batch->look),
                   normal_map && normal_map->uv_set};
  const GpuMesh *mesh = copy_of_mesh(drawing->frame->renderer->copies, batch->mesh,
                                     drawing->pass->use.for_shadow ? (MeshForm){0} : form);
  glBindVertexArray(mesh->vertex_array);
  glFrontFace(batch->mirrored ? GL_CCW : GL_CW);  // the picture is upside down
  (!batch->draws_backs || batch->blended ? glEnable : glDisable)(GL_CULL_FACE);
  if (batch->blended && batch->draws_backs) {  // its far side lies behind its near side
    glCullFace(GL_FRONT);
    submit_in_pieces(drawing, batch, mesh);
  }
  glCullFace(GL_BACK);
  if (batch->draws_fronts) submit_in_pieces(drawing, batch, mesh);
  return true;
}

bool batches_draw(const Frame *frame, const GArray *batches, bool blended, const BatchPass *pass, Error *error) {
  long triangles = 0;
  for (guint i = 0; i < batches->len; i++)
    triangles +=
        (long)g_array_index(batches, Batch, i).count * (long)g_array_index(batches, Batch, i).mesh->index_count / 3;
  Drawing drawing = {frame, pass, .flush_at = MAX(TRIANGLES_PER_FLUSH, triangles / MOST_FLUSHES)};
  for (guint i = 0; i < batches->len; i++) {
    const Batch *batch = &g_array_index(batches, Batch, i);
    if (batch->blended == blended && !draw_batch(&drawing, batch, error)) return false;
  }
  return true;
}
