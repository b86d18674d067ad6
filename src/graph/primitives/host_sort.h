#pragma once

#include <stdint.h>

typedef struct sort_buffer {
    uint64_t *keys;
    uint32_t *values; /* may be NULL */
} sort_buffer;

/* Sorts `data` stably by its keys, on the calling thread. `spare` is a buffer of the same size. */
void host_sort(sort_buffer data, sort_buffer spare, int64_t count);

/* Moves the `top` smallest of `count` distinct keys to the front, in any order, and gives the
 * largest of them. `top` is from 1 to `count`. */
uint64_t host_select(uint64_t *keys, int64_t count, int64_t top);
