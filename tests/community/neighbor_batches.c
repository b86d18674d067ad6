/* The library uses only the widest SIMD reader, so every one that the processor has is tried. */
#include "cpu/community/neighbor_batch.h"

#include <criterion/criterion.h>

#ifdef __x86_64__
enum {
    VERTICES = 600,
    ROW = 7,
    LABELS = 3
};

static void check_row(batch_reader *reader, const int32_t *neighbours, const uint32_t *weights,
                      int length, const int32_t *labels) {
    neighbor_batch got;
    reader(&got, neighbours, weights, length, labels, ROW, labels[ROW]);
    int64_t count = 0;
    int64_t own_weight = 0;
    int64_t other_weight = 0;
    for (int at = 0; at < length; at++) {
        int64_t weight = weights ? weights[at] : 1;
        if (labels[neighbours[at]] == labels[ROW]) {
            own_weight += neighbours[at] == ROW ? 0 : weight;
            continue;
        }
        cr_assert(got.labels[count] == labels[neighbours[at]] &&
                      (!weights || got.narrow[count] == weight),
                  "entry %d of %d", at, length);
        other_weight += weight;
        count++;
    }
    cr_assert(got.count == count && got.own_weight == own_weight &&
                  got.other_weight == other_weight,
              "%d entries", length);
}

/* A quarter of the entries are self-loops, and the weights of the longest rows pass 2^31. */
static void check_every_length(batch_reader *reader) {
    int32_t labels[VERTICES];
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        labels[vertex] = (int32_t)(mix64((uint64_t)vertex) % LABELS);
    }
    int32_t neighbours[BATCH_ENTRIES];
    uint32_t weights[BATCH_ENTRIES];
    for (int length = 0; length <= BATCH_ENTRIES; length++) {
        for (int at = 0; at < BATCH_ENTRIES; at++) {
            uint64_t bits = mix64((uint64_t)length * BATCH_ENTRIES + (uint64_t)at);
            neighbours[at] = bits >> 62 == 0 ? ROW : (int32_t)(bits % VERTICES);
            weights[at] = UINT32_MAX / BATCH_ENTRIES - (uint16_t)(bits >> 32);
        }
        check_row(reader, neighbours, NULL, length, labels);
        check_row(reader, neighbours, weights, length, labels);
    }
}

Test(neighbor_batches, keep_the_other_labels_in_order_with_avx2) {
    if (!__builtin_cpu_supports("avx2")) {
        cr_skip_test("this processor has no AVX2");
    }
    check_every_length(neighbor_batch_read_avx2);
}

Test(neighbor_batches, keep_the_other_labels_in_order_with_avx512) {
    if (!__builtin_cpu_supports("avx512f")) {
        cr_skip_test("this processor has no AVX-512");
    }
    check_every_length(neighbor_batch_read_avx512);
}
#endif
