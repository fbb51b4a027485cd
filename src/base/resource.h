// Shared ownership, and the cache that lets a rerun find what the run before it loaded.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The first member of anything that is shared: things, images, meshes, models.
typedef struct Resource {
  int users;
  uint64_t serial;  // never repeats, unlike an address
  char *cache_key;
  void (*clear)(void *resource);
} Resource;

// Zeroed, with one user. `clear` frees what the resource owns when its last user leaves.
void *resource_new(size_t size, void (*clear)(void *resource));
// Both accept NULL.
void *resource_ref(const void *resource);
void resource_unref(void *resource);

// A watcher keeps only the header readable, so that a GPU copy can learn that its original is gone.
void *resource_watch(const void *resource);
void resource_unwatch(void *resource);
bool resource_is_alive(const void *resource);

// The cache is no user: an entry goes when the last scene that holds it does. cache_find returns a new
// reference or NULL; cache_add returns `resource`, which may be NULL. Cached resources belong to one thread.
void *cache_find(const char *key);
void *cache_add(const char *key, void *resource);
