// moonlit view: the window.
#pragma once

#include "session/options.h"

bool job_view(const Options *options, Error *error);
