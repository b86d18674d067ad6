/* Cases that need gigabytes or minutes run only when asked for. */
#pragma once

#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

/* Defines SUITE_DEVICE/full_size_NAME, which calls `body` with a context if GRAPH_FULL_SIZE=1. */
#define FULL_SIZE_TEST(device, suite, name, body)                                                  \
    Test(suite##_##device, full_size_##name) {                                                     \
        const char *wanted = getenv("GRAPH_FULL_SIZE");                                            \
        if (!wanted || strcmp(wanted, "1") != 0) {                                                 \
            cr_skip_test("skipped, as a full-size case; set GRAPH_FULL_SIZE=1 to run it");         \
        }                                                                                          \
        graph_context *context = open_context(#device);                                            \
        body(context);                                                                             \
        close_context(context);                                                                    \
    }
