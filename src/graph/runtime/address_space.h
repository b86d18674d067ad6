/* The process's limits on its address space and its data: ulimit -v and -d.
 *
 * OpenMP ends the process if it cannot map a thread's stack, and OpenBLAS tries for ever to map a
 * buffer. So under a limit a context takes fewer threads, and leaves room for each of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool address_space_is_limited(void);

/* How many threads fit in a quarter of the remaining address space; at least 1. */
int address_space_threads(void);

/* The bytes that may still be mapped after reserving room for `threads`. It may be negative. */
int64_t address_space_room(int threads);
