/* Real graphs, from the folder that GRAPH_CORPUS names. It has the files, and an expected.tsv with
 * `file`, `vertices`, `edges`, `self_loops`, `components`, `weighted` and `louvain_median`, the
 * median modularity of a peer's Louvain. */
#include "support/corpus.h"
#include "io/files.h"
#include "support/arrays.h"
#include "support/verdicts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SEEDS = 3
};

static const double MEAN_GAIN = 0.003;
static const double WORST_GAIN = -0.005;

/* As a user would: with no option, and with no weights if the reader calls them ambiguous. */
static graph_table *read_table(graph_context *context, const char *path, bool weighted) {
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, path, NULL, &table));
    if (!weighted && graph_table_ambiguity(table)[0]) {
        graph_table_destroy(table);
        graph_read_options options;
        graph_read_options_init(&options, sizeof options);
        options.weights = "none";
        ASSERT_OK(context, graph_table_read(context, path, &options, &table));
    }
    cr_expect_eq(graph_table_values(table).data != NULL, weighted, "%s: weights", path);
    return table;
}

static void expect_counts(graph_context *context, const graph_table *table, const graph_csr *graph,
                          const sheet *expected, const char *file) {
    static const char *const names[] = {"vertices", "edges", "self_loops", "components"};
    int64_t counts[] = {graph_csr_rows(graph), 0, 0, 0};
    graph_partition *components = NULL;
    ASSERT_OK(context, graph_csr_count_edges(context, graph, &counts[1], &counts[2]));
    ASSERT_OK(context, graph_components(context, graph, &components));
    counts[3] = graph_partition_count(components);
    graph_partition_destroy(components);
    graph_description about = {.size = sizeof about};
    ASSERT_OK(context, graph_table_describe(context, table, &about));
    int64_t described[] = {graph_table_rows(table), about.edges, about.self_loops,
                           about.components};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        int64_t right = strtoll(sheet_look_up(expected, file, names[i]), NULL, 10);
        cr_expect(counts[i] == right && described[i] == right,
                  "%s has %lld %s, and is described with %lld", file, (long long)counts[i],
                  names[i], (long long)described[i]);
    }
}

static void assert_cpu_agrees(graph_context *context, const graph_table *table, const char *file,
                              const graph_community_options *options,
                              const graph_partition *found) {
    graph_context *cpu = open_context("cpu");
    graph_csr *graph = NULL;
    graph_partition *expected = NULL;
    ASSERT_OK(cpu, graph_table_to_graph(cpu, table, GRAPH_MERGE_MAX, &graph));
    ASSERT_OK(cpu, graph_louvain(cpu, graph, options, &expected));
    assert_numbers(context, file, graph_partition_labels(found), graph_partition_labels(expected));
    cr_assert_eq(graph_partition_modularity(found), graph_partition_modularity(expected), "%s",
                 file);
    graph_partition_destroy(expected);
    graph_csr_destroy(graph);
    close_context(cpu);
}

/* Checks one graph, and gives its mean modularity less the peer's. */
static double check_graph(graph_context *context, const char *folder, const char *file,
                          const sheet *expected) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    graph_table *table =
        read_table(context, path, strcmp(sheet_look_up(expected, file, "weighted"), "yes") == 0);
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph));
    expect_counts(context, table, graph, expected, file);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    double sum = 0;
    for (options.seed = 0; options.seed < SEEDS; options.seed++) {
        graph_partition *communities = NULL;
        ASSERT_OK(context, graph_louvain(context, graph, &options, &communities));
        assert_valid_communities(context, file, graph, communities, options.resolution);
        if (!is_on_cpu(context)) {
            assert_cpu_agrees(context, table, file, &options, communities);
        }
        sum += graph_partition_modularity(communities);
        graph_partition_destroy(communities);
    }
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    return sum / SEEDS - strtod(sheet_look_up(expected, file, "louvain_median"), NULL);
}

static void check_corpus(const char *device) {
    const char *folder = corpus_folder("GRAPH_CORPUS");
    graph_context *context = open_context(device);
    static sheet expected;
    sheet_read(folder, "expected.tsv", &expected);
    double gains = 0;
    int graphs = expected.lines - 1;
    for (int line = 1; line <= graphs; line++) {
        const char *file = expected.cells[line][0];
        double gain = check_graph(context, folder, file, &expected);
        cr_log_info("%-32s %+.5f", file, gain);
        cr_expect_geq(gain, WORST_GAIN, "%s is %.5f below the peer", file, -gain);
        gains += gain;
    }
    cr_log_info("the mean of %d graphs is %+.5f", graphs, gains / graphs);
    cr_expect_geq(gains / graphs, MEAN_GAIN, "the mean gain is %.5f", gains / graphs);
    close_context(context);
}

Test(corpus_cpu, has_its_counts_and_beats_the_peer, .fini = scratch_remove) {
    check_corpus("cpu");
}

Test(corpus_cuda, has_its_counts_and_the_cpu_s_bytes, .fini = scratch_remove) {
    check_corpus("cuda");
}
