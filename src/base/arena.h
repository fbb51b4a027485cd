// Memory that is handed out in pieces and freed all at once. A zeroed Arena is empty.
#pragma once

#include <glib.h>

typedef struct Arena {
  struct ArenaBlock *block;
  size_t used;   // of the newest block
  size_t total;  // bytes handed out
} Arena;

void *arena_alloc(Arena *arena, size_t size);  // zeroed
char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_string(Arena *arena, const char *text);
// Forgets everything, but keeps one small block so that a scratch arena costs no malloc.
void arena_reset(Arena *arena);
void arena_clear(Arena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)
