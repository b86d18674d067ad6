/* A team's ranks each search their shard of dense rows, and get the lists of one process. */
#include "search/question.h"
#include "support/thread_team.h"

#include <stdlib.h>
#include <string.h>

typedef struct team_job {
    dataset rows;
    dataset queries; /* without rows in a self-join */
    graph_knn_options options;
    int64_t k;
    /* The percentage of the rows, and of the queries, with which each rank's shard ends. */
    int ends[MOST_RANKS];
    const char *threshold; /* set on the odd ranks, unless it is NULL */
    int64_t value;

    int ranks;
    graph_context *contexts[MOST_RANKS];
    held_rows held[MOST_RANKS][2];
    graph_lists *lists[MOST_RANKS];
} team_job;

static team_job job_for(dataset rows, int64_t k, double recall) {
    team_job job = {rows, .k = k, .ends = {30, 75, 100}};
    graph_knn_options_init(&job.options, sizeof job.options);
    job.options.recall = recall;
    return job;
}

static graph_context *open_probing(const char *device) {
    graph_context *context = open_context(device);
    ASSERT_OK(context, graph_context_set_threads(context, 1));
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
    return context;
}

static held_rows hold_shard(const team_job *job, const dataset *data, int rank) {
    int64_t first = rank > 0 ? data->rows * job->ends[rank - 1] / 100 : 0;
    int64_t end = data->rows * job->ends[rank] / 100;
    dataset shard = {end - first, data->cols, data->cells ? data->cells + first * data->cols : NULL,
                     data->doubles ? data->doubles + first * data->cols : NULL};
    return rows_hold(job->contexts[rank], data->rows > 0 ? &shard : NULL,
                     rank % 2 ? DENSE_BY_COLUMNS : DENSE);
}

/* On a GPU, the third rank shows that the devices may differ. */
static void open_ranks(const graph_context *like, team_job *job) {
    for (job->ranks = 0; job->ranks == 0 || job->ends[job->ranks - 1] < 100; job->ranks++) {
        int rank = job->ranks;
        graph_context *context = open_probing(rank == 2 ? "cpu" : graph_context_device(like));
        job->contexts[rank] = context;
        job->held[rank][0] = hold_shard(job, &job->rows, rank);
        job->held[rank][1] = hold_shard(job, &job->queries, rank);
        if (job->threshold && rank % 2) {
            ASSERT_OK(context, graph_testing_set(context, job->threshold, job->value));
        }
    }
}

static void close_ranks(team_job *job) {
    for (int rank = 0; rank < job->ranks; rank++) {
        graph_lists_destroy(job->lists[rank]);
        rows_release(&job->held[rank][0]);
        rows_release(&job->held[rank][1]);
        close_context(job->contexts[rank]);
    }
}

static graph_status search_shard(graph_context *context, const graph_team *team, void *state) {
    team_job *job = state;
    const held_rows *held = job->held[team->rank];
    return graph_team_knn(context, held[0].matrix, held[1].matrix, job->k, &job->options, team,
                          &job->lists[team->rank]);
}

static answer search_alone(const team_job *job) {
    graph_context *cpu = open_probing("cpu");
    held_rows rows = rows_hold(cpu, &job->rows, DENSE);
    held_rows queries = rows_hold(cpu, job->queries.rows > 0 ? &job->queries : NULL, DENSE);
    graph_lists *lists = NULL;
    ASSERT_OK(cpu, graph_knn(cpu, rows.matrix, queries.matrix, job->k, &job->options, &lists));
    answer alone = answer_of_lists(cpu, lists);
    graph_lists_destroy(lists);
    rows_release(&rows);
    rows_release(&queries);
    close_context(cpu);
    return alone;
}

/* Gives the recall that was reported. */
static double expect_as_alone(const graph_context *like, team_job job, const char *label) {
    answer alone = search_alone(&job);
    open_ranks(like, &job);
    graph_status status = GRAPH_OK;
    int failed = team_run(job.contexts, job.ranks, search_shard, &job, &status);
    cr_assert_eq(failed, -1, "%s: %s", label, graph_context_error(job.contexts[failed]));
    int64_t done = 0;
    for (int rank = 0; rank < job.ranks; rank++) {
        answer own = answer_of_lists(job.contexts[rank], job.lists[rank]);
        size_t count = (size_t)own.entries;
        cr_assert(own.entries == own.rows * job.k && done + own.entries <= alone.entries);
        cr_expect(memcmp(own.indices, alone.indices + done, count * sizeof *own.indices) == 0 &&
                      memcmp(own.values, alone.values + done, count * sizeof *own.values) == 0,
                  "%s: rank %d has other lists", label, rank);
        cr_expect_eq(own.recall, alone.recall, "%s", label);
        done += own.entries;
        answer_free(&own);
    }
    cr_expect_eq(done, alone.entries, "%s", label);
    close_ranks(&job);
    double recall = alone.recall;
    answer_free(&alone);
    return recall;
}

