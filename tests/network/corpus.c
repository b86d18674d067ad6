/* Every analytic on the real graphs of GRAPH_CORPUS, whose expected.tsv io/corpus.c describes. */
#include "support/corpus.h"
#include "io/files.h"
#include "support/analytics.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Betweenness is exact up to this many vertices, and sampled beyond. The reference takes minutes on
 * the largest, so those need GRAPH_FULL_SIZE=1. */
enum {
    EXACT_VERTICES = 2500,
    FULL_SIZE_EXACT_VERTICES = 20000,
    SAMPLES = 32
};

static graph_network *network_from(graph_context *context, const graph_table *table,
                                   graph_weighting meaning) {
    bool is_general = graph_table_symmetry(table) == GRAPH_GENERAL;
    graph_network_options options =
        network_options(is_general ? GRAPH_AS_LISTED : GRAPH_UNDIRECTED, meaning);
    graph_array sources = graph_table_row_indices(table);
    graph_array targets = graph_table_col_indices(table);
    graph_array weights = graph_table_values(table);
    graph_network *network = NULL;
    ASSERT_OK(context, graph_network_create(context, graph_table_rows(table), &sources, &targets,
                                            weights.data ? &weights : NULL, &options, &network));
    return network;
}

static void validate_table(graph_context *context, const char *file, const graph_table *table,
                           bool weighted, int64_t exact_vertices) {
    int64_t vertices = graph_table_rows(table);
    graph_network *network =
        network_from(context, table, weighted ? GRAPH_LENGTHS : GRAPH_UNWEIGHTED);
    for (int64_t source = 0; source < vertices; source += vertices / 3 + 1) {
        search_tree_free(valid_breadth_first(context, file, network, source));
        search_tree_free(valid_shortest_paths(context, file, network, source));
    }
    int64_t components = 0;
    free(valid_strong_components(context, file, network, &components));
    free(valid_cores(context, file, network));
    triangle_census census = valid_triangles(context, file, network);
    graph_betweenness_options options = betweenness_defaults();
    options.samples = vertices > exact_vertices ? SAMPLES : 0;
    free(valid_betweenness(context, file, network, &options));
    cr_log_info("%-32s %s, %lld strong components, %lld triangles", file,
                graph_network_is_directed(network) ? "directed" : "undirected",
                (long long)components, (long long)census.totals.triangles);
    triangle_census_free(census);
    graph_network_destroy(network);

    network = network_from(context, table, weighted ? GRAPH_STRENGTHS : GRAPH_UNWEIGHTED);
    free(valid_pagerank(context, file, network, NULL));
    graph_network_destroy(network);
}

static void validate_corpus(const char *device) {
    const char *folder = corpus_folder("GRAPH_CORPUS");
    const char *full_size = getenv("GRAPH_FULL_SIZE");
    int64_t exact_vertices =
        full_size && strcmp(full_size, "1") == 0 ? FULL_SIZE_EXACT_VERTICES : EXACT_VERTICES;
    graph_context *context = open_context(device);
    static sheet expected;
    sheet_read(folder, "expected.tsv", &expected);
    for (int line = 1; line < expected.lines; line++) {
        const char *file = sheet_cell(&expected, line, "file");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, file);
        graph_table *table = NULL;
        ASSERT_OK(context, graph_table_read(context, path, NULL, &table));
        validate_table(context, file, table,
                       strcmp(sheet_cell(&expected, line, "weighted"), "yes") == 0, exact_vertices);
        graph_table_destroy(table);
    }
    close_context(context);
}

Test(large_corpus_cpu, has_analytics_that_agree_with_the_reference, .fini = scratch_remove) {
    validate_corpus("cpu");
}

Test(large_corpus_cuda, has_analytics_that_agree_with_the_reference, .fini = scratch_remove) {
    validate_corpus("cuda");
}
