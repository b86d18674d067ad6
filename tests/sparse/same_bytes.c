/* The store's operations give the bytes of one CPU thread on every path of either back end. */
#include "support/arrays.h"
#include "support/paths.h"

static const path GPU_PATHS[] = {
    {"default", 0, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    {"without cuSPARSE, hubs in chunks of 7", 0, {2, 4, 7, 12, 20}, 7, 0, 0, 0},
};

static const path CPU_PATHS[] = {
    {"3 threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    {"16 threads", 16, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
};

static void follow_every_path(graph_context *context, const recipe *plans, int64_t count) {
    bool cpu = is_on_cpu(context);
    for (int64_t at = 0; at < count; at++) {
        expect_cpu_bytes(context, &plans[at], STORE_OPERATIONS, cpu ? CPU_PATHS : GPU_PATHS,
                         cpu ? COUNT(CPU_PATHS) : COUNT(GPU_PATHS));
    }
}

BACKEND_TEST(store_same_bytes, on_every_path) {
    static const recipe plans[] = {
        {"no rows", 0, 0, UNWEIGHTED, {0}},
        {"no entries", 5, 0, REALS, {0}},
        {"one position, many times", 1, 3000, SIGNED_REALS, {0}},
        {"long runs of duplicates", 9, 2500, SIGNED_REALS, {0}},
        {"unweighted", 1024, 3000, UNWEIGHTED, {900, 257, 33}},
        {"small integers", 513, 2000, SMALL_INTEGERS, {400, 64}},
        {"signed reals", 700, 6000, SIGNED_REALS, {600, 65, 31}},
        {"extremes", 300, 2000, EXTREMES, {250}},
    };
    follow_every_path(context, plans, COUNT(plans));
}

/* Past 2^16 rows, a row and a column no longer fit one 32-bit key. */
BACKEND_TEST(large_store_same_bytes, with_hubs_and_wide_keys) {
    static const recipe plans[] = {
        {"unweighted hubs", 70000, 40000, UNWEIGHTED, {41000, 2049}},
        {"signed hubs", 70000, 40000, SIGNED_REALS, {41000, 16000, 2049, 257}},
    };
    follow_every_path(context, plans, COUNT(plans));
}
