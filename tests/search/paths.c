/* Every path that sizes, threads or a memory limit choose gives the bytes of one CPU thread. */
#include "search/trial.h"

#include <stdlib.h>

static const route ROUTES[] = {
    {"by default", .threads = 2},
    {"in segments, batches and tiles",
     3,
     {{"search_segment", 130}, {"search_batch", 97}, {"search_tile", 1}}},
    {"with little room", 7, {{"search_capacity", 3}}},
    {"from the second filter", 16, {{"search_skipped_filters", 1}}},
    /* The rest are for the long case. */
    {"from the third filter", 2, {{"search_skipped_filters", 2}}},
    {"with no filter", 3, {{"search_skipped_filters", 9}}},
    {"in segments with little room",
     2,
     {{"search_segment", 70}, {"search_capacity", 1}, {"search_tile", 1}}},
};

static const question QUESTIONS[] = {
    {NEIGHBORS, .k = 6},
    {LISTS, .limited = true, .upper = true},
    {MATRIX, .first_row = 100, .row_count = 110},
    /* The rest are for the long case. */
    {NEIGHBORS_BY_INDEX, 80, .include_self = true, .weighted = true},
    {LISTS, .k = 3, .upper = true},
    {LISTS, 4, .limited = true, .first_row = 120, .row_count = 100},
    {TILES, .first_row = 90},
};

typedef struct plan {
    texture kind;
    form holding;
    graph_metric metric;
} plan;

/* Asks three of the questions. */
static void follow_routes(graph_context *context, plan made, int64_t routes, int64_t first) {
    dataset data = dataset_generate(280, 19, made.holding == SPARSE ? 30 : 95, made.kind, 23);
    dataset_add_odd_rows(&data);
    dataset_fit_metric(&data, made.metric);
    trial run = trial_begin(context, texture_name(made.kind), &data, made.holding, NULL, SPARSE);
    run.sample = 8;
    run.routes = ROUTES;
    run.route_count = routes;
    for (int64_t at = first; at < first + 3; at++) {
        trial_put(&run, made.metric, &QUESTIONS[at % COUNT(QUESTIONS)], 1);
    }
    trial_end(&run);
    free(data.cells);
}

BACKEND_TEST(search_same_bytes, on_every_path) {
    static const plan plans[] = {
        {FAR_CLUSTERS, DENSE, GRAPH_METRIC_EUCLIDEAN},
        {DUPLICATES, DENSE_ON_HOST, GRAPH_METRIC_COSINE},
        {PLAIN, DENSE, GRAPH_METRIC_CANBERRA},
        {DUPLICATES, SPARSE, GRAPH_METRIC_COSINE},
        {FEW_VALUES, SPARSE, GRAPH_METRIC_JACCARD},
        {NEAR_COPIES, SPARSE, GRAPH_METRIC_MANHATTAN},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        follow_routes(context, plans[at], 4, 0);
    }
}

BACKEND_TEST(large_search_same_bytes, on_every_path_in_every_metric) {
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        for (form holding = SPARSE; holding <= DENSE; holding++) {
            follow_routes(context, (plan){DUPLICATES, holding, metric}, COUNT(ROUTES),
                          3 * (int64_t)metric + holding);
        }
    }
}

/* Enough rows for several stages, so that the filters have a bound and reject rows. */
BACKEND_TEST(large_search_same_bytes, on_many_hostile_rows) {
    static const question questions[] = {
        {NEIGHBORS, .k = 15}, {NEIGHBORS, 4, .weighted = true}, {LISTS, 40, .limited = true}};
    static const route routes[] = {{"in small tiles", 0, {{"search_tile", 256}}},
                                   {"with no filter", 0, {{"search_skipped_filters", 9}}}};
    for (texture kind = PLAIN; kind < TEXTURES; kind++) {
        for (form holding = SPARSE; holding <= DENSE; holding++) {
            dataset rows = dataset_generate(1500, 24, holding == SPARSE ? 35 : 100, kind, 24);
            dataset queries = dataset_generate(8, 24, holding == SPARSE ? 35 : 100, kind, 24);
            for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
                dataset_fit_metric(&rows, metric);
                dataset_fit_metric(&queries, metric);
                trial run =
                    trial_begin(context, texture_name(kind), &queries, holding, &rows, holding);
                run.sample = 1;
                run.routes = routes;
                /* A GPU is compared with the CPU, which the second route has checked. */
                run.route_count = is_on_cpu(context) ? COUNT(routes) : 1;
                trial_put(&run, metric, questions, COUNT(questions));
                trial_end(&run);
            }
            free(rows.cells);
            free(queries.cells);
        }
    }
}

