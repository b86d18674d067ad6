#include "network/network.h"

static GrB_Info build(workspace *scratch, const reference_matrix *given, const double *weights,
                      GrB_Matrix matrix) {
    GrB_Index *rows = NULL;
    GrB_Index *cols = NULL;
    double *values = NULL;
    TRY(NEW_ARRAY(scratch, &rows, given->entries));
    TRY(NEW_ARRAY(scratch, &cols, given->entries));
    TRY(NEW_ARRAY(scratch, &values, given->entries));
    for (int64_t row = 0; row < given->rows; row++) {
        for (int64_t entry = given->offsets[row]; entry < given->offsets[row + 1]; entry++) {
            rows[entry] = (GrB_Index)row;
            cols[entry] = (GrB_Index)given->col_indices[entry];
            values[entry] = weights ? weights[entry] : 1;
        }
    }
    return GrB_Matrix_build_FP64(matrix, rows, cols, values, (GrB_Index)given->entries,
                                 GrB_FIRST_FP64);
}

GrB_Info network_import(workspace *work, const reference_request *request, bool weighted,
                        GrB_Matrix *out) {
    const reference_matrix *given = &request->input;
    const double *weights = weighted ? request->analytics.weights : NULL;
    TRY(new_matrix(work, given->rows, given->rows, out));
    workspace scratch = {0};
    return workspace_finish(&scratch, build(&scratch, given, weights, *out));
}

GrB_Info network_import_simple(workspace *work, const reference_request *request, GrB_Matrix *out) {
    TRY(network_import(work, request, false, out));
    TRY(GrB_Matrix_select_INT64(*out, NULL, NULL, GrB_OFFDIAG, *out, 0, NULL));
    return GrB_Matrix_eWiseAdd_BinaryOp(*out, NULL, NULL, GrB_FIRST_FP64, *out, *out, GrB_DESC_T1);
}

GrB_Info list_chosen(workspace *work, const reference_request *request, GrB_Index **out,
                     int64_t *count) {
    const reference_analytics *given = &request->analytics;
    int64_t vertices = request->input.rows;
    bool *is_chosen = NULL;
    TRY(NEW_ARRAY(work, &is_chosen, vertices));
    TRY(NEW_ARRAY(work, out, vertices));
    for (int64_t at = 0; given->chosen && at < given->chosen_count; at++) {
        is_chosen[given->chosen[at]] = true;
    }
    *count = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        if (!given->chosen || is_chosen[vertex]) {
            (*out)[(*count)++] = (GrB_Index)vertex;
        }
    }
    return GrB_SUCCESS;
}

static GrB_Info count_vertices(GrB_Matrix graph, int64_t *vertices) {
    GrB_Index rows = 0;
    TRY(GrB_Matrix_nrows(&rows, graph));
    *vertices = (int64_t)rows;
    return GrB_SUCCESS;
}

GrB_Info select_edges(workspace *work, GrB_Matrix graph, const double *values,
                      GrB_IndexUnaryOp test, double bound, GrB_Matrix *out) {
    int64_t vertices = 0;
    GrB_Vector vector = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(count_vertices(graph, &vertices));
    TRY(vector_import(work, values, vertices, &vector));
    TRY(new_diagonal(work, vector, &diagonal));
    TRY(new_matrix(work, vertices, vertices, out));
    TRY(GrB_mxm(*out, NULL, NULL, GrB_MIN_FIRST_SEMIRING_FP64, diagonal, graph, NULL));
    TRY(GrB_mxm(*out, NULL, NULL, GxB_MIN_MINUS_FP64, *out, diagonal, NULL));
    return GrB_Matrix_select_FP64(*out, NULL, NULL, test, *out, bound, NULL);
}

GrB_Info count_row_entries(workspace *work, GrB_Matrix graph, double **counts) {
    int64_t vertices = 0;
    TRY(count_vertices(graph, &vertices));
    return matrix_sum_rows(work, graph, vertices, GxB_ONE_FP64, counts);
}

GrB_Info reverse_edges(workspace *work, GrB_Matrix graph, GrB_Matrix *out) {
    int64_t vertices = 0;
    TRY(count_vertices(graph, &vertices));
    TRY(new_matrix(work, vertices, vertices, out));
    return GrB_transpose(*out, NULL, NULL, graph, NULL);
}

typedef struct adjacency {
    GrB_Index *offsets;
    GrB_Index *targets;
} adjacency;

static GrB_Info export_rows(workspace *scratch, GrB_Matrix graph, adjacency *out) {
    GrB_Index offsets = 0;
    GrB_Index targets = 0;
    GrB_Index values = 0;
    double *unused = NULL;
    TRY(GrB_Matrix_exportSize(&offsets, &targets, &values, GrB_CSR_FORMAT, graph));
    TRY(NEW_ARRAY(scratch, &out->offsets, (int64_t)offsets));
    TRY(NEW_ARRAY(scratch, &out->targets, (int64_t)targets));
    TRY(NEW_ARRAY(scratch, &unused, (int64_t)values));
    return GrB_Matrix_export_FP64(out->offsets, out->targets, unused, &offsets, &targets, &values,
                                  GrB_CSR_FORMAT, graph);
}

static GrB_Info fill_rounds(workspace *scratch, GrB_Matrix graph, int64_t vertices,
                            const double *needs, double *rounds) {
    adjacency rows;
    GrB_Index *queue = NULL;
    double *arrived = NULL;
    TRY(export_rows(scratch, graph, &rows));
    TRY(NEW_ARRAY(scratch, &queue, vertices));
    TRY(NEW_ARRAY(scratch, &arrived, vertices));
    int64_t end = 0;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        rounds[vertex] = needs[vertex] > 0 ? (double)vertices : 0;
        if (rounds[vertex] == 0) {
            queue[end++] = (GrB_Index)vertex;
        }
    }
    for (int64_t at = 0; at < end; at++) {
        GrB_Index vertex = queue[at];
        for (GrB_Index entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; entry++) {
            GrB_Index target = rows.targets[entry];
            if (++arrived[target] == needs[target]) {
                rounds[target] = rounds[vertex] + 1;
                queue[end++] = target;
            }
        }
    }
    return GrB_SUCCESS;
}

GrB_Info order_in_rounds(workspace *work, GrB_Matrix graph, const double *needs, double **rounds) {
    int64_t vertices = 0;
    TRY(count_vertices(graph, &vertices));
    TRY(NEW_ARRAY(work, rounds, vertices));
    workspace scratch = {0};
    return workspace_finish(&scratch, fill_rounds(&scratch, graph, vertices, needs, *rounds));
}
