/* The GPU's filter for visits with few postings, and the visits that it defers. */
#include "search/trial.h"

#include <stdlib.h>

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
