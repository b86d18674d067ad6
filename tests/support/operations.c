#include "support/operations.h"

#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

static void group_by_row(const edge_list *edges, operands *given) {
    given->offsets = host_new(edges->rows + 1, sizeof *given->offsets);
    given->indices = host_new(edges->count, sizeof *given->indices);
    given->values = host_new(edges->count, sizeof *given->values);
    for (int64_t at = 0; at < edges->count; at++) {
        given->offsets[edges->from[at]]++;
    }
    for (int64_t row = 0; row < edges->rows; row++) {
        given->offsets[row + 1] += given->offsets[row];
    }
    for (int64_t at = 0; at < edges->count; at++) {
        int64_t place = --given->offsets[edges->from[at]];
        given->indices[place] = edges->to[at];
        given->values[place] = edges->weights[at];
    }
}

operands operands_new(graph_context *context, const edge_list *edges) {
    operands given = {.edges = edges, .coo = edges_wrap(context, edges)};
    ASSERT_OK(context, graph_csr_from_coo(context, given.coo, &given.csr));
    group_by_row(edges, &given);
    /* A random number below a random limit gives a few large groups and many small ones. */
    uint64_t state = 1;
    given.groups = edges->rows / 3 + 2;
    given.labels = host_new(edges->rows, sizeof *given.labels);
    for (int64_t vertex = 0; vertex < edges->rows; vertex++) {
        int64_t limit = vertex % 4 == 3 ? 2 : 1 + random_below(&state, given.groups);
        given.labels[vertex] = (int32_t)random_below(&state, limit);
    }
    return given;
}

void operands_search(graph_context *context, operands *given) {
    graph_matrix *matrix = NULL;
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.metric = GRAPH_METRIC_COSINE;
    int64_t k = given->edges->rows > 9 ? 9 : given->edges->rows - 1;
    ASSERT_OK(context, graph_matrix_wrap_csr(context, given->csr, &matrix));
    ASSERT_OK(context, graph_knn(context, matrix, NULL, k, &options, &given->neighbors));
    graph_matrix_destroy(matrix);
}

void operands_free(operands *given) {
    for (int meaning = 0; meaning <= GRAPH_UNWEIGHTED; meaning++) {
        graph_network_destroy(given->networks[0][meaning]);
        graph_network_destroy(given->networks[1][meaning]);
    }
    graph_lists_destroy(given->neighbors);
    graph_coo_destroy(given->coo);
    graph_csr_destroy(given->csr);
    free(given->offsets);
    free(given->indices);
    free(given->values);
    free(given->labels);
}

void outcome_free(outcome *made) {
    graph_csr_destroy(made->csr);
    graph_coo_destroy(made->coo);
    graph_partition_destroy(made->partition);
    graph_network_destroy(made->network);
    graph_numbering_destroy(made->numbering);
    graph_members_destroy(made->members);
    graph_bridges_destroy(made->bridges);
    free(made->counts);
    free(made->weights);
    *made = (outcome){0};
}

static graph_array on_host(const void *data, int64_t count, graph_type type) {
    return graph_array_vector(data, count, type, GRAPH_HOST);
}

enum {
    CSR_CREATE,
    CSR_WRAP,
    COO_CREATE,
    COO_WRAP
};

static graph_status import(graph_context *context, const operands *given, int variant,
                           outcome *made) {
    const edge_list *edges = given->edges;
    int64_t rows = edges->rows;
    int64_t cols = edges->cols;
    if (variant == CSR_WRAP) {
        graph_array offsets = graph_csr_offsets(given->csr);
        graph_array indices = graph_csr_indices(given->csr);
        graph_array values = graph_csr_values(given->csr);
        return graph_csr_wrap(context, rows, cols, &offsets, &indices, &values, &made->csr);
    }
    if (variant == CSR_CREATE) {
        graph_array offsets = on_host(given->offsets, rows + 1, GRAPH_INT64);
        graph_array indices = on_host(given->indices, edges->count, GRAPH_UINT32);
        graph_array values = on_host(given->values, edges->count, GRAPH_FLOAT32);
        return graph_csr_create(context, rows, cols, &offsets, &indices,
                                edges->weighted ? &values : NULL, &made->csr);
    }
    graph_array from = on_host(edges->from, edges->count, GRAPH_UINT32);
    graph_array to = on_host(edges->to, edges->count, GRAPH_INT32);
    graph_array weights = on_host(edges->weights, edges->count, GRAPH_FLOAT32);
    return (variant == COO_WRAP ? graph_coo_wrap : graph_coo_create)(
        context, rows, cols, &from, &to, edges->weighted ? &weights : NULL, &made->coo);
}

enum {
    CSR_FROM_COO,
    COO_FROM_CSR,
    TRANSPOSE
};

static graph_status reshape(graph_context *context, const operands *given, int variant,
                            outcome *made) {
    switch (variant) {
    case CSR_FROM_COO:
        return graph_csr_from_coo(context, given->coo, &made->csr);
    case COO_FROM_CSR:
        return graph_coo_from_csr(context, given->csr, &made->coo);
    default:
        return graph_csr_transpose(context, given->csr, &made->csr);
    }
}

static graph_status symmetrize(graph_context *context, const operands *given, int merge,
                               outcome *made) {
    return graph_csr_symmetrize(context, given->csr, (graph_merge)merge, &made->csr);
}

enum {
    AS_GIVEN,
    UNDIRECTED
};

