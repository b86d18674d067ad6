/* What pipeline says and writes of its results. */
#ifndef GRAPH_TOOLS_COMMANDS_PIPELINE_OUTPUT_H
#define GRAPH_TOOLS_COMMANDS_PIPELINE_OUTPUT_H

#include "cli/output_folder.h"
#include "graphtool/commands/pipeline_options.h"
#include "graphtool/report.h"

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
    graph_pipeline *result;
} pipeline_run;

/* The folder of -o, with the names of the five files. */
output_folder pipeline_folder(const pipeline_options *options);

/* Puts each step's settings and figures in the summary, and its time in `record`. */
graph_status pipeline_summarize(job *run, pipeline_run *done);

graph_status pipeline_write(job *run, const pipeline_run *done);

#endif
