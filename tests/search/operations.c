/* The searches as operations, for the trials of failures, limits and cancellation. The rows are
 * those of the operands' matrix. */
#include "support/operations.h"
#include "search/question.h"

#include <stdlib.h>

enum {
    SPARSE_TOP,
    SPARSE_THRESHOLD,
    SPARSE_UPPER,
    SPARSE_MATRIX,
    SPARSE_NEIGHBORS,
    DENSE_NEIGHBORS, /* the dense ones are last */
    DENSE_INDEX,
    DENSE_RADIUS,
    DENSE_SETS,
    DENSE_SURVEYED,
    DENSE_PACKED,
    DENSE_TILES
};

static const question QUESTIONS[] = {
    [SPARSE_TOP] = {LISTS, .k = 3},
    [SPARSE_THRESHOLD] = {LISTS, 0, GRAPH_METRIC_JACCARD, .limited = true, .threshold = 0.1},
    [SPARSE_UPPER] = {LISTS, 3, .upper = true},
    [SPARSE_MATRIX] = {MATRIX_ON_HOST, .metric = GRAPH_METRIC_MANHATTAN},
    [SPARSE_NEIGHBORS] = {NEIGHBORS, 4, .metric = GRAPH_METRIC_CHEBYSHEV},
    [DENSE_NEIGHBORS] = {NEIGHBORS, 4, GRAPH_METRIC_EUCLIDEAN, .weighted = true},
    [DENSE_INDEX] = {NEIGHBORS_BY_INDEX, 4, .metric = GRAPH_METRIC_CANBERRA},
    [DENSE_RADIUS] = {NEIGHBORS_BY_INDEX, 0, GRAPH_METRIC_COSINE, .limited = true,
                      .include_self = true, .threshold = 0.9},
    [DENSE_SETS] = {NEIGHBORS, 4, .metric = GRAPH_METRIC_DICE},
    [DENSE_SURVEYED] = {NEIGHBORS, 4, .metric = GRAPH_METRIC_COSINE},
    [DENSE_PACKED] = {MATRIX_ON_HOST, .metric = GRAPH_METRIC_COSINE},
    [DENSE_TILES] = {TILES, .metric = GRAPH_METRIC_CORRELATION},
};

static void keep_answer(answer *found, outcome *made) {
    made->rows = found->entries;
    made->counts = host_new(found->entries, sizeof *made->counts);
    made->weights = host_new(found->entries, sizeof *made->weights);
    for (int64_t at = 0; at < found->entries; at++) {
        made->counts[at] = found->indices ? found->indices[at] : 0;
        made->weights[at] = found->values[at];
    }
    answer_free(found);
}

static graph_status search(graph_context *context, const operands *given, int variant,
                           outcome *made) {
    const edge_list *edges = given->edges;
    float *cells = host_new(edges->rows * edges->cols, sizeof *cells);
    for (int64_t at = 0; at < edges->count; at++) {
        cells[edges->from[at] * edges->cols + edges->to[at]] = edges->weights[at];
    }
    for (int64_t at = 0; variant == DENSE_SETS && at < edges->rows * edges->cols; at += 7) {
        cells[at] = 1; /* The rows are then dense enough for bitmaps. */
    }
    graph_array dense =
        graph_array_matrix(cells, edges->rows, edges->cols, GRAPH_FLOAT32, GRAPH_HOST);
    graph_matrix *rows = NULL;
    graph_status status = variant >= DENSE_NEIGHBORS
                              ? graph_matrix_wrap_array(context, &dense, &rows)
                              : graph_matrix_wrap_csr(context, given->csr, &rows);
    if (status == GRAPH_OK && (variant == DENSE_SURVEYED || variant == DENSE_PACKED)) {
        status = graph_testing_set(
            context, variant == DENSE_PACKED ? "pairwise_least_side" : "survey_least_queries", 0);
    }
    if (status == GRAPH_OK) {
        answer found;
        status = question_try(context, &QUESTIONS[variant], rows, NULL, &found);
        keep_answer(&found, made);
    }
    graph_matrix_destroy(rows);
    free(cells);
    return status;
}

