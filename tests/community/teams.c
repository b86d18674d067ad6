/* A team of any size reads a file in parts, and finds what one process finds in the whole. */
#include "io/files.h"
#include "support/snapshot.h"
#include "support/thread_team.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(teams_cpu, .fini = scratch_remove);
TestSuite(teams_cuda, .fini = scratch_remove);
TestSuite(large_teams_cpu, .fini = scratch_remove);
TestSuite(large_teams_cuda, .fini = scratch_remove);

typedef struct job {
    const char *path;
    const char *weights;
    graph_merge merge;
    bool leiden;
    graph_community_options options;
    int64_t chunk_entries;   /* for the odd ranks */
    int64_t fail_allocation; /* on the last rank */

    graph_table *tables[MOST_RANKS];
    outcome made[MOST_RANKS];
} job;

static job job_for(const char *path) {
    job work = {.path = path};
    graph_community_options_init(&work.options, sizeof work.options);
    work.options.effort = GRAPH_EFFORT_FAST;
    work.options.keep_levels = 1;
    return work;
}

static graph_read_options read_options(const job *work) {
    return (graph_read_options){
        .size = sizeof(graph_read_options), .expect = GRAPH_EXPECT_GRAPH, .weights = work->weights};
}

static void note_counts(outcome *made, const int64_t *counts) {
    for (int at = 0; at < 3; at++) {
        made->numbers[at] = (double)counts[at];
    }
}

static graph_status run_part(graph_context *context, const graph_team *team, void *state) {
    job *work = state;
    graph_table **table = &work->tables[team->rank];
    graph_read_options reading = read_options(work);
    graph_shard *shard = NULL;
    int64_t counts[3] = {0};
    graph_status status = graph_table_read_part(context, work->path, &reading, team, table);
    status = status ? status : graph_table_to_shard(context, *table, work->merge, team, &shard);
    status = status ? status : graph_shard_count(context, shard, counts, counts + 1, counts + 2);
    status = status ? status
                    : (work->leiden ? graph_shard_leiden : graph_shard_louvain)(
                          context, shard, &work->options, &work->made[team->rank].partition);
    note_counts(&work->made[team->rank], counts);
    graph_shard_destroy(shard);
    return status;
}

static graph_status run_whole(graph_context *context, const job *work, graph_table **table,
                              outcome *made) {
    graph_read_options reading = read_options(work);
    graph_csr *graph = NULL;
    graph_partition *components = NULL;
    int64_t counts[3] = {0};
    graph_status status = graph_table_read(context, work->path, &reading, table);
    status = status ? status : graph_table_to_graph(context, *table, work->merge, &graph);
    status = status ? status : graph_csr_count_edges(context, graph, counts, counts + 1);
    status = status ? status : graph_components(context, graph, &components);
    status = status ? status
                    : (work->leiden ? graph_leiden : graph_louvain)(context, graph, &work->options,
                                                                    &made->partition);
    counts[2] = graph_partition_count(components);
    note_counts(made, counts);
    graph_partition_destroy(components);
    graph_csr_destroy(graph);
    return status;
}

static void open_ranks(const graph_context *like, const job *work, int ranks,
                       graph_context **contexts) {
    for (int rank = 0; rank < ranks; rank++) {
        /* On a GPU, the third rank shows that the devices may differ. */
        graph_context *context = open_context(rank == 2 ? "cpu" : graph_context_device(like));
        ASSERT_OK(context, graph_context_set_threads(context, 1));
        ASSERT_OK(context, graph_testing_set(context, "shared_entries", 150));
        ASSERT_OK(context,
                  graph_testing_set(context, "chunk_entries", rank % 2 * work->chunk_entries));
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation",
                                             rank == ranks - 1 ? work->fail_allocation : 0));
        contexts[rank] = context;
    }
}

static void close_ranks(job *work, int ranks, graph_context **contexts) {
    for (int rank = 0; rank < ranks; rank++) {
        outcome_free(&work->made[rank]);
        graph_table_destroy(work->tables[rank]);
        close_context(contexts[rank]);
    }
}

static void expect_same_ids(const graph_table *whole, const graph_table *part, const char *label) {
    cr_assert_eq(graph_table_rows(part), graph_table_rows(whole), "%s", label);
    cr_expect_eq(graph_table_warning_count(part), graph_table_warning_count(whole), "%s", label);
    for (int64_t row = 0; row < graph_table_rows(whole); row++) {
        char ids[2][64];
        graph_table_row_id(whole, row, ids[0], sizeof ids[0]);
        graph_table_row_id(part, row, ids[1], sizeof ids[1]);
        cr_assert_str_eq(ids[1], ids[0], "%s", label);
    }
}

/* The whole file must succeed if `words` is NULL, and else fail with them. Gives the most entries
 * that a rank's table has. */
