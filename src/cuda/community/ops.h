/* The GPU's operations, by topic. backend.h says what each does. */
#ifndef GRAPH_SRC_CUDA_OPS_H
#define GRAPH_SRC_CUDA_OPS_H

#include "cuda/launch.h"

extern const store_ops cuda_store_ops;
extern const step_ops cuda_step_ops;
extern const search_ops cuda_search_ops;
extern const partition_ops cuda_partition_ops;
extern const louvain_ops cuda_louvain_ops;
extern const struct algebra_ops cuda_algebra_ops;

graph_status cuda_convert(scope *scratch, const graph_array *from, const graph_array *to,
                          int64_t *misfit);
graph_status cuda_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                           csr_view *out);
graph_status cuda_transpose(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out);
void cuda_close_cusparse(gpu *device);
void cuda_close_algebra(gpu *device);
graph_status cuda_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                              bool cautious, sweep **out);
graph_status cuda_run_pass(sweep *moves, const pass *step, int64_t *gain);
graph_status cuda_contract(scope *scratch, scope *keep, const level *fine, const int32_t *labels,
                           level *coarse);

#endif
