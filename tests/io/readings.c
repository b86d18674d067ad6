#include "io/readings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_value(FILE *stream, graph_array values, int64_t row, int64_t col) {
    int64_t at = row * values.row_stride + col * values.col_stride;
    if (values.type == GRAPH_INT64) {
        fprintf(stream, "%lld", (long long)((const int64_t *)values.data)[at]);
    } else if (values.type == GRAPH_FLOAT32) {
        fprintf(stream, "%.7g", ((const float *)values.data)[at]);
    } else {
        cr_assert_eq(values.type, GRAPH_FLOAT64);
        fprintf(stream, "%.15g", ((const double *)values.data)[at]);
    }
}

static void print_entry(FILE *stream, const graph_table *table, int64_t entry) {
    int64_t row = entry;
    int64_t col = 0;
    if (graph_table_is_dense(table)) {
        row = entry / graph_table_cols(table);
        col = entry % graph_table_cols(table);
    } else {
        char ids[2][64] = {"?", "?"};
        graph_table_row_id(table, ((const int32_t *)graph_table_row_indices(table).data)[entry],
                           ids[0], sizeof *ids);
        graph_table_col_id(table, ((const int32_t *)graph_table_col_indices(table).data)[entry],
                           ids[1], sizeof *ids);
        fprintf(stream, "%s>%s%s", ids[0], ids[1], graph_table_values(table).data ? "=" : "");
    }
    if (graph_table_values(table).data) {
        print_value(stream, graph_table_values(table), row, col);
    }
    if (graph_table_imaginary(table).data) {
        fputc('i', stream);
        print_value(stream, graph_table_imaginary(table), row, col);
    }
}

static void assert_rows(const graph_table *table, const char *shown, const char *expected) {
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    const int32_t *labels = graph_table_labels(table).data;
    for (int64_t row = 0; row < graph_table_rows(table); row++) {
        char name[64];
        graph_table_row_id(table, row, name, sizeof name);
        fprintf(stream, "%s%s", row > 0 ? " " : "", name);
        if (labels) {
            graph_table_class_name(table, labels[row], name, sizeof name);
            fprintf(stream, "[%s]", name);
        }
    }
    fclose(stream);
    cr_expect_str_eq(text, expected, "%s\nhas the rows: %s", shown, text);
}

static void assert_cols(const graph_table *table, const char *shown, const char *expected) {
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    for (int64_t col = 0; col < graph_table_cols(table); col++) {
        char name[64];
        graph_table_col_id(table, col, name, sizeof name);
        fprintf(stream, "%s%s", col > 0 ? " " : "", name);
    }
    fclose(stream);
    cr_expect_str_eq(text, expected, "%s\nhas the columns: %s", shown, text);
}

void assert_table(const graph_table *table, const char *shown, const reading_case *expected) {
    char text[4096] = "";
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    for (int64_t entry = 0; entry < graph_table_entries(table); entry++) {
        fputs(entry > 0 ? " " : "", stream);
        print_entry(stream, table, entry);
    }
    fclose(stream);
    cr_expect_str_eq(text, expected->entries, "%s\ngave: %s", shown, text);
    if (expected->rows) {
        assert_rows(table, shown, expected->rows);
    }
    if (expected->cols) {
        assert_cols(table, shown, expected->cols);
    }

    stream = fmemopen(text, sizeof text - 1, "w");
    text[0] = '\0';
    fputs(graph_table_ambiguity(table), stream);
    for (int32_t index = 0; index < graph_table_warning_count(table); index++) {
        fputs(graph_table_warning(table, index), stream);
    }
    fclose(stream);
    cr_expect(expected->words ? strstr(text, expected->words) != NULL : !text[0],
              "%s\nremarked: %s", shown, text);
}

void assert_reading(graph_context *context, const char *path, const reading_case *expected) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.weights = expected->weights;
    options.format = expected->format;
    options.header = expected->header;
    options.expect = expected->expect;
    options.label_column = expected->label_column;
    options.id_column = expected->id_column;
    options.ends = expected->ends;
    options.triplets = expected->triplets;
    options.columns = expected->columns;
    options.drop_columns = expected->drop_columns;
    options.decimal = expected->decimal;
    options.comments = expected->comments;
    options.places = expected->places;
    const char *shown = expected->text ? expected->text : path;
    graph_table *table = NULL;
    graph_status status = graph_table_read(context, path, &options, &table);
    const char *error = graph_context_error(context);
    if (!expected->entries) {
        cr_expect(status != GRAPH_OK && !table && strstr(error, expected->words), "%s\nsaid: %s",
                  shown, error);
    } else if (status == GRAPH_OK) {
        assert_table(table, shown, expected);
    } else {
        cr_expect_fail("%s\nsaid: %s", shown, error);
    }
    graph_table_destroy(table);
}

void assert_readings(const char *name, const reading_case *cases, size_t count) {
    graph_context *context = NULL;
    cr_assert_eq(graph_context_create(&context), GRAPH_OK);
    ASSERT_OK(context, graph_testing_set(context, "parallel_work", 0));
    for (int threads = 1; threads <= 3; threads += 2) {
        ASSERT_OK(context, graph_context_set_threads(context, threads));
        for (size_t i = 0; i < count; i++) {
            assert_reading(context, write_text(name, cases[i].text), &cases[i]);
        }
    }
    cr_assert_str_eq(graph_context_device(context), "auto", "reading opened a device");
    close_context(context);
}

graph_table *table_of(graph_context *context, const char *name, const char *text) {
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, write_text(name, text), NULL, &table));
    return table;
}
