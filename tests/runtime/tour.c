/* Launches every kernel and takes every size-dependent path, in few enough launches for racecheck.
 * tests/run-on-gpu fails if a kernel is missed. The suite `tour` has more cases in network/tour.c,
 * layout/same_bytes.c, pca/paths.c, preprocess/markers.c and preprocess/columns.c. */
#include "search/trial.h"
#include "support/paths.h"
#include "support/snapshot.h"

#include <stdlib.h>

/* These limits on row lengths send some of a small graph's rows to each kernel. */
static const path BY_CLASS = {"every class", 2, {2, 4, 7, 12, 20}, 7, UNCAPPED, 0, 0};
static const path MIXED = {"every class mixed", 2, {2, 4, 7, 12, 20}, 7, 0, 0, UNCAPPED};
static const recipe NARROW_SUMS = {"small integers", 80, 220, SMALL_INTEGERS, {50, 17}};
static const recipe WIDE_SUMS = {"reals", 80, 220, REALS, {50, 17}};

BACKEND_TEST(tour, of_the_store) {
    static const recipe wide_keys = {"keys of over 32 bits", 66000, 200, REALS, {40}};
    expect_cpu_bytes(context, &wide_keys, STORE_OPERATIONS, &MIXED, 1);
    expect_cpu_bytes(context, &WIDE_SUMS, STORE_OPERATIONS, &BY_CLASS, 1);
    expect_cpu_bytes(context, &NARROW_SUMS, STORE_OPERATIONS, &MIXED, 1);
}

BACKEND_TEST(tour, of_communities_by_class_in_32_bits) {
    expect_cpu_bytes(context, &NARROW_SUMS, QUICK_COMMUNITY_OPERATIONS, &BY_CLASS, 1);
}

BACKEND_TEST(tour, of_communities_by_class_in_64_bits) {
    expect_cpu_bytes(context, &WIDE_SUMS, QUICK_COMMUNITY_OPERATIONS, &BY_CLASS, 1);
}

BACKEND_TEST(tour, of_communities_mixed_in_32_bits) {
    expect_cpu_bytes(context, &NARROW_SUMS, QUICK_COMMUNITY_OPERATIONS, &MIXED, 1);
}

BACKEND_TEST(tour, of_communities_mixed_in_64_bits) {
    expect_cpu_bytes(context, &WIDE_SUMS, QUICK_COMMUNITY_OPERATIONS, &MIXED, 1);
}

/* Every row fits one kernel here, and the dense graph's communities are connected from samples. */
BACKEND_TEST(tour, of_communities_with_a_pass_in_one_kernel) {
    static const path one_kernel = {
        "a pass in one kernel", 2, {8, 16, 24, UNCAPPED, UNCAPPED}, UNCAPPED, 0, 0, UNCAPPED};
    static const recipe dense = {"dense and unweighted", 80, 600, UNWEIGHTED, {50}};
    expect_cpu_bytes(context, &dense, QUICK_COMMUNITY_OPERATIONS, &one_kernel, 1);
    expect_cpu_bytes(context, &WIDE_SUMS, QUICK_COMMUNITY_OPERATIONS, &one_kernel, 1);
}

BACKEND_TEST(tour, of_communities_in_chunks) {
    ASSERT_OK(context, graph_testing_set(context, "chunk_entries", 300));
    expect_cpu_bytes(context, &WIDE_SUMS, QUICK_COMMUNITY_OPERATIONS, &MIXED, 1);
}

BACKEND_TEST(tour, of_graphs_and_votes) {
    ASSERT_OK(context, graph_testing_set(context, "snn_wedges", 2000));
    ASSERT_OK(context, graph_testing_set(context, "probability_elements", 500));
    expect_cpu_bytes(context, &WIDE_SUMS, NEIGHBOR_OPERATIONS, &BY_CLASS, 1);
}

/* PCA's bytes are the same only on one back end. */
BACKEND_TEST(tour, of_the_pipeline) {
    edge_list edges = edges_generate(&WIDE_SUMS);
    operands given = operands_new(context, &edges);
    for (const operation *call = PIPELINE_OPERATIONS; call->name; call++) {
        snapshot first = snapshot_of(context, call, &given, "at first");
        expect_same_bytes(&first, snapshot_of(context, call, &given, "again"), call->name, "again");
        snapshot_free(&first);
    }
    operands_free(&given);
    edges_free(&edges);
}

