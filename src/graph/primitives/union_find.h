/* A lock-free union-find with path halving, on the host. `parents` starts as 0, 1, 2 and so on.
 *
 * A parent is never larger than its child. So a tree's root is its smallest member, whatever the
 * order of the unions, and a thread may shorten a path while other threads walk it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline int32_t union_find_parent(const int32_t *parents, int32_t vertex) {
    return __atomic_load_n(&parents[vertex], __ATOMIC_RELAXED);
}

static inline int32_t union_find_root(int32_t *parents, int32_t vertex) {
    for (;;) {
        int32_t parent = union_find_parent(parents, vertex);
        int32_t above = union_find_parent(parents, parent);
        if (above == parent) {
            return parent;
        }
        __atomic_store_n(&parents[vertex], above, __ATOMIC_RELAXED);
        vertex = above;
    }
}

/* Joins the trees of two vertices, and returns the root that they shared at that moment. */
static inline int32_t union_find_join(int32_t *parents, int32_t a, int32_t b) {
    for (;;) {
        a = union_find_root(parents, a);
        b = union_find_root(parents, b);
        int32_t low = a < b ? a : b;
        int32_t high = a < b ? b : a;
        if (a == b || __atomic_compare_exchange_n(&parents[high], &high, low, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            return low;
        }
    }
}

/* Points every vertex at its root. One ascending pass is enough, as parents precede children. */
static inline void union_find_flatten(int32_t *parents, int64_t vertices) {
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        parents[vertex] = parents[parents[vertex]];
    }
}
