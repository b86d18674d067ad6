#include "cli/input/matrix_input.h"

#include <stdlib.h>
#include <string.h>

static const struct argp_option OPTIONS[] = {
    {"label-column", STORED_IN(matrix_input, file.options.label_column), "COLUMN", 0,
     "A feature table's labels: a name, a number from 1, last or none (default: a column called "
     "label or class, or one of text)",
     0},
    {"id-column", STORED_IN(matrix_input, file.options.id_column), "COLUMN", 0,
     "Its rows' ids, likewise (default: a column called id, or a first one of distinct text)", 0},
    {"columns", STORED_IN(matrix_input, file.options.columns), "A,B", 0,
     "Its only features, by their names or numbers from 1", 0},
    {"drop-columns", STORED_IN(matrix_input, file.options.drop_columns), "A,B", 0,
     "Its columns to leave out, likewise", 0},
    {"feature-types", STORED_IN(matrix_input, file.options.feature_types), "A,B", 0,
     "The types of feature to read from 10x data, such as 'Antibody Capture', or all (default: "
     "Gene Expression, or the only type that it has)",
     0},
    {"genome", STORED_IN(matrix_input, file.options.genome), "NAME", 0,
     "The only genome to read from a 10x .h5", 0},
    {"column-ids", STORED_IN(matrix_input, file.options.column_ids), "FILE", 0,
     "Name the columns after this file's lines, as in OUT.columns", 0},
    {"transpose", FLAG_IN(matrix_input, file.options.transpose), NULL, 0,
     "Take the file's columns as the rows", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    matrix_input *input = state->input;
    if (key != ARGP_KEY_INIT) {
        return store_argument(key, argument, state);
    }
    state->child_inputs[0] = &input->file;
    return 0;
}

static const struct argp_child CHILDREN[] = {{&FILE_INPUT_OPTIONS, 0, NULL, 0}, {0}};

const struct argp MATRIX_INPUT_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};

graph_status matrix_input_read(job *run, matrix_input *input) {
    TRY(file_input_read(run, &input->file));
    const graph_table *table = input->file.table;
    summary_text(run->summary, "format", graph_table_format(table));
    summary_count(run->summary, "rows", graph_table_rows(table));
    summary_count(run->summary, "cols", graph_table_cols(table));
    return GRAPH_OK;
}

graph_status matrix_input_read_second(job *run, const matrix_input *first, const char *path,
                                      matrix_input *second) {
    *second = (matrix_input){.file = first->file};
    second->file.path = path;
    second->file.table = NULL;
    graph_read_options *options = &second->file.options;
    options->ids = options->column_ids = NULL;
    options->like = first->file.table;
    return file_input_read(run, &second->file);
}

static graph_status widen(job *run, graph_csr **csr, int64_t cols) {
    graph_csr *narrow = *csr;
    graph_array offsets = graph_csr_offsets(narrow);
    graph_array indices = graph_csr_indices(narrow);
    graph_array values = graph_csr_values(narrow);
    graph_status status = graph_csr_create(run->context, graph_csr_rows(narrow), cols, &offsets,
                                           &indices, values.data ? &values : NULL, csr);
    graph_csr_destroy(narrow);
    return status;
}

graph_status matrix_input_store(job *run, matrix_input *input, int64_t cols) {
    const graph_table *table = input->file.table;
    if (graph_table_is_dense(table) && !graph_table_imaginary(table).data) {
        graph_array values = graph_table_values(table);
        return graph_matrix_wrap_array(run->context, &values, &input->matrix);
    }
    TRY(graph_table_to_csr(run->context, table, &input->csr));
    TRY(graph_csr_cols(input->csr) < cols ? widen(run, &input->csr, cols) : GRAPH_OK);
    return graph_matrix_wrap_csr(run->context, input->csr, &input->matrix);
}

shown_error matrix_input_error(const job *run, const matrix_input *input) {
    static const char opening[] = "row ";
    const char *message = graph_context_error(run->context);
    shown_error shown;
    if (strncmp(message, opening, strlen(opening)) == 0) {
        char *rest = NULL;
        long long row = strtoll(message + strlen(opening), &rest, 10);
        snprintf(shown.text, sizeof shown.text, "%s%lld%s", opening,
                 row + graph_table_first_row(input->file.table), rest);
    } else {
        snprintf(shown.text, sizeof shown.text, "%s", message);
    }
    return shown;
}

void matrix_input_discard(matrix_input *input) {
    graph_matrix_destroy(input->matrix);
    graph_csr_destroy(input->csr);
    input->matrix = NULL;
    input->csr = NULL;
}
