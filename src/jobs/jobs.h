// A function for each command. One that returns false without a message has already said why.
#pragma once

#include "session/options.h"

// Each `_usage` checks the options alone, before any work.
bool job_render_usage(const Options *options, Error *error);
bool job_render(const Options *options, Error *error);
bool job_run(const Options *options, Error *error);
bool job_probe_usage(const Options *options, Error *error);
bool job_probe(const Options *options, Error *error);
bool job_check(const Options *options, Error *error);
bool job_diff(const Options *options, Error *error);
bool job_fit_usage(const Options *options, Error *error);
bool job_fit(const Options *options, Error *error);
bool job_materials(const Options *options, Error *error);
bool job_new(const Options *options, Error *error);
bool job_info(const Options *options, Error *error);

static inline bool fail_quietly(Error *error) { return fail(error, "%s", ""); }
