/* Sparse searches that the sums of a tile do not bound closely, and sparse rows that are searched
 * as dense ones. Each must give the bytes of the pair function alone. */
#include "search/trial.h"

#include <stdlib.h>

static void try_routes(graph_context *context, const dataset *queries, form holding,
                       const dataset *rows, const question *asked) {
    static const route routes[] = {
        {"with no filter", 2, {{"search_skipped_filters", 9}}},
        {"by default", .threads = 2},
        {"in tiles and segments", 3, {{"search_tile", 128}, {"search_segment", 200}}},
        {"as dense rows", 2, {{"spread_least_queries", 0}}},
    };
    trial run = trial_begin(context, "sparse bounds", queries, holding, rows, SPARSE);
    run.sample = 2;
    run.routes = routes;
    run.route_count = COUNT(routes);
    trial_put(&run, asked->metric, asked, 1);
    trial_end(&run);
}

BACKEND_TEST(sparse_bounds, of_shares_in_a_norm_lose_no_neighbour) {
    static const texture kinds[] = {PLAIN, FEW_VALUES, NEAR_COPIES, COLUMN_SCALES, ROW_SCALES};
    static const question questions[] = {
        {NEIGHBORS, 3, .metric = GRAPH_METRIC_CHEBYSHEV},
        {NEIGHBORS, 3, GRAPH_METRIC_CHEBYSHEV, .weighted = true},
        {NEIGHBORS, 3, GRAPH_METRIC_MINKOWSKI, .p = 1.01},
        {NEIGHBORS, 3, GRAPH_METRIC_MINKOWSKI, .p = 3},
        {NEIGHBORS, 0, GRAPH_METRIC_MINKOWSKI, .p = 64, .limited = true},
        {NEIGHBORS, 3, GRAPH_METRIC_MINKOWSKI, .p = 500},
    };
    for (int64_t kind = 0; kind < COUNT(kinds); kind++) {
        dataset rows = dataset_generate(260, 24, 12, kinds[kind], 31);
        dataset_add_odd_rows(&rows);
        dataset queries = dataset_of(20, rows.cols, rows.cells);
        for (int64_t at = 0; at < COUNT(questions); at++) {
            try_routes(context, &queries, SPARSE, &rows, &questions[at]);
        }
        free(queries.cells);
        free(rows.cells);
    }
}

/* Full rows share every column, so their first tile finds no bound and their buffers overflow. The
 * widest have too many entries for their shares to be summed. */
BACKEND_TEST(sparse_bounds, of_shares_hold_in_full_and_in_long_rows) {
    static const int64_t shapes[][2] = {{1500, 6}, {9, 13000}, {9, 1 << 16}};
    static const texture kinds[] = {PLAIN, ALL_EQUAL};
    for (int64_t at = 0; at < COUNT(shapes) * COUNT(kinds); at++) {
        const int64_t *shape = shapes[at / 2];
        dataset rows = dataset_generate(shape[0], shape[1], 100, kinds[at % 2], 35);
        dataset queries = dataset_of(2, rows.cols, rows.cells);
        try_routes(context, &queries, SPARSE, &rows,
                   &(question){NEIGHBORS, 3, .metric = GRAPH_METRIC_CHEBYSHEV});
        try_routes(context, &queries, SPARSE, &rows,
                   &(question){NEIGHBORS, 3, .metric = GRAPH_METRIC_MINKOWSKI});
        free(queries.cells);
        free(rows.cells);
    }
}

BACKEND_TEST(sparse_bounds, of_long_lists_come_from_the_first_rows) {
    dataset queries = dataset_generate(3, 40, 8, PLAIN, 32);
    dataset rows = dataset_generate(8500, 40, 8, PLAIN, 33);
    for (int64_t k = 300; k < 1500; k += 730) {
        question asked = {NEIGHBORS, k, .metric = GRAPH_METRIC_COSINE};
        try_routes(context, &queries, SPARSE, &rows, &asked);
        asked.limited = true;
        try_routes(context, &queries, SPARSE, &rows, &asked);
    }
    free(queries.cells);
    free(rows.cells);
}

BACKEND_TEST(sparse_bounds, give_way_to_dense_filters_in_well_filled_rows) {
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        for (int kind = 0; kind < 3; kind++) {
            dataset rows =
                dataset_generate(90, 12, kind == 0 ? 95 : 35, kind == 1 ? FEW_VALUES : PLAIN, 34);
            dataset_fit_metric(&rows, metric);
            dataset queries = dataset_of(10, rows.cols, rows.cells);
            question asked = {(metric + kind) % 2 ? LISTS : NEIGHBORS_BY_INDEX, 80,
                              .metric = metric};
            if (kind == 2) {
                try_routes(context, &queries, DENSE_ON_HOST, &rows, &asked);
            } else {
                try_routes(context, &rows, SPARSE, NULL, &asked);
            }
            free(queries.cells);
            free(rows.cells);
        }
    }
}
