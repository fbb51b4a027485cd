#pragma once

#include "trace/trace.h"
#include "trace/world.h"

void probe_pixel(const World *world, int x, int y, int paths, TraceProbe *probe);
