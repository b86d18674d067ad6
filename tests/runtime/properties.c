/* Random graphs and matrices, against the reference and across back ends, threads and limits.
 * GRAPH_SEEDS=N tries N seeds. */
#include "search/trial.h"
#include "support/paths.h"
#include "support/snapshot.h"
#include "support/verdicts.h"

#include <stdio.h>
#include <stdlib.h>

static int64_t seed_count(void) {
    const char *wanted = getenv("GRAPH_SEEDS");
    return wanted ? strtoll(wanted, NULL, 10) : 8;
}

/* Small sizes are as likely as large ones. */
static int64_t random_size(uint64_t *state, int bits) {
    return random_below(state, INT64_C(2) << random_below(state, bits));
}

static recipe random_recipe(const char *name, uint64_t *state) {
    recipe plan = {name, .vertices = 8 + random_size(state, 10)};
    plan.edges = random_size(state, 4) * plan.vertices / 2;
    plan.weights = (weighting)random_below(state, EXTREMES + 1);
    for (int64_t hubs = random_below(state, 3); hubs > 0; hubs--) {
        plan.hubs[hubs - 1] = (int32_t)(1 + random_below(state, plan.vertices - 5));
    }
    return plan;
}

static path random_path(uint64_t *state) {
    path way = {"random", .threads = (int)(1 + random_below(state, 7))};
    for (int64_t at = 0, longest = 0; at < COUNT(way.longest_row); at++) {
        longest += random_size(state, 6);
        way.longest_row[at] = longest;
    }
    way.hub_chunk = 4 + random_size(state, 8);
    way.cusparse_entries = random_size(state, 14);
    way.host_level = random_size(state, 9);
    way.small = random_size(state, 14);
    return way;
}

static void assert_valid_store(graph_context *context, const char *name, const operands *given,
                               graph_merge merge) {
    csr_arrays arrays = arrays_of(given->csr);
    ASSERT_VALID(context, name,
                 graph_validate_csr_from_coo(context, given->coo, CSR_ARGUMENTS(arrays), &report));
    graph_csr *made = NULL;
    ASSERT_OK(context, graph_csr_transpose(context, given->csr, &made));
    arrays = arrays_of(made);
    ASSERT_VALID(context, name,
                 graph_validate_transpose(context, given->csr, CSR_ARGUMENTS(arrays), &report));
    graph_csr_destroy(made);
    ASSERT_OK(context, graph_csr_symmetrize(context, given->csr, merge, &made));
    arrays = arrays_of(made);
    ASSERT_VALID(
        context, name,
        graph_validate_symmetrize(context, given->csr, merge, CSR_ARGUMENTS(arrays), &report));
    graph_csr_destroy(made);
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_leiden(context, given->csr, NULL, &found));
    assert_valid_communities(context, name, given->csr, found, 1);
    graph_partition_destroy(found);
}

/* Raises a limit from almost nothing until the call fits. */
static void expect_same_under_limits(graph_context *context, const char *name,
                                     const operation *call, const operands *given) {
    snapshot expected = snapshot_of(context, call, given, name);
    int64_t used = graph_context_memory_used(context);
    graph_status status = GRAPH_ERROR_MEMORY;
    outcome made = {0};
    for (int64_t room = 1024; status != GRAPH_OK; room *= 2) {
        outcome_free(&made);
        ASSERT_OK(context, graph_context_set_memory_limit(context, used + room));
        graph_context_reset_memory_peak(context);
        status = call->run(context, given, call->variant, &made);
        if (status != GRAPH_OK) {
            ASSERT_FAILS(context, status, GRAPH_ERROR_MEMORY, "needs at least");
        }
        cr_assert_leq(graph_context_memory_peak(context), used + room, "%s, %s", call->name, name);
    }
    ASSERT_OK(context, graph_context_set_memory_limit(context, 0));
    expect_same_bytes(&expected, snapshot_take(context, &made), call->name, name);
    snapshot_free(&expected);
}

BACKEND_TEST(large_properties, of_random_graphs) {
    const operation *const lists[] = {STORE_OPERATIONS,   COMMUNITY_OPERATIONS, SEARCH_OPERATIONS,
                                      NETWORK_OPERATIONS, ANALYTICS_OPERATIONS, NULL};
    for (int64_t seed = 0; seed < seed_count(); seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %lld", (long long)seed);
        uint64_t state = (uint64_t)seed;
        recipe plan = random_recipe(name, &state);
        path way = random_path(&state);
        edge_list edges = edges_generate(&plan);
        operands given = operands_new(context, &edges);
        operands_connect(context, &given);
        assert_valid_store(context, name, &given, random_below(&state, GRAPH_MERGE_MUTUAL + 1));
        for (int64_t list = 0; lists[list]; list++) {
            expect_cpu_bytes(context, &plan, lists[list], &way, 1);
            for (const operation *call = lists[list]; call->name; call++) {
                expect_same_under_limits(context, name, call, &given);
            }
        }
        operands_free(&given);
        edges_free(&edges);
    }
}

static void put_random_questions(graph_context *context, const char *name, uint64_t *state) {
    graph_metric metric = (graph_metric)random_below(state, METRICS);
    int64_t rows = 12 + random_size(state, 8);
    int64_t cols = 2 + random_size(state, 7);
    int percent = (int)(1 + random_below(state, 100));
    texture kind = (texture)random_below(state, TEXTURES);
    dataset data = dataset_generate(rows, cols, percent, kind, random_bits(state));
    dataset_add_odd_rows(&data);
    dataset_fit_metric(&data, metric);
    int64_t k = 1 + random_below(state, rows - 1);
    const question questions[] = {
        {NEIGHBORS, .k = k},       {NEIGHBORS_BY_INDEX, k, .weighted = true},
        {LISTS, k, .upper = true}, {LISTS, .limited = true},
        {.kind = TILES},           {.kind = PAIRS}};
    route way = {"on a random path", .threads = (int)(1 + random_below(state, 7))};
    static const char *const caps[] = {"search_segment", "search_batch", "search_tile"};
    for (int64_t at = 0; at < COUNT(caps); at++) {
        way.thresholds[at].name = caps[at];
        way.thresholds[at].value = 32 + random_size(state, 9);
    }
    trial run = trial_begin(context, name, &data, random_below(state, SPARSE_NONCANONICAL + 1),
                            NULL, SPARSE);
    run.sample = 8;
    run.routes = &way;
    run.route_count = 1;
    trial_put(&run, metric, questions, COUNT(questions));
    trial_end(&run);
    free(data.cells);
}

BACKEND_TEST(large_properties, of_random_matrices) {
    for (int64_t seed = 0; seed < 4 * seed_count(); seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %lld", (long long)seed);
        uint64_t state = (uint64_t)seed;
        put_random_questions(context, name, &state);
    }
}
