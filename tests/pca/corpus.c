/* Real features, from the folder that GRAPH_FEATURE_CORPUS names. Its expected.tsv has the three
 * largest variances, `pca_var1` to `pca_var3`, on the lines of its inputs.tsv. */
#include "io/files.h"
#include "pca/fitted.h"
#include "search/features.h"

#include <stdio.h>
#include <stdlib.h>

static void check_file(graph_context *context, const graph_table *table, bool transposed,
                       const sheet *expected, int line) {
    static const char *const columns[] = {"pca_var1", "pca_var2", "pca_var3"};
    double right[COUNT(columns)];
    for (int64_t at = 0; at < COUNT(columns); at++) {
        right[at] = strtod(sheet_cell(expected, line, columns[at]), NULL);
    }
    const char *file = expected->cells[line][0];
    held_rows rows = hold_table(context, table, transposed);
    for (int64_t direct_order = 0; direct_order <= 1024; direct_order += 1024) {
        ASSERT_OK(context, graph_testing_set(context, "pca_direct_order", direct_order));
        fitted result = fit_valid(context, file, rows.matrix, COUNT(columns), false);
        expect_variances(file, &result, right);
        fitted_free(&result);
    }
    rows_release(&rows);
}

Test(pca_corpus_cpu, has_its_variances, .fini = scratch_remove) {
    check_features("cpu", check_file);
}

Test(pca_corpus_cuda, has_its_variances, .fini = scratch_remove) {
    check_features("cuda", check_file);
}
