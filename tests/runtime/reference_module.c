/* How the reference is loaded. Each test is a new process, so each makes the first use. */
#include "support/built_files.h"
#include "support/edges.h"
#include "support/verdicts.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char MODULE[] = "libgraph_reference.so";

/* ISO C has no cast from an object pointer to a function pointer. */
static void find_function(void *library, const char *name, void *pointer) {
    void *symbol = dlsym(library, name);
    cr_assert_not_null(symbol, "%s is missing", name);
    memcpy(pointer, &symbol, sizeof symbol);
}

static bool graphblas_is_loaded(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    cr_assert_not_null(maps);
    char line[PATH_MAX];
    bool found = false;
    while (fgets(line, sizeof line, maps)) {
        found |= strstr(line, "libgraphblas") != NULL;
    }
    fclose(maps);
    return found;
}

typedef struct checker {
    graph_context *context;
    const graph_csr *graph;
    pthread_barrier_t *start;
    pthread_t thread;
    graph_status status;
    graph_validation report;
} checker;

static void *check_edges(void *argument) {
    checker *self = argument;
    self->report.size = sizeof self->report;
    pthread_barrier_wait(self->start);
    self->status = graph_validate_edge_count(self->context, self->graph, 7, 0, &self->report);
    return NULL;
}

Test(reference_module_cpu, is_loaded_on_first_use_by_any_number_of_threads) {
    graph_context *context = open_context("cpu");
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    cr_assert_not(graphblas_is_loaded());
    checker checkers[6];
    pthread_barrier_t start;
    cr_assert_eq(pthread_barrier_init(&start, NULL, COUNT(checkers)), 0);
    for (int64_t at = 0; at < COUNT(checkers); at++) {
        checkers[at] = (checker){.context = open_context("cpu"), .graph = graph, .start = &start};
        cr_assert_eq(pthread_create(&checkers[at].thread, NULL, check_edges, &checkers[at]), 0);
    }
    for (int64_t at = 0; at < COUNT(checkers); at++) {
        cr_assert_eq(pthread_join(checkers[at].thread, NULL), 0);
        ASSERT_OK(checkers[at].context, checkers[at].status);
        cr_assert(checkers[at].report.checked == 2 && checkers[at].report.mismatches == 0);
        close_context(checkers[at].context);
    }
    cr_assert(graphblas_is_loaded());
    pthread_barrier_destroy(&start);
    graph_csr_destroy(graph);
    close_context(context);
}

Test(reference_module_cpu, works_in_a_program_that_has_started_graphblas) {
    enum {
        BLOCKING_MODE = 1
    };
    /* Opening the module loads GraphBLAS, but does not start it. */
    void *module = dlopen(built_file_named(MODULE).path, RTLD_NOW);
    cr_assert_not_null(module, "%s", dlerror());
    int (*start_graphblas)(int mode) = NULL;
    find_function(module, "GrB_init", &start_graphblas);
    cr_assert_eq(start_graphblas(BLOCKING_MODE), 0);

    graph_context *context = open_context("cpu");
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    ASSERT_VALID(context, "seven edges", graph_validate_edge_count(context, graph, 7, 0, &report));
    graph_csr_destroy(graph);
    close_context(context);
}

static void copy_file(const char *from, const char *to) {
    FILE *source = fopen(from, "rb");
    FILE *target = fopen(to, "wb");
    cr_assert(source && target);
    char block[1 << 16];
    for (size_t length = 1; length > 0;) {
        length = fread(block, 1, sizeof block, source);
        cr_assert_eq(fwrite(block, 1, length, target), length);
    }
    fclose(source);
    cr_assert_eq(fclose(target), 0);
}

/* A second copy of the library, in a folder that has no module. */
static void *open_lone_library(void) {
    built_file folder = built_file_named("lone-XXXXXX");
    cr_assert_not_null(mkdtemp(folder.path));
    char copy[PATH_MAX + 16];
    snprintf(copy, sizeof copy, "%s/lone.so", folder.path);
    copy_file(built_file_named("libgraph.so.0").path, copy);
    void *library = dlopen(copy, RTLD_NOW | RTLD_LOCAL);
    cr_assert(unlink(copy) == 0 && rmdir(folder.path) == 0);
    cr_assert_not_null(library, "%s", dlerror());
    return library;
}

Test(reference_module_cpu, names_the_package_if_it_is_missing) {
    graph_status (*validate)(graph_context *, const graph_csr *, int64_t, int64_t,
                             graph_validation *) = NULL;
    find_function(open_lone_library(), "graph_validate_edge_count", &validate);
    graph_context *context = open_context("cpu");
    graph_csr *graph = edges_consume(context, edges_two_triangles());
    graph_validation report = {.size = sizeof report};
    ASSERT_FAILS(context, validate(context, graph, 7, 0, &report), GRAPH_ERROR_UNSUPPORTED,
                 "libgraphblas-dev");
    cr_assert(strstr(graph_context_error(context), MODULE));
    graph_csr_destroy(graph);
    close_context(context);
}
