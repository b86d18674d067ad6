/* The options of pipeline. */
#ifndef GRAPH_TOOLS_COMMANDS_PIPELINE_OPTIONS_H
#define GRAPH_TOOLS_COMMANDS_PIPELINE_OPTIONS_H

#include "cli/input/input_list.h"
#include "cli/search/search_options.h"
#include "graphtool/commands/community_method.h"

/* It starts zeroed. */
typedef struct pipeline_options {
    search_options search; /* the input, the metric, and -o */
    method_options method;
    graph_pipeline_options library;
    graph_pca_options pca;
    graph_knn_options knn;
    bool chose_columns;
    input_list inputs;
} pipeline_options;

/* The whole parser. Its input is a pipeline_options. */
extern const struct argp PIPELINE_OPTIONS;

/* Completes `library`, whose preparation may depend on what was read. */
void pipeline_options_settle(pipeline_options *options, const graph_table *table);

#endif
