/* OpenBLAS's serial build gives wrong products when two threads call it at once. */
#include "pca/fitted.h"
#include "search/question.h"
#include "support/built_files.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void *fit_and_search(void *data) {
    graph_context *context = open_context("cpu");
    ASSERT_OK(context, graph_context_set_threads(context, 3));
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
    held_rows rows = rows_hold(context, data, DENSE);
    fitted result = fit_valid(context, "a serial OpenBLAS", rows.matrix, 8, false);
    fitted_free(&result);
    for (int probes = 0; probes < 2; probes++) {
        question asked = {NEIGHBORS, 3, GRAPH_METRIC_EUCLIDEAN, .recall = probes ? 0.3 : 0};
        answer found = question_ask(context, &asked, rows.matrix, NULL);
        cr_expect_eq(question_judge(context, &asked, rows.matrix, NULL, &found, 30).mismatches, 0);
        answer_free(&found);
    }
    rows_release(&rows);
    close_context(context);
    return NULL;
}

Test(serial_openblas_cpu, is_never_called_by_two_threads_or_contexts_at_once) {
    void *library = dlopen(built_file_named("libserial_blas.so").path, RTLD_NOW | RTLD_LOCAL);
    cr_assert_not_null(library, "%s", dlerror());
    dataset data = dataset_generate(3000, 20, 100, PLAIN, 1);
    pthread_t other;
    cr_assert_eq(pthread_create(&other, NULL, fit_and_search, &data), 0);
    fit_and_search(&data);
    pthread_join(other, NULL);
    cr_expect_gt(*(atomic_int *)dlsym(library, "serial_blas_products"), 0);
    cr_expect_eq(*(atomic_int *)dlsym(library, "serial_blas_overlaps"), 0);
    free(data.cells);
}
