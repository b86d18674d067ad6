/* Builds the validation requests for sparse matrices, components and communities. */
#include "graph/community/resolution.h"
#include "graph/runtime/array_transfer.h"
#include "graph/validate/request.h"

/* A call's arguments. Its scalars are in `request` already, and its arrays are yet to be copied. */
typedef struct call_args {
    reference_request request;
    const graph_csr *csr;
    const graph_coo *coo;
    graph_merge merge;
    const graph_array *labels;
    claimed_csr result;
    const graph_array *counts;
    const graph_array *weights;
} call_args;

static graph_status fetch_coo(scope *scratch, const graph_coo *coo, reference_matrix *out) {
    REQUIRE(scratch->context, coo);
    TRY(store_check_device(scratch->context, coo->device));
    graph_array rows = graph_coo_row_indices(coo);
    graph_array cols = graph_coo_col_indices(coo);
    graph_array values = graph_coo_values(coo);
    *out = (reference_matrix){.rows = coo->view.rows, .cols = coo->view.cols};
    TRY(request_fetch(scratch, &rows, -1, GRAPH_INT32, "row_indices", &out->row_indices));
    return request_fetch_entries(scratch, &cols, &values, out);
}

static graph_status fetch_graph(scope *scratch, const call_args *given, reference_request *out) {
    TRY(csr_check_graph(scratch->context, given->csr));
    return request_fetch_csr(scratch, given->csr, &out->input);
}

static graph_status fetch_labelled_graph(scope *scratch, const call_args *given,
                                         reference_request *out) {
    TRY(fetch_graph(scratch, given, out));
    int64_t vertices = out->input.rows;
    TRY(array_check_vector(scratch->context, given->labels, vertices, "labels"));
    /* uint64 labels are read as int64. The largest become negative, but they stay distinct. */
    graph_array labels = *given->labels;
    labels.type = labels.type == GRAPH_UINT64 ? GRAPH_INT64 : labels.type;
    return request_fetch(scratch, &labels, vertices, GRAPH_INT64, "labels", &out->labels);
}

static graph_status fetch_communities(scope *scratch, const call_args *given,
                                      reference_request *out) {
    TRY(check_resolution(scratch->context, out->resolution));
    TRY(fetch_labelled_graph(scratch, given, out));
    const reference_matrix *graph = &out->input;
    for (int64_t entry = 0; graph->values && entry < graph->entries; entry++) {
        if (graph->values[entry] < 0) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "entry %lld has a negative weight, for which communities are not defined; "
                        "drop the weights, or take their absolute values",
                        (long long)entry);
        }
    }
    if (!out->is_cpm || out->resolution != GRAPH_RESOLUTION_DEFAULT) {
        return resolve_default(scratch->context, NULL, GRAPH_OBJECTIVE_MODULARITY,
                               &out->resolution);
    }
    level finest;
    TRY(level_from_store(scratch, given->csr, &finest));
    return resolve_default(scratch->context, &finest, GRAPH_OBJECTIVE_CPM, &out->resolution);
}

static graph_status fetch_grouped_graph(scope *scratch, const call_args *given,
                                        reference_request *out) {
    int64_t groups = out->groups;
    TRY(store_check_shape(scratch->context, groups, groups));
    TRY(fetch_communities(scratch, given, out));
    int32_t *in_range = NULL;
    return store_import_indices(scratch, given->labels, groups, true, "labels", &in_range);
}

static graph_status read_merge(graph_context *context, graph_merge merge, reference_merge *out) {
    _Static_assert((int)GRAPH_MERGE_MUTUAL == REFERENCE_MUTUAL, "the merges are numbered alike");
    if ((size_t)merge > GRAPH_MERGE_MUTUAL) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "there is no merge %d; give a graph_merge",
                    (int)merge);
    }
    *out = (reference_merge)merge;
    return GRAPH_OK;
}

static graph_status fetch_degrees(scope *scratch, const call_args *given, reference_request *out) {
    TRY(request_fetch_csr(scratch, given->csr, &out->input));
    int64_t rows = out->input.rows;
    TRY(request_fetch(scratch, given->counts, rows, GRAPH_INT64, "counts", &out->degrees));
    return request_fetch(scratch, given->weights, rows, GRAPH_FLOAT64, "weights",
                         &out->weighted_degrees);
}

