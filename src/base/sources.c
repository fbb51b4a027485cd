#include "base/sources.h"

#include "base/file.h"

static void source_free(void *source) {
  g_free(((Source *)source)->path);
  g_free(source);
}

Sources *sources_new(void) {
  Sources *sources = g_new(Sources, 1);
  sources->list = g_ptr_array_new_with_free_func(source_free);
  sources->by_path = g_hash_table_new(g_str_hash, g_str_equal);
  return sources;
}

void sources_free(Sources *sources) {
  if (!sources) return;
  g_hash_table_unref(sources->by_path);
  g_ptr_array_unref(sources->list);
  g_free(sources);
}

void sources_note(Sources *sources, const char *path, SourceRole role) {
  if (!sources) return;
  Source *source = g_hash_table_lookup(sources->by_path, path);
  if (!source) {
    source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->stamp = source->seen = file_stamp(path);
    g_ptr_array_add(sources->list, source);
    g_hash_table_insert(sources->by_path, source->path, source);
  }
  source->roles |= role;
}

unsigned sources_poll(Sources *sources) {
  unsigned roles = 0;
  for (guint i = 0; i < sources->list->len; i++) {
    Source *source = sources->list->pdata[i];
    uint64_t stamp = file_stamp(source->path);
    if (stamp != source->stamp && stamp == source->seen) {
      source->stamp = stamp;
      roles |= source->roles;
    }
    source->seen = stamp;
  }
  return roles;
}
