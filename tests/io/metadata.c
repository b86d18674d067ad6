/* What a matrix has beyond its entries reads back from every format, with no option. */
#include "io/readings.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

TestSuite(metadata, .fini = scratch_remove);

#define PATTERN "%%MatrixMarket matrix coordinate pattern general\n"

static const char *const GRAPH_FILES[] = {"g.mtx", "g.mtx.gz",  "g.npz",  "g.graph",
                                          "g.npy", "g.npy.zst", "g.svm",  "g.fvecs",
                                          "g.tsv", "g.csv.gz",  "g.edges"};

enum {
    GRAPH_FILE_COUNT = sizeof GRAPH_FILES / sizeof *GRAPH_FILES,
    TEXT_BYTES = 4096
};

typedef int64_t speller(const graph_table *table, int64_t index, char *text, size_t size);

/* `expected` has a bar after each name. */
static void assert_names(const graph_table *table, speller *spell, const char *expected) {
    char text[TEXT_BYTES] = "";
    char *at = text;
    for (int64_t index = 0; spell(table, index, at, (size_t)(text + sizeof text - at)) >= 0;
         index++) {
        at = stpcpy(at + strlen(at), "|");
    }
    cr_assert_str_eq(text, expected, "%s: %s", graph_table_format(table), text);
}

static int64_t format_label(const graph_table *table, int64_t row, char *text, size_t size) {
    graph_array labels = graph_table_labels(table);
    return row < labels.rows
               ? graph_table_class_name(table, ((int32_t *)labels.data)[row], text, size)
               : -1;
}

static graph_table *read_back(graph_context *context, const char *name,
                              graph_read_options options) {
    graph_table *table = NULL;
    options.size = sizeof options;
    ASSERT_OK(context, graph_table_read(context, scratch_path(name), &options, &table));
    return table;
}

static graph_table *round_trip(graph_context *context, const graph_table *table, const char *name,
                               graph_write_options options) {
    options.size = sizeof options;
    ASSERT_OK(context, graph_table_write(context, scratch_path(name), table, &options));
    graph_table *again = read_back(context, name, (graph_read_options){0});
    cr_assert_eq(graph_table_warning_count(again), 0, "%s", graph_table_warning(again, 0));
    return again;
}

/* The edge between its last and first vertices, with the others isolated. */
static graph_table *named_graph(graph_context *context, const char *names) {
    write_text("in", "%%MatrixMarket matrix coordinate integer symmetric\n4 4 1\n4 1 3\n");
    return read_back(context, "in", (graph_read_options){.ids = write_text("names", names)});
}

static void assert_one_edge(graph_context *context, const graph_table *table, bool distances) {
    graph_csr *graph = NULL;
    ASSERT_OK(context, graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph));
    const int64_t *offsets = graph_csr_offsets(graph).data;
    const int32_t *indices = graph_csr_indices(graph).data;
    cr_assert(graph_csr_rows(graph) == 4 && offsets[1] == 1 && offsets[3] == 1 && indices[0] == 3,
              "%s", graph_table_format(table));
    cr_assert_eq(graph_csr_holds_distances(graph), distances);
    graph_csr_destroy(graph);
}

Test(metadata, a_graph_keeps_its_names_labels_and_isolated_vertices) {
    graph_context *context = open_context("cpu");
    graph_table *table = named_graph(context, "zoe\n100% \\ é\n007\nann\n");
    graph_table *labels = NULL;
    ASSERT_OK(context, graph_labels_read(context, write_text("labels", "label\nb\na b\nb\nc\n"),
                                         table, &labels));
    for (int index = 0; index < GRAPH_FILE_COUNT; index++) {
        graph_table *again =
            round_trip(context, table, GRAPH_FILES[index], (graph_write_options){.labels = labels});
        assert_names(again, graph_table_row_id, "zoe|100% \\ é|007|ann|");
        assert_names(again, graph_table_col_id, "zoe|100% \\ é|007|ann|");
        assert_names(again, format_label, "b|a b|b|c|");
        assert_one_edge(context, again, false);
        graph_table_destroy(again);
    }
    graph_table_destroy(labels);
    graph_table_destroy(table);
    close_context(context);
}

