/* Checks and measures sparse matrices on the GPU. */
#include "cuda/sparse/kernels.h"
#include "cuda/sparse/ops.h"

static graph_status probe(scope *scratch, const kernel *subject, int64_t items,
                          const csr_view *matrix, int64_t initial, int64_t *result) {
    probe_args args = {.matrix = *matrix};
    TRY(UPLOAD(scratch, &args.result, &initial));
    TRY(LAUNCH(scratch->context, subject, items, &args));
    return DOWNLOAD(scratch->context, result, args.result);
}

static graph_status find_bad_index(scope *scratch, const int32_t *indices, int64_t count,
                                   int64_t limit, int64_t *first) {
    csr_view list = {.cols = limit, .entries = count, .indices = (int32_t *)indices};
    return probe(scratch, &find_bad_index_kernel, count, &list, NOWHERE, first);
}

static graph_status find_bad_value(scope *scratch, const float *values, int64_t count,
                                   int64_t *first) {
    csr_view list = {.entries = count, .values = (float *)values};
    return probe(scratch, &find_bad_value_kernel, count, &list, NOWHERE, first);
}

static graph_status find_bad_offset(scope *scratch, const csr_view *matrix, int64_t *first) {
    return probe(scratch, &find_bad_offset_kernel, matrix->rows + 1, matrix, NOWHERE, first);
}

static graph_status find_noncanonical_row(scope *scratch, const csr_view *matrix, int64_t *first) {
    return probe(scratch, &find_noncanonical_row_kernel, matrix->entries, matrix, NOWHERE, first);
}

static graph_status is_symmetric(scope *scratch, const csr_view *matrix, bool *symmetric) {
    int64_t asymmetry = 0;
    TRY(probe(scratch, &count_asymmetry_kernel, matrix->entries, matrix, 0, &asymmetry));
    *symmetric = asymmetry == 0;
    return GRAPH_OK;
}

static graph_status count_loops(scope *scratch, const csr_view *matrix, int64_t *count) {
    return probe(scratch, &count_loops_kernel, matrix->rows, matrix, 0, count);
}

static graph_status survey_values(scope *scratch, const csr_view *matrix, value_survey *survey) {
    survey_args args = {.matrix = *matrix};
    TRY(UPLOAD(scratch, &args.survey, survey));
    TRY(LAUNCH(scratch->context, &survey_values_kernel, matrix->entries, &args));
    return DOWNLOAD(scratch->context, survey, args.survey);
}

static graph_status sum_rows(graph_context *context, const csr_view *matrix, bool loops_twice,
                             int64_t *counts, double *sums) {
    return LAUNCH(context, &sum_rows_kernel, matrix->rows,
                  (&(sum_rows_args){*matrix, loops_twice, counts, sums}));
}

static graph_status expand_rows(graph_context *context, const csr_view *matrix, int32_t *rows) {
    return LAUNCH(context, &expand_rows_kernel, matrix->entries, (&(expand_args){*matrix, rows}));
}

graph_status cuda_spmv(graph_context *context, const kernel *subject, spmv_args *args, size_t bytes,
                       tally *total) {
    const csr_view *matrix = &args->product.matrix;
    TRY(LAUNCH(context, &sum_hub_tiles_kernel, matrix->entries / SPMV_TILE, &args->product));
    return launch_counting(launch, context, subject, matrix->rows, args, bytes, &args->counters,
                           total, sizeof *total);
}

SPARSE_STEPS(CUDA_STEP)

const sparse_ops cuda_sparse_ops = {.find_bad_index = find_bad_index,
                                    .find_bad_value = find_bad_value,
                                    .find_bad_offset = find_bad_offset,
                                    .find_noncanonical_row = find_noncanonical_row,
                                    .survey_values = survey_values,
                                    .is_symmetric = is_symmetric,
                                    .count_loops = count_loops,
                                    .sum_rows = sum_rows,
                                    .expand_rows = expand_rows,
                                    .assemble = cuda_assemble,
                                    .transpose = cuda_transpose,
                                    SPARSE_STEPS(STEP_ENTRY)};

const kernel *const sparse_kernels[] = {SPARSE_KERNELS(KERNEL_ENTRY) SPARSE_STEPS(STEP_KERNEL_ENTRY)
                                            NULL};
