/* Compares listed pairs in batches, grouped by owner. rules/sets/partners.h explains the method.
 *
 * A first pass takes the pairs whose first row is the longer. A second takes the rest, with the two
 * sides exchanged. In an undirected graph nothing is left for it, since the first pass writes both
 * directions of an edge. */
#include "graph/primitives/ops.h"
#include "graph/search/sets/sets.h"
#include "graph/search/thresholds.h"

enum {
    /* A pair's rank, its place in the list, and at most one item of a back end's work. */
    LISTED_PAIR_BYTES = 16,
    /* Room for the rounding up of the arrays, and for a prefix sum's workspace. */
    SPARE_BYTES = 1 << 16,
    /* The CPU's table takes a quarter of a byte for each column, which the pairs must repay. */
    TABLE_COLUMNS_PER_BYTE = 4,
    MOST_COLUMNS_PER_PAIR = 1024
};

static graph_status compare_batch(scope *scratch, partners_job *job, int64_t *left) {
    graph_context *context = scratch->context;
    const sets_ops *steps = context->backend->search->sets;
    int64_t owners = job->pairs.a.rows;
    tally routed;
    TRY(NEW_ZEROED(scratch, &job->offsets, owners + 1));
    TRY(NEW(scratch, &job->ranks, job->count));
    TRY(steps->route_pair(context, job, job->count, &routed));
    *left += routed.sums[1];
    if (routed.sums[0] == 0) {
        return GRAPH_OK;
    }
    TRY(context->backend->primitives->sum_lengths(scratch, job->offsets, owners, NULL));
    TRY(NEW(scratch, &job->listed, routed.sums[0]));
    TRY(steps->list_pair(context, job, job->count));
    return steps->compare_partners(scratch, job, routed.sums[0]);
}

/* Adds the number of pairs that it leaves to `*left`. */
static graph_status run_pass(graph_context *context, const partners_job *all, int64_t batch,
                             int64_t *left) {
    for (int64_t first = 0; first < all->count; first += batch) {
        partners_job job = *all;
        job.count = min64(batch, all->count - first);
        job.pairs.a_rows += first;
        job.pairs.b_rows += first;
        job.pairs.values += first;
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, compare_batch(&scratch, &job, left)));
        TRY(context_poll(context));
    }
    return GRAPH_OK;
}

/* How many pairs to group at once, or 0 if they should all go to the pair function. */
static int64_t pairs_at_once(graph_context *context, const pairs_job *pairs, int64_t count) {
    if (!sums_shared_columns(&pairs->how) || pairs->how.weights || !pairs->a.offsets ||
        !pairs->b.offsets || pairs->a.cols / MOST_COLUMNS_PER_PAIR > count) {
        return 0;
    }
    int64_t fixed = (int64_t)sizeof(int64_t) * max64(pairs->a.rows, pairs->b.rows) +
                    pairs->a.cols / TABLE_COLUMNS_PER_BYTE + SPARE_BYTES;
    int64_t wanted = min64(count, THRESHOLD(context, partner_batch));
    int64_t room = memory_room(context, 2 * (fixed + wanted * LISTED_PAIR_BYTES)) / 2;
    int64_t batch = (room - fixed) / LISTED_PAIR_BYTES;
    /* Each batch goes over all the rows, so it must not be much smaller than they are. */
    return batch >= min64(wanted, fixed / LISTED_PAIR_BYTES) ? batch : 0;
}

graph_status partners_compare(scope *scratch, const pairs_job *pairs, int64_t count,
                              bool are_entries) {
    graph_context *context = scratch->context;
    int64_t batch = pairs_at_once(context, pairs, count);
    if (batch == 0) {
        return block_compare_pairs(context, pairs, count);
    }
    TRY(context->backend->device->fill(context, pairs->values, 0xff,
                                       (size_t)count * sizeof *pairs->values));
    partners_job job = {*pairs, count, THRESHOLD(context, partner_short_row),
                        .entry_values = are_entries ? pairs->values : NULL};
    int64_t left = 0;
    TRY(run_pass(context, &job, batch, &left));
    job.pairs.a = pairs->b;
    job.pairs.b = pairs->a;
    job.pairs.a_rows = pairs->b_rows;
    job.pairs.b_rows = pairs->a_rows;
    job.takes_all = true;
    job.entry_values = NULL;
    return left > 0 ? run_pass(context, &job, batch, &left) : GRAPH_OK;
}
