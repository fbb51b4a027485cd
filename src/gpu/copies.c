#include "gpu/copies.h"

#include "base/hash.h"

typedef struct Entry {
  uint64_t key;  // first, for g_int64_hash
  void *original, *copy;
  GDestroyNotify free_copy;
} Entry;

static void entry_free(void *item) {
  Entry *entry = item;
  entry->free_copy(entry->copy);
  resource_unwatch(entry->original);
  g_free(entry);
}

Copies *copies_new(void) { return g_hash_table_new_full(g_int64_hash, g_int64_equal, entry_free, NULL); }

static gboolean is_orphan(void *entry, void *same, void *unused) {
  return !resource_is_alive(((Entry *)entry)->original);
}

void copies_drop_orphans(Copies *copies) { g_hash_table_foreach_remove(copies, is_orphan, NULL); }

static uint64_t key_of(const void *original, uint64_t form) {
  return hash_word(hash_word(0, ((const Resource *)original)->serial), form);
}

void *copies_find(Copies *copies, const void *original, uint64_t form) {
  uint64_t key = key_of(original, form);
  const Entry *entry = g_hash_table_lookup(copies, &key);
  return entry ? entry->copy : NULL;
}

void copies_add(Copies *copies, const void *original, uint64_t form, void *copy, GDestroyNotify free_copy) {
  Entry entry = {key_of(original, form), resource_watch(original), copy, free_copy};
  g_hash_table_add(copies, g_memdup2(&entry, sizeof entry));
}