static int64_t expect_as_alone(const graph_context *like, job work, int ranks, const char *words) {
    graph_context *cpu = open_context("cpu");
    graph_table *whole = NULL;
    outcome alone = {0};
    ASSERT_FAILS(cpu, run_whole(cpu, &work, &whole, &alone), words ? GRAPH_ERROR_DATA : GRAPH_OK,
                 words ? words : "");
    char label[256];
    snprintf(label, sizeof label, "%s on %d ranks", strrchr(work.path, '/'), ranks);
    graph_context *contexts[MOST_RANKS];
    open_ranks(like, &work, ranks, contexts);
    graph_status status = GRAPH_OK;
    int failed = team_run(contexts, ranks, run_part, &work, &status);
    cr_assert_str_eq(failed < 0 ? "" : graph_context_error(contexts[failed]),
                     graph_context_error(cpu), "%s: '%s'", label,
                     failed < 0 ? "" : graph_context_error(contexts[failed]));
    snapshot expected = snapshot_take(cpu, &alone);
    int64_t most = 0;
    for (int rank = 0; rank < ranks && !words; rank++) {
        expect_same_ids(whole, work.tables[rank], label);
        expect_same_bytes(&expected, snapshot_take(contexts[rank], &work.made[rank]), "a team",
                          label);
        work.made[rank] = (outcome){0};
        int64_t entries = graph_table_entries(work.tables[rank]);
        most = entries > most ? entries : most;
    }
    snapshot_free(&expected);
    close_ranks(&work, ranks, contexts);
    graph_table_destroy(whole);
    close_context(cpu);
    return most;
}

/* Writes a line for each entry by `format`, which takes the two ends from 1 and the weight. A "%d"
 * in `head` stands for the number of entries. */
static const char *write_edges(const char *name, const recipe *plan, const char *head,
                               const char *format, const char *tail) {
    edge_list edges = edges_generate(plan);
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    cr_assert_not_null(file);
    fprintf(file, head, (int)edges.count);
    for (int64_t at = 0; at < edges.count; at++) {
        fprintf(file, format, edges.from[at] + 1, edges.to[at] + 1,
                edges.weighted ? edges.weights[at] : 1.0);
    }
    fputs(tail, file);
    cr_assert_eq(fclose(file), 0);
    edges_free(&edges);
    return path;
}

static const recipe PATTERN = {"unweighted", 420, 1100, UNWEIGHTED, {300, 64}};
static const recipe WEIGHTED = {"reals", 300, 900, REALS, {260, 21}};
static const recipe SMALL = {"small integers", 60, 120, SMALL_INTEGERS, {20}};
#define BANNER "%%%%MatrixMarket matrix coordinate "

BACKEND_TEST(teams, of_any_size_find_the_same_communities) {
    job work = job_for(write_edges("pattern.txt", &PATTERN, "", "%d %d\n", ""));
    static const int sizes[] = {1, 2, 3, 8};
    for (int64_t at = 0; at < COUNT(sizes); at++) {
        work.leiden = at % 2 == 0;
        int64_t most = expect_as_alone(context, work, sizes[at], NULL);
        cr_expect_lt(most * sizes[at], 2500, "a rank holds more than its part");
    }
    work = job_for(write_edges("weighted.txt", &WEIGHTED, "", "%d %d %.9g\n", ""));
    work.options.effort = GRAPH_EFFORT_DEFAULT;
    work.chunk_entries = 100;
    expect_as_alone(context, work, 3, NULL);
}

BACKEND_TEST(large_teams, solve_regions_as_one_process_does) {
    job work = job_for(write_edges("small.txt", &SMALL, "", "%d %d %g\n", ""));
    work.options.effort = GRAPH_EFFORT_BEST;
    expect_as_alone(context, work, 2, NULL);
}

BACKEND_TEST(teams, find_the_same_communities_by_cpm) {
    static const recipe isolated = {"isolated vertices", 900, 400, EIGHTHS, {0}};
    const char *const paths[] = {
        write_edges("isolated.mtx", &isolated, BANNER "real general\n900 900 %d\n", "%d %d %g\n",
                    ""),
        /* The first has a weight that must be capped, and the second a loop that outweighs all. */
        write_edges("heavy.txt", &WEIGHTED, "", "%d %d %.9g\n", "7 299 1e9\n"),
        write_edges("loop.txt", &WEIGHTED, "", "%d %d %.9g\n", "299 299 1e30\n")};
    for (int64_t at = 0; at < COUNT(paths); at++) {
        job work = job_for(paths[at]);
        work.leiden = true;
        work.chunk_entries = 100;
        work.options.objective = GRAPH_OBJECTIVE_CPM;
        work.options.resolution = at == 1 ? 0.05 : GRAPH_RESOLUTION_DEFAULT;
        expect_as_alone(context, work, 3, NULL);
    }
}

