/* Sums the weights between groups of vertices in float64, for a graph whose weights were rounded
 * when they became integers. One host thread visits each entry once, in a fixed order. */
#include "graph/community/level.h"

enum {
    NO_MEMBER = -1,
    POLL_ROWS = 1 << 12
};

typedef struct contraction {
    level graph;
    int32_t *labels;
    int32_t *first_member; /* by group: the head of its linked list of members */
    int32_t *next_member;  /* by vertex: the next member of its group */
    int64_t *places; /* by group: the position in the output of the latest edge to it, or -1 */
} contraction;

static graph_status list_members(scope *scratch, contraction *job, int64_t groups) {
    TRY(NEW_HOST(scratch, &job->first_member, groups));
    TRY(NEW_HOST(scratch, &job->next_member, job->graph.vertices));
    TRY(NEW_HOST(scratch, &job->places, groups));
    for (int64_t group = 0; group < groups; group++) {
        job->first_member[group] = NO_MEMBER;
        job->places[group] = -1;
    }
    for (int64_t vertex = job->graph.vertices - 1; vertex >= 0; vertex--) {
        job->next_member[vertex] = job->first_member[job->labels[vertex]];
        job->first_member[job->labels[vertex]] = (int32_t)vertex;
    }
    return GRAPH_OK;
}

/* Adds a vertex's edges to those of its group, which start at `begin` in the output. An edge is
 * counted only at the end that has the higher group, or within a group the higher vertex. */
static void add_row(const contraction *job, int32_t row, int64_t begin, group_edges *out) {
    const level *graph = &job->graph;
    int32_t group = job->labels[row];
    for (int64_t entry = graph->offsets[row]; entry < graph->offsets[row + 1]; entry++) {
        int32_t other = job->labels[graph->indices[entry]];
        if (other > group || (other == group && graph->indices[entry] > row)) {
            continue;
        }
        if (job->places[other] < begin) {
            job->places[other] = out->count;
            out->highs[out->count] = group;
            out->lows[out->count] = other;
            out->weights[out->count++] = 0;
        }
        out->weights[job->places[other]] += ((const float *)graph->weights)[entry];
    }
}

graph_status float_contract(scope *scratch, const level *graph, labelling groups,
                            group_edges *out) {
    contraction job = {0};
    TRY(level_copy_to_host(scratch, graph, &job.graph));
    TRY(NEW_HOST_COPY(scratch, &job.labels, groups.labels, graph->vertices));
    TRY(list_members(scratch, &job, groups.count));
    int64_t most = min64(graph->entries + graph->vertices, groups.count * (groups.count + 1)) / 2;
    *out = (group_edges){0};
    TRY(NEW_HOST(scratch, &out->highs, most));
    TRY(NEW_HOST(scratch, &out->lows, most));
    TRY(NEW_HOST(scratch, &out->weights, most));
    for (int64_t group = 0; group < groups.count; group++) {
        int64_t begin = out->count;
        for (int32_t row = job.first_member[group]; row != NO_MEMBER; row = job.next_member[row]) {
            TRY(row % POLL_ROWS == 0 ? context_poll(scratch->context) : GRAPH_OK);
            add_row(&job, row, begin, out);
        }
    }
    return GRAPH_OK;
}
