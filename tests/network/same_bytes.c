/* Networks and their analytics have the bytes of one CPU thread, on either back end and whatever
 * the threads and thresholds. */
#include "support/arrays.h"
#include "support/paths.h"

typedef struct setting {
    const char *name;
    int64_t value;
} setting;

/* Each list ends at a setting without a name. */
static const setting AS_THEY_ARE[] = {{0}};
static const setting LOWERED[] = {
    {"edge_map_rounds", 1},
    {"strong_rounds", 0},
    {"pull_ratio", 1},
    {"bucket_width_cpu", 1},
    {"bucket_width_gpu", 1},
    {"triangle_batch_cpu", 50},
    {"triangle_batch_gpu", 50},
    {"betweenness_batch_sources", 3},
    {0},
};
static const setting THE_OTHER_WAY[] = {
    {"edge_map_rounds", 3},        {"strong_rounds", 1 << 20},
    {"strong_round_entries", 1},   {"pull_ratio", 1 << 20},
    {"bucket_width_cpu", 1 << 20}, {"bucket_width_gpu", 1 << 20},
    {"betweenness_batch_mib", 1},  {0},
};

static void compare_with(graph_context *context, const setting *settings, int threads,
                         const recipe *plans, int64_t count) {
    for (const setting *it = settings; it->name; it++) {
        ASSERT_OK(context, graph_testing_set(context, it->name, it->value));
    }
    const path way = {"as set", threads, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0};
    for (const recipe *plan = plans; plan < plans + count; plan++) {
        if (settings == AS_THEY_ARE) {
            expect_cpu_bytes(context, plan, NETWORK_OPERATIONS, &way, 1);
        }
        expect_cpu_bytes(context, plan, ANALYTICS_OPERATIONS, &way, 1);
    }
}

static const recipe SMALL[] = {
    {"no entries", 5, 0, REALS, {0}},
    {"long runs of repeats", 9, 2500, EXTREMES, {0}},
    {"sparse", 600, 700, UNWEIGHTED, {0}},
    {"small integers", 1300, 4000, SMALL_INTEGERS, {1200, 257, 33}},
    {"extremes", 300, 3000, EXTREMES, {250}},
};

static const recipe LARGE[] = {
    {"hubs and wide keys", 70000, 30000, REALS, {41000, 2049}},
};

BACKEND_TEST(analytics_same_bytes, with_the_default_thresholds) {
    compare_with(context, AS_THEY_ARE, 5, SMALL, COUNT(SMALL));
}

BACKEND_TEST(analytics_same_bytes, with_low_thresholds) {
    compare_with(context, LOWERED, 3, SMALL, COUNT(SMALL));
}

BACKEND_TEST(analytics_same_bytes, with_the_other_paths) {
    compare_with(context, THE_OTHER_WAY, 2, SMALL, COUNT(SMALL));
}

BACKEND_TEST(large_analytics_same_bytes, with_hubs) {
    compare_with(context, AS_THEY_ARE, 3, LARGE, COUNT(LARGE));
}
