/* graphtool louvain and graphtool leiden: from a graph's file to each vertex's community. */
#include "cli/output.h"
#include "cli/paths.h"
#include "graphtool/commands/commands.h"
#include "graphtool/commands/community_graph.h"
#include "graphtool/commands/community_output.h"
#include "graphtool/report.h"

#include <stdlib.h>

/* The CPU threads that a GPU is worth here, roughly. */
static const double GPU_THREADS = 40;

typedef struct method {
    graph_status (*find)(graph_context *context, const graph_csr *graph,
                         const graph_community_options *options, graph_partition **out);
    const char *name;
    const char *step;
    double cost; /* in runs of Louvain */
    const char *help;
} method;

#define GRAPH_HELP "GRAPH is an edge list or a square matrix in any format; - is standard input.\v"

static const method LOUVAIN = {
    graph_louvain, "Louvain", "louvain", 1,
    "Find connected communities of high modularity or CPM, by Louvain's method. " GRAPH_HELP
    "Example:\n  graphtool louvain datasets/lesmis.tsv --resolution 1.5 -o labels.tsv"};

static const method LEIDEN = {
    graph_leiden, "Leiden", "leiden", LEIDEN_COST,
    "Find connected communities of high modularity or CPM, by Leiden's method, which finds better "
    "ones than louvain in more time. " GRAPH_HELP
    "Example:\n  graphtool leiden datasets/lesmis.tsv --resolution 0.5,1,2 -o labels.tsv"};

typedef struct community_command {
    const method *method;
    community_options options;

    run_record record;
    graph_csr *graph;
    graph_partition *communities;
    graph_csr *contracted; /* with --community-graph */
} community_command;

static graph_status find_communities(job *run, void *state) {
    community_command *command = state;
    community_options *options = &command->options;
    double began = seconds_now();
    TRY(graph_input_store(run, &options->given.input, &command->graph));
    record_seconds(&command->record, "graph", seconds_now() - began);
    began = seconds_now();
    TRY(command->method->find(run->context, command->graph, method_for_library(&options->method),
                              &command->communities));
    record_seconds(&command->record, command->method->step, seconds_now() - began);
    communities_summarize(run, &options->method, command->communities);
    if (!options->community_graph_path) {
        return GRAPH_OK;
    }
    graph_array labels = graph_partition_labels(command->communities);
    return graph_contract(run->context, command->graph, &labels,
                          graph_partition_count(command->communities), &command->contracted);
}

static void discard_communities(void *state) {
    community_command *command = state;
    graph_csr_destroy(command->contracted);
    graph_partition_destroy(command->communities);
    graph_csr_destroy(command->graph);
    command->contracted = NULL;
    command->communities = NULL;
    command->graph = NULL;
}

static graph_status compute(job *run, community_command *command) {
    const community_options *options = &command->options;
    /* The store has each edge both ways. */
    double entries = 2 * (double)graph_table_entries(options->given.input.file.table);
    double seconds = command->method->cost * method_seconds(&options->method, entries);
    return job_compute(run, &(computation){.cpu_seconds = seconds,
                                           .gpu_seconds = seconds / GPU_THREADS,
                                           .state = command,
                                           .compute = find_communities,
                                           .discard = discard_communities});
}

static graph_status validate(job *run, const community_command *command) {
    TRY(communities_validate(run, &command->options.method, command->graph, command->communities));
    /* Wrong labels may be out of range, and then have no contraction. */
    if (!command->contracted || run->mismatched) {
        return GRAPH_OK;
    }
    return community_graph_validate(run, command->graph, command->communities, command->contracted);
}

/* The labels may replace those of --initial, which they are at least as good as. */
static graph_status check_outputs(job *run, const community_options *options) {
    TRY(output_check_labels(run, &INPUTS_OF(options->given.input.file, NULL),
                            options->given.result.path));
    if (options->report_path) {
        TRY(inputs_protect(run, &options->inputs, options->report_path));
        TRY(graph_text_check_path(run->context, options->report_path));
    }
    return options->community_graph_path ? community_graph_check_path(run, options) : GRAPH_OK;
}

static graph_status write_report(job *run, const community_command *command) {
    const community_options *options = &command->options;
    const file_input *file = &options->given.input.file;
    graph_report_options subject = {
        .table = file->table, .title = shown_input(file->path), .method = command->method->name};
    TRY(report_write(run, &command->record, options->report_path, command->graph,
                     command->communities, subject));
    summary_text(run->summary, "report", options->report_path);
    return GRAPH_OK;
}

static graph_status run_method(job *run, community_command *command) {
    community_options *options = &command->options;
    TRY(check_outputs(run, options));
    TRY(job_open_named_device(run));
    double began = seconds_now();
    TRY(graph_input_read(run, &options->given.input));
    const graph_table *table = options->given.input.file.table;
    TRY(method_read_initial(run, &options->method, table));
    record_seconds(&command->record, "read", seconds_now() - began);
    TRY(compute(run, command));
    communities_warn_if_all_alone(run, &options->method, command->communities);
    TRY(options->given.result.validate ? validate(run, command) : GRAPH_OK);
    if (run->mismatched) {
        return GRAPH_OK;
    }
    if (command->contracted) {
        TRY(community_graph_write(run, options->community_graph_path, command->contracted));
    }
    if (options->given.result.path) {
        TRY(communities_write(run, &options->method, command->communities, table,
                              options->given.result.path));
    }
    return options->report_path ? write_report(run, command) : GRAPH_OK;
}

static int method_main(const method *chosen, int argc, char **argv) {
    struct argp parser = COMMUNITY_OPTIONS;
    parser.doc = chosen->help;
    community_command command = {.method = chosen, .record.command = quote_command(argc, argv)};
    int code = EXIT_FAILURE;
    if (argp_parse(&parser, argc, argv, 0, NULL, &command.options) == 0) {
        job run;
        graph_status status = job_begin(&run, &command.options.given.common);
        status = status == GRAPH_OK ? run_method(&run, &command) : status;
        discard_communities(&command);
        graph_table_destroy(command.options.given.input.file.table);
        code = job_end(&run, status);
    }
    method_options_free(&command.options.method);
    free(command.record.command);
    return code;
}

int louvain_main(int argc, char **argv) {
    return method_main(&LOUVAIN, argc, argv);
}

int leiden_main(int argc, char **argv) {
    return method_main(&LEIDEN, argc, argv);
}
