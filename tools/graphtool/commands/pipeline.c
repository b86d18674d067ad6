/* graphtool pipeline: from a matrix's file to a folder with its communities and a report, or to
 * an .h5ad. */
#include "graphtool/commands/pipeline.h"
#include "cli/paths.h"
#include "cli/search/search_input.h"
#include "graphtool/commands/commands.h"
#include "graphtool/reduction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    STEP_COUNT = GRAPH_STEP_LAYOUT + 1
};

/* Rough figures for choosing a device: one CPU thread's multiplications per second, the rows that
 * an approximate search compares with each row, and a GPU's speed in CPU threads. */
static const double PRODUCT_RATE = 20e9;
static const double COMPARED_ROWS = 30000;
static const double GPU_THREADS = 100;

/* Prints a line for each step that ends. A terminal also gets a bar for the running step. */
static void show_step(void *user, const char *step, double done) {
    step_display *display = user;
    char title[32];
    snprintf(title, sizeof title, "%d/%d %s", display->finished + 1, STEP_COUNT, step);
    if (done < 1 && display->on_terminal) {
        progress_draw(&display->run->bar, title, done);
    } else if (done >= 1) {
        double now = seconds_now();
        progress_erase(&display->run->bar);
        fprintf(stderr, "%-12s %.2f s\n", title, now - display->began);
        display->finished++;
        display->began = now;
    }
}

/* The labels of --initial are those of the kept rows. They are read once, even if the steps start
 * again on another device. */
static graph_status read_initial(job *run, pipeline_run *command) {
    method_options *method = &command->options.method;
    graph_status status = method->initial
                              ? GRAPH_OK
                              : method_read_initial(run, method, graph_cells_names(command->cells));
    command->options.library.leiden = method_for_library(method);
    return status == GRAPH_ERROR_DATA
               ? job_fail(run, status, "%s", graph_context_error(run->context))
               : status;
}

static graph_status find_markers(job *run, pipeline_run *command) {
    if (graph_pipeline_preparation(command->result) == GRAPH_PREPARE_COUNTS) {
        double began = seconds_now();
        TRY(graph_pipeline_find_markers(run->context, command->result,
                                        graph_cells_matrix(command->cells), &command->markers));
        record_seconds(&command->record, "markers", seconds_now() - began);
    }
    return GRAPH_OK;
}

static graph_status take_steps(job *run, void *state) {
    pipeline_run *command = state;
    double began = seconds_now();
    TRY(matrix_input_store(run, &command->input, graph_table_cols(command->input.file.table)));
    record_seconds(&command->record, "load", seconds_now() - began);
    TRY(pipeline_select_cells(run, command));
    TRY(read_initial(run, command));
    command->display = (step_display){run, isatty(STDERR_FILENO), .began = seconds_now()};
    TRY(graph_context_set_progress(run->context, run->options.quiet ? NULL : show_step,
                                   &command->display));
    TRY(graph_pipeline_run(run->context, graph_cells_matrix(command->cells),
                           &command->options.library, &command->result));
    TRY(job_show_progress(run));
    TRY(pipeline_summarize(run, command));
    return find_markers(run, command);
}

static void discard_results(void *state) {
    pipeline_run *command = state;
    graph_markers_destroy(command->markers);
    command->markers = NULL;
    graph_pipeline_destroy(command->result);
    command->result = NULL;
    graph_cells_destroy(command->cells);
    command->cells = NULL;
    matrix_input_discard(&command->input);
}

static double cpu_seconds(const pipeline_run *command) {
    const pipeline_options *options = &command->options;
    const graph_table *table = command->input.file.table;
    double rows = (double)graph_table_rows(table);
    double cols = (double)graph_table_cols(table);
    double entries = (double)graph_table_entries(table);
    double width = options->library.search_rows ? entries / fmax(rows, 1) : fmin(cols, 50);
    double compared = options->knn.recall < 1 ? fmin(rows, COMPARED_ROWS) : rows;
    double edges = 2 * rows * fmax(14, (double)options->library.neighbors);
    return (entries * fmin(rows, cols) + rows * compared * (width + 20)) / PRODUCT_RATE +
           LEIDEN_COST * method_seconds(&options->method, edges) +
           layout_seconds(&options->layout.library, rows, edges);
}

