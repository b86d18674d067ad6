/* The connected components of the listed pairs, by union-find on the host, and each one's size and
 * representative. It takes nearly linear time. */
#include "graph/matches/matches_state.h"
#include "graph/primitives/host_sort.h"
#include "graph/primitives/union_find.h"

/* Similarities are summed in fixed point, so that equal texts tie whatever the order of their
 * pairs. A record is in fewer than 2^32 pairs. */
static const double FIXED_POINT_ONE = 0x1p30;

typedef struct forest {
    int32_t *roots;
    int64_t *sums; /* of each record's similarities */
} forest;

static graph_status join_pairs(scope *scratch, const graph_matches *matches, forest *out) {
    TRY(NEW_HOST(scratch, &out->roots, matches->records));
    TRY(NEW_HOST(scratch, &out->sums, matches->records));
    for (int32_t record = 0; record < matches->records; record++) {
        out->roots[record] = record;
        out->sums[record] = 0;
    }
    int32_t rows = (int32_t)graph_records_count(matches->a);
    for (int32_t row = 0; row < rows; row++) {
        TRY(context_poll(scratch->context));
        for (int64_t pair = matches->offsets[row]; pair < matches->offsets[row + 1]; pair++) {
            int32_t other = matches->indices[pair] + (matches->b ? rows : 0);
            int64_t similarity = (int64_t)(matches->similarities[pair] * FIXED_POINT_ONE);
            union_find_join(out->roots, row, other);
            out->sums[row] += similarity;
            out->sums[other] += similarity;
        }
    }
    union_find_flatten(out->roots, matches->records);
    return GRAPH_OK;
}

/* Sorts the roots by falling size, and gives each its group. `groups` holds the sizes until then.
 */
static graph_status number_roots(call *frame, const int32_t *roots, graph_matches *matches) {
    int32_t *groups = matches->groups;
    memset(groups, 0, (size_t)matches->records * sizeof *groups);
    for (int32_t record = 0; record < matches->records; record++) {
        matches->group_count += groups[roots[record]]++ == 0;
    }
    int64_t count = matches->group_count;
    uint64_t *keys = NULL;
    TRY(NEW_HOST(&frame->scratch, &keys, 2 * count));
    TRY(NEW_HOST(&frame->result, &matches->sizes, count));
    TRY(NEW_HOST(&frame->result, &matches->representatives, count));
    for (int32_t record = 0, listed = 0; record < matches->records; record++) {
        if (roots[record] == record) {
            keys[listed++] = (uint64_t)(INT32_MAX - groups[record]) << 32 | (uint64_t)record;
        }
    }
    host_sort((sort_buffer){keys, NULL}, (sort_buffer){keys + count, NULL}, count);
    for (int32_t group = 0; group < count; group++) {
        int32_t root = (int32_t)(uint32_t)keys[group];
        matches->sizes[group] = groups[root];
        matches->representatives[group] = root;
        groups[root] = group;
    }
    return GRAPH_OK;
}

graph_status matches_find_groups(call *frame, graph_matches *matches) {
    forest joined;
    TRY(join_pairs(&frame->scratch, matches, &joined));
    TRY(NEW_HOST(&frame->result, &matches->groups, matches->records));
    TRY(number_roots(frame, joined.roots, matches));
    int64_t rows = graph_records_count(matches->a);
    for (int32_t record = 0; record < matches->records; record++) {
        matches->groups[record] = matches->groups[joined.roots[record]];
        int32_t *best = &matches->representatives[matches->groups[record]];
        bool is_first_of_b = record >= rows && *best < rows;
        *best = is_first_of_b || joined.sums[record] > joined.sums[*best] ? record : *best;
    }
    return GRAPH_OK;
}
