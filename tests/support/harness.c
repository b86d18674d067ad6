#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

graph_context *open_context(const char *device) {
    graph_context *context = NULL;
    cr_assert_eq(graph_context_create(&context), GRAPH_OK);
    ASSERT_OK(context, graph_context_set_device(context, device));
    if (graph_context_open(context) == GRAPH_OK) {
        return context;
    }
    char reason[512];
    snprintf(reason, sizeof reason, "%s", graph_context_error(context));
    graph_context_destroy(context);
    const char *required = getenv("GRAPH_REQUIRE_GPU");
    cr_assert(strcmp(device, "cpu") != 0 && !(required && strcmp(required, "1") == 0),
              "cannot open %s: %s", device, reason);
    cr_skip_test("skipped, for want of a GPU: %s", reason);
    return NULL;
}

static void log_kernels(const graph_context *context, const char *path) {
    FILE *log = fopen(path, "a");
    cr_assert_not_null(log, "cannot append to %s", path);
    /* Whole lines, since cases may run side by side. */
    setlinebuf(log);
    for (int32_t index = 0; index < graph_kernel_count(); index++) {
        const char *name = graph_testing_launched_kernel(context, index);
        if (name) {
            fprintf(log, "%s %s/%s\n", name, criterion_current_test->category,
                    criterion_current_test->name);
        }
    }
    cr_assert_eq(fclose(log), 0);
}

void close_context(graph_context *context) {
    const char *log = getenv("GRAPH_KERNEL_LOG");
    if (log) {
        log_kernels(context, log);
    }
    cr_assert_eq(graph_testing_live_allocations(context), 0, "%lld allocations are still live",
                 (long long)graph_testing_live_allocations(context));
    graph_context_destroy(context);
}

void assert_status_at(const char *file, int line, graph_context *context, graph_status status,
                      graph_status expected, const char *words) {
    const char *message = graph_context_error(context);
    cr_assert_eq(status, expected, "%s:%d: expected \"%s\", got \"%s\": %s", file, line,
                 graph_status_name(expected), graph_status_name(status), message);
    cr_assert(strstr(message, words), "%s:%d: \"%s\" is not in the message: %s", file, line, words,
              message);
}