static graph_status compute(job *run, pipeline_run *command) {
    double seconds = cpu_seconds(command);
    run->needs_pca = command->options.library.components != 0;
    graph_status status = job_compute(run, seconds, GPU_LOADING_SECONDS + seconds / GPU_THREADS,
                                      command, take_steps, discard_results);
    if (status == GRAPH_ERROR_DATA && !run->error[0]) {
        return job_fail(run, status, "%s: %s", shown_input(command->input.file.path),
                        graph_context_error(run->context));
    }
    return status;
}

static graph_status validate(job *run, const pipeline_run *command) {
    const pipeline_options *options = &command->options;
    const graph_pipeline *result = command->result;
    const graph_matrix *prepared = graph_pipeline_prepared(result);
    const graph_matrix *rows = prepared ? prepared : graph_cells_matrix(command->cells);
    TRY(reduction_validate(run, rows, graph_pipeline_model(result), true,
                           graph_pipeline_scores(result)));
    const graph_lists *lists = graph_pipeline_neighbors(result);
    graph_array parts[] = {graph_lists_offsets(lists), graph_lists_indices(lists),
                           graph_lists_values(lists)};
    TRY(job_validated(
        run, graph_validate_knn(
                 run->context, options->library.search_rows ? rows : graph_pipeline_scores(result),
                 NULL, summary_get_count(run->summary, "k"), &options->knn, &parts[0], &parts[1],
                 &parts[2], validation_sample(command->input.file.table), 0, &run->validation)));
    return communities_validate(run, &options->method, graph_pipeline_graph(result),
                                graph_pipeline_communities(result));
}

/* If the rows cannot be read with --label-column, that option applies to the file of --initial. */
static graph_status read_rows(job *run, pipeline_run *command) {
    method_options *method = &command->options.method;
    file_input *file = &command->input.file;
    command->input = command->options.search.first;
    graph_status status = matrix_input_read(run, &command->input);
    if (status != GRAPH_ERROR_DATA || !method->initial_path || !file->options.label_column ||
        strcmp(file->path, "-") == 0) {
        return status;
    }
    method->initial_column = file->options.label_column;
    file->options.label_column = NULL;
    return matrix_input_read(run, &command->input);
}

static graph_status run_pipeline(job *run, pipeline_run *command) {
    pipeline_options *options = &command->options;
    TRY(job_begin(run, &options->search.common));
    TRY(pipeline_check_output(run, options));
    TRY(job_open_named_device(run));
    double began = seconds_now();
    TRY(read_rows(run, command));
    record_seconds(&command->record, "read", seconds_now() - began);
    const graph_table *table = command->input.file.table;
    TRY(options->writes_h5ad
            ? graph_h5ad_check_path(run->context, options->search.result.path, table)
            : GRAPH_OK);
    TRY(pipeline_options_settle(run, options, table));
    TRY(compute(run, command));
    communities_warn_if_all_alone(run, &options->method,
                                  graph_pipeline_communities(command->result));
    TRY(options->search.result.validate ? validate(run, command) : GRAPH_OK);
    return run->mismatched ? GRAPH_OK : pipeline_write(run, command);
}

int pipeline_main(int argc, char **argv) {
    pipeline_run command = {.record.command = quote_command(argc, argv)};
    parse_arguments(&PIPELINE_OPTIONS, argc, argv, &command.options);
    job run;
    graph_status status = run_pipeline(&run, &command);
    discard_results(&command);
    graph_table_destroy(command.input.file.table);
    method_options_free(&command.options.method);
    free(command.record.command);
    return job_end(&run, status);
}
