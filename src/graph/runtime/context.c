/* Creates a context, chooses its back end, and keeps its settings, error and cancellation. */
#include "graph/runtime/address_space.h"
#include "graph/runtime/backend.h"
#include "graph/runtime/host_limits.h"

#include <graph/failure.h>
#include <graph/outputs.h>

#include <omp.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 1024
};

/* A forked child has none of its parent's OpenMP threads, and would wait for them for ever. So they
 * are ended before a fork, and both processes start new ones when they next need them. */
static void end_idle_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

static void prepare_for_forks(void) {
    pthread_atfork(end_idle_threads, NULL, NULL);
}

graph_status graph_context_create(graph_context **out) {
    if (!out) {
        return GRAPH_ERROR_ARGUMENT;
    }
    graph_context *context = calloc(1, sizeof *context);
    *out = context;
    if (!context) {
        return GRAPH_ERROR_MEMORY;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    context->thread_cap = address_space_is_limited() ? address_space_threads() : 0;
    context->device = DEVICE_AUTO;
    context->references = 1;
    snprintf(context->device_name, sizeof context->device_name, "auto");
    return GRAPH_OK;
}

void graph_context_destroy(graph_context *context) {
    if (context) {
        context_release(context);
    }
}

void context_release(graph_context *context) {
    if (atomic_fetch_sub(&context->references, 1) > 1) {
        return;
    }
    if (context->gpu) {
        context->backend->device->close(context);
    }
    free(context);
}

const char *graph_context_error(const graph_context *context) {
    return context ? context->error : "the context is NULL; make one with graph_context_create";
}

void context_record_error(graph_context *context, const char *format, ...) {
    if (atomic_exchange(&context->failed, true)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
}

void context_clear_error(graph_context *context) {
    context->failed = false;
    context->error[0] = '\0';
}

graph_status context_begin(graph_context *context) {
    if (!context) {
        return GRAPH_ERROR_ARGUMENT;
    }
    context_clear_error(context);
    return GRAPH_OK;
}

graph_status graph_context_fail(graph_context *context, graph_status status, const char *message) {
    TRY(context_begin(context));
    REQUIRE(context, message);
    return status == GRAPH_OK ? GRAPH_OK : FAIL(context, status, "%s", message);
}

static void record_device(graph_context *context, int32_t device) {
    context->device = device;
    if (device > GRAPH_HOST) {
        snprintf(context->device_name, sizeof context->device_name, "cuda:%d",
                 device - GRAPH_CUDA(0));
    } else {
        snprintf(context->device_name, sizeof context->device_name, "%s",
                 device == GRAPH_HOST ? "cpu" : "auto");
    }
}

static bool parse_device(const char *name, int32_t *device) {
    static const char prefix[] = "cuda:";
    enum {
        MAX_INDEX_DIGITS = 4
    };
    if (strcmp(name, "auto") == 0) {
        *device = DEVICE_AUTO;
    } else if (strcmp(name, "cpu") == 0) {
        *device = GRAPH_HOST;
    } else if (strcmp(name, "cuda") == 0) {
        *device = GRAPH_CUDA(0);
    } else if (strncmp(name, prefix, strlen(prefix)) == 0) {
        const char *index = name + strlen(prefix);
        size_t digits = strspn(index, "0123456789");
        if (digits == 0 || digits > MAX_INDEX_DIGITS || index[digits] != '\0') {
            return false;
        }
        *device = GRAPH_CUDA((int32_t)strtol(index, NULL, 10));
    } else {
        return false;
    }
    return true;
}

graph_status graph_context_set_device(graph_context *context, const char *device) {
    TRY(context_begin(context));
    REQUIRE(context, device);
    int32_t chosen = DEVICE_AUTO;
    if (!parse_device(device, &chosen)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no device called '%s'; use auto, cpu, cuda or cuda:N", device);
    }
    if (context->backend && chosen != context->device) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the context is already open on %s; make another context for %s",
                    context->device_name, device);
    }
    record_device(context, chosen);
    return GRAPH_OK;
}

