#include "graphtool/commands/classify_input.h"

#include <string.h>
#include <sys/stat.h>

static bool can_read_again(const char *path) {
    struct stat about;
    return strcmp(path, "-") != 0 && stat(path, &about) == 0 &&
           (S_ISREG(about.st_mode) || S_ISDIR(about.st_mode));
}

static bool is_position(const char *column) {
    return strcmp(column, "last") == 0 || column[strspn(column, "0123456789")] == '\0';
}

/* The --label-column that the matrix is read with, or NULL. */
static const char **column_of_matrix(classify_input *input) {
    return &input->options.search.first.file.options.label_column;
}

static graph_status read_file(job *run, const char *path, const char *column,
                              const graph_table *table, graph_table **file) {
    graph_label_read_options options = {.size = sizeof options, .label_column = column};
    return graph_labels_read_with(run->context, path, table, &options, file);
}

/* Rereads the matrices without --label-column, which then applies only to the label files. */
static graph_status read_without_column(job *run, classify_input *input) {
    neighbors_free(&input->search);
    *column_of_matrix(input) = NULL;
    return neighbors_read(run, &input->options, &input->search);
}

static graph_status read_matrices(job *run, classify_input *input) {
    const char *column = *column_of_matrix(input);
    const search_options *search = &input->options.search;
    graph_status status = neighbors_read(run, &input->options, &input->search);
    const graph_table *rows = search_first_table(&input->search.input);
    if (!column || !(input->labels_path || input->truth_path) ||
        !can_read_again(search->first.file.path)) {
        return status;
    }
    if (status == GRAPH_ERROR_DATA && !rows) {
        return read_without_column(run, input);
    }
    if (!rows || !input->labels_path || !is_position(column) ||
        !can_read_again(input->labels_path)) {
        return status;
    }
    graph_table *file = NULL;
    bool needs_column = read_file(run, input->labels_path, NULL, rows, &file) == GRAPH_ERROR_DATA;
    graph_table_destroy(file);
    if (needs_column) {
        return read_without_column(run, input);
    }
    /* Reading the labels has overwritten the error about the queries, so read them again to restore
     * it. */
    if (status != GRAPH_OK && !run->error[0]) {
        neighbors_free(&input->search);
        return neighbors_read(run, &input->options, &input->search);
    }
    return status;
}

/* Reads a file of labels. If the matrix was read with --label-column, the file need not have that
 * column, so both readings are tried. */
static graph_status read_labels(job *run, classify_input *input, const char *path,
                                const char *column, const graph_table *table, graph_table **file) {
    if (!*column_of_matrix(input)) {
        return read_file(run, path, column, table, file);
    }
    if (!can_read_again(path)) {
        return read_file(run, path, NULL, table, file);
    }
    bool by_name = !is_position(column);
    graph_status status = read_file(run, path, by_name ? column : NULL, table, file);
    return status == GRAPH_ERROR_DATA ? read_file(run, path, by_name ? NULL : column, table, file)
                                      : status;
}

static const graph_table *labels_of(job *run, const graph_table *file, const graph_table *table) {
    job_warn_of_table(run, file);
    if (file) {
        return file;
    }
    return graph_table_labels(table).data ? table : NULL;
}

graph_status classify_input_read(job *run, classify_input *input) {
    const char *column = *column_of_matrix(input);
    TRY(read_matrices(run, input));
    const graph_table *rows = search_first_table(&input->search.input);
    const graph_table *queries = search_second_table(&input->search.input);
    if (input->labels_path) {
        TRY(read_labels(run, input, input->labels_path, column, rows, &input->labels_file));
    }
    input->labels = labels_of(run, input->labels_file, rows);
    if (!input->labels) {
        return job_fail(run, GRAPH_ERROR_DATA,
                        "%s: has no labels; give --labels FILE, or --label-column",
                        input->options.search.first.file.path);
    }
    summary_count(run->summary, "classes", graph_table_class_count(input->labels));
    if (input->truth_path) {
        TRY(read_labels(run, input, input->truth_path, column, queries, &input->truth_file));
    }
    bool judges_itself = !input->truth_path && queries == rows;
    input->truth = judges_itself ? input->labels : labels_of(run, input->truth_file, queries);
    return GRAPH_OK;
}

void classify_input_free(classify_input *input) {
    graph_table_destroy(input->labels_file);
    graph_table_destroy(input->truth_file);
    neighbors_free(&input->search);
}
