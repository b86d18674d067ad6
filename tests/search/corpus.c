/* Real features, from the folder that GRAPH_FEATURE_CORPUS names. Its expected.tsv has
 * `rows`, `cols` and `knn10_METRIC`: the sum of each row's distances to its ten nearest others. */
#include "io/files.h"
#include "search/features.h"
#include "search/question.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_file(graph_context *context, const graph_table *table, bool transposed,
                       const sheet *expected, int line) {
    ASSERT_OK(context, graph_testing_set(context, "recall_at_any_cost", 1));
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

Test(search_corpus_cpu, has_its_sums_of_distances, .fini = scratch_remove) {
    check_features("cpu", check_file);
}

Test(search_corpus_cuda, has_its_sums_and_the_cpu_s_bytes, .fini = scratch_remove) {
    check_features("cuda", check_file);
}
