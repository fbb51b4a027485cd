// Loading a driver keeps one core busy for a while. The first picture's rays are cast meanwhile.
#pragma once

#include "trace/estimates.h"

typedef struct HeadStart HeadStart;

// The estimator belongs to another thread until the end. NULL if the stage is, or needs no
// rays.
HeadStart *head_start_begin(Estimator *estimator, const Stage *stage);
// The estimator keeps the passes that it has finished. Returns how many lamps' shadows were cast.
int head_start_end(HeadStart *start);
