/* Helps to choose Leiden's resolution. For each of several resolutions, it prints the scores of the
 * communities and their adjusted Rand index against those of the previous resolution. A range over
 * which the communities change little points to real structure in the graph.
 *
 *     ./choose_resolution datasets/karate.mtx
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>

static const double RESOLUTIONS[] = {0.25, 0.5, 0.75, 1, 1.5, 2, 4};

static bool print_row(graph_context *context, const graph_csr *graph,
                      const graph_partition *communities, const graph_partition *previous) {
    graph_array labels = graph_partition_labels(communities);
    graph_array previous_labels = graph_partition_labels(previous);
    graph_agreement agreement = {.size = sizeof agreement};
    graph_scores *scores = NULL;
    /* Every partition is scored at resolution 1, so that the modularities can be compared. */
    bool failed = graph_score(context, graph, &labels, 1, &scores) ||
                  graph_labels_compare(context, &labels, &previous_labels, &agreement);
    if (!failed) {
        printf("%g\t%" PRId64 "\t%.4f\t%.4f\t%.4f\n", graph_partition_resolution(communities),
               graph_scores_count(scores), graph_scores_modularity(scores),
               graph_scores_coverage(scores), agreement.ari);
    }
    graph_scores_destroy(scores);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s GRAPH\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *graph = NULL;
    graph_partition *all = NULL;
    graph_array resolutions = graph_array_vector(
        RESOLUTIONS, sizeof RESOLUTIONS / sizeof *RESOLUTIONS, GRAPH_FLOAT64, GRAPH_HOST);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.resolutions = &resolutions;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph) ||
                  graph_leiden(context, graph, &options, &all);
    if (!failed) {
        puts("resolution\tcommunities\tmodularity\tcoverage\tari");
    }
    const graph_partition *previous = all;
    for (int64_t index = 0; !failed && index < graph_partition_resolution_count(all); index++) {
        const graph_partition *communities = graph_partition_at_resolution(all, index);
        failed = print_row(context, graph, communities, previous);
        previous = communities;
    }
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_partition_destroy(all);
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
