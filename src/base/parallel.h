// Shares a loop between the cores.
#pragma once

// Calls `work` on ranges that together cover 0 to `count`, and returns when all have ended. No range but the last
// is shorter than `min`, so a small job stays on the calling thread. So does a job that is begun while another
// has the cores. In `work`, numbers too small for a normal float are 0, since they would take many times as long.
void parallel_ranges(int count, int min, void (*work)(void *user, int first, int end), void *user);

// The cores that this process may use, unless parallel_use_threads has said otherwise.
int parallel_threads(void);
// 0 goes back to the default. No result may depend on it.
void parallel_use_threads(int count);
// Adds to the number of cores that later loops leave to other threads. A negative change gives them back.
void parallel_reserve_cores(int change);
