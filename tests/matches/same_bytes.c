#include "support/paths.h"

BACKEND_TEST(matches_same_bytes, within_one_set_and_between_two) {
    static const path threads = {"three threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0};
    static const recipe unused = {"unweighted", 10, 10, UNWEIGHTED, {0}};
    expect_cpu_bytes(context, &unused, MATCH_OPERATIONS, &threads, 1);
}