Test(metadata, distances_stay_marked_until_the_values_are_left_out) {
    graph_context *context = open_context("cpu");
    graph_table *table = named_graph(context, "d\nc\nb\na\n");
    for (int index = 0; index < GRAPH_FILE_COUNT; index++) {
        const char *name = GRAPH_FILES[index];
        graph_table *marked =
            round_trip(context, table, name, (graph_write_options){.value_name = "distance"});
        graph_table *converted = round_trip(context, marked, "next.npz", (graph_write_options){0});
        graph_table *plain = read_back(context, name, (graph_read_options){.weights = "none"});
        cr_assert(graph_table_holds_distances(marked) && !graph_table_holds_distances(plain), "%s",
                  name);
        assert_one_edge(context, converted, true);
        assert_one_edge(context, plain, false);
        assert_one_edge(context, marked, strcmp(graph_table_format(marked), "edges") != 0);
        for (int drops = 0; drops < 2; drops++) {
            graph_clean_options options = {
                .size = sizeof options, .transpose = 1, .symmetrize = 1, .drop_values = drops};
            graph_table *cleaned = NULL;
            ASSERT_OK(context, graph_table_clean(context, converted, &options, &cleaned));
            cr_assert_eq(graph_table_holds_distances(cleaned), !drops);
            graph_table_destroy(cleaned);
        }
        graph_table_destroy(plain);
        graph_table_destroy(converted);
        graph_table_destroy(marked);
    }
    graph_table_destroy(table);
    close_context(context);
}

Test(metadata, features_keep_their_names_and_shape) {
    static const char *const names[] = {"f.mtx", "f.npz", "f.npy", "f.svm", "f.fvecs", "f.edges"};
    graph_context *context = open_context("cpu");
    graph_table *table =
        table_of(context, "in.csv", "id,width,net weight,age\nbob,1,0,0\nann,0,0,0\n");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        graph_table *again = round_trip(context, table, names[i], (graph_write_options){0});
        assert_names(again, graph_table_row_id, "bob|ann|");
        assert_names(again, graph_table_col_id, "width|net weight|age|");
        assert_names(again, format_label, "");
        graph_table_destroy(again);
    }
    graph_table_destroy(table);
    close_context(context);
}

Test(metadata, two_sides_with_the_same_ids_stay_apart) {
    static const char *const names[] = {"m.mtx", "m.npz", "m.npy", "m.svm", "m.tsv", "m.edges"};
    graph_context *context = open_context("cpu");
    graph_table *matrix = table_of(context, "in", PATTERN "2 2 1\n1 2\n");
    graph_table *queries = table_of(context, "q.csv", "id,x\n1,0.5\n2,0.5\n");
    graph_table *matches = table_of(context, "m.csv", "id,x\n1,0.5\n2,0.5\n");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        for (int same = 0; same < 2; same++) {
            graph_table *again = round_trip(
                context, matrix, names[i],
                (graph_write_options){.rows = queries, .cols = matches, .same_ids = same});
            cr_assert_eq(graph_table_is_graph(again), same, "%s", names[i]);
            assert_names(again, graph_table_row_id, "1|2|");
            assert_names(again, graph_table_col_id, "1|2|");
            graph_table_destroy(again);
        }
    }
    graph_table_destroy(matches);
    graph_table_destroy(queries);
    graph_table_destroy(matrix);
    close_context(context);
}