static graph_status open_on(graph_context *context, int32_t device) {
    const backend *chosen = device == GRAPH_HOST ? &cpu_backend : &cuda_backend;
    TRY(device == GRAPH_HOST ? GRAPH_OK : chosen->device->open(context, device));
    context->backend = chosen;
    record_device(context, device);
    return GRAPH_OK;
}

graph_status context_open_device(graph_context *context) {
    if (context->backend) {
        return GRAPH_OK;
    }
    if (context->device != DEVICE_AUTO) {
        return open_on(context, context->device);
    }
    if (open_on(context, GRAPH_CUDA(0)) == GRAPH_OK) {
        return GRAPH_OK;
    }
    memcpy(context->device_note, context->error, sizeof context->device_note);
    context_clear_error(context);
    return open_on(context, GRAPH_HOST);
}

const char *graph_context_device(const graph_context *context) {
    return context ? context->device_name : "";
}

const char *graph_context_device_note(const graph_context *context) {
    return context ? context->device_note : "";
}

graph_status graph_context_set_stream(graph_context *context, void *stream) {
    TRY(context_begin(context));
    context->caller_stream = stream;
    return GRAPH_OK;
}

graph_status graph_context_set_threads(graph_context *context, int threads) {
    TRY(context_begin(context));
    if (threads < 0 || threads > MAX_THREADS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "cannot use %d threads; give 1 to %d, or 0 for all cores", threads,
                    MAX_THREADS);
    }
    context->threads = threads;
    return GRAPH_OK;
}

/* Threads beyond a container's CPU quota are stopped in turns, while the others wait for them. */
static int default_threads(void) {
    return (int)min64(omp_get_max_threads(), host_own_limits().cores);
}

int context_threads(const graph_context *context, int64_t work) {
    if (work < THRESHOLD(context, parallel_work)) {
        return 1;
    }
    int wanted = context->threads > 0 ? context->threads : default_threads();
    return context->thread_cap > 0 && context->thread_cap < wanted ? context->thread_cap : wanted;
}

int graph_context_threads(const graph_context *context) {
    return context ? context_threads(context, INT64_MAX) : 0;
}

graph_status graph_context_set_memory_limit(graph_context *context, int64_t bytes) {
    TRY(context_begin(context));
    if (bytes < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the memory limit is negative; give bytes, or 0 for no limit");
    }
    context->memory_limit = bytes;
    return GRAPH_OK;
}

graph_status graph_context_set_allocator(graph_context *context, graph_allocate_function *allocate,
                                         graph_release_function *release, void *user) {
    TRY(context_begin(context));
    if (!allocate != !release) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the allocator has one function; give both, or neither");
    }
    if (context->memory_used > 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the context has memory in use; set the allocator before making a store");
    }
    context->allocate = allocate;
    context->release = release;
    context->allocator_user = user;
    return GRAPH_OK;
}

graph_status graph_context_set_progress(graph_context *context, graph_progress_function *progress,
                                        void *user) {
    TRY(context_begin(context));
    context->progress = progress;
    context->progress_user = user;
    return GRAPH_OK;
}

graph_status graph_context_set_outputs(graph_context *context, graph_outputs *outputs) {
    TRY(context_begin(context));
    context->outputs = outputs;
    return GRAPH_OK;
}

void graph_context_cancel(graph_context *context) {
    if (context) {
        context->cancelled = true;
    }
}

bool context_cancelled(const graph_context *context) {
    return atomic_load_explicit(&context->cancelled, memory_order_relaxed);
}

graph_status context_poll(graph_context *context) {
    return context_cancelled(context) ? FAIL(context, GRAPH_ERROR_CANCELLED, "cancelled")
                                      : GRAPH_OK;
}

graph_status context_progress(graph_context *context, const char *step, double done) {
    if (context->progress) {
        context->progress(context->progress_user, step, done);
    }
    return context_poll(context);
}

int64_t context_threshold(const graph_context *context, const char *name, int64_t default_value) {
    for (int index = 0; index < context->override_count; index++) {
        if (strcmp(context->overrides[index].name, name) == 0) {
            return context->overrides[index].value;
        }
    }
    return default_value;
}