Test(teams_cpu, merge_two_directions_as_one_process_does) {
    graph_context *context = open_context("cpu");
    const char *const paths[] = {
        write_edges("weights.txt", &SMALL, "", "%d %d %g\n", ""),
        write_edges("repeats.mtx", &SMALL, BANNER "pattern general\n60 60 %d\n", "%d %d\n", "")};
    for (int64_t at = 0; at < COUNT(paths); at++) {
        job work = job_for(paths[at]);
        for (work.merge = GRAPH_MERGE_MAX; work.merge <= GRAPH_MERGE_MUTUAL; work.merge++) {
            expect_as_alone(context, work, 3, NULL);
        }
    }
    close_context(context);
}

/* What is odd in each file is at its end, where only the last rank sees it. */
Test(teams_cpu, read_each_kind_of_file_as_one_process_does) {
    static const struct {
        const char *name, *head, *format, *tail, *weights, *words;
    } files[] = {
        {"no_newline.txt", "# A comment\n", "%d\t%d\n", "61\t62", NULL, NULL},
        {"gaps.csv", "\xEF\xBB\xBFsource,target\r\n", "%d,%d000\r\n", "", NULL, NULL},
        {"far_apart.txt", "", "%d %d\n", "5 2000000000\n", NULL, NULL},
        {"one_long_id.txt", "", "%d %d\n", "5 20000000000\n", NULL, NULL},
        {"respelled.csv", "source,target\n", "%d,%d\n", "5.0,7.0\n", NULL, NULL},
        {"names.csv", "source,target\n", "v%d,v%d\n", "V5,caf\xC3\xA9\ncafe\xCC\x81,v1\n", NULL,
         NULL},
        {"quoted.csv", "source,target,note\n", "%d,%d,\"a\n1,99,b\"\n", "", "none", NULL},
        {"old_mac.txt", "", "%d %d\r", "", NULL, NULL},
        {"one_real.txt", "", "%d %d %g\n", "5 7 2.5\n", NULL, NULL},
        {"absolute.txt", "", "%d %d %g\n", "5 7 -9\n", "abs", NULL},
        {"log.txt", "", "%d %d\n", "", "count", NULL},
        {"sides.csv", "userId,movieId\n", "%d,%d\n", "", NULL, NULL},
        {"out.konect", "%% sym positive\n", "%d %d\n", "", NULL, NULL},
        {"negative.txt", "", "%d %d %g\n", "5 7 -9\n", NULL, "negative"},
        {"short.txt", "", "%d %d\n", "5\n", NULL, "needs two ids"},
        {"stray.txt", "", "%d %d\n", "total 7\n", NULL, "'total' is not"},
        {"header.txt", "alpha beta\n", "v%d v%d\n", "", NULL, "occur nowhere else"},
        {"no_header.txt", "alpha beta\n", "v%d v%d\n", "beta v1\n", NULL, NULL},
        {"range.mtx", BANNER "pattern general\n9 9 %d\n", "%d %d\n", "", NULL, "from 1 to 9"},
        {"cut.mtx", BANNER "pattern general\n60 60 %d0\n", "%d %d\n", "", NULL, "file ends"},
        {"both.mtx", BANNER "real symmetric\n60 60 %d\n", "%d %d %g\n", "", NULL, "both sides"},
    };
    graph_context *context = open_context("cpu");
    for (int64_t at = 0; at < COUNT(files); at++) {
        job work = job_for(
            write_edges(files[at].name, &SMALL, files[at].head, files[at].format, files[at].tail));
        work.weights = files[at].weights;
        expect_as_alone(context, work, 3, files[at].words);
    }
    expect_as_alone(context, job_for(write_text("one_edge.txt", "1 2\n")), 8, NULL);
    expect_as_alone(context, job_for(write_text("path.graph", "3 2\n2\n1 3\n2\n")), 2, NULL);
    close_context(context);
}

Test(teams_cpu, stop_and_leak_nothing_when_one_rank_fails) {
    graph_context *context = open_context("cpu");
    const char *path = write_edges("names.txt", &SMALL, "", "v%d v%d %g\n", "");
    int64_t failures = 0;
    for (int failed = 1; failed >= 0; failures++) {
        job work = job_for(path);
        work.fail_allocation = 1 + failures * 5;
        graph_context *contexts[2];
        graph_status status = GRAPH_OK;
        open_ranks(context, &work, 2, contexts);
        failed = team_run(contexts, 2, run_part, &work, &status);
        cr_assert(failed < 0 || (failed == 1 && status == GRAPH_ERROR_MEMORY));
        close_ranks(&work, 2, contexts);
    }
    cr_expect_gt(failures, 20);
    close_context(context);
}
