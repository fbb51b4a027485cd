#include "viewer/viewer.h"
bool job_view(const Options *options, Error *error) { return fail(error, "no window"); }
