/* Preparing, graphs of lists and votes give the bytes of one CPU thread on either back end. */
#include "support/arrays.h"
#include "support/paths.h"

BACKEND_TEST(neighbors_same_bytes, on_any_threads_and_in_any_batches) {
    static const recipe plans[] = {
        {"unweighted", 300, 900, UNWEIGHTED, {200, 65}},
        {"signed reals", 700, 9000, SIGNED_REALS, {500, 129, 33}},
        {"two vertices", 2, 9, EIGHTHS, {0}},
    };
    static const path paths[] = {
        {"3 threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
        {"16 threads", 16, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    };
    ASSERT_OK(context, graph_testing_set(context, "snn_wedges", 20000));
    ASSERT_OK(context, graph_testing_set(context, "probability_elements", 5000));
    for (int64_t at = 0; at < COUNT(plans); at++) {
        expect_cpu_bytes(context, &plans[at], NEIGHBOR_OPERATIONS, paths,
                         is_on_cpu(context) ? COUNT(paths) : 1);
    }
}
