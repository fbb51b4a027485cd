// A faint, sharp reflection has one ray for each cell, which would leave the outlines in it jagged. So the cells at
// those are found first, and get more.
#pragma once

#include "trace/estimate/work.h"

// Leaves a bool for each surfel in `edges`.
bool mirrored_edges_find(const Work *work, Scratch *edges, Error *error);
// Whether there can be any.
bool mirrored_edges_matter(const Work *work);