static graph_status read_request(scope *scratch, const void *args, reference_request *out) {
    const call_args *given = args;
    *out = given->request;
    switch (out->topic) {
    case REFERENCE_QUALITY:
    case REFERENCE_COMMUNITIES:
        return fetch_communities(scratch, given, out);
    case REFERENCE_COMPONENTS:
        TRY(fetch_labelled_graph(scratch, given, out));
        out->input.values = given->csr->holds_distances ? NULL : out->input.values;
        return GRAPH_OK;
    case REFERENCE_DEGREES:
        return fetch_degrees(scratch, given, out);
    case REFERENCE_EDGE_COUNT:
        TRY(csr_check(scratch->context, given->csr));
        return fetch_graph(scratch, given, out);
    case REFERENCE_CONTRACTION:
        TRY(fetch_grouped_graph(scratch, given, out));
        break;
    case REFERENCE_CSR_FROM_COO:
        TRY(fetch_coo(scratch, given->coo, &out->input));
        break;
    case REFERENCE_TRANSPOSE:
        TRY(request_fetch_csr(scratch, given->csr, &out->input));
        break;
    case REFERENCE_SYMMETRIZE:
        TRY(read_merge(scratch->context, given->merge, &out->merge));
        TRY(csr_check(scratch->context, given->csr));
        TRY(fetch_graph(scratch, given, out));
        break;
    default: /* the topics of validate_search.c */
        break;
    }
    return request_fetch_csr_arrays(scratch, given->result, &out->result);
}

graph_status graph_validate_modularity(graph_context *context, const graph_csr *graph,
                                       const graph_array *labels, double resolution,
                                       double modularity, graph_validation *report) {
    call_args given = {
        .request = {REFERENCE_QUALITY, .resolution = resolution, .quality = modularity},
        .csr = graph,
        .labels = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_communities(graph_context *context, const graph_csr *graph,
                                        const graph_array *labels, int64_t count, double resolution,
                                        double modularity, graph_validation *report) {
    call_args given = {.request = {REFERENCE_COMMUNITIES, .groups = count, .resolution = resolution,
                                   .quality = modularity},
                       .csr = graph,
                       .labels = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_cpm(graph_context *context, const graph_csr *graph,
                                const graph_array *labels, double resolution, double cpm,
                                graph_validation *report) {
    call_args given = {
        .request = {REFERENCE_QUALITY, .resolution = resolution, .quality = cpm, .is_cpm = true},
        .csr = graph,
        .labels = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_cpm_communities(graph_context *context, const graph_csr *graph,
                                            const graph_array *labels, int64_t count,
                                            double resolution, double cpm,
                                            graph_validation *report) {
    call_args given = {.request = {REFERENCE_COMMUNITIES, .groups = count, .resolution = resolution,
                                   .quality = cpm, .is_cpm = true},
                       .csr = graph,
                       .labels = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_components(graph_context *context, const graph_csr *graph,
                                       const graph_array *labels, int64_t count,
                                       graph_validation *report) {
    call_args given = {
        .request = {REFERENCE_COMPONENTS, .groups = count}, .csr = graph, .labels = labels};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_contraction(graph_context *context, const graph_csr *graph,
                                        const graph_array *labels, int64_t groups,
                                        const graph_array *offsets, const graph_array *indices,
                                        const graph_array *values, graph_validation *report) {
    call_args given = {.request = {REFERENCE_CONTRACTION, .groups = groups},
                       .csr = graph,
                       .labels = labels,
                       .result = {offsets, indices, values}};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_csr_from_coo(graph_context *context, const graph_coo *coo,
                                         const graph_array *offsets, const graph_array *indices,
                                         const graph_array *values, graph_validation *report) {
    call_args given = {
        .request.topic = REFERENCE_CSR_FROM_COO, .coo = coo, .result = {offsets, indices, values}};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_transpose(graph_context *context, const graph_csr *csr,
                                      const graph_array *offsets, const graph_array *indices,
                                      const graph_array *values, graph_validation *report) {
    call_args given = {
        .request.topic = REFERENCE_TRANSPOSE, .csr = csr, .result = {offsets, indices, values}};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_symmetrize(graph_context *context, const graph_csr *csr,
                                       graph_merge merge, const graph_array *offsets,
                                       const graph_array *indices, const graph_array *values,
                                       graph_validation *report) {
    call_args given = {.request.topic = REFERENCE_SYMMETRIZE,
                       .csr = csr,
                       .merge = merge,
                       .result = {offsets, indices, values}};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_degrees(graph_context *context, const graph_csr *csr,
                                    const graph_array *counts, const graph_array *weights,
                                    graph_validation *report) {
    call_args given = {
        .request.topic = REFERENCE_DEGREES, .csr = csr, .counts = counts, .weights = weights};
    return request_validate(context, read_request, &given, report);
}

graph_status graph_validate_edge_count(graph_context *context, const graph_csr *csr, int64_t edges,
                                       int64_t self_loops, graph_validation *report) {
    call_args given = {.request = {REFERENCE_EDGE_COUNT, .edges = edges, .self_loops = self_loops},
                       .csr = csr};
    return request_validate(context, read_request, &given, report);
}
