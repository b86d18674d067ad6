/* graph_bridges_find: the weight between each pair of communities, and the vertices that carry it.
 *
 * One host thread sums each community's rows in float64, in a fixed order, so the number of threads
 * changes no bit. Two passes over the entries count and list the bridges, which are then sorted by
 * weight, and two more count and list their carriers. Nothing is stored for a pair of communities
 * that share no edge. */
#include "graph/members/labelled_graph.h"
#include "graph/primitives/host_sort.h"
#include "graph/runtime/array_transfer.h"

#include <graph/members.h>

#include <math.h>
#include <string.h>

enum {
    DEFAULT_CARRIERS = 3
};

struct graph_bridges {
    scope memory;
    int64_t count;
    int64_t vertex_count;
    int64_t community_count;
    double *weights;
    int32_t *communities;
    int64_t *offsets;
    int32_t *carriers;
    double *shares;
};

typedef struct bridges_job {
    const labelled_graph *graph;
    graph_bridges *bridges;
    int64_t most_carriers;
    /* By community: where its part begins, first of `pairs` and later of `own_bridges`. */
    int64_t *begins;
    int32_t *pairs; /* the two communities of each bridge, in ascending order of both */
    sort_buffer order;
    sort_buffer spare;
    uint32_t *own_bridges;
} bridges_job;

/* Sums the edges from a community to each one with a higher label. */
static void sum_pairs(const labelled_graph *graph, int32_t community, community_sums *sums) {
    for (int64_t at = graph->offsets[community]; at < graph->offsets[community + 1]; at++) {
        (void)sums_add_edges(sums, graph, graph->members[at], community + 1);
    }
}

static void count_pairs(const void *state, int32_t community, thread_space *space) {
    const bridges_job *job = state;
    sum_pairs(job->graph, community, &space->sums);
    job->begins[community + 1] = space->sums.count;
    sums_clear(&space->sums);
}

static void list_pairs(const void *state, int32_t community, thread_space *space) {
    const bridges_job *job = state;
    community_sums *sums = &space->sums;
    sum_pairs(job->graph, community, sums);
    int64_t begin = job->begins[community];
    uint64_t *keys = job->order.keys + begin;
    for (int64_t at = 0; at < sums->count; at++) {
        keys[at] = (uint64_t)sums->listed[at];
    }
    host_sort((sort_buffer){keys, NULL}, (sort_buffer){job->spare.keys + begin, NULL}, sums->count);
    for (int64_t at = 0; at < sums->count; at++) {
        int64_t pair = begin + at;
        job->pairs[2 * pair] = community;
        job->pairs[2 * pair + 1] = (int32_t)keys[at];
        job->order.values[pair] = (uint32_t)pair;
        keys[at] = reversed_bits(double_bits(sums->weights[keys[at]]));
    }
    sums_clear(sums);
}

static graph_status sort_pairs(scope *scratch, const graph_loop *loop, bridges_job *job) {
    int64_t communities = job->graph->communities;
    TRY(graph_loop_run(loop, communities, count_pairs, job, "bridges", 0.2));
    offsets_from_sizes(job->begins, communities);
    int64_t count = job->bridges->count = job->begins[communities];
    if (count >= UINT32_MAX) {
        return FAIL(scratch->context, GRAPH_ERROR_UNSUPPORTED,
                    "the communities have %lld bridges, which is beyond 2^32; use fewer",
                    (long long)count);
    }
    TRY(NEW_HOST(scratch, &job->pairs, 2 * count));
    TRY(NEW_HOST(scratch, &job->order.keys, count));
    TRY(NEW_HOST(scratch, &job->order.values, count));
    TRY(NEW_HOST(scratch, &job->spare.keys, count));
    TRY(NEW_HOST(scratch, &job->spare.values, count));
    TRY(graph_loop_run(loop, communities, list_pairs, job, "bridges", 0.4));
    host_sort(job->order, job->spare, count);
    scope_free(scratch, job->spare.keys);
    scope_free(scratch, job->spare.values);
    return context_progress(scratch->context, "bridges", 0.5);
}

