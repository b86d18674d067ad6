/* graphtool pipeline's state, its options (pipeline_options.c), its choice of cells
 * (pipeline_cells.c) and its files (pipeline_output.c). */
#pragma once

#include "cli/community/community.h"
#include "cli/input/input_list.h"
#include "cli/search/search_options.h"
#include "graphtool/layout.h"
#include "graphtool/report.h"

typedef struct pipeline_options {
    search_options search; /* the input, the metric, and -o */
    method_options method;
    layout_options layout;
    graph_cells_options cells;
    graph_pipeline_options library;
    graph_pca_options pca;
    graph_knn_options knn;
    bool chose_columns;
    bool writes_h5ad; /* in place of a folder */
    input_list inputs;
} pipeline_options;

/* The whole parser. Its input is a pipeline_options. */
extern const struct argp PIPELINE_OPTIONS;

/* A child parser, whose input is a graph_cells_options. */
extern const struct argp CELL_OPTIONS;

/* Completes `library`, whose preparation may depend on what was read. */
graph_status pipeline_options_settle(job *run, pipeline_options *options, const graph_table *table);

typedef struct step_display {
    job *run;
    bool on_terminal;
    int finished;
    double began;
} step_display;

typedef struct pipeline_run {
    pipeline_options options;
    run_record record;
    step_display display;
    matrix_input input;
    graph_cells *cells; /* the rows of `input` that the result describes, and their names */
    graph_pipeline *result;
    graph_markers *markers; /* NULL unless the rows were prepared as counts */
} pipeline_run;

/* Fails now if the files of -o could not be written, or if one of them is an input. It leaves
 * nothing behind. */
graph_status pipeline_check_output(job *run, const pipeline_options *options);

/* The same for the table of cells, which only some runs write. */
graph_status pipeline_check_cells_file(job *run, const pipeline_options *options);

/* Makes `cells` from the stored input, and counts them in the summary. */
graph_status pipeline_select_cells(job *run, pipeline_run *command);

/* Puts each step's settings and figures in the summary, and its time in `record`. */
graph_status pipeline_summarize(job *run, pipeline_run *done);

/* Writes the files. Other files in the folder are left alone. */
graph_status pipeline_write(job *run, const pipeline_run *done);