/* Takes the edges as points in space. The threshold is put back only after a success, since that
 * would clear the message of a failure. */
static graph_status search_by_tree(graph_context *context, const operands *given, int variant,
                                   outcome *made) {
    static const question questions[] = {
        {NEIGHBORS_BY_INDEX, 4, .metric = GRAPH_METRIC_EUCLIDEAN},
        {LISTS, 0, GRAPH_METRIC_MANHATTAN, .limited = true, .threshold = 9, .first_row = 1}};
    const edge_list *edges = given->edges;
    int64_t count = edges->count + 5; /* so that even without edges a row has 4 neighbours */
    float *cells = host_new(3 * count, sizeof *cells);
    for (int64_t at = 0; at < edges->count; at++) {
        cells[3 * at] = (float)edges->from[at];
        cells[3 * at + 1] = (float)edges->to[at];
        cells[3 * at + 2] = edges->weights[at];
    }
    graph_array points = graph_array_matrix(cells, count, 3, GRAPH_FLOAT32, GRAPH_HOST);
    graph_matrix *rows = NULL;
    ASSERT_OK(context, graph_testing_set(context, "tree_at_any_cost", 1));
    graph_status status = graph_matrix_wrap_array(context, &points, &rows);
    if (status == GRAPH_OK) {
        answer found;
        status = question_try(context, &questions[variant], rows, NULL, &found);
        keep_answer(&found, made);
    }
    graph_matrix_destroy(rows);
    free(cells);
    return status == GRAPH_OK ? graph_testing_set(context, "tree_at_any_cost", 0) : status;
}

/* One full sparse column with a row for each vertex, which is searched as a dense copy. */
static graph_status search_full_rows(graph_context *context, const operands *given, int variant,
                                     outcome *made) {
    (void)variant;
    int64_t count = given->edges->rows;
    int64_t *starts = host_new(count + 1, sizeof *starts);
    int32_t *zeros = host_new(count, sizeof *zeros);
    for (int64_t row = 0; row < count; row++) {
        starts[row + 1] = row + 1;
    }
    graph_array column = graph_array_vector(starts + 1, count, GRAPH_INT64, GRAPH_HOST);
    graph_array offsets = graph_array_vector(starts, count + 1, GRAPH_INT64, GRAPH_HOST);
    graph_array indices = graph_array_vector(zeros, count, GRAPH_INT32, GRAPH_HOST);
    graph_csr *store = NULL;
    graph_matrix *rows = NULL;
    ASSERT_OK(context, graph_testing_set(context, "spread_least_queries", 0));
    graph_status status = graph_csr_create(context, count, 1, &offsets, &indices, &column, &store);
    status = status == GRAPH_OK ? graph_matrix_wrap_csr(context, store, &rows) : status;
    if (status == GRAPH_OK) {
        answer found;
        status = question_try(context, &QUESTIONS[SPARSE_NEIGHBORS], rows, NULL, &found);
        keep_answer(&found, made);
    }
    graph_matrix_destroy(rows);
    graph_csr_destroy(store);
    free(starts);
    free(zeros);
    return status == GRAPH_OK ? graph_testing_set(context, "spread_least_queries", INT32_MAX)
                              : status;
}

static graph_status compare_pairs(graph_context *context, const operands *given, int variant,
                                  outcome *made) {
    (void)variant;
    made->rows = given->edges->count;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    graph_array from = graph_array_vector(given->edges->from, made->rows, GRAPH_INT32, GRAPH_HOST);
    graph_array to = graph_array_vector(given->edges->to, made->rows, GRAPH_INT32, GRAPH_HOST);
    graph_array out = graph_array_vector(made->weights, made->rows, GRAPH_FLOAT64, GRAPH_HOST);
    graph_matrix *rows = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &rows);
    if (status == GRAPH_OK) {
        status = graph_similarity_pairs(context, rows, NULL, NULL, &from, &to, &out);
    }
    graph_matrix_destroy(rows);
    return status;
}

