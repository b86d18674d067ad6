/* Real graphs, from the folder that GRAPH_CORPUS names. It has the files, and an expected.tsv with
 * `file`, `vertices`, `edges`, `self_loops`, `components`, `weighted`, and `louvain_median` and
 * `leiden_median`, the median modularity of a peer's Louvain and of its Leiden run to convergence.
 * Its `note` may give a known optimum. */
#include "support/corpus.h"
#include "io/files.h"
#include "support/arrays.h"
#include "support/verdicts.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef graph_status finder(graph_context *context, const graph_csr *graph,
                            const graph_community_options *options, graph_partition **out);

/* A method, and the least by which its modularity must pass the peer's. */
typedef struct standard {
    finder *find;
    graph_effort effort;
    int seeds;
    const char *column;
    double mean_gain;
    double worst_gain;
} standard;

static const standard LOUVAIN = {graph_louvain, GRAPH_EFFORT_DEFAULT, 3, "louvain_median", 0.003,
                                 -0.005};
static const standard LEIDEN = {graph_leiden, GRAPH_EFFORT_DEFAULT, 1, "leiden_median", -0.002,
                                -0.01};
static const standard BEST = {graph_leiden, GRAPH_EFFORT_BEST, 1, "leiden_median", 0.001, -0.002};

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
                              finder *find, const graph_community_options *options,
                              const graph_partition *found) {
    graph_context *cpu = open_context("cpu");
    graph_csr *graph = NULL;
    graph_partition *expected = NULL;
    ASSERT_OK(cpu, graph_table_to_graph(cpu, table, GRAPH_MERGE_MAX, &graph));
    ASSERT_OK(cpu, find(cpu, graph, options, &expected));
    assert_numbers(context, file, graph_partition_labels(found), graph_partition_labels(expected));
    cr_assert_eq(graph_partition_modularity(found), graph_partition_modularity(expected), "%s",
                 file);
    graph_partition_destroy(expected);
    graph_csr_destroy(graph);
    close_context(cpu);
}

static void expect_known_optimum(const sheet *expected, const char *file, double modularity) {
    static const char words[] = "the known optimum is ";
    const char *known = strstr(sheet_look_up(expected, file, "note"), words);
    cr_expect(!known || fabs(modularity - strtod(known + strlen(words), NULL)) < 1e-6,
              "%s gives %.6f, and %s", file, modularity, known);
}

/* Checks one graph, and gives its mean modularity less the peer's. */
static double check_graph(graph_context *context, const char *folder, const char *file,
                          const sheet *expected, const standard *bar) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    graph_table *table =
        read_table(context, path, strcmp(sheet_look_up(expected, file, "weighted"), "yes") == 0);
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph));
    expect_counts(context, table, graph, expected, file);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.effort = bar->effort;
    double sum = 0;
    for (options.seed = 0; options.seed < (uint64_t)bar->seeds; options.seed++) {
        graph_partition *communities = NULL;
        ASSERT_OK(context, bar->find(context, graph, &options, &communities));
        assert_valid_communities(context, file, graph, communities, options.resolution);
        if (!is_on_cpu(context)) {
            assert_cpu_agrees(context, table, file, bar->find, &options, communities);
        }
        if (bar->effort == GRAPH_EFFORT_BEST) {
            expect_known_optimum(expected, file, graph_partition_modularity(communities));
        }
        sum += graph_partition_modularity(communities);
        graph_partition_destroy(communities);
    }
    graph_csr_destroy(graph);
    graph_table_destroy(table);
    return sum / bar->seeds - strtod(sheet_look_up(expected, file, bar->column), NULL);
}

static void check_corpus(const char *device, const standard *bar) {
    const char *folder = corpus_folder("GRAPH_CORPUS");
    graph_context *context = open_context(device);
    static sheet expected;
    sheet_read(folder, "expected.tsv", &expected);
    double gains = 0;
    int graphs = expected.lines - 1;
    for (int line = 1; line <= graphs; line++) {
        const char *file = expected.cells[line][0];
        double gain = check_graph(context, folder, file, &expected, bar);
        cr_log_info("%-32s %+.5f", file, gain);
        cr_expect_geq(gain, bar->worst_gain, "%s is %.5f below the peer", file, -gain);
        gains += gain;
    }
    cr_log_info("the mean of %d graphs is %+.5f", graphs, gains / graphs);
    cr_expect_geq(gains / graphs, bar->mean_gain, "the mean gain is %.5f", gains / graphs);
    close_context(context);
}

Test(corpus_cpu, has_its_counts_and_beats_the_peer, .fini = scratch_remove) {
    check_corpus("cpu", &LOUVAIN);
}

Test(corpus_cuda, has_its_counts_and_the_cpu_s_bytes, .fini = scratch_remove) {
    check_corpus("cuda", &LOUVAIN);
}

Test(corpus_cpu, has_leiden_near_the_converged_peer, .fini = scratch_remove) {
    check_corpus("cpu", &LEIDEN);
}

Test(corpus_cuda, has_leiden_with_the_cpu_s_bytes, .fini = scratch_remove) {
    check_corpus("cuda", &LEIDEN);
}

Test(large_corpus_cpu, has_the_best_effort_above_the_converged_peer, .fini = scratch_remove) {
    check_corpus("cpu", &BEST);
}
