// Shares a loop between the cores.
#pragma once

// Calls `work` on ranges that together cover 0 to `count`, and returns when all have ended. No range but the last
// is shorter than `least`, so a small job stays on the calling thread.
void parallel_ranges(int count, int least, void (*work)(void *user, int first, int end), void *user);
