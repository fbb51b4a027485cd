#include "base/arena.h"

#include <string.h>

enum { BLOCK_SIZE = 4096 - 64, ALIGNMENT = 8 };

typedef struct ArenaBlock {
  struct ArenaBlock *previous;
  size_t size;
  char bytes[];
} ArenaBlock;

void *arena_alloc(Arena *arena, size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->block || size > arena->block->size - arena->used) {
    size_t capacity = MAX(size, BLOCK_SIZE);
    ArenaBlock *block = g_malloc(sizeof *block + capacity);
    block->previous = arena->block;
    block->size = capacity;
    arena->block = block;
    arena->used = 0;
  }
  void *memory = arena->block->bytes + arena->used;
  arena->used += size;
  arena->total += size;
  return memset(memory, 0, size);
}

char *arena_text(Arena *arena, const char *text, size_t length) {
  return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_string(Arena *arena, const char *text) { return arena_text(arena, text, strlen(text)); }

static void drop_block(Arena *arena) {
  ArenaBlock *previous = arena->block->previous;
  g_free(arena->block);
  arena->block = previous;
}

void arena_reset(Arena *arena) {
  while (arena->block && (arena->block->previous || arena->block->size > BLOCK_SIZE)) drop_block(arena);
  arena->used = arena->total = 0;
}

void arena_clear(Arena *arena) {
  while (arena->block) drop_block(arena);
  *arena = (Arena){0};
}
