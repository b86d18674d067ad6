/* What the program around the library may do: fork, and set a locale. */
#include "io/files.h"
#include "support/arrays.h"
#include "support/snapshot.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHILD_SECONDS = 60, /* after which it has hung */
    POINTS = 600,
    POINT_COLS = 24
};

/* Criterion's assertions do not work in a forked child, so it answers by its exit code. */
static void assert_in_child(bool (*holds)(const void *), const void *given) {
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        alarm(CHILD_SECONDS);
        _exit(holds(given) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status), "the child was killed by signal %d", WTERMSIG(status));
    cr_assert_eq(WEXITSTATUS(status), EXIT_SUCCESS);
}

/* The pipeline takes OpenMP's threads and OpenBLAS. Gives 0 if it fails. */
static double cluster_points(const char *device) {
    graph_context *context = NULL;
    graph_table *points = NULL;
    graph_matrix *rows = NULL;
    graph_pipeline *result = NULL;
    bool ready = graph_context_create(&context) == GRAPH_OK &&
                 graph_context_set_device(context, device) == GRAPH_OK &&
                 graph_context_set_threads(context, 4) == GRAPH_OK &&
                 graph_testing_set(context, "parallel_work", 0) == GRAPH_OK &&
                 graph_generate_points(context, POINTS, POINT_COLS, 5, 0.5, 0, &points) == GRAPH_OK;
    graph_array values = graph_table_values(points);
    ready = ready && graph_matrix_wrap_array(context, &values, &rows) == GRAPH_OK &&
            graph_pipeline_run(context, rows, NULL, &result) == GRAPH_OK;
    double modularity = ready ? graph_partition_modularity(graph_pipeline_communities(result)) : 0;
    graph_pipeline_destroy(result);
    graph_matrix_destroy(rows);
    graph_table_destroy(points);
    graph_context_destroy(context);
    return modularity;
}

static bool cpu_gives(const void *modularity) {
    return cluster_points("cpu") == *(const double *)modularity;
}

Test(hosts_cpu, a_forked_child_and_its_parent_both_go_on) {
    double modularity = cluster_points("cpu");
    cr_assert_gt(modularity, 0.7);
    assert_in_child(cpu_gives, &modularity);
    cr_assert(cpu_gives(&modularity));
}

static bool blames_the_fork(graph_context *context, graph_status status) {
    return status == GRAPH_ERROR_DEVICE && strstr(graph_context_error(context), "forked");
}

static bool cuda_explains_itself(const void *inherited) {
    graph_context *old = (graph_context *)inherited;
    graph_context *fresh = NULL;
    return blames_the_fork(old, graph_context_open(old)) &&
           graph_context_create(&fresh) == GRAPH_OK &&
           graph_context_set_device(fresh, "cuda") == GRAPH_OK &&
           blames_the_fork(fresh, graph_context_open(fresh)) && cluster_points("auto") > 0.7;
}

GPU_TEST(hosts, a_forked_child_is_told_why_it_has_no_gpu_and_takes_the_cpu) {
    assert_in_child(cuda_explains_itself, context);
    cr_assert_gt(cluster_points("cuda"), 0.7);
}

/* Turkish has decimal commas, and a capital I that is not the capital of i. */
Test(hosts_cpu, files_and_names_ignore_the_locale, .fini = scratch_remove) {
    char command[2 * PATH_MAX];
    snprintf(command, sizeof command, "localedef -i tr_TR -f ISO-8859-9 '%s' 2>/dev/null",
             scratch_path("tr_TR"));
    if (system(command) != 0) { // NOLINT(cert-env33-c)
        cr_skip_test("skipped, for want of the package locales");
    }
    setenv("LOCPATH", scratch_path(""), 1);
    cr_assert_not_null(setlocale(LC_ALL, "tr_TR"));
    cr_assert_str_eq(localeconv()->decimal_point, ",");

    graph_context *context = open_context("cpu");
    graph_metric metric = GRAPH_METRIC_DOT;
    ASSERT_OK(context, graph_metric_find(context, "COSINE", &metric));
    cr_assert_eq(metric, GRAPH_METRIC_COSINE);
    static const char *const inputs[][2] = {
        {"in.mtx", "%%MatrixMarket MATRIX COORDINATE REAL GENERAL\n2 2 2\n1 2 1.5\n2 1 2.5E-1\n"},
        {"in.csv", "SOURCE,TARGET,WEIGHT\n1,2,1.5\n2,1,0.25\n"}};
    static const char *const outputs[] = {"out.mtx", "out.tsv", "out.graphml", "out.svmlight"};
    for (int64_t in = 0; in < COUNT(inputs); in++) {
        graph_table *table = NULL;
        const char *path = write_text(inputs[in][0], inputs[in][1]);
        ASSERT_OK(context, graph_table_read(context, path, NULL, &table));
        assert_numbers(context, path, graph_table_values(table), NUMBERS(1.5, 0.25));
        for (int64_t out = 0; out < COUNT(outputs); out++) {
            ASSERT_OK(context, graph_table_write(context, scratch_path(outputs[out]), table, NULL));
            const char *text = read_bytes(scratch_path(outputs[out]), NULL);
            cr_assert(strstr(text, "1.5") && strstr(text, "0.25"), "%s", text);
        }
        graph_table_destroy(table);
    }
    close_context(context);
}
