// moonlit view: the window.
#pragma once

#include "jobs/options.h"

bool job_view(const Options *options, Error *error);
