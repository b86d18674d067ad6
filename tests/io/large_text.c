/* Texts of several blocks, whose results must not depend on the chunks or the threads. */
#include "io/readings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(large_text, .fini = scratch_remove);

enum {
    EDGES = 600000,
    VERTICES = 50021,
    COMMENT_EVERY = 1000,
    FIRST_REAL = 550000 /* the weights before it are integers */
};

static long long source_of(long long edge) {
    return edge * 7919 % VERTICES;
}

static long long target_of(long long edge) {
    return edge % VERTICES;
}

static long long line_of(long long edge) {
    return edge + edge / COMMENT_EVERY + 2;
}

/* Ids are `prefix` and five digits, so that their order is that of the numbers. */
static const char *write_edges(const char *prefix, long long first_bad) {
    const char *path = scratch_path("large.txt");
    FILE *file = fopen(path, "w");
    for (long long edge = 0; edge < EDGES; edge++) {
        fputs(edge % COMMENT_EVERY == 0 ? "# a comment\n" : "", file);
        bool bad = edge >= first_bad && (edge - first_bad) % 1500 == 0;
        fprintf(file, "%s%05lld %s%05lld %lld%s%s\n", prefix, source_of(edge), prefix,
                target_of(edge), edge, edge == FIRST_REAL ? ".5" : "", bad ? "x" : "");
    }
    cr_assert_eq(fclose(file), 0);
    return path;
}

static void assert_edges(const graph_table *table) {
    cr_assert_eq(graph_table_rows(table), VERTICES);
    cr_assert_eq(graph_table_entries(table), EDGES);
    cr_assert_eq(graph_table_values(table).type, GRAPH_FLOAT64);
    const int32_t *rows = graph_table_row_indices(table).data;
    const int32_t *cols = graph_table_col_indices(table).data;
    const double *values = graph_table_values(table).data;
    long long edge = 0;
    while (edge < EDGES && rows[edge] == source_of(edge) && cols[edge] == target_of(edge) &&
           values[edge] == (double)edge + (edge == FIRST_REAL ? 0.5 : 0)) {
        edge++;
    }
    cr_assert_eq(edge, EDGES, "edge %lld is wrong", edge);
}

Test(large_text, gives_one_table_on_any_number_of_threads) {
    graph_context *context = open_context("cpu");
    static const char *const prefixes[] = {"1", "12345678901234567", "user_"};
    for (int index = 0; index < 3; index++) {
        const char *path = write_edges(prefixes[index], EDGES);
        for (int threads = 1; threads <= 4; threads += 3) {
            graph_table *table = NULL;
            ASSERT_OK(context, graph_context_set_threads(context, threads));
            ASSERT_OK(context, graph_table_read(context, path, NULL, &table));
            assert_edges(table);
            graph_table_destroy(table);
        }
    }
    close_context(context);
}

Test(large_text, reports_the_first_of_many_bad_lines) {
    graph_context *context = open_context("cpu");
    ASSERT_OK(context, graph_context_set_threads(context, 4));
    const long long first_bad = 512345;
    char place[32];
    snprintf(place, sizeof place, "large.txt:%lld: ", line_of(first_bad));
    assert_reading(context, write_edges("1", first_bad), &(reading_case){.words = place});
    close_context(context);
}

Test(large_text, takes_a_line_longer_than_a_block) {
    graph_context *context = open_context("cpu");
    const char *path = scratch_path("long.txt");
    FILE *file = fopen(path, "w");
    fprintf(file, "1 2\n#%*s\n2 3\n", 20 << 20, "x");
    cr_assert_eq(fclose(file), 0);
    assert_reading(context, path, &(reading_case){.entries = "1>2 2>3"});
    close_context(context);
}

static void cancel_on_progress(void *context, const char *step, double done) {
    cr_assert_str_eq(step, "read");
    cr_assert(done > 0 && done < 1);
    graph_context_cancel(context);
}

Test(large_text, can_be_cancelled_midway) {
    graph_context *context = open_context("cpu");
    graph_table *table = NULL;
    ASSERT_OK(context, graph_context_set_progress(context, cancel_on_progress, context));
    ASSERT_FAILS(context, graph_table_read(context, write_edges("1", EDGES), NULL, &table),
                 GRAPH_ERROR_CANCELLED, "cancelled");
    cr_assert_null(table);
    close_context(context);
}
