/* Reads what similarity compares: the matrices, the range of --rows and the file of --pairs. */
#include "cli/paths.h"
#include "cli/search/similarity.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_ID_BYTES = 128 /* A message shortens an id to this length. */
};

/* Finds one end of each pair among the rows of `side`, by its id. */
static graph_status find_rows(job *run, const file_input *pairs, graph_axis end,
                              const file_input *side, int32_t *rows) {
    const graph_table *table = pairs->table;
    bool source = end == GRAPH_AXIS_ROWS;
    graph_array ends = source ? graph_table_row_indices(table) : graph_table_col_indices(table);
    int32_t *positions = NULL;
    TRY(JOB_NEW(run, &positions, source ? graph_table_rows(table) : graph_table_cols(table)));
    graph_status status =
        graph_names_find(run->context, table, end, side->table, GRAPH_AXIS_ROWS, positions);
    for (int64_t pair = 0; pair < ends.rows && status == GRAPH_OK; pair++) {
        int32_t index = ((const int32_t *)ends.data)[pair];
        rows[pair] = positions[index];
        if (rows[pair] < 0) {
            char id[SHOWN_ID_BYTES];
            char example[SHOWN_ID_BYTES] = "";
            (source ? graph_table_row_id : graph_table_col_id)(table, index, id, sizeof id);
            graph_table_row_id(side->table, 0, example, sizeof example);
            status = job_fail(run, GRAPH_ERROR_DATA,
                              "%s: '%s' is no row of %s; spell the ids as there, where the first "
                              "is '%s'",
                              pairs->path, id, side->path, example);
        }
    }
    free(positions);
    return status;
}

static graph_status read_pairs(job *run, const search_input *input, file_input *file,
                               row_pairs *listed) {
    TRY(file_input_read(run, file));
    if (graph_table_is_dense(file->table)) {
        return job_fail(run, GRAPH_ERROR_DATA,
                        "%s: is a dense matrix; give --pairs an edge list, with two ids on a line",
                        file->path);
    }
    const matrix_input *b = input->options->second_path ? &input->second : &input->first;
    listed->count = graph_table_entries(file->table);
    TRY(JOB_NEW(run, &listed->a_rows, listed->count));
    TRY(JOB_NEW(run, &listed->b_rows, listed->count));
    TRY(find_rows(run, file, GRAPH_AXIS_ROWS, &input->first.file, listed->a_rows));
    return find_rows(run, file, GRAPH_AXIS_COLS, &b->file, listed->b_rows);
}

static graph_status read_pairs_file(job *run, similarity_command *command) {
    file_input file = {.path = command->options.pairs_path,
                       .options = {.size = sizeof file.options,
                                   .expect = GRAPH_EXPECT_GRAPH,
                                   .weights = "none",
                                   .like = command->input.first.file.table}};
    graph_status status = read_pairs(run, &command->input, &file, &command->listed);
    graph_table_destroy(file.table);
    return status;
}

static graph_status select_range(job *run, similarity_command *command) {
    graph_similarity_options *library = &command->options.library;
    const graph_table *table = graph_table_whole(search_first_table(&command->input));
    int64_t rows = graph_table_rows(table);
    library->row_count = library->row_count < 0 ? rows - library->first_row : library->row_count;
    if (library->row_count < 0 || library->first_row + library->row_count > rows) {
        return job_fail(run, GRAPH_ERROR_ARGUMENT, "%s: has %lld rows; give --rows within 0:%lld",
                        command->options.search.first.file.path, (long long)rows, (long long)rows);
    }
    return graph_names_select(run->context, table, GRAPH_AXIS_ROWS, library->first_row,
                              library->row_count, &command->range);
}

/* --min-shared and --shrink are for ratings. So a long table of up to three columns is probably a
 * list of ratings whose header, or lack of one, did not tell the reader so. */
static graph_status refuse_unread_ratings(job *run, const file_input *file) {
    static const int64_t MOST_COLUMNS = 3;
    static const int64_t FEWEST_LINES = 16;
    bool turned = file->options.transpose;
    int64_t lines = turned ? graph_table_cols(file->table) : graph_table_rows(file->table);
    int64_t columns = turned ? graph_table_rows(file->table) : graph_table_cols(file->table);
    if (file->options.format || file->options.columns || columns > MOST_COLUMNS ||
        lines < FEWEST_LINES || strcmp(graph_table_format(file->table), "table") != 0) {
        return GRAPH_OK;
    }
    return job_fail(run, GRAPH_ERROR_DATA,
                    "%s: each line may be a rating, or a row of features; choose with --triplets "
                    "USER,ITEM,RATING or --from table",
                    shown_input(file->path));
}

graph_status similarity_read(job *run, similarity_command *command) {
    const similarity_options *options = &command->options;
    TRY(search_input_read(run, &options->search, &command->input));
    TRY(options->library.min_shared > 0 ? refuse_unread_ratings(run, &command->input.first.file)
                                        : GRAPH_OK);
    TRY(options->has_range ? select_range(run, command) : GRAPH_OK);
    return options->form == FORM_PAIRS ? read_pairs_file(run, command) : GRAPH_OK;
}

void similarity_free(similarity_command *command) {
    search_result_free(&command->result);
    search_input_free(&command->input);
    graph_table_destroy(command->range);
    free(command->listed.a_rows);
    free(command->listed.b_rows);
}
