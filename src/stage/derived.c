#include "stage/derived.h"

#include "base/hash.h"

typedef struct Entry {
  uint64_t key;  // first, for g_int64_hash
  void *original, *made;
  GDestroyNotify free_made;
} Entry;

static void entry_free(void *item) {
  Entry *entry = item;
  entry->free_made(entry->made);
  resource_unwatch(entry->original);
  g_free(entry);
}

Derived *derived_new(void) { return g_hash_table_new_full(g_int64_hash, g_int64_equal, entry_free, NULL); }

static gboolean is_orphan(void *entry, void *same, void *unused) {
  return !resource_is_alive(((Entry *)entry)->original);
}

void derived_drop_orphans(Derived *derived) { g_hash_table_foreach_remove(derived, is_orphan, NULL); }

static uint64_t key_of(const void *original, uint64_t form) {
  return hash_word(hash_word(0, ((const Resource *)original)->serial), form);
}

void *derived_find(Derived *derived, const void *original, uint64_t form) {
  uint64_t key = key_of(original, form);
  const Entry *entry = g_hash_table_lookup(derived, &key);
  return entry ? entry->made : NULL;
}

void *derived_add(Derived *derived, const void *original, uint64_t form, void *made, GDestroyNotify free_made) {
  Entry entry = {
      .key = key_of(original, form), .original = resource_watch(original), .made = made, .free_made = free_made};
  g_hash_table_add(derived, g_memdup2(&entry, sizeof entry));
  return made;
}
