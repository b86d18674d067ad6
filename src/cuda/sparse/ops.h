/* What the GPU's files of this topic share, and the operations that other topics make from their
 * rules. graph/sparse/ops.h says what each operation does. */
#pragma once

#include "cuda/runtime/launch.h"
#include "cuda/sparse/frontier.h"
#include "cuda/sparse/spmv.h"
#include "graph/sparse/ops.h"

graph_status cuda_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                           csr_view *out);
graph_status cuda_transpose(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out);

/* Each of these launches a kernel whose arguments, of `bytes` in all, begin with `args`. The first
 * makes one round out of a kernel that writes a frontier from `items` of its own. */
MUST_USE graph_status cuda_frontier_round(graph_context *context, const kernel *subject,
                                          int64_t items, frontier_args *args, size_t bytes,
                                          frontier *front);
MUST_USE graph_status cuda_vertex_map(graph_context *context, const kernel *subject,
                                      frontier_args *args, size_t bytes, frontier *front);
MUST_USE graph_status cuda_edge_map(graph_context *context, const kernel *subject,
                                    frontier_args *args, size_t bytes, frontier *front);
MUST_USE graph_status cuda_spmv(graph_context *context, const kernel *subject, spmv_args *args,
                                size_t bytes, tally *total);

#define CUDA_VERTEX_MAP(rule, job_type)                                                            \
    static graph_status run_##rule(graph_context *context, const job_type *job, frontier *front) { \
        rule##_args args = {.job = *job};                                                          \
        return cuda_vertex_map(context, &rule##_kernel, &args.map, sizeof args, front);            \
    }

#define CUDA_EDGE_MAP(rule, job_type)                                                              \
    static graph_status run_##rule(graph_context *context, const job_type *job, frontier *front,   \
                                   round_limits limits) {                                          \
        rule##_args args = {.map.limits = limits, .job = *job};                                    \
        return cuda_edge_map(context, &rule##_kernel, &args.map, sizeof args, front);              \
    }

#define CUDA_SPMV(rule, job_type)                                                                  \
    static graph_status run_##rule(graph_context *context, const job_type *job,                    \
                                   const spmv *product, tally *total) {                            \
        rule##_args args = {.rows.product = *product, .job = *job};                                \
        return cuda_spmv(context, &rule##_kernel, &args.rows, sizeof args, total);                 \
    }
