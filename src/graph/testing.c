/* The hooks through which tests set thresholds and inject faults. */
#include "graph/all_thresholds.h"
#include "graph/runtime/context_state.h"

#include <graph/testing.h>

#include <string.h>

#define THRESHOLD_NAME(name, value) #name,
static const char *const THRESHOLD_NAMES[] = {ALL_THRESHOLDS(THRESHOLD_NAME)};

enum {
    THRESHOLD_COUNT = sizeof THRESHOLD_NAMES / sizeof *THRESHOLD_NAMES
};
_Static_assert((int)THRESHOLD_COUNT <= (int)MAX_OVERRIDES,
               "a context can override every threshold");

/* Returns the field that holds a setting, or NULL if there is no setting of that name. */
static int64_t *find_setting(graph_context *context, const char *name) {
    if (strcmp(name, "fail_allocation") == 0) {
        return &context->fail_allocation;
    }
    if (strcmp(name, "fail_launch") == 0) {
        return &context->fail_launch;
    }
    for (int index = 0; index < context->override_count; index++) {
        if (strcmp(name, context->overrides[index].name) == 0) {
            return &context->overrides[index].value;
        }
    }
    for (int index = 0; index < THRESHOLD_COUNT; index++) {
        if (strcmp(name, THRESHOLD_NAMES[index]) == 0) {
            context->overrides[context->override_count].name = THRESHOLD_NAMES[index];
            return &context->overrides[context->override_count++].value;
        }
    }
    return NULL;
}

graph_status graph_testing_set(graph_context *context, const char *name, int64_t value) {
    TRY(context_begin(context));
    int64_t *setting = name && value >= 0 ? find_setting(context, name) : NULL;
    if (!setting) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot set that; give the name of a threshold and a value of 0 or more");
    }
    *setting = value;
    return GRAPH_OK;
}

int64_t graph_testing_live_allocations(const graph_context *context) {
    return context ? context->references - 1 : 0;
}
