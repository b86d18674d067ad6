/* Runs a test on each back end. Tests run from the project's root, and find data from there. */
#pragma once

#include <graph/graph.h>
#include <graph/testing.h>

#include <criterion/criterion.h>

/* An open context on "cpu" or "cuda". With no GPU the test is skipped, or fails if
 * GRAPH_REQUIRE_GPU=1. */
graph_context *open_context(const char *device);

/* Destroys the context, and fails the test if anything that it allocated is still live. The
 * kernels that it launched are appended to the file GRAPH_KERNEL_LOG, if that is set, each with the
 * test's name. */
void close_context(graph_context *context);

#define TEST_ON(device, suite, name)                                                               \
    Test(suite##_##device, name) {                                                                 \
        graph_context *context = open_context(#device);                                            \
        suite##_##name(context);                                                                   \
        close_context(context);                                                                    \
    }

/* Defines the tests SUITE_cpu/NAME and SUITE_cuda/NAME. The body that follows has `context`. */
#define BACKEND_TEST(suite, name)                                                                  \
    static void suite##_##name(graph_context *context);                                            \
    TEST_ON(cpu, suite, name)                                                                      \
    TEST_ON(cuda, suite, name)                                                                     \
    static void suite##_##name(graph_context *context)

/* The same for SUITE_cuda/NAME alone. */
#define GPU_TEST(suite, name)                                                                      \
    static void suite##_##name(graph_context *context);                                            \
    TEST_ON(cuda, suite, name)                                                                     \
    static void suite##_##name(graph_context *context)

void assert_status_at(const char *file, int line, graph_context *context, graph_status status,
                      graph_status expected, const char *words);

/* Asserts that a call succeeds, or that it fails with `status` and a message that has `words`. */
#define ASSERT_OK(context, call) assert_status_at(__FILE__, __LINE__, context, call, GRAPH_OK, "")
#define ASSERT_FAILS(context, call, status, words)                                                 \
    assert_status_at(__FILE__, __LINE__, context, call, status, words)
