/* The options of graphtool pipeline that choose cells, and the step that applies them. */
#include "graphtool/commands/pipeline.h"

enum {
    KEY_EMPTY_DROPLETS = FIRST_LONG_KEY,
    KEY_MIN_COUNTS,
    KEY_MAX_COUNTS,
    KEY_MIN_GENES,
    KEY_MAX_GENES,
    KEY_MAX_MITO_SHARE
};

static const struct argp_option OPTIONS[] = {
    {"empty-droplets", KEY_EMPTY_DROPLETS, "WHAT", 0,
     "auto (the default) drops them from raw 10x data, drop from any raw counts, and keep never",
     0},
    {"min-counts", KEY_MIN_COUNTS, "N", 0, "Drop cells with fewer counts", 0},
    {"max-counts", KEY_MAX_COUNTS, "N", 0, "Drop cells with more counts", 0},
    {"min-genes", KEY_MIN_GENES, "N", 0, "Drop cells with fewer genes", 0},
    {"max-genes", KEY_MAX_GENES, "N", 0, "Drop cells with more genes", 0},
    {"max-mito-share", KEY_MAX_MITO_SHARE, "S", 0,
     "Drop cells with a larger share of their counts in MT- genes, such as 0.1", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    graph_cells_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_cells_options_init(options, sizeof *options);
        return 0;
    case KEY_EMPTY_DROPLETS:
        options->empty_droplets =
            parse_choice(state, "--empty-droplets", argument, "auto|drop|keep");
        return 0;
    case KEY_MIN_COUNTS:
        options->min_counts = (double)parse_whole(state, "--min-counts", argument, INT32_MAX);
        return 0;
    case KEY_MAX_COUNTS:
        options->max_counts = (double)parse_count(state, "--max-counts", argument);
        return 0;
    case KEY_MIN_GENES:
        options->min_genes = (int64_t)parse_whole(state, "--min-genes", argument, INT32_MAX);
        return 0;
    case KEY_MAX_GENES:
        options->max_genes = parse_count(state, "--max-genes", argument);
        return 0;
    case KEY_MAX_MITO_SHARE:
        options->max_mito_share = parse_real(state, "--max-mito-share", argument, 0, 1);
        if (options->max_mito_share == 0) {
            usage_error(state, "--max-mito-share is 0; give a share above 0, such as 0.1");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp CELL_OPTIONS = {.options = OPTIONS, .parser = parse_option};

graph_status pipeline_select_cells(job *run, pipeline_run *command) {
    double began = seconds_now();
    TRY(graph_cells_select(run->context, command->input.matrix, command->input.file.table,
                           &command->options.cells, &command->cells));
    if (!graph_cells_measured(command->cells)) {
        return GRAPH_OK;
    }
    record_seconds(&command->record, "cells", seconds_now() - began);
    int64_t kept = graph_cells_count(command->cells, GRAPH_CELL_KEPT);
    int64_t empty = graph_cells_count(command->cells, GRAPH_CELL_EMPTY);
    summary_count(run->summary, "cells", kept);
    summary_count(run->summary, "empty_droplets", empty);
    summary_count(run->summary, "outside_limits",
                  graph_matrix_rows(command->input.matrix) - kept - empty);
    return pipeline_check_cells_file(run, &command->options);
}
