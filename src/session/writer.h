// Encodes and writes pictures beside the rendering. Only a few wait at a time, so memory stays flat.
#pragma once

#include "base/error.h"

typedef struct Writer Writer;
// Frees `work`, whether it succeeds or not.
typedef bool WriterTask(void *work, Error *error);

// With `in_order`, one task runs at a time.
Writer *writer_new(bool in_order);
// Waits for room. False once any task has failed, though this one still runs.
bool writer_submit(Writer *writer, WriterTask *task, void *work);
// Waits for all, frees the writer, and gives the first failure.
bool writer_finish(Writer *writer, Error *error);
