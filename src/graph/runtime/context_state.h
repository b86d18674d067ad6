/* The fields of a context, and the macros with which all code reports errors. */
#pragma once

#include "graph/runtime/thresholds.h"

#include <graph/context.h>

#include <stdatomic.h>
#include <stdbool.h>

#define MUST_USE __attribute__((warn_unused_result))

/* Returns from the calling function if `call` fails. Scopes do the cleaning up. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        graph_status tried = (call);                                                               \
        if (tried != GRAPH_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Records a message of the form "what is wrong; what to do", and evaluates to `status`. Worker
 * threads may use it, and a call keeps only its first message. */
#define FAIL(context, status, ...) (context_record_error(context, __VA_ARGS__), (status))

/* Fails if `pointer`, the argument called `name`, is NULL. */
#define REQUIRE(context, pointer)                                                                  \
    TRY((pointer)                                                                                  \
            ? GRAPH_OK                                                                             \
            : FAIL(context, GRAPH_ERROR_ARGUMENT, "`%s` is NULL; pass a valid pointer", #pointer))

enum {
    MESSAGE_BYTES = 2048,
    DEVICE_AUTO = -1
};

struct graph_context {
    const struct backend *backend; /* NULL until the device is open */
    struct gpu *gpu;               /* the CUDA back end's state, or NULL */
    int32_t device;                /* DEVICE_AUTO, GRAPH_HOST or GRAPH_CUDA(index) */
    int threads;
    int thread_cap; /* 0 unless the address space was limited when the context was made */
    void *caller_stream;

    /* Tests count these down to make one allocation or launch fail. 0 turns that off. */
    int64_t fail_allocation;
    int64_t fail_launch;
    threshold_override overrides[MAX_OVERRIDES];
    int override_count;

    int64_t memory_limit;
    _Atomic int64_t memory_used;
    _Atomic int64_t memory_peak;
    graph_allocate_function *allocate;
    graph_release_function *release;
    void *allocator_user;

    struct graph_outputs *outputs; /* holds files until they are committed, or NULL */

    graph_progress_function *progress;
    void *progress_user;
    atomic_bool cancelled;

    /* The caller and each live allocation hold a reference, so they may be freed in any order. */
    _Atomic int64_t references;
    atomic_bool failed;
    char error[MESSAGE_BYTES];
    char device_name[24];
    char device_note[MESSAGE_BYTES];
};

void context_record_error(graph_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void context_clear_error(graph_context *context);

/* Drops a reference, and frees the context if it was the last. */
void context_release(graph_context *context);

/* Fails if the context is NULL, and else clears its last error. */
MUST_USE graph_status context_begin(graph_context *context);

/* Opens the device, unless it is open. "auto" tries the first GPU and then the CPU. */
MUST_USE graph_status context_open_device(graph_context *context);

/* How many threads a CPU loop should use for `work` cheap items. */
int context_threads(const graph_context *context, int64_t work);

/* Whether a cancellation is pending. For worker threads, which stop early and leave the error to
 * the next context_poll. */
bool context_cancelled(const graph_context *context);

/* Fails if a cancellation is pending. */
MUST_USE graph_status context_poll(graph_context *context);

/* Reports progress, then polls. For the calling thread only. */
MUST_USE graph_status context_progress(graph_context *context, const char *step, double done);
