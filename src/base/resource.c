#include "base/resource.h"

#include <stdatomic.h>

static GHashTable *cache;

void *resource_new(size_t size, void (*clear)(void *resource)) {
  static atomic_uint_least64_t last_serial;
  Resource *resource = g_atomic_rc_box_alloc0(size);
  *resource = (Resource){.users = 1, .serial = ++last_serial, .clear = clear};
  return resource;
}

void *resource_ref(const void *resource) {
  Resource *header = (Resource *)resource;
  if (header) g_atomic_int_inc(&header->users);
  return header;
}

void resource_unref(void *resource) {
  Resource *header = resource;
  if (!header || !g_atomic_int_dec_and_test(&header->users)) return;
  if (header->cache_key && g_hash_table_lookup(cache, header->cache_key) == header)
    g_hash_table_remove(cache, header->cache_key);
  g_free(header->cache_key);
  if (header->clear) header->clear(header);
  g_atomic_rc_box_release(header);
}

void *resource_watch(const void *resource) { return g_atomic_rc_box_acquire((void *)resource); }

void resource_unwatch(void *resource) { g_atomic_rc_box_release(resource); }

bool resource_is_alive(const void *resource) { return g_atomic_int_get(&((const Resource *)resource)->users) > 0; }

void *cache_find(const char *key) { return cache ? resource_ref(g_hash_table_lookup(cache, key)) : NULL; }

void *cache_add(const char *key, void *resource) {
  Resource *header = resource;
  if (!header) return NULL;
  if (!cache) cache = g_hash_table_new(g_str_hash, g_str_equal);
  header->cache_key = g_strdup(key);
  g_hash_table_replace(cache, header->cache_key, header);
  return header;
}
