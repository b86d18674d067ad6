/* A call that fails part-way makes nothing, leaks nothing and leaves the context usable. */
#include "support/arrays.h"
#include "support/paths.h"
#include "support/snapshot.h"

#include <pthread.h>
#include <string.h>

/* Small, since each call runs once for each of its allocations. */
static const recipe SMALL_GRAPH = {"a small graph", 90, 200, REALS, {40}};

/* Puts one call through its failures, and returns how many there were. */
typedef int64_t trial(graph_context *context, const operation *call, const operands *given,
                      const snapshot *expected);

static void try_every_call(graph_context *context, trial *put_through) {
    const operation *const lists[] = {
        STORE_OPERATIONS,  COMMUNITY_OPERATIONS, SEARCH_OPERATIONS,  NEIGHBOR_OPERATIONS,
        PCA_OPERATIONS,    PIPELINE_OPERATIONS,  NETWORK_OPERATIONS, ANALYTICS_OPERATIONS,
        LAYOUT_OPERATIONS, MARKER_OPERATIONS,    MATCH_OPERATIONS,   NULL};
    edge_list edges = edges_generate(&SMALL_GRAPH);
    operands given = operands_new(context, &edges);
    operands_search(context, &given);
    operands_connect(context, &given);
    for (int64_t list = 0; lists[list]; list++) {
        int64_t failures = 0;
        for (const operation *call = lists[list]; call->name; call++) {
            snapshot expected = snapshot_of(context, call, &given, "before any failure");
            failures += put_through(context, call, &given, &expected);
            expect_same_bytes(&expected, snapshot_of(context, call, &given, "after failures"),
                              call->name, "after failures");
            snapshot_free(&expected);
        }
        cr_assert_geq(failures, 5, "too few calls failed for this to test anything");
    }
    operands_free(&given);
    edges_free(&edges);
}

/* Runs a call, which either succeeds or fails cleanly with `failure`. */
static bool fails_cleanly(graph_context *context, const operation *call, const operands *given,
                          graph_status failure, int64_t attempt, outcome *made) {
    int64_t live = graph_testing_live_allocations(context);
    int64_t used = graph_context_memory_used(context);
    graph_status status = call->run(context, given, call->variant, made);
    if (status == GRAPH_OK) {
        return false;
    }
    const char *message = graph_context_error(context);
    cr_assert(status == failure && message[0] != '\0', "%s, attempt %lld: %s: %s", call->name,
              (long long)attempt, graph_status_name(status), message);
    cr_assert(!made->csr && !made->coo && !made->partition && !made->network && !made->numbering &&
                  !made->members && !made->bridges,
              "%s, attempt %lld: a result is set", call->name, (long long)attempt);
    cr_assert(graph_testing_live_allocations(context) == live &&
                  graph_context_memory_used(context) == used,
              "%s, attempt %lld: a leak after: %s", call->name, (long long)attempt, message);
    outcome_free(made);
    return true;
}

/* Fails the first step of a kind, then the second, and so on until the call gets through. */
static int64_t fail_in_turn(graph_context *context, const operation *call, const operands *given,
                            const snapshot *expected, const char *kind, graph_status failure,
                            int64_t most) {
    for (int64_t step = 1; step <= most; step++) {
        outcome made = {0};
        ASSERT_OK(context, graph_testing_set(context, kind, step));
        if (!fails_cleanly(context, call, given, failure, step, &made)) {
            ASSERT_OK(context, graph_testing_set(context, kind, 0));
            expect_same_bytes(expected, snapshot_take(context, &made), call->name, kind);
            return step - 1;
        }
    }
    return most;
}

static int64_t fail_allocations(graph_context *context, const operation *call,
                                const operands *given, const snapshot *expected) {
    return fail_in_turn(context, call, given, expected, "fail_allocation", GRAPH_ERROR_MEMORY,
                        INT32_MAX);
}

static int64_t fail_launches(graph_context *context, const operation *call, const operands *given,
                             const snapshot *expected) {
    return fail_in_turn(context, call, given, expected, "fail_launch", GRAPH_ERROR_DEVICE,
                        INT32_MAX);
}

static int64_t fail_first_launches(graph_context *context, const operation *call,
                                   const operands *given, const snapshot *expected) {
    return fail_in_turn(context, call, given, expected, "fail_launch", GRAPH_ERROR_DEVICE, 48);
}

/* Each failure reruns the call, so the work is quadratic: too much for a GPU's sanitizers. */
BACKEND_TEST(large_faults, each_allocation_may_fail) {
    try_every_call(context, fail_allocations);
}

