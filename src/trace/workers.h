// Threads that run one function together, one on each core.
#pragma once

typedef struct Workers Workers;

// `count` includes the caller's thread.
Workers *workers_new(int count);
void workers_free(Workers *workers);
// Returns when every thread's call has.
void workers_run(Workers *workers, void (*work)(void *job), void *job);
// On this thread alone, but with the same arithmetic.
void workers_run_here(void (*work)(void *job), void *job);
