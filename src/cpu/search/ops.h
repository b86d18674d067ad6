/* What the CPU's files of this topic share. graph/search/ops.h says what each operation does. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/search/ops.h"

enum {
    /* A tile's accumulators then take 32 KiB, and stay in the L1 cache. */
    CPU_TILE_ROWS = 8192,
    CPU_BOUNDED_TOP = 1024, /* the largest `top` for which a tile finds a bound of its own */
    CPU_GROUP_PAIRS = SIMD_DOUBLES
};

/* Does what sum_pair does, for up to CPU_GROUP_PAIRS pairs that share their first row. */
void cpu_sum_pairs(const comparison *how, row_pair *pairs, int count);
bool cpu_has_product(void);
graph_status cpu_pack_product(scope *keep, pack_job *job);
graph_status cpu_filter_product(graph_context *context, const dense_stage *stage);
graph_status cpu_filter_mirrored(graph_context *context, const mirror_stage *stage);
graph_status cpu_filter_visits(graph_context *context, const probe_stage *stage);
graph_status cpu_filter_direct(graph_context *context, const dense_stage *stage);
graph_status cpu_filter_sparse(scope *scratch, const sparse_stage *stage);
graph_status cpu_search_by_support(scope *scratch, const support_stage *stage);
graph_status cpu_fill_sparse(scope *scratch, const sparse_stage *stage, result_tile out);

/* A form of buffer_overflowed that is safe while other threads emit candidates. */
static inline bool cpu_buffer_overflowed(const candidates *held, int64_t buffer) {
    return __atomic_load_n(&held->filled[buffer], __ATOMIC_RELAXED) > held->capacity;
}

/* Emits a candidate for each set bit. Bit 0 stands for the packed row at `position`. */
static inline void cpu_emit_panel(const dense_stage *stage, int64_t buffer, int64_t position,
                                  uint64_t bits) {
    for (; bits != 0 && !cpu_buffer_overflowed(&stage->held, buffer); bits &= bits - 1) {
        emit_position(stage, buffer, position + __builtin_ctzll(bits));
    }
}
