// moonlit sweep.
#pragma once

#include "session/options.h"

// Checks the options alone, before any work.
bool job_sweep_usage(const Options *options, Error *error);
bool job_sweep(const Options *options, Error *error);
