// Steps of these sizes never repeat, and leave points as evenly spread as can be, however many there are.
#pragma once

#define GOLDEN_SHARE 0.6180339887498949  // of the way from 0 to 1, or of a turn
#define GOLDEN_ANGLE 2.399963229728653   // in radians
