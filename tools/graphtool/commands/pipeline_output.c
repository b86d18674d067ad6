/* Checks and writes the output of graphtool pipeline, and fills its summary. */
#include "graphtool/commands/pipeline.h"

#include "cli/input/graph_input.h"
#include "cli/paths.h"
#include "graphtool/reduction.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    COMMUNITIES_FILE,
    LAYOUT_FILE,
    SCORES_FILE,
    GRAPH_FILE,
    MARKERS_FILE,
    REPORT_FILE,
    SUMMARY_FILE,
    CELLS_FILE, /* Unlike those above, it is checked only once the input is read. */
    FILE_COUNT,
    LONGEST_FOLDER = PATH_MAX - 128 /* This leaves room for a file's name. */
};

static const char *const FILES[FILE_COUNT] = {"communities.tsv", "layout.tsv",  "scores.npy",
                                              "graph.npz",       "markers.tsv", "report.html",
                                              "summary.json",    "cells.tsv"};

/* `path` has PATH_MAX bytes, and is returned. */
static const char *file_path(const char *folder, int file, char *path) {
    snprintf(path, PATH_MAX, "%.*s/%s", LONGEST_FOLDER, folder, FILES[file]);
    return path;
}

static graph_status check_files(job *run, const char *folder, const input_list *inputs, int first,
                                int end, graph_outputs *trial) {
    TRY(graph_outputs_make_folder(run->context, trial, folder));
    for (int file = first; file < end; file++) {
        char path[PATH_MAX];
        TRY(inputs_protect(run, inputs, file_path(folder, file, path)));
        TRY(graph_text_check_path(run->context, path));
    }
    return GRAPH_OK;
}

static graph_status check_folder(job *run, const pipeline_options *options, int first, int end) {
    const char *folder = options->search.result.path;
    if (strlen(folder) > LONGEST_FOLDER) {
        return job_fail(run, GRAPH_ERROR_IO, "%.1024s: cannot write in it: %s; give a shorter path",
                        folder, strerror(ENAMETOOLONG));
    }
    /* Destroying a group of outputs without committing it removes the folder that it made. */
    graph_outputs *trial = NULL;
    TRY(graph_outputs_create(run->context, &trial));
    graph_status status = check_files(run, folder, &options->inputs, first, end, trial);
    graph_outputs_destroy(trial);
    return status;
}

graph_status pipeline_check_output(job *run, const pipeline_options *options) {
    if (options->writes_h5ad) {
        TRY(inputs_protect(run, &options->inputs, options->search.result.path));
        return graph_h5ad_check_path(run->context, options->search.result.path, NULL);
    }
    return check_folder(run, options, 0, CELLS_FILE);
}

graph_status pipeline_check_cells_file(job *run, const pipeline_options *options) {
    return options->writes_h5ad ? GRAPH_OK : check_folder(run, options, CELLS_FILE, FILE_COUNT);
}

static void summarize_reduction(json_t *summary, const pipeline_run *done) {
    const char *name = PREPARATIONS;
    for (int32_t skipped = 0; skipped < (int32_t)graph_pipeline_preparation(done->result);
         skipped++) {
        name += strcspn(name, "|") + 1;
    }
    json_object_set_new(summary, "prepare", json_stringn(name, strcspn(name, "|")));
    if (graph_pipeline_columns(done->result).data) {
        summary_count(summary, "variable_columns", graph_pipeline_columns(done->result).rows);
    }
    graph_array ratios = graph_pca_ratios(graph_pipeline_model(done->result));
    double share = 0;
    for (int64_t at = 0; at < ratios.rows; at++) {
        share += ((const double *)ratios.data)[at];
    }
    summary_count(summary, "principal_components", ratios.rows);
    summary_real(summary, "variance_kept", share < 1 ? share : 1);
}

graph_status pipeline_summarize(job *run, pipeline_run *done) {
    const pipeline_options *options = &done->options;
    const graph_lists *lists = graph_pipeline_neighbors(done->result);
    const graph_partition *communities = graph_pipeline_communities(done->result);
    summarize_reduction(run->summary, done);
    summary_text(run->summary, "metric", graph_metric_name(options->search.metric));
    summary_count(run->summary, "k", graph_lists_entries(lists) / graph_lists_rows(lists));
    summary_real(run->summary, "recall", graph_lists_recall(lists));
    summary_text(run->summary, "graph", graph_kind_name((graph_kind)options->library.kind));
    TRY(graph_summarize(run, graph_pipeline_graph(done->result)));
    summary_real(run->summary, "resolution", graph_partition_resolution(communities));
    communities_summarize(run, &options->method, communities);
    for (graph_step step = GRAPH_STEP_PREPARE; graph_step_name(step); step++) {
        record_seconds(&done->record, graph_step_name(step),
                       graph_pipeline_seconds(done->result, step));
    }
    return GRAPH_OK;
}

