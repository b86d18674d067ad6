/* A shard is one rank's rows of a symmetric matrix, on the host. It is a CSR of the whole shape in
 * which the other ranks' rows are empty, so the CPU's operations take it as it is. */
#pragma once

#include "graph/runtime/team.h"
#include "graph/sparse/sparse_store.h"

struct graph_shard {
    scope memory;
    graph_team team;
    int64_t *starts; /* by rank: its first row, with one more for the end */
    csr_view view;   /* canonical, and without zeros */
    bool holds_distances;
};

/* The rows' weights are counted in buckets of 2^shift consecutive rows, to divide them evenly. */
typedef struct row_census {
    int64_t rows;
    int shift;
    int64_t buckets;
    int64_t *weights;
} row_census;

/* Starts a census with all weights 0. The rank then adds its entries to it. */
MUST_USE graph_status census_open(scope *keep, const graph_team *team, int64_t rows,
                                  row_census *census);

/* Sums the ranks' censuses, and cuts the rows into ranges of about equal weight, in `keep`. */
MUST_USE graph_status census_divide(scope *keep, const graph_team *team, const row_census *census,
                                    int64_t **starts);

/* Fills the `starts` and `view` of a shard that has its team, from the entries of all ranks, which
 * have values on all or none. Duplicates are summed, or without values count once unless
 * `repeats_sum`. `merge` then joins the two directions. `host` is of host_open. */
MUST_USE graph_status shard_assemble(scope *host, coo_view entries, bool repeats_sum,
                                     graph_merge merge, graph_shard *shard);

/* csr_survey for all ranks' rows together. */
MUST_USE graph_status shard_survey(scope *host, const graph_team *team, const csr_view *rows,
                                   value_survey *survey);
