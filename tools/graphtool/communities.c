/* graphtool louvain and graphtool leiden: from a graph's file to each vertex's community. */
#include "commands.h"
#include "community_graph.h"
#include "community_output.h"
#include "output.h"

#include <stdlib.h>

/* Stored entries a second for Louvain, roughly: on one CPU thread, and on a GPU. */
static const double CPU_RATE = 25e6;
static const double GPU_RATE = 1e9;
static const double BEST_EFFORT_COST = 50;

typedef struct method {
    graph_status (*find)(graph_context *context, const graph_csr *graph,
                         const graph_community_options *options, graph_partition **out);
    double cost; /* in runs of Louvain */
    const char *help;
} method;

#define GRAPH_HELP "GRAPH is an edge list or a square matrix in any format; - is standard input.\v"

static const method LOUVAIN = {
    graph_louvain, 1,
    "Find connected communities of high modularity or CPM, by Louvain's method. " GRAPH_HELP
    "Example:\n  graphtool louvain datasets/lesmis.tsv --resolution 1.5 -o labels.tsv"};

static const method LEIDEN = {
    graph_leiden, 3,
    "Find connected communities of high modularity or CPM, by Leiden's method, which finds better "
    "ones than louvain in more time. " GRAPH_HELP
    "Example:\n  graphtool leiden datasets/lesmis.tsv --resolution 0.5,1,2 -o labels.tsv"};

typedef struct community_command {
    const method *method;
    community_options options;

    graph_table *initial;
    graph_csr *graph;
    graph_partition *communities;
    graph_csr *contracted; /* with --community-graph */
} community_command;

static graph_status find_communities(job *run, void *state) {
    community_command *command = state;
    const community_options *options = &command->options;
    TRY(graph_input_store(run, &options->input, &command->graph));
    graph_array initial = graph_table_labels(command->initial);
    graph_array resolutions = graph_array_vector(
        options->resolutions.values, options->resolutions.count, GRAPH_FLOAT64, GRAPH_HOST);
    graph_community_options library = options->library;
    library.initial = command->initial ? &initial : NULL;
    library.resolutions = &resolutions;
    TRY(command->method->find(run->context, command->graph, &library, &command->communities));
    communities_summarize(run, options, command->communities);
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
    double runs = command->method->cost * options->resolutions.count *
                  (options->library.effort == GRAPH_EFFORT_BEST ? BEST_EFFORT_COST : 1);
    /* The store has each edge both ways. */
    double entries = runs * 2 * (double)graph_table_entries(options->input.file.table);
    return job_compute(run, &(computation){.cpu_seconds = entries / CPU_RATE,
                                           .gpu_seconds = entries / GPU_RATE,
                                           .state = command,
                                           .compute = find_communities,
                                           .discard = discard_communities});
}

/* Under CPM, two lone vertices join if their edge weighs more than the resolution. So if all stay
 * alone, none does; and no resolution helps if the only edges are loops. */
static void warn_if_all_alone(job *run, const community_command *command) {
    const resolution_list *resolutions = &command->options.resolutions;
    if (!optimizes_cpm(&command->options) ||
        summary_get_count(run->summary, "edges") == summary_get_count(run->summary, "self_loops")) {
        return;
    }
    for (int index = 0; index < resolutions->count; index++) {
        const graph_partition *one = graph_partition_at_resolution(command->communities, index);
        if (graph_partition_count(one) == graph_csr_rows(command->graph)) {
            char warning[256];
            snprintf(warning, sizeof warning,
                     "CPM leaves every vertex alone at resolution %.32s, since no edge weighs more "
                     "than that; give a --resolution well below the weights, such as 0.05 where "
                     "they are 1",
                     resolutions->spellings[index]);
            job_warn(run, warning);
        }
    }
}

static graph_status validate_resolution(job *run, const community_command *command, int index) {
    const graph_partition *one = graph_partition_at_resolution(command->communities, index);
    graph_array labels = graph_partition_labels(one);
    int64_t count = graph_partition_count(one);
    double resolution = command->options.resolutions.values[index];
    double modularity = graph_partition_modularity(one);
    graph_validation report = {.size = sizeof report};
    if (optimizes_cpm(&command->options)) {
        TRY(graph_validate_cpm_communities(run->context, command->graph, &labels, count, resolution,
                                           graph_partition_quality(one), &report));
        job_add_validation(run, &report);
        TRY(graph_validate_modularity(run->context, command->graph, &labels, 1, modularity,
                                      &report));
    } else {
        TRY(graph_validate_communities(run->context, command->graph, &labels, count, resolution,
                                       modularity, &report));
    }
    job_add_validation(run, &report);
    return GRAPH_OK;
}

static graph_status validate(job *run, const community_command *command) {
    TRY(graph_input_validate(run, command->graph));
    for (int index = 0; index < command->options.resolutions.count; index++) {
        TRY(validate_resolution(run, command, index));
    }
    /* Wrong labels may be out of range, and then have no contraction. */
    if (!command->contracted || run->mismatched) {
        return GRAPH_OK;
    }
    return community_graph_validate(run, command->graph, command->communities, command->contracted);
}

/* The labels may replace those of --initial, which they are at least as good as. */
static graph_status check_outputs(job *run, const community_options *options) {
    const file_input *file = &options->input.file;
    const char *labels = options->result.path;
    TRY(output_check_labels(run, file->path, labels));
    TRY(labels ? protect_input(run, file->options.ids, labels) : GRAPH_OK);
    return options->community_graph_path ? community_graph_check_path(run, options) : GRAPH_OK;
}

static graph_status run_method(job *run, community_command *command) {
    community_options *options = &command->options;
    TRY(check_outputs(run, options));
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &options->input));
    if (options->initial_path) {
        TRY(graph_labels_read(run->context, options->initial_path, options->input.file.table,
                              &command->initial));
        job_warn_of_table(run, command->initial);
    }
    TRY(compute(run, command));
    warn_if_all_alone(run, command);
    TRY(options->result.validate ? validate(run, command) : GRAPH_OK);
    if (run->mismatched) {
        return GRAPH_OK;
    }
    if (command->contracted) {
        TRY(community_graph_write(run, options->community_graph_path, command->contracted));
    }
    return options->result.path ? communities_write(run, options, command->communities) : GRAPH_OK;
}

static int method_main(const method *chosen, int argc, char **argv) {
    struct argp parser = COMMUNITY_OPTIONS;
    parser.doc = chosen->help;
    community_command command = {.method = chosen};
    if (argp_parse(&parser, argc, argv, 0, NULL, &command.options) != 0) {
        community_options_free(&command.options);
        return EXIT_FAILURE;
    }
    job run;
    graph_status status = job_begin(&run, &command.options.common);
    if (status == GRAPH_OK) {
        status = run_method(&run, &command);
    }
    discard_communities(&command);
    graph_table_destroy(command.initial);
    graph_table_destroy(command.options.input.file.table);
    community_options_free(&command.options);
    return job_end(&run, status);
}

int louvain_main(int argc, char **argv) {
    return method_main(&LOUVAIN, argc, argv);
}

int leiden_main(int argc, char **argv) {
    return method_main(&LEIDEN, argc, argv);
}
