/* graph_members_find: each vertex's degree, degree inside its community, PageRank, participation
 * coefficient (Guimera and Amaral, 2005) and rank.
 *
 * PageRank runs on the device. One host thread sums each vertex's row in the order of its entries,
 * so the number of threads changes no bit. Costs one pass over the entries, and two stable radix
 * sorts of each community's members. */
#include "graph/members/labelled_graph.h"
#include "graph/primitives/host_sort.h"
#include "graph/runtime/array_transfer.h"

#include <graph/centrality.h>
#include <graph/members.h>

struct graph_members {
    scope memory;
    int64_t vertices;
    int64_t communities;
    int32_t *labels;
    double *degrees;
    double *inside_degrees;
    double *pageranks;
    double *participations;
    int32_t *ranks;
    int64_t *offsets;
    int32_t *ranked;
};

typedef struct members_job {
    const labelled_graph *graph;
    const graph_members *members;
    uint64_t *keys;
    sort_buffer spare;
} members_job;

/* 1 - the sum of the squared shares equals the sum of the products of different shares. That form
 * subtracts nothing, so a small coefficient keeps its precision. */
static double participation(const community_sums *sums) {
    double total = 0;
    double products = 0;
    for (int64_t at = 0; at < sums->count; at++) {
        double weight = sums->weights[sums->listed[at]];
        products += total * weight;
        total += weight;
    }
    return total > 0 ? 2 * products / (total * total) : 0;
}

static void measure_vertex(const void *state, int32_t vertex, thread_space *space) {
    const members_job *job = state;
    const graph_members *members = job->members;
    int32_t own = members->labels[vertex];
    members->degrees[vertex] = sums_add_edges(&space->sums, job->graph, vertex, 0);
    members->inside_degrees[vertex] = own == NO_COMMUNITY ? 0 : space->sums.weights[own];
    members->participations[vertex] = participation(&space->sums);
    members->ranks[vertex] = 0;
    sums_clear(&space->sums);
}

static void sort_descending(sort_buffer vertices, sort_buffer spare, int64_t count,
                            const double *scores) {
    for (int64_t at = 0; at < count; at++) {
        vertices.keys[at] = reversed_bits(double_bits(scores[vertices.values[at]]));
    }
    host_sort(vertices, spare, count);
}

static void rank_community(const void *state, int32_t community, thread_space *space) {
    (void)space;
    const members_job *job = state;
    const graph_members *members = job->members;
    int64_t begin = members->offsets[community];
    int64_t count = members->offsets[community + 1] - begin;
    sort_buffer vertices = {job->keys + begin, (uint32_t *)members->ranked + begin};
    sort_buffer spare = {job->spare.keys + begin, job->spare.values + begin};
    sort_descending(vertices, spare, count, members->pageranks);
    sort_descending(vertices, spare, count, members->inside_degrees);
    for (int32_t at = 0; at < count; at++) {
        members->ranks[vertices.values[at]] = at + 1;
    }
}

/* Makes the result, which takes over the graph's labels and its lists of members. */
static graph_status new_members(call *frame, const labelled_graph *graph, graph_members **out) {
    TRY(NEW_RESULT(frame, out));
    graph_members *members = *out;
    members->vertices = graph->edges.rows;
    members->communities = graph->communities;
    members->labels = graph->labels;
    members->offsets = graph->offsets;
    members->ranked = graph->members;
    scope *keep = &frame->result;
    scope_move(&frame->scratch, keep, members->labels);
    scope_move(&frame->scratch, keep, members->offsets);
    scope_move(&frame->scratch, keep, members->ranked);
    TRY(NEW_HOST(keep, &members->degrees, members->vertices));
    TRY(NEW_HOST(keep, &members->inside_degrees, members->vertices));
    TRY(NEW_HOST(keep, &members->pageranks, members->vertices));
    TRY(NEW_HOST(keep, &members->participations, members->vertices));
    return NEW_HOST(keep, &members->ranks, members->vertices);
}

static graph_status find_members(call *frame, const labelled_graph *graph) {
    scope *scratch = &frame->scratch;
    graph_members *members = NULL;
    TRY(new_members(frame, graph, &members));
    graph_array pageranks = graph_members_pageranks(members);
    TRY(graph_pagerank(frame->context, graph->network, NULL, &pageranks, NULL));
    TRY(context_progress(frame->context, "members", 0));
    members_job job = {.graph = graph, .members = members};
    graph_loop loop;
    TRY(graph_loop_open(scratch, graph, &loop));
    TRY(graph_loop_run(&loop, members->vertices, measure_vertex, &job, "members", 0.5));
    TRY(NEW_HOST(scratch, &job.keys, members->vertices));
    TRY(NEW_HOST(scratch, &job.spare.keys, members->vertices));
    TRY(NEW_HOST(scratch, &job.spare.values, members->vertices));
    return graph_loop_run(&loop, members->communities, rank_community, &job, "members", 1);
}

graph_status graph_members_find(graph_context *context, const graph_csr *graph,
                                const graph_array *labels, int64_t communities,
                                graph_members **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, (void *)out));
    labelled_graph labelled;
    graph_status status =
        labelled_graph_open(&frame.scratch, graph, labels, communities, &labelled);
    status = status == GRAPH_OK ? find_members(&frame, &labelled) : status;
    graph_network_destroy(labelled.network);
    return call_end(&frame, status);
}

void graph_members_destroy(graph_members *members) {
    if (members) {
        scope_close(&members->memory);
    }
}

#define VIEW(field, count, type)                                                                   \
    (members ? array_view(members->field, count, type, GRAPH_HOST) : (graph_array){0})

graph_array graph_members_labels(const graph_members *members) {
    return VIEW(labels, members->vertices, GRAPH_INT32);
}

graph_array graph_members_degrees(const graph_members *members) {
    return VIEW(degrees, members->vertices, GRAPH_FLOAT64);
}

graph_array graph_members_inside_degrees(const graph_members *members) {
    return VIEW(inside_degrees, members->vertices, GRAPH_FLOAT64);
}

graph_array graph_members_pageranks(const graph_members *members) {
    return VIEW(pageranks, members->vertices, GRAPH_FLOAT64);
}

graph_array graph_members_participations(const graph_members *members) {
    return VIEW(participations, members->vertices, GRAPH_FLOAT64);
}

graph_array graph_members_ranks(const graph_members *members) {
    return VIEW(ranks, members->vertices, GRAPH_INT32);
}

graph_array graph_members_offsets(const graph_members *members) {
    return VIEW(offsets, members->communities + 1, GRAPH_INT64);
}

graph_array graph_members_vertices(const graph_members *members) {
    return VIEW(ranked, members->offsets[members->communities], GRAPH_INT32);
}