static graph_status keep_heaviest(scope *keep, const bridges_job *job, int64_t top) {
    graph_bridges *bridges = job->bridges;
    bridges->count = top > 0 ? min64(top, bridges->count) : bridges->count;
    TRY(NEW_HOST(keep, &bridges->weights, bridges->count));
    TRY(NEW_HOST(keep, &bridges->communities, 2 * bridges->count));
    for (int64_t bridge = 0; bridge < bridges->count; bridge++) {
        uint64_t bits = reversed_bits(job->order.keys[bridge]);
        memcpy(&bridges->weights[bridge], &bits, sizeof bits);
        memcpy(&bridges->communities[2 * bridge],
               &job->pairs[2 * (int64_t)job->order.values[bridge]], 2 * sizeof *job->pairs);
    }
    return GRAPH_OK;
}

/* Lists the bridges of each community. */
static graph_status index_bridges(scope *scratch, bridges_job *job) {
    const int32_t *communities = job->bridges->communities;
    int64_t sides = 2 * job->bridges->count;
    TRY(NEW_HOST(scratch, &job->own_bridges, sides));
    memset(job->begins, 0, (size_t)(job->graph->communities + 2) * sizeof *job->begins);
    int64_t *cursors = job->begins + 1; /* each ends where the next community's part begins */
    for (int64_t side = 0; side < sides; side++) {
        cursors[communities[side] + 1]++;
    }
    offsets_from_sizes(cursors, job->graph->communities);
    for (int64_t side = 0; side < sides; side++) {
        job->own_bridges[cursors[communities[side]]++] = (uint32_t)(side / 2);
    }
    return GRAPH_OK;
}

/* Marks each community that has a bridge to this one with 1 + that bridge, or clears the marks. */
static void mark_partners(const bridges_job *job, int32_t community, bool set, uint32_t *marks) {
    for (int64_t at = job->begins[community]; at < job->begins[community + 1]; at++) {
        const int32_t *pair = &job->bridges->communities[2 * (int64_t)job->own_bridges[at]];
        marks[pair[pair[0] == community]] = set ? job->own_bridges[at] + 1 : 0;
    }
}

/* Inserts a vertex into a side's sorted list, behind earlier ones of the same share. */
static void insert_carrier(const graph_bridges *bridges, int64_t side, int32_t vertex,
                           double weight) {
    /* The bridge's weight was summed in another order, so rounding could put a share above 1. */
    double share = fmin(weight / bridges->weights[side / 2], 1);
    int64_t begin = bridges->offsets[side];
    int64_t at = bridges->offsets[side + 1] - 1;
    if (share <= bridges->shares[at]) {
        return;
    }
    for (; at > begin && share > bridges->shares[at - 1]; at--) {
        bridges->shares[at] = bridges->shares[at - 1];
        bridges->carriers[at] = bridges->carriers[at - 1];
    }
    bridges->shares[at] = share;
    bridges->carriers[at] = vertex;
}

/* Counts the carriers on a community's side of its bridges, or once there is room, lists them. */
static void visit_carriers(const void *state, int32_t community, thread_space *space) {
    const bridges_job *job = state;
    const labelled_graph *graph = job->graph;
    const graph_bridges *bridges = job->bridges;
    community_sums *sums = &space->sums;
    if (job->begins[community] == job->begins[community + 1]) {
        return;
    }
    mark_partners(job, community, true, space->marks);
    for (int64_t at = graph->offsets[community]; at < graph->offsets[community + 1]; at++) {
        (void)sums_add_edges(sums, graph, graph->members[at], 0);
        for (const int32_t *other = sums->listed; other < sums->listed + sums->count; other++) {
            int64_t side = 2 * ((int64_t)space->marks[*other] - 1) + (community > *other);
            if (side >= 0 && bridges->shares) {
                insert_carrier(bridges, side, graph->members[at], sums->weights[*other]);
            } else if (side >= 0 && bridges->offsets[side + 1] < job->most_carriers) {
                bridges->offsets[side + 1]++;
            }
        }
        sums_clear(sums);
    }
    mark_partners(job, community, false, space->marks);
}