GPU_TEST(large_faults, each_launch_may_fail) {
    try_every_call(context, fail_launches);
}

/* No level is left to the host, so that the launches include the community kernels. */
GPU_TEST(faults, each_of_the_first_launches_may_fail) {
    ASSERT_OK(context, graph_testing_set(context, "host_level", 0));
    try_every_call(context, fail_first_launches);
}

/* The classes of rows run on side streams here, and the communities are connected from samples. */
BACKEND_TEST(large_faults, may_come_while_the_classes_of_rows_run_side_by_side) {
    static const path by_class = {"every class", 0, {2, 8, 12, 16, 20}, 7, UNCAPPED, 0, 0};
    static const recipe dense = {"dense", 60, 500, UNWEIGHTED, {50}};
    take_path(context, &by_class);
    edge_list edges = edges_generate(&dense);
    operands given = operands_new(context, &edges);
    const operation *call = QUICK_COMMUNITY_OPERATIONS;
    while (strcmp(call->name, "graph_louvain, fast") != 0) {
        call++;
    }
    snapshot expected = snapshot_of(context, call, &given, "before any failure");
    cr_assert_gt(fail_allocations(context, call, &given, &expected), 0);
    cr_assert(is_on_cpu(context) || fail_launches(context, call, &given, &expected) > 0);
    snapshot_free(&expected);
    operands_free(&given);
    edges_free(&edges);
}

static int64_t tighten_limit(graph_context *context, const operation *call, const operands *given,
                             const snapshot *expected) {
    int64_t used = graph_context_memory_used(context);
    graph_context_reset_memory_peak(context);
    cr_assert_eq(graph_context_memory_peak(context), used);
    outcome made = {0};
    ASSERT_OK(context, call->run(context, given, call->variant, &made));
    outcome_free(&made);
    int64_t need = graph_context_memory_peak(context) - used;
    int64_t failures = 0;
    for (int64_t thirds = 0; thirds <= 3; thirds++) {
        int64_t limit = used + need * thirds / 3;
        ASSERT_OK(context, graph_context_set_memory_limit(context, limit));
        graph_context_reset_memory_peak(context);
        if (fails_cleanly(context, call, given, GRAPH_ERROR_MEMORY, thirds, &made)) {
            cr_assert(strstr(graph_context_error(context), "raise the memory limit"));
            cr_assert_lt(thirds, 3, "%s fails at the limit that was its peak: %s", call->name,
                         graph_context_error(context));
            failures++;
        } else {
            expect_same_bytes(expected, snapshot_take(context, &made), call->name, "under a limit");
        }
        cr_assert_leq(graph_context_memory_peak(context), limit, "%s", call->name);
    }
    ASSERT_OK(context, graph_context_set_memory_limit(context, 0));
    return failures;
}

BACKEND_TEST(faults, no_call_exceeds_the_memory_limit) {
    try_every_call(context, tighten_limit);
}

typedef struct countdown {
    graph_context *context;
    int64_t reports;
} countdown;

static void *cancel_on_thread(void *context) {
    graph_context_cancel(context);
    return NULL;
}

static void cancel_at_zero(void *user, const char *step, double done) {
    (void)step;
    (void)done;
    countdown *left = user;
    pthread_t thread;
    if (--left->reports == 0) {
        cr_assert_eq(pthread_create(&thread, NULL, cancel_on_thread, left->context), 0);
        cr_assert_eq(pthread_join(thread, NULL), 0);
    }
}

/* Cancels before the call, and then from another thread at ever later reports of progress. */
static int64_t cancel_in_turn(graph_context *context, const operation *call, const operands *given,
                              const snapshot *expected) {
    outcome made = {0};
    graph_context_cancel(context);
    cr_assert(fails_cleanly(context, call, given, GRAPH_ERROR_CANCELLED, 0, &made),
              "%s ignored a cancellation", call->name);
    for (int64_t failures = 1;; failures++) {
        countdown left = {context, failures * failures};
        ASSERT_OK(context, graph_context_set_progress(context, cancel_at_zero, &left));
        bool failed = fails_cleanly(context, call, given, GRAPH_ERROR_CANCELLED, failures, &made);
        ASSERT_OK(context, graph_context_set_progress(context, NULL, NULL));
        cr_assert(failed ? left.reports == 0 : left.reports > 0, "%s went on after a cancellation",
                  call->name);
        if (!failed) {
            expect_same_bytes(expected, snapshot_take(context, &made), call->name, "with progress");
            return failures;
        }
    }
}

BACKEND_TEST(faults, a_cancellation_stops_one_call) {
    try_every_call(context, cancel_in_turn);
}
