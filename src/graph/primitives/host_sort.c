/* A least-significant-digit radix sort over only the bits in which the keys differ, and
 * quickselect. The sort takes linear time, and the selection takes linear time on average. */
#include "graph/primitives/host_sort.h"

#include "graph/runtime/rules/rule.h"

#include <string.h>

enum {
    INSERTION_COUNT = 32, /* below this, clearing the counters costs more than the sort */
    MAX_DIGIT_BITS = 10   /* the counters and a cache line for each stay in the cache */
};

static void sort_by_insertion(sort_buffer data, int64_t count) {
    for (int64_t next = 1; next < count; next++) {
        uint64_t key = data.keys[next];
        uint32_t value = data.values ? data.values[next] : 0;
        int64_t at = next;
        for (; at > 0 && data.keys[at - 1] > key; at--) {
            data.keys[at] = data.keys[at - 1];
            if (data.values) {
                data.values[at] = data.values[at - 1];
            }
        }
        data.keys[at] = key;
        if (data.values) {
            data.values[at] = value;
        }
    }
}

static void distribute(sort_buffer from, sort_buffer to, int64_t count, int shift, int bits) {
    int64_t next[1 << MAX_DIGIT_BITS];
    uint64_t mask = ((uint64_t)1 << bits) - 1;
    memset(next, 0, sizeof *next << bits);
    for (int64_t at = 0; at < count; at++) {
        next[from.keys[at] >> shift & mask]++;
    }
    int64_t start = 0;
    for (uint64_t digit = 0; digit <= mask; digit++) {
        int64_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (int64_t at = 0; at < count; at++) {
        int64_t place = next[from.keys[at] >> shift & mask]++;
        to.keys[place] = from.keys[at];
        if (from.values) {
            to.values[place] = from.values[at];
        }
    }
}

void host_sort(sort_buffer data, sort_buffer spare, int64_t count) {
    uint64_t varying = 0;
    int64_t descents = 0;
    for (int64_t at = 1; at < count; at++) {
        varying |= data.keys[at] ^ data.keys[0];
        descents += data.keys[at] < data.keys[at - 1];
    }
    if (descents == 0) {
        return;
    }
    if (count < INSERTION_COUNT) {
        sort_by_insertion(data, count);
        return;
    }
    int low = __builtin_ctzll(varying);
    int width = 64 - __builtin_clzll(varying) - low;
    int passes = (width + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    int bits = (width + passes - 1) / passes;
    for (int index = 0; index < passes; index++) {
        distribute(index % 2 ? spare : data, index % 2 ? data : spare, count, low + index * bits,
                   bits);
    }
    if (passes % 2) {
        memcpy(data.keys, spare.keys, (size_t)count * sizeof *data.keys);
        if (data.values) {
            memcpy(data.values, spare.values, (size_t)count * sizeof *data.values);
        }
    }
}

/* Moves the keys below `pivot` to the front without branching, and returns their number. */
static int64_t partition_keys(uint64_t *keys, int64_t count, uint64_t pivot) {
    int64_t below = 0;
    for (int64_t at = 0; at < count; at++) {
        uint64_t key = keys[at];
        keys[at] = keys[below];
        keys[below] = key;
        below += key < pivot;
    }
    return below;
}

uint64_t host_select(uint64_t *keys, int64_t count, int64_t top) {
    for (;;) {
        int64_t drawn = (int64_t)((mix64(keys[0]) >> 32) * (uint64_t)count >> 32);
        uint64_t pivot = keys[drawn];
        keys[drawn] = keys[count - 1];
        int64_t below = partition_keys(keys, count - 1, pivot);
        keys[count - 1] = keys[below];
        keys[below] = pivot;
        if (below + 1 == top) {
            return pivot;
        }
        if (below >= top) {
            count = below;
        } else {
            keys += below + 1;
            count -= below + 1;
            top -= below + 1;
        }
    }
}