BACKEND_TEST(tour, of_the_calls_that_search) {
    expect_cpu_bytes(context, &WIDE_SUMS, SEARCH_OPERATIONS, &BY_CLASS, 1);
}

typedef struct stop {
    question asked;
    form holding;
    texture kind;
    const route *way;
} stop;

static const route AS_IT_IS = {"by default", .threads = 2};
static const route SECOND_FILTER = {"from the second filter", 2, {{"search_skipped_filters", 1}}};
static const route NO_FILTER = {"with no filter", 2, {{"search_skipped_filters", 9}}};
static const route IN_SEGMENTS = {
    "in segments", 2, {{"search_segment", 150}, {"search_batch", 5}, {"search_tile", 1}}};
static const route LITTLE_ROOM = {"with little room", 2, {{"search_capacity", 3}}};
static const route PROBING = {"by probes", 2, {{"recall_at_any_cost", 1}}};

static void search_at(graph_context *context, const stop *place, int64_t queries, int64_t rows,
                      int64_t cols) {
    int percent = place->holding == SPARSE ? 30 : 100;
    dataset a = dataset_generate(queries, cols, percent, place->kind, 41);
    dataset b = dataset_generate(rows, cols, percent, place->kind, 41);
    trial run = trial_begin(context, "the tour", &a, place->holding, &b, place->holding);
    ASSERT_OK(run.cpu, graph_testing_set(run.cpu, "recall_at_any_cost", 1));
    run.sample = 9;
    run.routes = place->way;
    run.route_count = 1;
    trial_put(&run, place->asked.metric, &place->asked, 1);
    trial_end(&run);
    free(a.cells);
    free(b.cells);
}

BACKEND_TEST(tour, of_the_filters) {
    static const stop stops[] = {
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, PLAIN, &SECOND_FILTER},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN, .weighted = true},
         DENSE,
         PLAIN,
         &SECOND_FILTER},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, DUPLICATES, &LITTLE_ROOM},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_DOT}, DENSE_ON_HOST, PLAIN, &IN_SEGMENTS},
        {{NEIGHBORS, 40, .metric = GRAPH_METRIC_MANHATTAN}, DENSE, PLAIN, &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_CHEBYSHEV}, DENSE, PLAIN, &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_CANBERRA}, DENSE, PLAIN, &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_HAMMING}, DENSE, FEW_VALUES, &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_BRAYCURTIS}, DENSE, PLAIN, &NO_FILTER},
        {{NEIGHBORS, 300, .metric = GRAPH_METRIC_COSINE}, DENSE, PLAIN, &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_COSINE}, SPARSE, PLAIN, &IN_SEGMENTS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_JACCARD}, SPARSE, DUPLICATES, &LITTLE_ROOM},
        {{LISTS, .metric = GRAPH_METRIC_MANHATTAN, .limited = true}, SPARSE, PLAIN, &AS_IT_IS},
        {{MATRIX, .metric = GRAPH_METRIC_COSINE}, SPARSE, PLAIN, &IN_SEGMENTS},
        {{MATRIX, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, PLAIN, &AS_IT_IS},
        {{PAIRS, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, PLAIN, &AS_IT_IS},
    };
    for (int64_t at = 0; at < COUNT(stops); at++) {
        search_at(context, &stops[at], 9, 330, 19);
    }
}

BACKEND_TEST(tour, of_the_tree) {
    static const route by_tree = {"by a tree", 2, {{"tree_at_any_cost", 1}}};
    static const question questions[] = {
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN},
        {NEIGHBORS, 70, .metric = GRAPH_METRIC_EUCLIDEAN, .weighted = true},
        {LISTS, .metric = GRAPH_METRIC_SQEUCLIDEAN, .limited = true},
        {LISTS, 2, .metric = GRAPH_METRIC_MANHATTAN, .limited = true},
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_CHEBYSHEV},
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_MINKOWSKI},
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_HAVERSINE},
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_COSINE},
    };
    for (int64_t at = 0; at < COUNT(questions); at++) {
        search_at(context, &(stop){questions[at], DENSE, PLAIN, &by_tree}, 9, 1100, 2);
    }
    search_at(context, &(stop){questions[0], DENSE, PLAIN, &by_tree}, 9, 1100, 3);
}