static graph_status list_carriers(scope *keep, const graph_loop *loop, const bridges_job *job) {
    graph_bridges *bridges = job->bridges;
    int64_t sides = 2 * bridges->count;
    TRY(NEW_HOST(keep, &bridges->offsets, sides + 1));
    memset(bridges->offsets, 0, (size_t)(sides + 1) * sizeof *bridges->offsets);
    TRY(graph_loop_run(loop, job->graph->communities, visit_carriers, job, "bridges", 0.75));
    offsets_from_sizes(bridges->offsets, sides);
    TRY(NEW_HOST(keep, &bridges->carriers, bridges->offsets[sides]));
    TRY(NEW_HOST(keep, &bridges->shares, bridges->offsets[sides]));
    memset(bridges->shares, 0, (size_t)bridges->offsets[sides] * sizeof *bridges->shares);
    return graph_loop_run(loop, job->graph->communities, visit_carriers, job, "bridges", 1);
}

static graph_status find_bridges(call *frame, const labelled_graph *graph,
                                 const graph_bridges_options *options) {
    scope *scratch = &frame->scratch;
    bridges_job job = {.graph = graph,
                       .most_carriers = options->carriers ? options->carriers : DEFAULT_CARRIERS};
    TRY(context_progress(frame->context, "bridges", 0));
    TRY(NEW_RESULT(frame, &job.bridges));
    job.bridges->vertex_count = graph->edges.rows;
    job.bridges->community_count = graph->communities;
    TRY(NEW_HOST(scratch, &job.begins, graph->communities + 2));
    graph_loop loop;
    TRY(graph_loop_open(scratch, graph, &loop));
    scope sorting = scope_open(frame->context);
    graph_status status = sort_pairs(&sorting, &loop, &job);
    TRY(scope_finish(
        &sorting, status == GRAPH_OK ? keep_heaviest(&frame->result, &job, options->top) : status));
    TRY(index_bridges(scratch, &job));
    return list_carriers(&frame->result, &loop, &job);
}

void graph_bridges_options_init(graph_bridges_options *options, size_t size) {
    graph_bridges_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static graph_status read_options(graph_context *context, const graph_bridges_options *theirs,
                                 graph_bridges_options *options) {
    TRY(sized_struct_read(context, theirs, options, sizeof *options));
    if (options->top < 0 || options->carriers < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` is negative; give a number to keep, or 0 for the default",
                    options->top < 0 ? "top" : "carriers");
    }
    return GRAPH_OK;
}

graph_status graph_bridges_find(graph_context *context, const graph_csr *graph,
                                const graph_array *labels, int64_t communities,
                                const graph_bridges_options *options, graph_bridges **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, (void *)out));
    graph_bridges_options chosen = {0};
    labelled_graph labelled = {0};
    graph_status status = read_options(context, options, &chosen);
    if (status == GRAPH_OK) {
        status = labelled_graph_open(&frame.scratch, graph, labels, communities, &labelled);
    }
    status = status == GRAPH_OK ? find_bridges(&frame, &labelled, &chosen) : status;
    graph_network_destroy(labelled.network);
    return call_end(&frame, status);
}

void graph_bridges_destroy(graph_bridges *bridges) {
    if (bridges) {
        scope_close(&bridges->memory);
    }
}

int64_t graph_bridges_count(const graph_bridges *bridges) {
    return bridges ? bridges->count : 0;
}

int64_t graph_bridges_vertex_count(const graph_bridges *bridges) {
    return bridges ? bridges->vertex_count : 0;
}

int64_t graph_bridges_community_count(const graph_bridges *bridges) {
    return bridges ? bridges->community_count : 0;
}

#define VIEW(field, count, type)                                                                   \
    (bridges ? array_view(bridges->field, count, type, GRAPH_HOST) : (graph_array){0})

graph_array graph_bridges_weights(const graph_bridges *bridges) {
    return VIEW(weights, bridges->count, GRAPH_FLOAT64);
}

graph_array graph_bridges_communities(const graph_bridges *bridges) {
    return VIEW(communities, 2 * bridges->count, GRAPH_INT32);
}

graph_array graph_bridges_offsets(const graph_bridges *bridges) {
    return VIEW(offsets, 2 * bridges->count + 1, GRAPH_INT64);
}

graph_array graph_bridges_carriers(const graph_bridges *bridges) {
    return VIEW(carriers, bridges->offsets[2 * bridges->count], GRAPH_INT32);
}

graph_array graph_bridges_shares(const graph_bridges *bridges) {
    return VIEW(shares, bridges->offsets[2 * bridges->count], GRAPH_FLOAT64);
}
