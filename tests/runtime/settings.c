/* A context's device, allocator and progress. */
#include "graph/all_thresholds.h"
#include "support/arrays.h"

#include <stdlib.h>
#include <string.h>

Test(settings_cpu, the_device_is_chosen_by_name_and_fixed_once_open) {
    static const char *const unknown[] = {"", "gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999"};
    graph_context *context = NULL;
    cr_assert_eq(graph_context_create(&context), GRAPH_OK);
    for (int64_t at = 0; at < COUNT(unknown); at++) {
        ASSERT_FAILS(context, graph_context_set_device(context, unknown[at]), GRAPH_ERROR_ARGUMENT,
                     "use auto, cpu, cuda or cuda:N");
    }
    assert_numbers(context, "a copy on the host", NUMBERS(1, 2), NUMBERS(1, 2));
    cr_assert_str_eq(graph_context_device(context), "auto", "a copy on the host opened a device");

    ASSERT_OK(context, graph_context_set_device(context, "cuda:9999"));
    cr_assert_eq(graph_context_open(context), GRAPH_ERROR_DEVICE);
    cr_assert_str_not_empty(graph_context_error(context));

    ASSERT_OK(context, graph_context_set_device(context, "cpu"));
    ASSERT_OK(context, graph_context_open(context));
    cr_assert_str_empty(graph_context_error(context));
    ASSERT_FAILS(context, graph_context_set_device(context, "cuda"), GRAPH_ERROR_ARGUMENT,
                 "already open on cpu");
    close_context(context);
}

Test(settings_cpu, auto_settles_on_a_gpu_or_says_why_not) {
    graph_context *context = NULL;
    cr_assert_eq(graph_context_create(&context), GRAPH_OK);
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    if (is_on_cpu(context)) {
        cr_assert_str_not_empty(graph_context_device_note(context));
        cr_assert_eq(graph_csr_offsets(graph).device, GRAPH_HOST);
    } else {
        cr_assert_str_eq(graph_context_device(context), "cuda:0");
        cr_assert_eq(graph_csr_offsets(graph).device, GRAPH_CUDA(0));
    }
    graph_csr_destroy(graph);
    close_context(context);
}

Test(settings_cpu, every_threshold_can_be_set_and_an_unknown_name_is_refused) {
    graph_context *context = open_context("cpu");
#define THRESHOLD_NAME(name, value) #name,
    static const char *const names[] = {ALL_THRESHOLDS(THRESHOLD_NAME)};
    /* Setting a name again must reuse its place, or these would overflow the context's list. */
    for (int64_t value = 0; value <= MAX_OVERRIDES; value++) {
        for (int64_t at = 0; at < COUNT(names); at++) {
            ASSERT_OK(context, graph_testing_set(context, names[at], value));
        }
    }
    static const char *const unknown[] = {NULL, "", "parallel", "parallel_works"};
    for (int64_t at = 0; at < COUNT(unknown); at++) {
        ASSERT_FAILS(context, graph_testing_set(context, unknown[at], 1), GRAPH_ERROR_ARGUMENT,
                     "name of a threshold");
    }
    ASSERT_FAILS(context, graph_testing_set(context, names[0], -1), GRAPH_ERROR_ARGUMENT,
                 "0 or more");
    close_context(context);
}

typedef struct ledger {
    int64_t bytes;
    int64_t peak;
    int64_t budget;
} ledger;

/* The memory is filled with junk, so that a read before a write changes the result. */
static void *lend(void *user, size_t bytes, void *stream) {
    (void)stream;
    ledger *book = user;
    void *data = book->bytes + (int64_t)bytes > book->budget ? NULL : aligned_alloc(256, bytes);
    if (!data) {
        return NULL;
    }
    book->bytes += (int64_t)bytes;
    book->peak = book->bytes > book->peak ? book->bytes : book->peak;
    return memset(data, 0xa5, bytes);
}

static void take_back(void *user, void *data, size_t bytes, void *stream) {
    (void)stream;
    ((ledger *)user)->bytes -= (int64_t)bytes;
    free(data);
}

Test(settings_cpu, a_callers_allocator_gives_all_the_memory_and_gets_it_back) {
    graph_context *context = open_context("cpu");
    ledger book = {.budget = INT64_MAX};
    ASSERT_FAILS(context, graph_context_set_allocator(context, lend, NULL, &book),
                 GRAPH_ERROR_ARGUMENT, "give both");
    ASSERT_OK(context, graph_context_set_allocator(context, lend, take_back, &book));
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    ASSERT_FAILS(context, graph_context_set_allocator(context, NULL, NULL, NULL),
                 GRAPH_ERROR_ARGUMENT, "memory in use");
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_louvain(context, graph, NULL, &found));
    assert_numbers(context, "labels", graph_partition_labels(found), NUMBERS(0, 0, 0, 1, 1, 1));
    cr_assert(book.bytes > 0 && book.bytes == graph_context_memory_used(context));
    cr_assert_eq(book.peak, graph_context_memory_peak(context));
    graph_partition_destroy(found);

    book.budget = book.bytes;
    ASSERT_FAILS(context, graph_louvain(context, graph, NULL, &found), GRAPH_ERROR_MEMORY,
                 "out of memory on cpu");
    graph_context_destroy(context);
    graph_csr_destroy(graph);
    cr_assert_eq(book.bytes, 0);
}

typedef struct watcher {
    int reports;
    double done;
} watcher;

static void watch(void *user, const char *step, double done) {
    watcher *seen = user;
    cr_assert_str_eq(step, "louvain");
    cr_assert(done >= seen->done && done <= 1, "progress went from %f to %f", seen->done, done);
    *seen = (watcher){seen->reports + 1, done};
}

BACKEND_TEST(settings, progress_rises_to_one) {
    graph_csr *graph = edges_consume(context, edges_geometric(30));
    watcher seen = {0};
    ASSERT_OK(context, graph_context_set_progress(context, watch, &seen));
    graph_partition *found = NULL;
    ASSERT_OK(context, graph_louvain(context, graph, NULL, &found));
    cr_assert(seen.reports > 3 && seen.done == 1, "%d reports, up to %f", seen.reports, seen.done);
    graph_partition_destroy(found);
    graph_csr_destroy(graph);
}
