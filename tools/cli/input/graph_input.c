#include "cli/input/graph_input.h"

#include "cli/interrupts.h"

enum {
    KEY_MERGE = FIRST_LONG_KEY
};

/* Roughly how many entries a second are stored by one CPU thread, and by a GPU. */
static const double CPU_RATE = 50e6;
static const double GPU_RATE = 1e9;

static const struct argp_option OPTIONS[] = {
    {"merge", KEY_MERGE, "RULE", 0,
     "How a pair's two directions become one edge: max, sum, min, mean or mutual (default: max, or "
     "sum with --weights count)",
     0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    graph_input *input = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *input = (graph_input){.file.options.expect = GRAPH_EXPECT_GRAPH, .merge = GRAPH_MERGE_MAX};
        state->child_inputs[0] = state->child_inputs[1] = &input->file;
        return 0;
    case KEY_MERGE:
        input->merge = parse_choice(state, "--merge", argument, MERGE_RULES);
        input->has_merge = true;
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, &input->file.path, argument,
                         "a second graph; give one, and name the output with -o");
    case ARGP_KEY_END:
        if (!input->file.path) {
            usage_error(state, "no graph was given; name a file, or - for standard input");
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&FILE_INPUT_OPTIONS, 0, NULL, 0}, {&NODES_OPTIONS, 0, NULL, 0}, {0}};

static const struct argp GRAPH_INPUT_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .args_doc = "GRAPH", .children = CHILDREN};
static const struct argp NETWORK_INPUT_OPTIONS = {
    .parser = parse_option, .args_doc = "GRAPH", .children = CHILDREN};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t link_children(int key, char *argument, struct argp_state *state) {
    (void)argument;
    graph_arguments *arguments = state->input;
    if (key != ARGP_KEY_INIT) {
        return ARGP_ERR_UNKNOWN;
    }
    arguments->result.common = &arguments->common;
    state->child_inputs[0] = &arguments->result;
    state->child_inputs[1] = &arguments->input;
    state->child_inputs[2] = &arguments->common;
    return 0;
}

static const struct argp_child SECTIONS[] = {
    {&RESULT_OPTIONS, 0, NULL, 0},
    {&GRAPH_INPUT_OPTIONS, 0, "Reading the graph:", 1},
    COMMON_SECTION,
    {0},
};

const struct argp GRAPH_ARGUMENTS = {.parser = link_children, .children = SECTIONS};

static const struct argp_child NETWORK_SECTIONS[] = {
    {&RESULT_OPTIONS, 0, NULL, 0},
    {&NETWORK_INPUT_OPTIONS, 0, "Reading the graph:", 1},
    COMMON_SECTION,
    {0},
};

const struct argp NETWORK_ARGUMENTS = {.parser = link_children, .children = NETWORK_SECTIONS};

graph_status graph_input_read(job *run, graph_input *input) {
    TRY(file_input_read(run, &input->file));
    input->merge = input->has_merge ? input->merge : graph_table_merge_rule(input->file.table);
    summary_text(run->summary, "format", graph_table_format(input->file.table));
    summary_text(run->summary, "weights", graph_table_weights(input->file.table));
    return GRAPH_OK;
}

void summarize_graph_counts(job *run, int64_t vertices, int64_t edges, int64_t self_loops,
                            int64_t components) {
    summary_count(run->summary, "vertices", vertices);
    summary_count(run->summary, "edges", edges);
    summary_count(run->summary, "self_loops", self_loops);
    summary_count(run->summary, "components", components);
}

static graph_status summarize_with(job *run, graph_context *context, const graph_csr *graph) {
    int64_t edges = 0;
    int64_t self_loops = 0;
    graph_partition *components = NULL;
    TRY(graph_csr_count_edges(context, graph, &edges, &self_loops));
    TRY(graph_components(context, graph, &components));
    summarize_graph_counts(run, graph_csr_rows(graph), edges, self_loops,
                           graph_partition_count(components));
    graph_partition_destroy(components);
    return GRAPH_OK;
}

graph_status graph_summarize(job *run, const graph_csr *graph) {
    return summarize_with(run, run->context, graph);
}

static graph_status store_with(job *run, graph_context *context, const graph_input *input,
                               graph_csr **graph) {
    TRY(graph_table_to_graph(context, input->file.table, input->merge, graph));
    return summarize_with(run, context, *graph);
}

graph_status graph_input_store(job *run, const graph_input *input, graph_csr **graph) {
    return store_with(run, run->context, input, graph);
}

static graph_status store_on_cpu(job *run, graph_context *host, const graph_input *input,
                                 graph_csr **graph) {
    TRY(graph_context_set_device(host, "cpu"));
    TRY(graph_context_set_threads(host, run->options.threads));
    return store_with(run, host, input, graph);
}

graph_status graph_input_store_on_host(job *run, const graph_input *input, graph_csr **graph) {
    graph_context *host = NULL;
    if (graph_context_create(&host) != GRAPH_OK) {
        return job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some");
    }
    interrupts_watch(host);
    graph_status status = store_on_cpu(run, host, input, graph);
    interrupts_watch(run->context);
    if (status != GRAPH_OK) {
        status = graph_context_fail(run->context, status, graph_context_error(host));
    }
    graph_context_destroy(host);
    return status;
}

graph_status graph_input_compute(job *run, const graph_input *input, void *state, job_step *compute,
                                 job_discard *discard) {
    /* The store has each edge in both directions. */
    double entries = 2 * (double)graph_table_entries(input->file.table);
    return job_compute(run, entries / CPU_RATE, entries / GPU_RATE, state, compute, discard);
}

graph_status graph_input_validate(job *run, const graph_csr *graph) {
    int64_t edges = summary_get_count(run->summary, "edges");
    int64_t self_loops = summary_get_count(run->summary, "self_loops");
    int64_t count = summary_get_count(run->summary, "components");
    TRY(job_validated(
        run, graph_validate_edge_count(run->context, graph, edges, self_loops, &run->validation)));
    graph_partition *components = NULL;
    TRY(graph_components(run->context, graph, &components));
    graph_array labels = graph_partition_labels(components);
    graph_status status =
        graph_validate_components(run->context, graph, &labels, count, &run->validation);
    graph_partition_destroy(components);
    return job_validated(run, status);
}
