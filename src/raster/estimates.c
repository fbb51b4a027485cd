#include "raster/estimates.h"

#include "base/hash.h"

typedef struct Part {
  Versioned items;
  size_t count, start;
} Part;

// Returns where it starts.
static int32_t add_part(GArray *parts, Versioned items, size_t count) {
  const Part *last = parts->len ? &g_array_index(parts, Part, parts->len - 1) : NULL;
  Part part = {.items = items, .count = count, .start = last ? list_aligned(last->start + last->count) : 0};
  g_array_append_val(parts, part);
  return (int32_t)MIN(part.start, LIST_MAX_ITEMS);
}

// Writes only the parts that have changed or moved, and adds their keys to `key`.
static bool write_parts(ListTexture *list, ListFormat format, const GArray *parts, GArray **written, uint64_t *key,
                        Error *error) {
  const Part *last = &g_array_index(parts, Part, parts->len - 1);
  if (last->start + last->count > LIST_MAX_ITEMS)
    return fail(error, "the shadows of these lights do not fit a picture of this size; give the lights a range");
  if (!*written) *written = g_array_new(false, true, sizeof(uint64_t));
  if (!list_texture_reserve(list, format, last->start + last->count)) g_array_set_size(*written, 0);
  uint64_t *keys = (uint64_t *)(void *)g_array_set_size(*written, parts->len)->data;
  for (guint i = 0; i < parts->len; i++) {
    const Part *part = &g_array_index(parts, Part, i);
    uint64_t own = hash_word(part->items.key, part->start);
    if (keys[i] != own) list_texture_write(list, part->start, part->items.data, part->count);
    *key = hash_word(*key, keys[i] = own);
  }
  return true;
}

// The words are the cells, the lamps' shadows, and a table of where each light's shadow starts, or 0.
static bool write_words(EstimateStore *store, const Stage *stage, const Estimates *estimates,
                        const LightArray *lights, EstimateBlock *block, uint64_t *key, Error *error) {
  g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
  size_t count = lights->order->len;
  g_autofree int32_t *starts = g_new0(int32_t, count + 1);
  add_part(parts, estimates->cells, (size_t)estimates->width * (size_t)estimates->height);
  for (size_t i = 0; i < count; i++) {
    const LampShadow *shadow = estimates->shadows[(const StageLight *)lights->order->pdata[i] - stage->lights];
    if (shadow) starts[i] = add_part(parts, (Versioned){shadow->words, shadow->key}, shadow->count);
  }
  block->shadow_starts = add_part(parts, (Versioned){starts, hash_bytes(0, starts, count * sizeof *starts)}, count);
  return write_parts(&store->words, LIST_OF_WORDS, parts, &store->word_parts, key, error);
}

static bool write_planes(EstimateStore *store, const Estimates *estimates, EstimateBlock *block, uint64_t *key,
                         Error *error) {
  g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
  size_t cells = (size_t)estimates->width * (size_t)estimates->height;
  for (int plane = 0; plane < ESTIMATE_PLANE_COUNT; plane++)
    if (estimates->planes[plane].data)
      block->plane_starts[plane / 4][plane % 4] =
          add_part(parts, estimates->planes[plane], plane == ESTIMATE_FOG_BEYOND ? cells : estimates->surfel_count);
  return write_parts(&store->planes, LIST_OF_VECTORS, parts, &store->plane_parts, key, error);
}

// `kinds` is NULL if there are no estimates.
static void define_kinds(GString *defines, const Stage *stage, const EstimateKinds *kinds) {
  define_flag(defines, "SURFELS", kinds != NULL);
  define_flag(defines, "LAMP_SHADOWS", kinds && kinds->lamp_shadows);
  define_flag(defines, "ENVIRONMENT_SHADOWS", kinds && kinds->sky_shadows);
  define_flag(defines, "INDIRECT", kinds && kinds->bounces);
  define_flag(defines, "GRAZING_GLOW", kinds && kinds->grazing_glow);
  define_flag(defines, "FOG", kinds && kinds->fog);
  define_flag(defines, "SUBMERGED", kinds && v3_largest(kinds->absorption) + kinds->trapped_share > 0);
  define_flag(defines, "SHOWS_FOG", stage_shows_fog(stage));
}

static void offer(EstimateStore *store, const EstimateBlock *block, ShaderInputs *inputs) {
  buffer_fill(&store->block, block, sizeof *block, 0);
  buffer_bind_block(&store->block, BLOCK_ESTIMATES);
  shader_inputs_add(inputs, "estimate_words", GL_TEXTURE_2D_ARRAY, store->words.name, 0);
  shader_inputs_add(inputs, "estimate_planes", GL_TEXTURE_2D_ARRAY, store->planes.name, 0);
}

void estimates_offer_blank(EstimateStore *store, const Stage *stage, const EstimateKinds *kinds,
                           ShaderInputs *inputs) {
  define_kinds(inputs->defines, stage, kinds);
  list_texture_reserve(&store->words, LIST_OF_WORDS, 0);
  list_texture_reserve(&store->planes, LIST_OF_VECTORS, 0);
  offer(store, &(EstimateBlock){0}, inputs);
}

bool estimates_upload(EstimateStore *store, Device *device, const Stage *stage, const Estimates *estimates,
                      const LightArray *lights, ShaderInputs *inputs, Error *error) {
  define_kinds(inputs->defines, stage, estimates ? &estimates->kinds : NULL);
  store->latest = estimates;
  uint64_t *key = &device->ledger.keys[KEY_ESTIMATES];
  *key = 0;
  if (!estimates) return true;
  EstimateBlock block = {.cells = {estimates->width, estimates->height},
                         .cells_per_pixel = (float)estimates->cells_per_pixel};
  for (int c = 0; c < 3; c++) block.medium[c] = (float)estimates->kinds.absorption.at[c];
  block.medium[3] = (float)estimates->kinds.trapped_share;
  if (!write_words(store, stage, estimates, lights, &block, key, error) ||
      !write_planes(store, estimates, &block, key, error))
    return false;
  offer(store, &block, inputs);
  device->stats.surfels = (long)estimates->surfel_count;
  device->stats.shadows_cast += estimates->shadows_cast;
  return true;
}

void estimate_store_clear(EstimateStore *store) {
  g_clear_pointer(&store->word_parts, g_array_unref);
  g_clear_pointer(&store->plane_parts, g_array_unref);
}