/* The outcome sums each list's values by their numbers of shared columns. */
static graph_status search_by_support(graph_context *context, const operands *given, int variant,
                                      outcome *made) {
    (void)variant;
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.top = 3;
    options.shrink = 2;
    graph_matrix *rows = NULL;
    graph_lists *lists = NULL;
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &rows);
    if (status == GRAPH_OK) {
        status = graph_similarity_lists(context, rows, NULL, &options, &lists);
    }
    if (status == GRAPH_OK) {
        graph_array offsets = graph_lists_offsets(lists);
        graph_array shared = graph_lists_shared(lists);
        graph_array values = graph_lists_values(lists);
        status = graph_csr_create(context, graph_lists_rows(lists), given->edges->cols + 1,
                                  &offsets, &shared, &values, &made->csr);
    }
    graph_lists_destroy(lists);
    graph_matrix_destroy(rows);
    return status;
}

static graph_status weigh_edges(graph_context *context, const operands *given, int variant,
                                outcome *made) {
    (void)variant;
    return graph_similarity_edges(context, given->csr, NULL, NULL, &made->csr);
}

/* The same rows serve as both shards. Variant 1 also folds the lists. */
static graph_status search_shards(graph_context *context, const operands *given, int variant,
                                  outcome *made) {
    graph_matrix *rows = NULL;
    graph_lists *lists[2] = {NULL};
    graph_share shard = {sizeof shard, given->edges->rows, 2 * given->edges->rows, NULL};
    graph_knn_options options = {sizeof options, .include_self = !variant, .p = 2, .share = &shard,
                                 .initialized = 1};
    graph_status status = graph_matrix_wrap_csr(context, given->csr, &rows);
    for (int step = 0; step < 2 && status == GRAPH_OK; step++) {
        status = graph_knn(context, rows, step > 0 ? rows : NULL, 4, &options, &lists[step]);
        shard.first_row = 0;
        shard.earlier = lists[0];
    }
    if (status == GRAPH_OK && variant) {
        graph_lists *unfolded = lists[1];
        graph_piece piece = {graph_lists_offsets(lists[0]), graph_lists_indices(lists[0]),
                             graph_lists_values(lists[0])};
        status = graph_lists_fold(context, unfolded, &piece, 0, &lists[1]);
        graph_lists_destroy(unfolded);
    }
    if (status == GRAPH_OK) {
        status = graph_csr_from_lists(context, lists[1], GRAPH_KIND_DISTANCE, &made->csr);
    }
    graph_lists_destroy(lists[0]);
    graph_lists_destroy(lists[1]);
    graph_matrix_destroy(rows);
    return status;
}

const operation SEARCH_OPERATIONS[] = {
    {"the top of sparse rows", search, SPARSE_TOP},
    {"a threshold on sparse rows", search, SPARSE_THRESHOLD},
    {"the upper top of sparse rows", search, SPARSE_UPPER},
    {"the matrix of sparse rows", search, SPARSE_MATRIX},
    {"neighbours of sparse rows", search, SPARSE_NEIGHBORS},
    {"neighbours of full sparse rows", search_full_rows, 0},
    {"neighbours of dense rows", search, DENSE_NEIGHBORS},
    {"an index of dense rows", search, DENSE_INDEX},
    {"dense rows within a radius", search, DENSE_RADIUS},
    {"neighbours of dense sets", search, DENSE_SETS},
    {"neighbours of surveyed rows", search, DENSE_SURVEYED},
    {"the matrix of packed rows", search, DENSE_PACKED},
    {"tiles of dense rows", search, DENSE_TILES},
    {"an index with a tree", search_by_tree, 0},
    {"a threshold through a tree", search_by_tree, 1},
    {"neighbours in two shards", search_shards, 0},
    {"folded lists of two shards", search_shards, 1},
    {"the top of shrunk similarities", search_by_support, 0},
    {"listed pairs", compare_pairs, 0},
    {"edges", weigh_edges, 0},
    {0},
};
