/* Real features, from the folder that GRAPH_FEATURE_CORPUS names. Line by line, its inputs.tsv has
 * the `options` label=COLUMN, drop=COLUMN (both from 0) and transpose, and its expected.tsv has
 * `rows`, `cols` and `knn10_METRIC`: the sum of each row's distances to its ten nearest others. */
#include "support/corpus.h"
#include "io/files.h"
#include "search/question.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static graph_table *read_features(graph_context *context, const char *path, const char *options) {
    graph_read_options reading = {.size = sizeof reading, .expect = GRAPH_EXPECT_FEATURES};
    const char *label = strstr(options, "label=");
    const char *left_out = label ? label : strstr(options, "drop=");
    char column[24];
    if (left_out) {
        snprintf(column, sizeof column, "%ld", strtol(strchr(left_out, '=') + 1, NULL, 10) + 1);
        *(label ? &reading.label_column : &reading.id_column) = column;
    }
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, path, &reading, &table));
    return table;
}

static held_rows hold_table(graph_context *context, const graph_table *table, bool transposed) {
    held_rows held = {0};
    if (graph_table_is_dense(table) && !transposed) {
        graph_array values = graph_table_values(table);
        ASSERT_OK(context, graph_matrix_wrap_array(context, &values, &held.matrix));
        return held;
    }
    ASSERT_OK(context, graph_table_to_csr(context, table, &held.store));
    if (transposed) {
        graph_csr *stored = held.store;
        ASSERT_OK(context, graph_csr_transpose(context, stored, &held.store));
        graph_csr_destroy(stored);
    }
    ASSERT_OK(context, graph_matrix_wrap_csr(context, held.store, &held.matrix));
    return held;
}

static void check_file(graph_context *context, const graph_table *table, bool transposed,
                       const sheet *expected, int line) {
    static const graph_metric metrics[] = {GRAPH_METRIC_EUCLIDEAN, GRAPH_METRIC_COSINE,
                                           GRAPH_METRIC_MANHATTAN};
    const char *file = expected->cells[line][0];
    graph_context *cpu = open_context("cpu");
    held_rows rows = hold_table(context, table, transposed);
    held_rows cpu_rows = hold_table(cpu, table, transposed);
    cr_assert(
        graph_matrix_rows(rows.matrix) == strtoll(sheet_cell(expected, line, "rows"), NULL, 10) &&
            graph_matrix_cols(rows.matrix) == strtoll(sheet_cell(expected, line, "cols"), NULL, 10),
        "%s has another shape", file);
    for (int64_t at = 0; at < COUNT(metrics); at++) {
        question asked = {NEIGHBORS, 10, .metric = metrics[at]};
        answer found = question_ask(context, &asked, rows.matrix, NULL);
        double sum = 0;
        for (int64_t entry = 0; entry < found.entries; entry++) {
            sum += found.values[entry];
        }
        char column[32];
        snprintf(column, sizeof column, "knn10_%s", graph_metric_name(asked.metric));
        double right = strtod(sheet_cell(expected, line, column), NULL);
        cr_expect(fabs(sum - right) <= 1e-5 * right, "%s: %s is %.12g, not %.12g", file, column,
                  sum, right);
        if (!is_on_cpu(context)) {
            expect_same_answer(&asked, &found, question_ask(cpu, &asked, cpu_rows.matrix, NULL),
                               true, file);
        }
        answer_free(&found);
        if (graph_table_is_dense(table) && asked.metric != GRAPH_METRIC_MANHATTAN) {
            asked.recall = 0.95;
            expect_recall(context, file, &asked, rows.matrix, NULL);
        }
    }
    rows_release(&rows);
    rows_release(&cpu_rows);
    close_context(cpu);
}

static void check_corpus(const char *device) {
    const char *folder = corpus_folder("GRAPH_FEATURE_CORPUS");
    graph_context *context = open_context(device);
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
    static sheet inputs;
    static sheet expected;
    sheet_read(folder, "inputs.tsv", &inputs);
    sheet_read(folder, "expected.tsv", &expected);
    cr_assert(inputs.lines > 1 && inputs.lines == expected.lines, "%s: the sheets differ", folder);
    for (int line = 1; line < inputs.lines; line++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, inputs.cells[line][0]);
        const char *options = sheet_cell(&inputs, line, "options");
        graph_table *table = read_features(context, path, options);
        check_file(context, table, strstr(options, "transpose"), &expected, line);
        graph_table_destroy(table);
    }
    close_context(context);
}

Test(search_corpus_cpu, has_its_sums_of_distances, .fini = scratch_remove) {
    check_corpus("cpu");
}

Test(search_corpus_cuda, has_its_sums_and_the_cpu_s_bytes, .fini = scratch_remove) {
    check_corpus("cuda");
}
