/* Each analytic reports its progress. runtime/faults.c cancels each at those reports. */
#include "support/operations.h"

#include <string.h>

typedef struct history {
    char step[64];
    double done;
    int64_t reports;
    bool in_order;
} history;

static void note(void *user, const char *step, double done) {
    history *seen = user;
    /* A step that has finished may run again. */
    bool is_same_step = strcmp(step, seen->step) == 0 && seen->done < 1;
    seen->in_order &= done >= (is_same_step ? seen->done : 0) && done <= 1;
    strncpy(seen->step, step, sizeof seen->step - 1);
    seen->done = done;
    seen->reports++;
}

BACKEND_TEST(analytics_progress, rises_to_1) {
    static const recipe plan = {"reals", 400, 1500, REALS, {90}};
    edge_list edges = edges_generate(&plan);
    operands given = operands_new(context, &edges);
    operands_connect(context, &given);
    ASSERT_OK(context, graph_testing_set(context, "edge_map_rounds", 1));
    for (const operation *call = ANALYTICS_OPERATIONS; call->name; call++) {
        history seen = {.in_order = true};
        outcome made = {0};
        ASSERT_OK(context, graph_context_set_progress(context, note, &seen));
        ASSERT_OK(context, call->run(context, &given, call->variant, &made));
        ASSERT_OK(context, graph_context_set_progress(context, NULL, NULL));
        cr_expect(seen.in_order && seen.done == 1, "%s made %lld reports, %s, the last of them %g",
                  call->name, (long long)seen.reports, seen.in_order ? "in order" : "out of order",
                  seen.done);
        outcome_free(&made);
    }
    operands_free(&given);
    edges_free(&edges);
}