Test(metadata, ids_that_look_alike_stay_apart_in_an_edge_list) {
    static const char *const cases[][2] = {
        {"1\n1.0\n+1\n2\n", "1|1.0|+1|2|"},
        {"1\n2\n3\nX\n", "1|2|3|X|"},
        {"Zo\xC3\xAB\nZoe\xCC\x88\na\nb\n", "Zo\xC3\xAB|Zoe\xCC\x88|a|b|"},
    };
    graph_context *context = open_context("cpu");
    write_text("in", PATTERN "4 4 4\n1 2\n2 3\n1 3\n3 4\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *table =
            read_back(context, "in", (graph_read_options){.ids = write_text("names", cases[i][0])});
        graph_table *again = round_trip(context, table, "g.tsv", (graph_write_options){0});
        assert_names(again, graph_table_row_id, cases[i][1]);
        graph_table_destroy(again);
        graph_table_destroy(table);
    }
    close_context(context);
}

Test(metadata, a_long_name_keeps_to_the_line_limit_of_matrix_market) {
    enum {
        LONG = 3000
    };
    char names[TEXT_BYTES] = "";
    char expected[TEXT_BYTES] = "";
    stpcpy((char *)memset(names, '%', LONG) + LONG, "\nb\nc\nd\n");
    stpcpy((char *)memset(expected, '%', LONG) + LONG, "|b|c|d|");
    graph_context *context = open_context("cpu");
    graph_table *table = named_graph(context, names);
    graph_table *again = round_trip(context, table, "g.mtx", (graph_write_options){0});
    assert_names(again, graph_table_row_id, expected);
    for (const char *line = read_bytes(scratch_path("g.mtx"), NULL); *line;
         line = strchr(line, '\n') + 1) {
        cr_assert_lt(strcspn(line, "\n"), 1024);
    }
    graph_table_destroy(again);
    graph_table_destroy(table);
    close_context(context);
}

Test(metadata, beside_a_file_applies_to_those_contents_alone) {
    graph_context *context = open_context("cpu");
    graph_table *table = named_graph(context, "a\nb\nc\nd\n");
    graph_table_destroy(round_trip(context, table, "g.tsv", (graph_write_options){0}));
    cr_assert_eq(symlink("g.tsv", scratch_path("link.tsv")), 0);
    graph_table *linked = read_back(context, "link.tsv", (graph_read_options){0});
    assert_names(linked, graph_table_row_id, "a|b|c|d|");

    char *text = read_bytes(scratch_path("g.tsv"), NULL);
    *strchr(text, '3') = '4';
    assert_reading(
        context, write_text("g.tsv", text),
        &(reading_case){.entries = "a>d=4 d>a=3", .rows = "a d", .words = "is not used"});

    graph_table *whole = table_of(context, "whole.txt", "x y\ny x\n");
    graph_table_destroy(round_trip(context, whole, "g.tsv", (graph_write_options){0}));
    cr_assert_neq(access(scratch_path("g.tsv" GRAPH_METADATA_SUFFIX), F_OK), 0);
    graph_table_destroy(whole);
    graph_table_destroy(linked);
    graph_table_destroy(table);
    close_context(context);
}

Test(metadata, that_does_not_fit_its_matrix_is_refused) {
    static const reading_case cases[] = {
        {PATTERN "% libgraph: row_ids a b\n% libgraph: later_key x\n2 2 1\n1 2\n", "a>b",
         .rows = "a b"},
        {PATTERN "% libgraph: row_ids a b\n3 3 1\n1 2\n", .words = "has 2 ids for 3 rows"},
        {PATTERN "% libgraph: row_ids a a\n2 2 1\n1 2\n", .words = "'a' is out of place"},
        {PATTERN "% libgraph: row_ids a %2\n2 2 1\n1 2\n", .words = ":2: '%2' is out of place"},
        {PATTERN "% libgraph: column_numbers 0 3\n2 2 1\n1 2\n", .words = "3 names for 2 columns"},
        {PATTERN "% libgraph: labels x\n2 2 1\n1 2\n", .words = "has 1 labels for 2 rows"},
    };
    ASSERT_READINGS("g.mtx", cases);
}
