#include "support/arrays.h"

#include <math.h>

static graph_status create(graph_context *context, graph_array rows, graph_array cols,
                           const graph_array *values, graph_table_options options,
                           graph_table **table) {
    options.size = sizeof options;
    return graph_table_create(context, 3, 3, &rows, &cols, values, &options, table);
}

BACKEND_TEST(table_create, folds_undirected_edges_and_keeps_their_names) {
    graph_table *table = NULL;
    const graph_array values = NUMBERS(0.1, 2, 3);
    const graph_array labels = NUMBERS(1, 0, 1);
    graph_table_options options = {
        .row_ids = "cy\0ann\0bo", .symmetric = 1, .labels = &labels, .classes = "no\0yes"};
    ASSERT_OK(context,
              create(context, NUMBERS(0, 1, 2), NUMBERS(1, 0, 2), &values, options, &table));
    assert_numbers(context, "rows", graph_table_row_indices(table), NUMBERS(1, 1, 2));
    assert_numbers(context, "cols", graph_table_col_indices(table), NUMBERS(0, 0, 2));
    assert_numbers(context, "values", graph_table_values(table), values);
    cr_assert_eq(graph_table_direction(table), GRAPH_UNDIRECTED);
    char name[8];
    graph_table_row_id(table, 1, name, sizeof name);
    cr_assert_str_eq(name, "ann");
    graph_table_class_name(table, 1, name, sizeof name);
    cr_assert_str_eq(name, "yes");
    graph_table_destroy(table);
}

BACKEND_TEST(table_create, counts_repeats) {
    graph_table *table = NULL;
    graph_table_options options = {.counts_repeats = 1};
    ASSERT_OK(context, create(context, NUMBERS(0, 1, 0), NUMBERS(1, 0, 1), NULL, options, &table));
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_table_to_csr(context, table, &csr));
    assert_numbers(context, "values", graph_csr_values(csr), NUMBERS(2, 1));
    graph_csr_destroy(csr);
    cr_assert_eq(graph_table_merge_rule(table), GRAPH_MERGE_SUM);
    graph_table_destroy(table);
}

BACKEND_TEST(table_create, refuses_bad_entries) {
    graph_table *table = NULL;
    const graph_table_options options = {0};
    const graph_array values = NUMBERS(1, NAN);
    ASSERT_FAILS(context, create(context, NUMBERS(0, 1), NUMBERS(1, 3), NULL, options, &table),
                 GRAPH_ERROR_DATA, "`col_indices` has 3 at position 1");
    ASSERT_FAILS(context, create(context, NUMBERS(0, 1), NUMBERS(1, 2), &values, options, &table),
                 GRAPH_ERROR_DATA, "position 1 is not finite");
}
