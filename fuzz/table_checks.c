#include "table_checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A few bytes can claim a shape whose output would rightly be huge. */
static const int64_t SMALL_SIDE = 300;

void require(bool holds, graph_context *context, const char *what) {
    if (!holds) {
        fprintf(stderr, "untrue: %s (%s)\n", what, graph_context_error(context));
        abort();
    }
}

void check_refusal(graph_context *context, graph_status status) {
    require(status == GRAPH_ERROR_DATA || status == GRAPH_ERROR_UNSUPPORTED, context,
            "the input is blamed");
    require(strstr(graph_context_error(context), "; "), context, "the message has a remedy");
}

const char *memory_file(int slot, const void *bytes, size_t size) {
    static char paths[2][32];
    static int descriptors[2];
    if (!paths[slot][0]) {
        descriptors[slot] = memfd_create("fuzz", 0);
        snprintf(paths[slot], sizeof *paths, "/proc/self/fd/%d", descriptors[slot]);
    }
    int file = descriptors[slot];
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size &&
                lseek(file, 0, SEEK_SET) == 0,
            NULL, "a file in memory can be written");
    return paths[slot];
}

static void check_indices(graph_context *context, graph_array indices, int64_t limit) {
    for (int64_t at = 0; at < indices.rows; at++) {
        int32_t index = ((const int32_t *)indices.data)[at];
        require(index >= 0 && index < limit, context, "an index is in range");
    }
}

static graph_status write_as(graph_context *context, const graph_table *table, const char *format,
                             const char **path) {
    graph_write_options options;
    graph_write_options_init(&options, sizeof options);
    options.format = format;
    *path = memory_file(1, "", 0);
    return graph_table_write(context, *path, table, &options);
}

static void check_round_trip(graph_context *context, const graph_table *table,
                             const graph_description *about) {
    const char *path = NULL;
    graph_table *again = NULL;
    graph_description same = {.size = sizeof same};
    graph_status status = write_as(context, table, "mtx", &path);
    if (status != GRAPH_OK && *graph_table_ambiguity(table)) {
        check_refusal(context, status);
        return;
    }
    require(status == GRAPH_OK && graph_table_read(context, path, NULL, &again) == GRAPH_OK,
            context, "Matrix Market is written and read");
    require(graph_table_rows(again) == graph_table_rows(table) &&
                graph_table_cols(again) == graph_table_cols(table),
            context, "the shape comes back");
    /* Duplicates of a narrow type may sum differently once read from text, so skip those. */
    require(about->duplicates > 0 || (graph_table_describe(context, again, &same) == GRAPH_OK &&
                                      same.nonzeros == about->nonzeros),
            context, "the non-zeros come back");
    graph_table_destroy(again);
}

static void clean_and_write(graph_context *context, const graph_table *table, unsigned choice) {
    graph_clean_options options;
    graph_clean_options_init(&options, sizeof options);
    options.transpose = choice & 1;
    if (graph_table_is_graph(table)) {
        options.drop_values = (choice >> 1 & 3) == 0;
        options.drop_loops = choice >> 3 & 1;
        options.symmetrize = choice >> 4 & 1;
        options.largest_component = choice >> 5 & 1;
        options.merge = (choice >> 6) % (GRAPH_MERGE_MUTUAL + 1);
    }
    int32_t formats = 1;
    while (graph_write_format_name(formats)) {
        formats++;
    }
    graph_table *cleaned = NULL;
    const char *path = NULL;
    graph_status status = graph_table_clean(context, table, &options, &cleaned);
    if (status == GRAPH_OK) {
        status = write_as(context, cleaned,
                          graph_write_format_name((int32_t)(choice >> 10) % formats), &path);
    }
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    }
    graph_table_destroy(cleaned);
}

void check_table(graph_context *context, const graph_table *table, unsigned choice) {
    int64_t rows = graph_table_rows(table);
    int64_t cols = graph_table_cols(table);
    check_indices(context, graph_table_row_indices(table), rows);
    check_indices(context, graph_table_col_indices(table), cols);
    check_indices(context, graph_table_labels(table), graph_table_class_count(table));
    char name[16];
    require((rows == 0 || graph_table_row_id(table, rows - 1, name, sizeof name) >= 0) &&
                (cols == 0 || graph_table_col_id(table, cols - 1, name, sizeof name) >= 0),
            context, "the last row and column have ids");
    graph_description about = {.size = sizeof about};
    graph_status status = graph_table_describe(context, table, &about);
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    } else if (rows <= SMALL_SIDE && cols <= SMALL_SIDE) {
        check_round_trip(context, table, &about);
        clean_and_write(context, table, choice);
    }
}
