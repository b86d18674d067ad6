/* Bytes that are made on demand, so that they can be written straight into the buffer from which
 * they travel to a device. */
#pragma once

#include "graph/runtime/rules/rule.h"

typedef struct byte_maker {
    /* Writes the `bytes` from position `at` on. Several threads call it at once. */
    void (*make)(const void *state, char *to, int64_t at, int64_t bytes);
    const void *state;
} byte_maker;

/* The threads take pieces as they come, so that a late one delays no other. */
static inline void make_bytes(byte_maker maker, char *to, int64_t at, int64_t bytes, int threads) {
    enum {
        PIECE_BYTES = 1 << 17
    };
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t done = 0; done < bytes; done += PIECE_BYTES) {
        maker.make(maker.state, to + done, at + done, min64(PIECE_BYTES, bytes - done));
    }
}
