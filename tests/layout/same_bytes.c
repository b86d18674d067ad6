/* A layout amplifies any difference in a last bit, so these comparisons are strict ones. */
#include "support/paths.h"

static const path THREADS = {"three threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0};

BACKEND_TEST(tour, of_the_layout) {
    static const recipe small = {"reals", 70, 90, REALS, {40}};
    expect_cpu_bytes(context, &small, LAYOUT_OPERATIONS, &THREADS, 1);
}

BACKEND_TEST(layout_same_bytes, with_hubs_and_many_components) {
    static const recipe recipes[] = {
        {"unweighted", 3000, 9000, UNWEIGHTED, {2000, 300}},
        {"many components", 2000, 900, SMALL_INTEGERS, {0}},
        {"extreme weights", 500, 1500, EXTREMES, {100}},
    };
    for (int64_t at = 0; at < COUNT(recipes); at++) {
        expect_cpu_bytes(context, &recipes[at], LAYOUT_OPERATIONS, &THREADS, 1);
    }
}

GPU_TEST(large_layout_same_bytes, of_more_vertices_than_a_grid_has_threads) {
    static const recipe large = {"reals", 400000, 1500000, REALS, {100000}};
    expect_cpu_bytes(context, &large, LAYOUT_OPERATIONS, &THREADS, 1);
}
