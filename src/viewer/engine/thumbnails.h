// The preset browser's pictures, drawn one at a time between frames.
#pragma once

#include "viewer/engine/mailbox.h"

typedef struct Thumbnails {
  GStrv names;  // NULL until they are asked for
  GStrv classic_names;
  guint done;
  Scene *scene;
} Thumbnails;

void thumbnails_begin(Thumbnails *thumbnails);
static inline bool thumbnails_are_due(const Thumbnails *thumbnails) {
  return thumbnails->names && thumbnails->names[thumbnails->done];
}
// Sends one as a reply. False when there is none to draw.
bool thumbnails_draw_next(Thumbnails *thumbnails, Renderer *renderer, Mailbox *mailbox);
void thumbnails_clear(Thumbnails *thumbnails);
