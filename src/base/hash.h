// A quick 64-bit fingerprint for telling whether something changed. Sweep folders hold its results, and
// --random draws from it, so it must stay as it is.
#pragma once

#include <stdint.h>
#include <string.h>

// `hash` is stirred before it meets `word`, or small numbers in both would cancel.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
  hash = hash * 0xc2b2ae3d27d4eb4fULL + 0x632be59bd9b4e019ULL;
  hash = ((hash ^ hash >> 31) + word) * 0x9e3779b97f4a7c15ULL;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93ULL;
  return hash ^ hash >> 29;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  const char *next = bytes;
  uint64_t word = 0;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = hash_word(hash, word);
  }
  word = 0;
  if (size) memcpy(&word, next, size);
  return hash_word(hash, word);
}

// For many bytes. It is several times as quick, since the processor can work on its four chains at once.
static inline uint64_t hash_block(uint64_t hash, const void *bytes, size_t size) {
  const char *next = bytes;
  uint64_t chains[4] = {0}, words[4];
  for (; size >= sizeof words; size -= sizeof words, next += sizeof words) {
    memcpy(words, next, sizeof words);
    for (int i = 0; i < 4; i++) chains[i] = hash_word(chains[i], words[i]);
  }
  return hash_bytes(hash_bytes(hash, chains, sizeof chains), next, size);
}

// Uniform in [0, 1).
static inline double hash_fraction(uint64_t hash) { return (double)(hash >> 11) * 0x1p-53; }
