/* A random matrix with awkward names goes out through each format and comes back. What it must be
 * is kept here, apart from any table. */
#include "io/readings.h"
#include "support/edges.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(round_trip, .fini = scratch_remove);

enum {
    SEEDS = 48,
    MAX_SIDE = 9,
    NAME_BYTES = 64
};

typedef enum value_kind {
    PATTERN,
    INTEGERS,
    DOUBLES,
    FLOATS,  /* reals that float32 holds */
    WEIGHTS, /* positive integers, off the diagonal of a symmetric matrix */
} value_kind;

typedef struct model {
    int side;
    bool symmetric;
    char names[MAX_SIDE][NAME_BYTES];
    long double cells[MAX_SIDE][MAX_SIDE]; /* holds any int64 or float64 */
} model;

static void make_names(uint64_t *state, model *matrix) {
    static const char *const pieces[] = {"a", "Z", " ", ",",  ";", "\t",       "\"",  "'", "=",
                                         "+", "-", "@", "#",  "%", "|",        "<",   "&", "{",
                                         "0", "7", ".", "\\", ":", "\xC3\xA9", "\xE9"};
    int style = (int)random_below(state, 4);
    for (int index = 0; index < matrix->side; index++) {
        char *at = matrix->names[index];
        for (int piece = 0; style >= 2 && piece < 3; piece++) {
            at = stpcpy(at, pieces[random_below(state, sizeof pieces / sizeof *pieces)]);
        }
        sprintf(at, style == 1 ? "98765432109876543210%d" : "%d", 3 * (matrix->side - index));
    }
}

static long double make_value(uint64_t *state, value_kind kind) {
    double fraction = (double)(int64_t)random_bits(state);
    switch (kind) {
    case PATTERN:
        return 1;
    case INTEGERS:
        return (int64_t)random_bits(state) >> random_below(state, 64) | 1;
    case DOUBLES:
        return ldexp(fraction,
                     random_below(state, 2) ? -63 : (int)random_below(state, 2000) - 1080);
    case FLOATS:
        return (float)ldexp(fraction, (int)random_below(state, 200) - 160);
    default:
        return 1 + random_below(state, 1000);
    }
}

/* Some vertices may be isolated. */
static model make_model(uint64_t *state, value_kind kind) {
    model matrix = {.side = 2 + (int)random_below(state, MAX_SIDE - 1),
                    .symmetric = kind == WEIGHTS || random_below(state, 3) == 0};
    make_names(state, &matrix);
    for (int row = 0; row < matrix.side; row++) {
        for (int col = 0; col < (matrix.symmetric ? row + (kind != WEIGHTS) : matrix.side); col++) {
            if ((row == 1 && col == 0) || random_below(state, 3) == 0) {
                matrix.cells[row][col] = make_value(state, kind);
                matrix.cells[col][row] =
                    matrix.symmetric ? matrix.cells[row][col] : matrix.cells[col][row];
            }
        }
    }
    return matrix;
}

static const char *write_names(const model *matrix) {
    FILE *file = fopen(scratch_path("names"), "w");
    for (int index = 0; index < matrix->side; index++) {
        fputc('"', file);
        for (const char *at = matrix->names[index]; *at; at++) {
            fprintf(file, *at == '"' ? "\"%c" : "%c", *at);
        }
        fputs("\"\n", file);
    }
    cr_assert_eq(fclose(file), 0);
    return scratch_path("names");
}

/* By columns, which is not the order that any writer wants. */
static graph_table *table_of_model(graph_context *context, const model *matrix, value_kind kind) {
    static const char *const fields[] = {"pattern", "integer", "real", "real", "integer"};
    char lines[MAX_SIDE * MAX_SIDE * 40];
    char *at = lines;
    int count = 0;
    for (int col = 0; col < matrix->side; col++) {
        for (int row = matrix->symmetric ? col : 0; row < matrix->side; row++) {
            if (matrix->cells[row][col] != 0) {
                at += sprintf(at, kind == PATTERN ? "%d %d\n" : "%d %d %.20Lg\n", row + 1, col + 1,
                              matrix->cells[row][col]);
                count++;
            }
        }
    }
    char text[sizeof lines + 128];
    snprintf(text, sizeof text, "%%%%MatrixMarket matrix coordinate %s %s\n%d %d %d\n%s",
             fields[kind], matrix->symmetric ? "symmetric" : "general", matrix->side, matrix->side,
             count, lines);
    graph_read_options options = {.size = sizeof options, .ids = write_names(matrix)};
    graph_table *table = NULL;
    ASSERT_OK(context, graph_table_read(context, write_text("model", text), &options, &table));
    return table;
}

static int index_of(const model *matrix, const graph_table *table, int64_t position, bool is_col) {
    char name[NAME_BYTES] = "";
    (is_col ? graph_table_col_id : graph_table_row_id)(table, position, name, sizeof name);
    for (int index = 0; index < matrix->side; index++) {
        if (strcmp(name, matrix->names[index]) == 0) {
            return index;
        }
    }
    cr_assert_fail("%s made up the name '%s'", graph_table_format(table), name);
    return 0;
}

static long double value_at(graph_array values, int64_t place) {
    if (!values.data) {
        return 1;
    }
    if (values.type == GRAPH_INT64) {
        return ((const int64_t *)values.data)[place];
    }
    return values.type == GRAPH_FLOAT32 ? ((const float *)values.data)[place]
                                        : ((const double *)values.data)[place];
}