static graph_status write_report(job *run, const pipeline_run *done, const char *path) {
    graph_report_options subject = {.table = graph_cells_names(done->cells),
                                    .columns = done->input.file.table,
                                    .cells = done->cells,
                                    .features = graph_cells_matrix(done->cells),
                                    .pipeline = done->result,
                                    .markers = done->markers,
                                    .title = shown_input(done->input.file.path),
                                    .method = "Leiden"};
    return report_write(run, &done->record, path, graph_pipeline_graph(done->result),
                        graph_pipeline_communities(done->result), subject);
}

static graph_status list_variable_columns(job *run, const pipeline_run *done, json_t *summary) {
    graph_array columns = graph_pipeline_columns(done->result);
    json_t *list = json_array();
    json_object_set_new(summary, "variable_column_names", list);
    for (int64_t at = 0; at < columns.rows; at++) {
        int32_t col = ((const int32_t *)columns.data)[at];
        int64_t size = graph_table_col_id(done->input.file.table, col, NULL, 0) + 1;
        char *name = NULL;
        TRY(JOB_NEW(run, &name, size));
        graph_table_col_id(done->input.file.table, col, name, (size_t)size);
        json_array_append_new(list, summary_string(name));
        free(name);
    }
    return GRAPH_OK;
}

/* Adds the keys that only JSON has, such as the lists that are too long to print on a terminal. */
static graph_status add_details(job *run, const pipeline_run *done, json_t *summary) {
    summary_text(summary, "command", done->record.command ? done->record.command : "");
    summary_text(summary, "version", graph_version());
    summary_real(summary, "seconds", seconds_now() - run->started);
    json_t *steps = json_object();
    for (const graph_report_timing *one = done->record.timings; one->step; one++) {
        summary_real(steps, one->step, one->seconds);
    }
    json_object_set_new(summary, "step_seconds", steps);
    reduction_summarize(summary, graph_pipeline_model(done->result));
    return graph_pipeline_columns(done->result).data ? list_variable_columns(run, done, summary)
                                                     : GRAPH_OK;
}

static graph_status write_summary(job *run, const pipeline_run *done, json_t *summary,
                                  const char *path) {
    TRY(add_details(run, done, summary));
    char *object = json_dumps(summary, JSON_INDENT(2));
    char *text = NULL;
    bool spelled = object && asprintf(&text, "%s\n", object) >= 0;
    free(object);
    TRY(spelled ? GRAPH_OK : job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some"));
    graph_status status = graph_text_write(run->context, path, text);
    free(text);
    return status;
}

/* A file that only some runs write may be an earlier run's or the user's own, so it stays. */
static void warn_if_left_over(job *run, const char *path) {
    if (access(path, F_OK) == 0) {
        char warning[ERROR_BYTES];
        snprintf(warning, sizeof warning,
                 "%.1024s is not from this run, and does not describe its results", path);
        job_warn(run, warning);
    }
}

static graph_status write_folder(job *run, const pipeline_run *done) {
    const char *folder = done->options.search.result.path;
    char path[PATH_MAX];
    const graph_table *names = graph_cells_names(done->cells);
    graph_write_options named = {
        .size = sizeof named, .rows = names, .keep_numbering = 1, .no_side_files = 1};
    TRY(graph_outputs_make_folder(run->context, run->outputs, folder));
    TRY(communities_write(run, &done->options.method, graph_pipeline_communities(done->result),
                          names, file_path(folder, COMMUNITIES_FILE, path)));
    graph_array positions = graph_pipeline_layout(done->result);
    TRY(layout_write(run, file_path(folder, LAYOUT_FILE, path), names, &positions));
    TRY(reduction_write_scores(run, graph_pipeline_scores(done->result),
                               file_path(folder, SCORES_FILE, path), &named));
    TRY(graph_csr_write(run->context, file_path(folder, GRAPH_FILE, path),
                        graph_pipeline_graph(done->result), &named));
    if (graph_cells_measured(done->cells)) {
        TRY(graph_cells_write(run->context, file_path(folder, CELLS_FILE, path), done->cells,
                              done->input.file.table));
    } else {
        warn_if_left_over(run, file_path(folder, CELLS_FILE, path));
    }
    if (done->markers) {
        TRY(graph_markers_write(run->context, file_path(folder, MARKERS_FILE, path), done->markers,
                                done->input.file.table, NULL));
    } else {
        warn_if_left_over(run, file_path(folder, MARKERS_FILE, path));
    }
    TRY(write_report(run, done, file_path(folder, REPORT_FILE, path)));
    summary_text(run->summary, "folder", folder);
    json_t *summary = run->options.json ? json_incref(run->summary) : json_copy(run->summary);
    graph_status status = write_summary(run, done, summary, file_path(folder, SUMMARY_FILE, path));
    json_decref(summary);
    return status;
}

graph_status pipeline_write(job *run, const pipeline_run *done) {
    if (!done->options.writes_h5ad) {
        return write_folder(run, done);
    }
    TRY(graph_h5ad_write(run->context, done->options.search.result.path, done->input.file.table,
                         done->cells, done->result, done->markers));
    return run->options.json ? add_details(run, done, run->summary) : GRAPH_OK;
}
