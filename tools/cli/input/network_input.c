#include "cli/input/network_input.h"

enum {
    KEY_DIRECTED = FIRST_LONG_KEY,
    KEY_UNDIRECTED
};

/* Roughly how many entries a second one CPU thread and a GPU can store, and can visit. */
static const double CPU_STORING_RATE = 50e6;
static const double GPU_STORING_RATE = 1e9;
static const double CPU_VISITING_RATE = 300e6;
static const double GPU_VISITING_RATE = 50e9;

static const struct argp_option OPTIONS[] = {
    {"directed", KEY_DIRECTED, NULL, 0, "Each edge leads from its source to its target", 0},
    {"undirected", KEY_UNDIRECTED, NULL, 0,
     "Each edge leads both ways (default: as the file says, or as pairs that it lists both ways "
     "show)",
     0},
    {0},
};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    graph_direction *direction = state->input;
    if (key != KEY_DIRECTED && key != KEY_UNDIRECTED) {
        return ARGP_ERR_UNKNOWN;
    }
    graph_direction chosen = key == KEY_DIRECTED ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
    if (*direction != GRAPH_DIRECTION_AUTO && *direction != chosen) {
        usage_error(state, "--directed and --undirected say different things; give one");
    }
    *direction = chosen;
    return 0;
}

const struct argp DIRECTION_OPTIONS = {.options = OPTIONS, .parser = parse_option};

graph_status network_from_table(job *run, const graph_table *table, graph_direction direction,
                                graph_weighting weighting, graph_network **network) {
    graph_network_options options = {
        .size = sizeof options, .direction = direction, .weighting = weighting};
    return graph_table_to_network(run->context, table, &options, network);
}

void network_summarize(job *run, const graph_network *network) {
    summary_text(run->summary, "direction",
                 graph_network_is_directed(network) ? "directed" : "undirected");
    summary_count(run->summary, "vertices", graph_network_vertices(network));
    summary_count(run->summary, "edges", graph_network_edges(network));
    summary_count(run->summary, "self_loops", graph_network_self_loops(network));
}

graph_status network_compute(job *run, const graph_table *table, double passes, void *state,
                             job_step *compute, job_discard *discard) {
    /* A network lists each edge at both of its ends. */
    double entries = 2 * (double)graph_table_entries(table);
    double visits = passes * (entries + (double)graph_table_rows(table));
    return job_compute(run, entries / CPU_STORING_RATE + visits / CPU_VISITING_RATE,
                       entries / GPU_STORING_RATE + visits / GPU_VISITING_RATE, state, compute,
                       discard);
}
