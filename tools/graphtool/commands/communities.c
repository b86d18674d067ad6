/* graphtool louvain and graphtool leiden: from a graph's file to each vertex's community. */
#include "cli/community/community.h"
#include "cli/early_gpu.h"
#include "cli/input/network_input.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "graphtool/commands/commands.h"
#include "graphtool/layout.h"
#include "graphtool/member_tables.h"
#include "graphtool/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A GPU is as fast as about this many CPU threads. */
static const double GPU_THREADS = 125;

typedef struct method {
    graph_status (*find)(graph_context *context, const graph_csr *graph,
                         const graph_community_options *options, graph_partition **out);
    const char *name;
    const char *step;
    double cost; /* its time, relative to that of Louvain */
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

typedef struct community_options {
    graph_arguments given;
    method_options method;
    graph_direction direction; /* of GraphML */
    layout_options layout;     /* of the report and GraphML */
    const char *truth_column;
    const char *community_graph_path;
    const char *report_path;
    member_tables tables;
    input_list inputs;
} community_options;

typedef struct community_command {
    const method *method;
    community_options options;

    run_record record;
    graph_table *truth; /* with --truth-column */
    graph_csr *graph;
    graph_partition *communities;
    graph_csr *contracted; /* with --community-graph */
    graph_array positions; /* on the host; empty unless an output shows them */
} community_command;

static const struct argp_option OPTIONS[] = {
    {"community-graph", STORED_IN(community_options, community_graph_path), "FILE", 0,
     "Also write the graph of the communities, in the format of this extension", 0},
    {"label-column", STORED_IN(community_options, method.initial_column), "COLUMN", 0,
     "The column of --initial to read: a name, a number from 1, or last", 0},
    {"members", STORED_IN(community_options, tables.members_path), "FILE", 0,
     "Also write each vertex's degrees, PageRank, participation and rank, as .tsv or .csv", 0},
    {"report", STORED_IN(community_options, report_path), "FILE", 0,
     "Also write a page of HTML about the communities", 0},
    {"truth-column", STORED_IN(community_options, truth_column), "COLUMN", 0,
     "Compare the communities with this attribute of the vertices, by ARI and NMI", 0},
    {0},
};

static bool writes_graphml(const community_options *options) {
    return graph_graphml_is_path(options->given.result.path);
}

static bool needs_layout(const community_options *options) {
    return writes_graphml(options) || options->report_path;
}

static void check_arguments(const struct argp_state *state, community_options *options) {
    options->inputs =
        inputs_settle(state, INPUTS_OF(options->given.input.file, options->method.initial_path));
    result_check_extra(state, &options->given.result, "--community-graph",
                       options->community_graph_path);
    result_check_extra(state, &options->given.result, "--report", options->report_path);
    if (options->community_graph_path && options->method.resolutions.count > 1) {
        usage_error(state, "--community-graph is the graph of one result; give one --resolution");
    }
    member_tables_settle(state, &options->tables, &options->given.common,
                         (input_list){{options->given.result.path, options->community_graph_path,
                                       options->report_path}});
    if ((options->tables.members_path || options->tables.bridges_path) &&
        options->method.resolutions.count > 1) {
        usage_error(state, "--members and --bridges describe one result; give one --resolution");
    }
    method_check_usage(state, &options->method);
    if (options->direction != GRAPH_DIRECTION_AUTO && !writes_graphml(options)) {
        usage_error(state, "communities ignore direction, so --directed and --undirected are only "
                           "for an output of GraphML; leave them out");
    }
    if (options->layout.was_given && !needs_layout(options)) {
        usage_error(state, "--dimensions, --min-dist, --spread and --epochs are for a layout; give "
                           "--report, or an output of GraphML");
    }
    if (is_same_output(options->report_path, options->community_graph_path)) {
        usage_error(state, "the community graph goes to '%s' too; give --report another file",
                    options->report_path);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    community_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        options->given.result.output_help =
            "Write the labels as .tsv, .csv or .npy, or the whole graph for Gephi as .graphml, "
            "with .gz or .zst to compress (default: TSV on standard output)";
        state->child_inputs[0] = &options->given;
        state->child_inputs[1] = &options->method;
        state->child_inputs[2] = &options->direction;
        state->child_inputs[3] = &options->tables;
        state->child_inputs[4] = &options->layout;
        return 0;
    case ARGP_KEY_SUCCESS:
        check_arguments(state, options);
        options->layout.library.seed = options->method.library.seed;
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0},
    {&METHOD_OPTIONS, 0, NULL, 0},
    {&DIRECTION_OPTIONS, 0, "The direction of GraphML:", 2},
    {&MEMBER_TABLE_OPTIONS, 0, NULL, 0},
    {&LAYOUT_OPTIONS, 0, "The layout in the report and in GraphML:", 3},
    {0},
};

static graph_status find_positions(job *run, community_command *command) {
    double began = seconds_now();
    const layout_options *layout = &command->options.layout;
    graph_array *positions = &command->positions;
    *positions = graph_array_matrix(NULL, graph_csr_rows(command->graph), layout->dimensions,
                                    GRAPH_FLOAT32, GRAPH_HOST);
    TRY(job_new(run, &positions->data, positions->rows * positions->cols, sizeof(float)));
    TRY(graph_layout(run->context, command->graph, &layout->library, positions));
    record_seconds(&command->record, "layout", seconds_now() - began);
    return GRAPH_OK;
}

typedef graph_status graph_storer(job *run, const graph_input *input, graph_csr **graph);

static graph_status store_and_search(job *run, community_command *command, graph_storer *store) {
    community_options *options = &command->options;
    double began = seconds_now();
    TRY(store(run, &options->given.input, &command->graph));
    record_seconds(&command->record, "graph", seconds_now() - began);
    began = seconds_now();
    TRY(command->method->find(run->context, command->graph, method_for_library(&options->method),
                              &command->communities));
    record_seconds(&command->record, command->method->step, seconds_now() - began);
    return GRAPH_OK;
}

/* The search can take a graph that is on the host, but these other jobs cannot. */
static bool needs_graph_on_device(const community_options *options) {
    return needs_layout(options) || options->tables.members_path || options->tables.bridges_path ||
           options->community_graph_path || options->given.result.validate;
}

static graph_status find_communities(job *run, void *state) {
    community_command *command = state;
    community_options *options = &command->options;
    graph_status status = store_and_search(run, command, graph_input_store);
    if (status == GRAPH_ERROR_MEMORY && !needs_graph_on_device(options)) {
        graph_csr_destroy(command->graph);
        command->graph = NULL;
        status = store_and_search(run, command, graph_input_store_on_host);
    }
    TRY(status);
    communities_summarize(run, &options->method, command->communities);
    TRY(needs_layout(options) ? find_positions(run, command) : GRAPH_OK);
    graph_array labels = graph_partition_labels(command->communities);
    int64_t count = graph_partition_count(command->communities);
    TRY(member_tables_find(run, &options->tables, command->graph, labels, count));
    return options->community_graph_path
               ? graph_contract(run->context, command->graph, &labels, count, &command->contracted)
               : GRAPH_OK;
}

static void discard_communities(void *state) {
    community_command *command = state;
    member_tables_discard(&command->options.tables);
    graph_csr_destroy(command->contracted);
    graph_partition_destroy(command->communities);
    graph_csr_destroy(command->graph);
    free(command->positions.data);
    command->positions.data = NULL;
    command->contracted = NULL;
    command->communities = NULL;
    command->graph = NULL;
}

static graph_status validate(job *run, const community_command *command) {
    TRY(communities_validate(run, &command->options.method, command->graph, command->communities));
    /* Wrong labels may be out of range, and then the reference cannot contract the graph. */
    if (!command->contracted || run->mismatched) {
        return GRAPH_OK;
    }
    graph_array labels = graph_partition_labels(command->communities);
    graph_array offsets = graph_csr_offsets(command->contracted);
    graph_array indices = graph_csr_indices(command->contracted);
    graph_array values = graph_csr_values(command->contracted);
    return job_validated(run,
                         graph_validate_contraction(run->context, command->graph, &labels,
                                                    graph_partition_count(command->communities),
                                                    &offsets, &indices, &values, &run->validation));
}

static graph_status community_graph_check_path(job *run, const community_options *options) {
    const char *path = options->community_graph_path;
    graph_write_report report = {.size = sizeof report};
    graph_write_options writing = {.size = sizeof writing, .report = &report};
    TRY(inputs_protect(run, &options->inputs, path));
    TRY(graph_write_check_path(run->context, path, &writing));
    if (strcmp(report.format, "metis") == 0) {
        return job_fail(run, GRAPH_ERROR_UNSUPPORTED,
                        "%s: METIS has no loops, which hold the weight inside each community; "
                        "write .mtx, and convert that with --drop-loops",
                        path);
    }
    return GRAPH_OK;
}

/* The labels may overwrite the file of --initial, since the result is no worse than its start. */
static graph_status check_outputs(job *run, const community_options *options) {
    matrix_output output = {.path = options->given.result.path};
    matrix_output_init(&output);
    TRY(writes_graphml(options)
            ? output_check_matrix(run, &options->inputs, &output)
            : output_check_labels(run, &INPUTS_OF(options->given.input.file, NULL), output.path));
    if (options->report_path) {
        TRY(inputs_protect(run, &options->inputs, options->report_path));
        TRY(graph_text_check_path(run->context, options->report_path));
    }
    TRY(member_tables_check(run, &options->tables, &options->inputs));
    return options->community_graph_path ? community_graph_check_path(run, options) : GRAPH_OK;
}

static graph_status community_graph_write(job *run, const char *path, const graph_csr *contracted) {
    graph_write_report report = {.size = sizeof report};
    graph_write_options writing = {.size = sizeof writing, .report = &report};
    progress_erase(&run->bar);
    TRY(graph_csr_write(run->context, path, contracted, &writing));
    if (report.warning[0]) {
        job_warn(run, report.warning);
    }
    summary_text(run->summary, "community_graph", path);
    return GRAPH_OK;
}

static graph_status write_report(job *run, const community_command *command) {
    const community_options *options = &command->options;
    const file_input *file = &options->given.input.file;
    graph_report_options subject = {.table = file->table,
                                    .title = shown_input(file->path),
                                    .method = command->method->name,
                                    .positions = &command->positions};
    TRY(report_write(run, &command->record, options->report_path, command->graph,
                     command->communities, subject));
    summary_text(run->summary, "report", options->report_path);
    return GRAPH_OK;
}

static graph_status read_inputs(job *run, void *state) {
    community_command *command = state;
    community_options *options = &command->options;
    file_input *file = &options->given.input.file;
    double began = seconds_now();
    TRY(graph_input_read(run, &options->given.input));
    if (writes_graphml(options) && !options->given.input.has_merge) {
        TRY(graph_graphml_check(run->context, file->table, options->direction));
    }
    TRY(method_read_initial(run, &options->method, file->table));
    if (options->truth_column) {
        TRY(file_input_labels(run, file, options->truth_column, &command->truth));
    }
    /* The report shows the classes that its table has. */
    if (command->truth && options->report_path) {
        graph_clean_options labelling = {.size = sizeof labelling, .labels = command->truth};
        TRY(file_input_clean(run, file, &labelling));
    }
    record_seconds(&command->record, "read", seconds_now() - began);
    return GRAPH_OK;
}

/* The report comes last, since it shows the summary, to which the other outputs add. */
static graph_status write_outputs(job *run, const community_command *command) {
    const community_options *options = &command->options;
    const graph_input *input = &options->given.input;
    const char *path = options->given.result.path;
    if (command->contracted) {
        TRY(community_graph_write(run, options->community_graph_path, command->contracted));
    }
    TRY(member_tables_write(run, &options->tables, input->file.table, NULL));
    if (writes_graphml(options)) {
        TRY(communities_write_graphml(run, &options->method, command->communities, input,
                                      options->direction, &command->positions, path));
    } else if (path) {
        TRY(communities_write(run, &options->method, command->communities, input->file.table,
                              path));
    }
    return options->report_path ? write_report(run, command) : GRAPH_OK;
}

/* One CPU thread's time for the search, from the size of the file, which has not been read yet. */
static double guess_seconds(const community_command *command) {
    /* A line of an edge list has about 16 bytes, and makes two entries. */
    static const double entry_bytes = 8;
    const community_options *options = &command->options;
    struct stat file;
    double bytes = stat(options->given.input.file.path, &file) == 0 ? (double)file.st_size : 0;
    return command->method->cost * method_seconds(&options->method, bytes / entry_bytes);
}

static graph_status run_method(job *run, community_command *command) {
    community_options *options = &command->options;
    TRY(job_begin(run, &options->given.common));
    TRY(check_outputs(run, options));
    double seconds = guess_seconds(command);
    TRY(read_while_gpu_opens(run, seconds, seconds / GPU_THREADS, command, read_inputs));
    const graph_table *table = options->given.input.file.table;
    /* The store has each edge in both directions. */
    double entries = 2 * (double)graph_table_entries(table);
    seconds = command->method->cost * method_seconds(&options->method, entries);
    if (needs_layout(options)) {
        seconds +=
            layout_seconds(&options->layout.library, (double)graph_table_rows(table), entries);
    }
    TRY(job_compute(run, seconds, seconds / GPU_THREADS, command, find_communities,
                    discard_communities));
    communities_warn_if_all_alone(run, &options->method, command->communities);
    if (command->truth) {
        TRY(communities_compare(run, graph_partition_labels(command->communities), command->truth));
    }
    TRY(options->given.result.validate ? validate(run, command) : GRAPH_OK);
    return run->mismatched ? GRAPH_OK : write_outputs(run, command);
}

static int method_main(const method *chosen, int argc, char **argv) {
    const struct argp parser = {
        .options = OPTIONS, .parser = parse_option, .children = CHILDREN, .doc = chosen->help};
    community_command command = {.method = chosen, .record.command = quote_command(argc, argv)};
    parse_arguments(&parser, argc, argv, &command.options);
    job run;
    graph_status status = run_method(&run, &command);
    discard_communities(&command);
    graph_table_destroy(command.options.given.input.file.table);
    graph_table_destroy(command.truth);
    method_options_free(&command.options.method);
    free(command.record.command);
    return job_end(&run, status);
}

int louvain_main(int argc, char **argv) {
    return method_main(&LOUVAIN, argc, argv);
}

int leiden_main(int argc, char **argv) {
    return method_main(&LEIDEN, argc, argv);
}
