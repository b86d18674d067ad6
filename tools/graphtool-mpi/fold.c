#include "graphtool-mpi/fold.h"

#include "graphtool-mpi/ring.h"

#include <stdlib.h>

typedef struct listed_pair {
    int32_t row; /* within the rank's */
    int32_t other;
    float score; /* smaller for a better pair */
    float value;
} listed_pair;

typedef struct folding {
    block_shape own;
    bool similarities;
    listed_pair *pairs;
    int64_t count;
    int64_t capacity;
} folding;

static graph_status add_pair(job *run, folding *found, listed_pair pair) {
    if (found->count == found->capacity) {
        found->capacity = 2 * found->capacity + 1;
        listed_pair *grown = realloc(found->pairs, (size_t)found->capacity * sizeof *grown);
        if (!grown) {
            return job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some, or use more ranks");
        }
        found->pairs = grown;
    }
    found->pairs[found->count++] = pair;
    return GRAPH_OK;
}

static graph_status take_own_pairs(job *run, const block *lists, bool is_own, void *state) {
    (void)is_own;
    folding *found = state;
    const int64_t *offsets = lists->arrays[BLOCK_OFFSETS];
    const int32_t *indices = lists->arrays[BLOCK_INDICES];
    const float *values = lists->arrays[BLOCK_VALUES];
    for (int64_t list = 0; list < lists->shape.rows; list++) {
        int32_t query = (int32_t)(lists->shape.first_row + list);
        for (int64_t at = offsets[list]; at < offsets[list + 1]; at++) {
            bool ahead = indices[at] > query;
            listed_pair pair = {(ahead ? query : indices[at]) - (int32_t)found->own.first_row,
                                ahead ? indices[at] : query,
                                found->similarities ? -values[at] : values[at], values[at]};
            TRY(pair.row >= 0 && pair.row < found->own.rows ? add_pair(run, found, pair)
                                                            : GRAPH_OK);
        }
    }
    return GRAPH_OK;
}

static int compare_pairs(const void *left, const void *right) {
    const listed_pair *a = left;
    const listed_pair *b = right;
    if (a->row != b->row) {
        return a->row - b->row;
    }
    if (a->score != b->score) {
        return a->score < b->score ? -1 : 1;
    }
    return a->other - b->other;
}

/* A pair in both its rows' lists has one value, so its two copies sort together. */
static graph_status list_pairs(job *run, const folding *found, block *folded) {
    folded->shape = found->own;
    folded->shape.entries = found->count;
    TRY(block_allocate(run, folded));
    if (found->count > 0) {
        qsort(found->pairs, (size_t)found->count, sizeof *found->pairs, compare_pairs);
    }
    int64_t *offsets = folded->arrays[BLOCK_OFFSETS];
    int64_t kept = 0;
    for (int64_t row = 0, at = 0; row < found->own.rows; offsets[++row] = kept) {
        for (; at < found->count && found->pairs[at].row == row; at++) {
            const listed_pair *pair = &found->pairs[at];
            if (at == 0 || compare_pairs(pair - 1, pair) != 0) {
                ((int32_t *)folded->arrays[BLOCK_INDICES])[kept] = pair->other;
                ((float *)folded->arrays[BLOCK_VALUES])[kept++] = pair->value;
            }
        }
    }
    folded->shape.entries = kept;
    return GRAPH_OK;
}

graph_status fold_lists(team *ranks, const block *lists, bool similarities, block *folded) {
    folding found = {.own = lists->shape, .similarities = similarities};
    graph_status status = ring_pass(ranks, lists, take_own_pairs, &found);
    status = status == GRAPH_OK ? list_pairs(&ranks->run, &found, folded) : status;
    free(found.pairs);
    return status;
}