static graph_status degrees(graph_context *context, const operands *given, int variant,
                            outcome *made) {
    made->rows = given->edges->rows;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    graph_array counts = on_host(made->counts, made->rows, GRAPH_INT64);
    graph_array weights = on_host(made->weights, made->rows, GRAPH_FLOAT64);
    graph_csr *undirected = NULL;
    graph_status status = GRAPH_OK;
    if (variant == UNDIRECTED) {
        status = graph_csr_symmetrize(context, given->csr, GRAPH_MERGE_MEAN, &undirected);
    }
    if (status == GRAPH_OK) {
        status =
            graph_csr_degrees(context, undirected ? undirected : given->csr, &counts, &weights);
    }
    graph_csr_destroy(undirected);
    return status;
}

enum {
    IS_SYMMETRIC,
    COUNT_EDGES
};

static graph_status measure(graph_context *context, const operands *given, int variant,
                            outcome *made) {
    bool symmetric = false;
    int64_t edges = 0;
    int64_t loops = 0;
    graph_status status = variant == IS_SYMMETRIC
                              ? graph_csr_is_symmetric(context, given->csr, &symmetric)
                              : graph_csr_count_edges(context, given->csr, &edges, &loops);
    made->numbers[0] = variant == IS_SYMMETRIC ? symmetric : (double)edges;
    made->numbers[1] = (double)loops;
    return status;
}

const operation STORE_OPERATIONS[] = {
    {"graph_csr_create", import, CSR_CREATE},
    {"graph_csr_wrap", import, CSR_WRAP},
    {"graph_coo_create", import, COO_CREATE},
    {"graph_coo_wrap", import, COO_WRAP},
    {"graph_csr_from_coo", reshape, CSR_FROM_COO},
    {"graph_coo_from_csr", reshape, COO_FROM_CSR},
    {"graph_csr_transpose", reshape, TRANSPOSE},
    {"graph_csr_symmetrize by max", symmetrize, GRAPH_MERGE_MAX},
    {"graph_csr_symmetrize by sum", symmetrize, GRAPH_MERGE_SUM},
    {"graph_csr_symmetrize by min", symmetrize, GRAPH_MERGE_MIN},
    {"graph_csr_symmetrize by mean", symmetrize, GRAPH_MERGE_MEAN},
    {"graph_csr_symmetrize by mutual", symmetrize, GRAPH_MERGE_MUTUAL},
    {"graph_csr_degrees", degrees, AS_GIVEN},
    {"graph_csr_degrees of the undirected graph", degrees, UNDIRECTED},
    {"graph_csr_is_symmetric", measure, IS_SYMMETRIC},
    {"graph_csr_count_edges", measure, COUNT_EDGES},
    {0},
};

enum {
    COMPONENTS,
    MODULARITY,
    CONTRACT
};

static graph_status analyse(graph_context *context, const operands *given, int variant,
                            outcome *made) {
    graph_array labels = on_host(given->labels, given->edges->rows, GRAPH_INT32);
    switch (variant) {
    case COMPONENTS:
        return graph_components(context, given->csr, &made->partition);
    case MODULARITY:
        return graph_modularity(context, given->csr, &labels, 0.7, &made->numbers[0]);
    default:
        return graph_contract(context, given->csr, &labels, given->groups, &made->csr);
    }
}

static graph_status score(graph_context *context, const operands *given, int variant,
                          outcome *made) {
    (void)variant;
    graph_array labels = on_host(given->labels, given->edges->rows, GRAPH_INT32);
    graph_scores *scores = NULL;
    graph_status status = graph_score(context, given->csr, &labels, 0.7, &scores);
    if (scores) {
        size_t count = (size_t)graph_scores_count(scores);
        made->rows = graph_scores_count(scores);
        made->counts = host_new(made->rows, sizeof *made->counts);
        made->weights = host_new(made->rows, sizeof *made->weights);
        memcpy(made->counts, graph_scores_components(scores).data, count * sizeof *made->counts);
        memcpy(made->weights, graph_scores_internal_weights(scores).data,
               count * sizeof *made->weights);
        made->numbers[0] = graph_scores_modularity(scores);
        made->numbers[1] = graph_scores_cpm(scores);
    }
    graph_scores_destroy(scores);
    return status;
}

enum {
    LEIDEN = 1,
    WARM = 2,
    FAST = 4,
    CPM = 8
};

static graph_status find_communities(graph_context *context, const operands *given, int variant,
                                     outcome *made) {
    graph_array labels = on_host(given->labels, given->edges->rows, GRAPH_INT32);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.keep_levels = 1;
    options.effort = variant & FAST ? GRAPH_EFFORT_FAST : GRAPH_EFFORT_DEFAULT;
    if (variant & CPM) {
        options.objective = GRAPH_OBJECTIVE_CPM;
        options.resolution = 0.05;
    }
    if (variant & WARM) {
        options.max_levels = 20;
        options.initial = &labels;
        options.resolution = 1.7;
        options.seed = 12345;
    }
    return (variant & LEIDEN ? graph_leiden : graph_louvain)(context, given->csr, &options,
                                                             &made->partition);
}

/* The simplest come first, so that the first difference in a log points at its cause. */
const operation COMMUNITY_OPERATIONS[] = {
    {"graph_components", analyse, COMPONENTS},
    {"graph_modularity", analyse, MODULARITY},
    {"graph_contract", analyse, CONTRACT},
    {"graph_score", score, 0},
    {"graph_louvain, fast", find_communities, FAST},
    {"graph_louvain from initial labels", find_communities, WARM},
    {"graph_leiden for CPM, fast", find_communities, LEIDEN | CPM | FAST},
    {"graph_leiden", find_communities, LEIDEN},
    {0},
};

const operation QUICK_COMMUNITY_OPERATIONS[] = {
    {"graph_components", analyse, COMPONENTS},
    {"graph_contract", analyse, CONTRACT},
    {"graph_score", score, 0},
    {"graph_louvain, fast", find_communities, FAST},
    {"graph_leiden for CPM, fast", find_communities, LEIDEN | CPM | FAST},
    {0},
};
