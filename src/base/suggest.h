// "Did you mean": offer every valid name, and the nearest is added to the error.
#pragma once

#include "base/error.h"

typedef struct Suggestion {
  const char *word;
  char best[256];  // empty while nothing is near enough
  int distance;
} Suggestion;

Suggestion suggestion_for(const char *word);
void suggestion_offer(Suggestion *suggestion, const char *name);
// Returns false, as fail does.
bool suggestion_append(const Suggestion *suggestion, Error *error);

// Suggests from a NULL-terminated list, or spells the list out when nothing in it is near.
bool suggest_among(const char *word, const char *const *names, Error *error);
