/* The CPU's operations, by topic. backend.h says what each does. */
#ifndef GRAPH_SRC_CPU_OPS_H
#define GRAPH_SRC_CPU_OPS_H

#include "graph/backend.h"

extern const store_ops cpu_store_ops;
extern const step_ops cpu_step_ops;
extern const partition_ops cpu_partition_ops;
extern const search_ops cpu_search_ops;
extern const louvain_ops cpu_louvain_ops;
extern const struct algebra_ops cpu_algebra_ops;

graph_status cpu_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                          csr_view *out);
/* sum_pair for up to CPU_GROUP_PAIRS pairs that have the same first row. */
void cpu_sum_pairs(const comparison *how, row_pair *pairs, int count);
bool cpu_has_product(void);
graph_status cpu_pack_product(scope *keep, pack_job *job);
graph_status cpu_sift_product(graph_context *context, const dense_stage *stage);
graph_status cpu_sift_visits(graph_context *context, const probe_stage *stage);
graph_status cpu_find_nearest(scope *scratch, const nearest_job *job);
graph_status cpu_sift_direct(graph_context *context, const dense_stage *stage);
graph_status cpu_sift_sparse(scope *scratch, const sparse_stage *stage);
graph_status cpu_fill_sparse(scope *scratch, const sparse_stage *stage, result_tile out);
graph_status cpu_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                             bool cautious, sweep **out);
graph_status cpu_run_pass(sweep *moves, const pass *step, int64_t *gain);
graph_status cpu_contract(scope *scratch, scope *keep, const level *fine, const int32_t *labels,
                          level *coarse);

/* Compiles a function for each width of SIMD, to be chosen when the library loads. Clang 14 exports
 * the chooser even of a static function, so no two may share a name. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

enum {
    /* A tile's sums take 32 KiB, which stay in the nearest cache. */
    CPU_TILE_ROWS = 8192,
    CPU_BOUNDED_TOP = 1024,
    /* The float64 values in the widest SIMD register. */
    CPU_GROUP_PAIRS = 8
};

/* slot_overflowed, while other threads may be offering to the slot. */
static inline bool cpu_slot_overflowed(const candidates *held, int64_t slot) {
    return __atomic_load_n(&held->filled[slot], __ATOMIC_RELAXED) > held->capacity;
}

static inline bool cpu_any_slot_open(const candidates *held, int64_t first, int64_t count) {
    while (count > 0 && cpu_slot_overflowed(held, first + count - 1)) {
        count--;
    }
    return count > 0;
}

/* Offers the positions of a panel whose bits are set. */
static inline void cpu_offer_panel(const dense_stage *stage, int64_t slot, int64_t position,
                                   uint64_t bits) {
    for (; bits != 0 && !cpu_slot_overflowed(&stage->held, slot); bits &= bits - 1) {
        offer_position(stage, slot, position + __builtin_ctzll(bits));
    }
}

/* The rows that a thread takes at a time, where rows differ in length: enough pieces to even out
 * hubs, and few enough that taking one costs nothing. */
static inline int64_t cpu_chunk_rows(int64_t rows, int threads) {
    enum {
        PIECES_PER_THREAD = 64,
        MAX_ROWS = 4096
    };
    return max64(1, min64(MAX_ROWS, rows / ((int64_t)threads * PIECES_PER_THREAD)));
}

/* The OpenMP clause for a loop over such rows. */
#define ROW_SCHEDULE(rows, threads) schedule(dynamic, cpu_chunk_rows(rows, threads))

#endif