BACKEND_TEST(team_search, of_any_size_misses_the_neighbours_that_one_process_misses) {
    static const int divisions[][MOST_RANKS] = {
        {100}, {50, 100}, {0, 99, 100}, {5, 5, 20, 45, 50, 70, 95, 100}};
    team_job job = job_for(dataset_generate(2000, 10, 100, PLAIN, 1), 5, 0.8);
    for (int64_t at = 0; at < COUNT(divisions); at++) {
        memcpy(job.ends, divisions[at], sizeof job.ends);
        job.options.seed = (uint64_t)at;
        job.options.include_self = at % 2 == 1;
        job.options.metric = at < 2 ? GRAPH_METRIC_EUCLIDEAN : GRAPH_METRIC_COSINE;
        cr_expect_lt(expect_as_alone(context, job, "plain rows"), 1);
    }
    job.queries = dataset_generate(700, 10, 100, ROW_SCALES, 2);
    cr_expect_lt(expect_as_alone(context, job, "other queries"), 1);
    free(job.rows.cells);
    free(job.queries.cells);
}

BACKEND_TEST(team_search, gives_the_same_lists_where_the_ranks_take_other_paths) {
    static const struct {
        const char *threshold;
        int64_t value;
    } paths[] = {{"search_segment", 150}, {"search_capacity", 3}, {"ivf_deferred_width", 0}};
    team_job job = job_for(dataset_generate(1500, 8, 100, PLAIN, 3), 4, 0.8);
    for (int64_t at = 0; at < COUNT(paths); at++) {
        job.threshold = paths[at].threshold;
        job.value = paths[at].value;
        cr_expect_lt(expect_as_alone(context, job, job.threshold), 1);
    }
    free(job.rows.cells);
}

BACKEND_TEST(team_search, breaks_ties_and_keeps_precision_as_one_process_does) {
    static const texture textures[] = {FEW_VALUES, DUPLICATES, FAR_CLUSTERS};
    for (int64_t at = 0; at < COUNT(textures); at++) {
        team_job job = job_for(dataset_generate(1500, 7, 100, textures[at], 4), 6, 0.7);
        expect_as_alone(context, job, texture_name(textures[at]));
        free(job.rows.cells);
    }
    /* Only the last shard has values that float32 would round. */
    team_job job = job_for(dataset_generate_fine(1500, 7, FULL_MANTISSAS, 5), 6, 0.7);
    for (int64_t at = 0; at < 1400 * job.rows.cols; at++) {
        job.rows.doubles[at] = (float)job.rows.doubles[at];
    }
    cr_expect_lt(expect_as_alone(context, job, "float64"), 1);
    free(job.rows.doubles);
}

BACKEND_TEST(team_search, is_exact_where_one_process_is) {
    team_job job = job_for(dataset_generate(90, 5, 100, FEW_VALUES, 6), 89, 0.9);
    cr_expect_eq(expect_as_alone(context, job, "every other row"), 1);
    job.k = 40;
    job.options.metric = GRAPH_METRIC_DOT;
    job.options.include_self = 1;
    cr_expect_eq(expect_as_alone(context, job, "dot"), 1);
    free(job.rows.cells);
}

static void expect_refusal(team_job *job, graph_status expected, const char *words) {
    graph_status status = GRAPH_OK;
    int failed = team_run(job->contexts, job->ranks, search_shard, job, &status);
    cr_assert_geq(failed, 0);
    ASSERT_FAILS(job->contexts[failed], status, expected, words);
}

Test(team_search_cpu, refuses_shards_that_are_not_of_one_dense_matrix) {
    graph_context *context = open_context("cpu");
    team_job job = job_for(dataset_generate(20, 5, 100, PLAIN, 7), 20, 0.9);
    open_ranks(context, &job);
    expect_refusal(&job, GRAPH_ERROR_ARGUMENT, "there are 19 other rows");
    dataset narrow = {4, 3, .cells = job.rows.cells};
    rows_release(&job.held[1][0]);
    job.held[1][0] = rows_hold(job.contexts[1], &narrow, DENSE);
    expect_refusal(&job, GRAPH_ERROR_DATA, "5 columns on rank 0 and 3 on rank 1");
    rows_release(&job.held[1][0]);
    job.held[1][0] = rows_hold(job.contexts[1], &job.rows, SPARSE);
    expect_refusal(&job, GRAPH_ERROR_UNSUPPORTED, "`rows` are sparse");
    close_ranks(&job);
    close_context(context);
    free(job.rows.cells);
}

Test(team_search_cpu, stops_and_leaks_nothing_when_one_rank_fails) {
    graph_context *context = open_context("cpu");
    dataset rows = dataset_generate(1100, 6, 100, PLAIN, 8);
    int64_t failures = 0;
    for (int failed = 1; failed >= 0; failures++) {
        team_job job = job_for(rows, 2, 0.5);
        job.ends[1] = 100;
        job.threshold = "fail_allocation";
        job.value = 1 + failures * 17;
        graph_status status = GRAPH_OK;
        open_ranks(context, &job);
        failed = team_run(job.contexts, job.ranks, search_shard, &job, &status);
        cr_assert(failed < 0 || (failed == 1 && status == GRAPH_ERROR_MEMORY));
        cr_assert(failed >= 0 || graph_lists_recall(job.lists[0]) < 1);
        close_ranks(&job);
    }
    cr_expect_gt(failures, 20);
    close_context(context);
    free(rows.cells);
}