static void search_under_limit(graph_context *context, form holding, graph_metric metric) {
    static const question questions[] = {{NEIGHBORS, .k = 5},
                                         {NEIGHBORS_BY_INDEX, .k = 5},
                                         {LISTS, .limited = true},
                                         {.kind = TILES}};
    /* The rows take 7.7 MB as float32, and so does the whole result. */
    dataset rows = dataset_generate(40000, 48, holding == SPARSE ? 20 : 100, PLAIN, 25);
    dataset queries = dataset_generate(48, 48, 50, PLAIN, 26);
    trial run = trial_begin(context, "under a limit", &queries, holding, &rows, holding);
    run.sample = 2;
    int64_t limit = graph_context_memory_used(context) + (4 << 20);
    ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
    graph_context_reset_memory_peak(context);
    trial_put(&run, metric, questions, COUNT(questions));
    cr_expect_leq(graph_context_memory_peak(context), limit);
    ASSERT_OK(context, graph_context_set_memory_limit(context, 0));
    trial_end(&run);
    free(rows.cells);
    free(queries.cells);
}

BACKEND_TEST(search_same_bytes, when_rows_stream_under_a_memory_limit) {
    search_under_limit(context, DENSE_ON_HOST, GRAPH_METRIC_EUCLIDEAN);
    search_under_limit(context, DENSE_BY_COLUMNS, GRAPH_METRIC_MANHATTAN);
    search_under_limit(context, SPARSE, GRAPH_METRIC_COSINE);
}

/* The GPU has a filter for visits with few postings, which defers the others. */
static void search_lightly(graph_context *context, texture kind, graph_metric metric,
                           int64_t row_count) {
    static const route routes[] = {
        {"in several tiles", 2, {{"search_tile", 512}}},
        {"with any number of postings",
         2,
         {{"search_tile", 1024}, {"postings_light_percent", 10000}}},
    };
    const question questions[] = {
        {LISTS, 2, .row_count = row_count},
        {LISTS, 40, .distance = true, .row_count = row_count},
        {LISTS, .limited = true, .upper = true, .row_count = row_count},
    };
    dataset data = dataset_generate(2100, 300, 3, kind, 61);
    dataset_add_odd_rows(&data);
    dataset_fit_metric(&data, metric);
    trial run = trial_begin(context, texture_name(kind), &data, SPARSE, NULL, SPARSE);
    run.routes = routes;
    run.route_count = COUNT(routes);
    trial_put(&run, metric, questions, COUNT(questions));
    trial_end(&run);
    free(data.cells);
}

GPU_TEST(light_visits, give_the_bytes_of_the_cpu) {
    static const graph_metric metrics[] = {GRAPH_METRIC_COSINE, GRAPH_METRIC_TANIMOTO,
                                           GRAPH_METRIC_HELLINGER, GRAPH_METRIC_JENSENSHANNON};
    static const texture kinds[] = {PLAIN, FEW_VALUES, DUPLICATES, COLUMN_SCALES};
    for (int64_t at = 0; at < COUNT(metrics) * COUNT(kinds); at++) {
        search_lightly(context, kinds[at / COUNT(metrics)], metrics[at % COUNT(metrics)], 300);
    }
}

GPU_TEST(tour, of_light_visits) {
    search_lightly(context, DUPLICATES, GRAPH_METRIC_COSINE, 20);
}
