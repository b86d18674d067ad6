/* Lists each pair of a self-join once, under its smaller row, when other processes hold some of the
 * lists. It uses the rule and the sort with which a single search does so. Only the pairs that stay
 * go to the device. The cost is a pass over the given pairs and a sort of those that stay. */
#include "graph/runtime/array_transfer.h"
#include "graph/search/lists_state.h"
#include "graph/search/results.h"
#include "graph/sparse/sparse_store.h"

#include <graph/share.h>

/* Copies the caller's lists, and checks that they belong to rows from `first_row` on. */
static graph_status read_chunk(scope *keep, const graph_piece *piece, int64_t first_row,
                               csr_view *chunk) {
    graph_context *context = keep->context;
    REQUIRE(context, piece);
    TRY(array_check_vector(context, &piece->offsets, -1, "offsets"));
    TRY(array_check_vector(context, &piece->indices, -1, "indices"));
    TRY(array_check_vector(context, &piece->values, piece->indices.rows, "values"));
    TRY(array_export(keep, &piece->offsets, GRAPH_INT64, "offsets", &chunk->offsets));
    TRY(array_export(keep, &piece->indices, GRAPH_INT32, "indices", &chunk->indices));
    TRY(array_export(keep, &piece->values, GRAPH_FLOAT32, "values", &chunk->values));
    chunk->rows = piece->offsets.rows - 1;
    chunk->entries = piece->indices.rows;
    bool valid = chunk->rows >= 0 && first_row >= 0 && first_row <= chunk->cols - chunk->rows &&
                 chunk->offsets[0] == 0 && chunk->offsets[chunk->rows] == chunk->entries;
    for (int64_t list = 0; valid && list < chunk->rows; list++) {
        valid = chunk->offsets[list] <= chunk->offsets[list + 1];
    }
    for (int64_t at = 0; valid && at < chunk->entries; at++) {
        valid = chunk->indices[at] >= 0 && chunk->indices[at] < chunk->cols;
    }
    return valid ? GRAPH_OK
                 : FAIL(context, GRAPH_ERROR_DATA,
                        "the piece does not hold lists of this search; give a CSR whose rows and "
                        "indices lie within its %lld rows",
                        (long long)chunk->cols);
}

/* Appends those pairs of `from` whose smaller row has a list in `lists`. All is on the host. */
static void keep_own_pairs(const graph_lists *lists, const csr_view *from, int64_t first_row,
                           result_pairs *kept) {
    for (int64_t list = 0; list < from->rows; list++) {
        for (int64_t at = from->offsets[list]; at < from->offsets[list + 1]; at++) {
            float score = orient(lists->similarities, from->values[at]);
            kept->keys[kept->count] = make_key(score, from->indices[at]);
            kept->owners[kept->count] = (uint32_t)(first_row + list);
            fold_pair(kept, kept->count);
            kept->owners[kept->count] -= (uint32_t)lists->first_row; /* an earlier row wraps */
            kept->count += kept->owners[kept->count] < lists->view.rows;
        }
    }
}

static graph_status fold(call *frame, const graph_lists *lists, const graph_piece *piece,
                         int64_t first_row, search_results *results) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    REQUIRE(context, lists);
    TRY(store_check_device(context, lists->device));
    if (!lists->self_join || lists->include_self) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "only a self-join can be folded; search without queries or `include_self`");
    }
    csr_view own = lists->view;
    csr_view chunk = {.cols = own.cols};
    TRY(read_chunk(scratch, piece, first_row, &chunk));
    TRY(NEW_HOST_COPY(scratch, &own.offsets, lists->view.offsets, own.rows + 1));
    TRY(NEW_HOST_COPY(scratch, &own.indices, lists->view.indices, own.entries));
    TRY(NEW_HOST_COPY(scratch, &own.values, lists->view.values, own.entries));
    result_pairs kept = {0};
    TRY(NEW_HOST(scratch, &kept.keys, own.entries + chunk.entries));
    TRY(NEW_HOST(scratch, &kept.owners, own.entries + chunk.entries));
    keep_own_pairs(lists, &own, lists->first_row, &kept);
    keep_own_pairs(lists, &chunk, first_row, &kept);
    results->pairs.lists = own.rows;
    TRY(results_assign(results, &kept, kept.count));
    trim_job trim = {.top = INT64_MAX,
                     .lists = {.rows = own.rows, .cols = own.cols},
                     .similarities = lists->similarities};
    TRY(results_list(results, &frame->result, &trim));
    graph_lists *folded = NULL;
    TRY(NEW_RESULT(frame, &folded));
    *folded = *lists;
    folded->memory = scope_open(context);
    folded->view = trim.lists;
    folded->upper = true;
    folded->k = 0;
    return GRAPH_OK;
}

graph_status graph_lists_fold(graph_context *context, const graph_lists *lists,
                              const graph_piece *piece, int64_t first_row, graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    search_results results = {.memory = scope_open(context), .longest = INT64_MAX};
    graph_status status = fold(&frame, lists, piece, first_row, &results);
    return call_end(&frame, scope_finish(&results.memory, status));
}
