// Where a path meets glass or another volume: which media the surface parts, and how it scatters between them.
#pragma once

#include "trace/path_state.h"

// Dims the path by what it has come through. If surfaces share the vertex's place, leaves the one that counts as
// its point. Returns whether a volume begins or ends there, and has then set `beyond`.
bool glass_find_media(Vertex *vertex);

// For a point of solid glass, with its surface. False if the media on both sides are so alike that nothing
// scatters.
bool glass_prepare_bsdf(Vertex *vertex);