BACKEND_TEST(tour, of_float64_rows) {
    static const stop stops[] = {
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, .way = &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_MANHATTAN}, DENSE_ON_HOST, .way = &IN_SEGMENTS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_BRAYCURTIS}, DENSE, .way = &NO_FILTER},
        {{MATRIX, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, .way = &AS_IT_IS},
        {{NEIGHBORS, 3, .metric = GRAPH_METRIC_HAMMING}, SPARSE, .way = &AS_IT_IS},
        {{MATRIX, .metric = GRAPH_METRIC_CHEBYSHEV}, SPARSE, .way = &AS_IT_IS},
        {{PAIRS, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, .way = &AS_IT_IS},
    };
    dataset points = dataset_generate_fine(9, 19, MAP_POINTS, 41);
    dataset sparse = dataset_generate(9, 19, 30, PLAIN, 41);
    dataset rows = dataset_generate_fine(330, 19, MAP_POINTS, 42);
    for (const stop *place = stops; place < stops + COUNT(stops); place++) {
        bool is_sparse = place->holding == SPARSE;
        trial run = trial_begin(context, "the tour", is_sparse ? &sparse : &points, place->holding,
                                &rows, is_sparse ? DENSE : place->holding);
        run.routes = place->way;
        run.route_count = 1;
        trial_put(&run, place->asked.metric, &place->asked, 1);
        trial_end(&run);
    }
    free(points.doubles);
    free(sparse.cells);
    free(rows.doubles);
}

BACKEND_TEST(tour, of_well_filled_sparse_rows) {
    static const route spread = {"spread", 2, {{"spread_least_queries", 0}}};
    static const stop place = {
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_COSINE}, SPARSE, PLAIN, &spread};
    search_at(context, &place, 9, 330, 19);
}

BACKEND_TEST(tour, of_places) {
    static const stop place = {
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_HAVERSINE}, DENSE, PLAIN, &AS_IT_IS};
    search_at(context, &place, 9, 330, 2);
}

/* A product has a kernel for each 16 columns up to 128, and one for more. */
static void search_at_every_width(graph_context *context, const stop *place, int64_t queries,
                                  int64_t rows) {
    for (int64_t cols = 10; cols < 150; cols += 16) {
        search_at(context, place, queries, rows, cols);
    }
}

BACKEND_TEST(tour, of_the_products) {
    static const route no_tree = {"without a tree", 2, {{"tree_width", 0}}};
    static const stop place = {
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_EUCLIDEAN}, DENSE, PLAIN, &no_tree};
    search_at_every_width(context, &place, 5, 140);
}

BACKEND_TEST(tour, of_the_symmetric_products) {
    static const route mirrored = {
        "by symmetry",
        2,
        {{"search_mirror_work", 0}, {"search_tiled_queries", 0}, {"search_speculation_rows", 0}}};
    for (int64_t cols = 10; cols < 150; cols += 16) {
        dataset rows = dataset_generate(140, cols, 100, PLAIN, 41);
        trial run = trial_begin(context, "the tour", &rows, DENSE, NULL, DENSE);
        run.sample = 9;
        run.routes = &mirrored;
        run.route_count = 1;
        trial_put(&run, GRAPH_METRIC_COSINE, &(question){NEIGHBORS, .k = 3}, 1);
        trial_end(&run);
        free(rows.cells);
    }
}

BACKEND_TEST(tour, of_the_probes) {
    static const stop place = {
        {NEIGHBORS, 4, .metric = GRAPH_METRIC_EUCLIDEAN, .recall = 0.3}, DENSE, PLAIN, &PROBING};
    search_at_every_width(context, &place, 1100, 1100);
    static const route refining = {
        "refining each stage", 2, {{"recall_at_any_cost", 1}, {"ivf_deferred_width", 1000}}};
    search_at(context, &(stop){place.asked, DENSE, PLAIN, &refining}, 70, 1100, 140);
    static const stop lookup = {
        {NEIGHBORS_BY_INDEX, 4, .metric = GRAPH_METRIC_EUCLIDEAN, .recall = 0.3},
        DENSE,
        PLAIN,
        &PROBING};
    search_at(context, &lookup, 5, 1100, 10);
}
