// In a groove or on a rim, the normal turns so quickly that the filter's square cells leave grain in a blurred
// reflection. That is smoothed along the groove instead.
#pragma once

#include "trace/estimate/gloss.h"

// `lights` has the filtered reflection of each surfel, and `alpha` is that of this one. Faint ones are left as they
// are.
vec3 groove_light(const Work *work, const vec4 *lights, uint32_t surfel, float alpha);
