/* Every size threshold, and the faults that tests inject. Unless it says so, none changes a
 * result. */
#ifndef GRAPH_SRC_TUNING_H
#define GRAPH_SRC_TUNING_H

#include <stdint.h>

/* X(name, default) */
#define TUNING_FIELDS(X)                                                                           \
    /* The nth allocation or launch from now fails, once; 0 is none. */                            \
    X(fail_allocation, 0)                                                                          \
    X(fail_launch, 0)                                                                              \
    /* CPU loops with less work stay on one thread, which is cheaper than waking the others. */    \
    X(parallel_work, 8192)                                                                         \
    /* Not 0: the columns in a slice of a chunk of rows, whose moments one item sums. */           \
    X(moment_slice, 0)                                                                             \
    /* For distinctive columns: the values fetched at a time, and the sums held on the host. */    \
    X(contrast_values, 1 << 22)                                                                    \
    X(contrast_cells, 1 << 24)                                                                     \
    /* Up to so many labels, a CPU thread has a sum for each, which stay in its caches. */         \
    X(direct_labels, 1 << 21)                                                                      \
    /* A batch of snn: enough to fill a GPU, in 128 MiB. */                                        \
    X(snn_meetings, 1 << 23)                                                                       \
    /* The dense probabilities that are made at a time. */                                         \
    X(probability_cells, 1 << 22)                                                                  \
    /* Caps on a search: the rows that it takes at a time, the queries, the rows in a tile of      \
     * postings, and the candidates for which a query has room at first. */                        \
    X(search_segment, INT32_MAX)                                                                   \
    X(search_batch, INT32_MAX)                                                                     \
    X(search_tile, INT32_MAX)                                                                      \
    X(search_capacity, INT32_MAX)                                                                  \
    /* How many of a metric's sieves to pass over, from the quickest on. */                        \
    X(search_skipped_sieves, 0)                                                                    \
    /* Not 0: a search for a recall takes probes even where the exact one is cheaper. This one     \
     * does change the result. */                                                                  \
    X(recall_at_any_cost, 0)                                                                       \
    /* PCA's paths agree only to its tolerance. These cap the values that are centred at a time,   \
     * the order that is solved outright, that of any Gram matrix and of a sparse one, and the     \
     * rounds of iteration. A `pca_draft` of 0 passes over the draft in low precision. */          \
    X(pca_panel_cells, INT32_MAX)                                                                  \
    X(pca_direct_order, 1024)                                                                      \
    X(pca_gram_order, 1 << 15)                                                                     \
    X(pca_sparse_order, 4096)                                                                      \
    X(pca_rounds, 60)                                                                              \
    X(pca_draft, 1)                                                                                \
    /* cuSPARSE takes 32-bit offsets, so larger matrices are transposed by sorting. */             \
    X(cusparse_entries, INT32_MAX)                                                                 \
    /* A GPU hands levels of up to so many entries and vertices to one CPU thread, which is done   \
     * before the launches would be. Up to `mixed_entries`, one kernel takes most classes. */      \
    X(host_level, 1 << 13)                                                                         \
    X(mixed_entries, 1 << 22)                                                                      \
    /* Caps on the longest row of each GPU class, which is otherwise what its kernel holds. */     \
    X(thread_row, INT32_MAX)                                                                       \
    X(lanes_row, INT32_MAX)                                                                        \
    X(warp_row, INT32_MAX)                                                                         \
    X(block_row, INT32_MAX)                                                                        \
    X(large_row, INT32_MAX)                                                                        \
    /* A cap on the entries of a longer row that one block takes. */                               \
    X(hub_chunk, INT32_MAX)                                                                        \
    /* The slots of the hubs' tables that a contraction holds at once, per hundred entries. */     \
    X(hub_wave_percent, 40)

typedef struct tuning {
#define X(name, value) int64_t name;
    TUNING_FIELDS(X)
#undef X
} tuning;

#endif
