/* Prepares the product of a sparse matrix and a vector, which rules/spmv.h describes. */
#include "graph/sparse/ops.h"
#include "graph/sparse/sparse_store.h"

graph_status spmv_open(scope *keep, const csr_view *matrix, spmv *out) {
    graph_context *context = keep->context;
    *out = (spmv){.matrix = *matrix};
    int64_t tiles = context->gpu ? matrix->entries / SPMV_TILE : 0;
    TRY(NEW(keep, &out->in_one_row, tiles));
    TRY(NEW(keep, &out->tile_sums, tiles));
    return context->backend->sparse->find_hub_tile(context, out, tiles);
}