static void assert_model(const model *matrix, const graph_table *table, const char *shown) {
    cr_assert(graph_table_rows(table) == matrix->side && graph_table_cols(table) == matrix->side,
              "%s: the shape", shown);
    long double cells[MAX_SIDE][MAX_SIDE] = {{0}};
    const int32_t *rows = graph_table_row_indices(table).data;
    const int32_t *cols = graph_table_col_indices(table).data;
    for (int64_t at = 0; at < graph_table_entries(table); at++) {
        int row = index_of(matrix, table, rows ? rows[at] : at / matrix->side, false);
        int col = index_of(matrix, table, cols ? cols[at] : at % matrix->side, true);
        cells[row][col] += value_at(graph_table_values(table), at);
        cells[col][row] = graph_table_symmetry(table) ? cells[row][col] : cells[col][row];
    }
    for (int row = 0; row < matrix->side; row++) {
        for (int col = 0; col < matrix->side; col++) {
            cr_assert(cells[row][col] == matrix->cells[row][col], "%s: %La came back as %La", shown,
                      matrix->cells[row][col], cells[row][col]);
        }
    }
}

static void go_round(graph_context *context, const char *name, const char *format, value_kind kind,
                     uint64_t seed) {
    char shown[NAME_BYTES];
    char ids[NAME_BYTES];
    snprintf(shown, sizeof shown, "%s, seed %d", name, (int)seed);
    snprintf(ids, sizeof ids, "%s.ids", name);
    model matrix = make_model(&seed, kind);
    graph_table *table = table_of_model(context, &matrix, kind);
    graph_write_report report = {.size = sizeof report};
    graph_write_options writing = {.size = sizeof writing, .format = format, .report = &report};
    ASSERT_OK(context, graph_table_write(context, scratch_path(name), table, &writing));
    bool by_option = report.side_files && seed % 3 == 0;
    graph_read_options reading = {
        .size = sizeof reading, .format = format, .ids = by_option ? scratch_path(ids) : NULL};
    graph_table *again = NULL;
    cr_assert_eq(graph_table_read(context, scratch_path(name), &reading, &again), GRAPH_OK,
                 "%s: %s\n%s", shown, graph_context_error(context),
                 read_bytes(scratch_path(name), NULL));
    assert_model(&matrix, again, shown);
    if (kind == INTEGERS || kind == DOUBLES) {
        cr_assert_eq(graph_table_values(again).type, graph_table_values(table).type, "%s", shown);
    }
    graph_table_destroy(again);
    graph_table_destroy(table);
}

static void go_rounds(const char *name, const char *format, value_kind first, value_kind last) {
    graph_context *context = open_context("cpu");
    for (int seed = 0; seed < SEEDS; seed++) {
        go_round(context, name, format, first + seed % (last - first + 1), seed);
        scratch_remove();
    }
    close_context(context);
}

Test(round_trip, matrix_market) {
    go_rounds("out.mtx", NULL, PATTERN, DOUBLES);
    go_rounds("out.mtx.gz", NULL, PATTERN, DOUBLES);
}

Test(round_trip, edge_lists) {
    go_rounds("out.csv", NULL, PATTERN, DOUBLES);
    go_rounds("out.tsv.zst", NULL, PATTERN, DOUBLES);
    go_rounds("out.edges", NULL, PATTERN, DOUBLES);
}

Test(round_trip, feature_tables) {
    go_rounds("out.csv", "table", PATTERN, DOUBLES);
    go_rounds("out.tsv", "table", PATTERN, DOUBLES);
}

Test(round_trip, metis) {
    go_rounds("out.graph", NULL, WEIGHTS, WEIGHTS);
}

Test(round_trip, npy) {
    go_rounds("out.npy", NULL, PATTERN, DOUBLES);
}

Test(round_trip, npz) {
    go_rounds("out.npz", NULL, PATTERN, DOUBLES);
}

Test(round_trip, svmlight) {
    go_rounds("out.svm", NULL, PATTERN, DOUBLES);
}

Test(round_trip, fvecs) {
    go_rounds("out.fvecs", NULL, FLOATS, FLOATS);
}

Test(round_trip, labels) {
    graph_context *context = open_context("cpu");
    static const char *const names[] = {"labels.tsv", "labels.csv", "labels.npy"};
    for (uint64_t seed = 0; seed < 3 * (uint64_t)SEEDS; seed++) {
        uint64_t state = seed;
        model matrix = make_model(&state, PATTERN);
        graph_table *table = table_of_model(context, &matrix, PATTERN);
        int64_t labels[MAX_SIDE];
        for (int row = 0; row < matrix.side; row++) {
            labels[row] = (int64_t)random_bits(&state) >> random_below(&state, 64);
        }
        graph_array column = graph_array_vector(labels, matrix.side, GRAPH_INT64, GRAPH_HOST);
        const char *path = scratch_path(names[seed % 3]);
        graph_table *again = NULL;
        ASSERT_OK(context, graph_labels_write(context, path, table, &column, 1, NULL));
        ASSERT_OK(context, graph_labels_read(context, path, table, &again));
        for (int row = 0; row < matrix.side; row++) {
            char texts[2][NAME_BYTES];
            graph_table_class_name(again, ((const int32_t *)graph_table_labels(again).data)[row],
                                   texts[0], NAME_BYTES);
            snprintf(texts[1], NAME_BYTES, "%lld", (long long)labels[row]);
            cr_assert_str_eq(texts[0], texts[1]);
        }
        graph_table_destroy(again);
        graph_table_destroy(table);
    }
    close_context(context);
}
