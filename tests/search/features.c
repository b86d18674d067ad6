#include "search/features.h"

#include <limits.h>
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

held_rows hold_table(graph_context *context, const graph_table *table, bool transposed) {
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

void check_features(const char *device, feature_check *check) {
    const char *folder = corpus_folder("GRAPH_FEATURE_CORPUS");
    graph_context *context = open_context(device);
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
        check(context, table, strstr(options, "transpose"), &expected, line);
        graph_table_destroy(table);
    }
    close_context(context);
}
