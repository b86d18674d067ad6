#include "graphtool-mpi/ring.h"

typedef struct folding {
    const graph_lists *own;
    graph_lists *folded; /* NULL until the first block has been seen */
} folding;

static graph_status fold_block(job *run, const block *rows, bool is_own, void *state) {
    folding *so_far = state;
    graph_lists *before = so_far->folded;
    graph_piece piece = block_as_piece(rows);
    graph_status status = graph_lists_fold(run->context, is_own ? so_far->own : before, &piece,
                                           rows->shape.first_row, &so_far->folded);
    graph_lists_destroy(before);
    return status;
}

graph_status fold_lists(team *ranks, int64_t first_row, graph_lists **lists) {
    graph_piece piece = {graph_lists_offsets(*lists), graph_lists_indices(*lists),
                         graph_lists_values(*lists)};
    block own = {0};
    folding state = {.own = *lists};
    graph_status status =
        block_of_piece(&ranks->run, piece, graph_lists_cols(*lists), first_row, &own);
    status = status == GRAPH_OK ? ring_pass(ranks, &own, fold_block, &state) : status;
    block_free(&own);
    graph_lists_destroy(*lists);
    *lists = state.folded;
    return status;
}
