/* What the CPU's files of this topic share. graph/search/ops.h says what each operation does. */
#ifndef GRAPH_SRC_CPU_SEARCH_OPS_H
#define GRAPH_SRC_CPU_SEARCH_OPS_H

#include "cpu/runtime/loops.h"
#include "graph/search/ops.h"

enum {
    /* A tile's sums take 32 KiB, which stay in the nearest cache. */
    CPU_TILE_ROWS = 8192,
    CPU_BOUNDED_TOP = 1024,
    CPU_GROUP_PAIRS = SIMD_DOUBLES
};

/* sum_pair for up to CPU_GROUP_PAIRS pairs that have the same first row. */
void cpu_sum_pairs(const comparison *how, row_pair *pairs, int count);
bool cpu_has_product(void);
graph_status cpu_pack_product(scope *keep, pack_job *job);
graph_status cpu_filter_product(graph_context *context, const dense_stage *stage);
graph_status cpu_filter_visits(graph_context *context, const probe_stage *stage);
graph_status cpu_find_nearest(scope *scratch, const nearest_job *job);
graph_status cpu_filter_direct(graph_context *context, const dense_stage *stage);
graph_status cpu_filter_sparse(scope *scratch, const sparse_stage *stage);
graph_status cpu_fill_sparse(scope *scratch, const sparse_stage *stage, result_tile out);

/* buffer_overflowed, while other threads may be offering to the buffer. */
static inline bool cpu_buffer_overflowed(const candidates *held, int64_t buffer) {
    return __atomic_load_n(&held->filled[buffer], __ATOMIC_RELAXED) > held->capacity;
}

static inline bool cpu_any_buffer_open(const candidates *held, int64_t first, int64_t count) {
    while (count > 0 && cpu_buffer_overflowed(held, first + count - 1)) {
        count--;
    }
    return count > 0;
}

/* Offers the positions of a panel whose bits are set. */
static inline void cpu_emit_panel(const dense_stage *stage, int64_t buffer, int64_t position,
                                  uint64_t bits) {
    for (; bits != 0 && !cpu_buffer_overflowed(&stage->held, buffer); bits &= bits - 1) {
        emit_position(stage, buffer, position + __builtin_ctzll(bits));
    }
}

#endif
