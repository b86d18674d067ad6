#include "graph/members/labelled_graph.h"

#include "graph/runtime/array_transfer.h"

#include <omp.h>
#include <string.h>

enum {
    /* Communities often come largest first, so small chunks keep the threads evenly busy. */
    CHUNKS_PER_THREAD = 4096
};

/* Points `*pointer` at a vector's elements on the host, which it copies only from a GPU. */
static graph_status view_on_host(scope *keep, graph_array vector, void *pointer) {
    graph_array copy = vector;
    if (vector.device != GRAPH_HOST && vector.data) {
        copy.device = GRAPH_HOST;
        TRY(scope_new_host(keep, (void *)&copy.data, vector.rows, graph_type_size(vector.type)));
        TRY(graph_array_copy(keep->context, &vector, &copy));
    }
    memcpy(pointer, (const void *)&copy.data, sizeof copy.data);
    return GRAPH_OK;
}

static graph_status read_edges(scope *keep, const graph_csr *graph, labelled_graph *out) {
    graph_network_options options = {.size = sizeof options, .direction = GRAPH_UNDIRECTED};
    TRY(graph_network_from_csr(keep->context, graph, NULL, &options, &out->network));
    csr_view *edges = &out->edges;
    edges->rows = edges->cols = graph_network_vertices(out->network);
    edges->entries = graph_network_indices(out->network).rows;
    TRY(view_on_host(keep, graph_network_offsets(out->network), (void *)&edges->offsets));
    TRY(view_on_host(keep, graph_network_indices(out->network), (void *)&edges->indices));
    return view_on_host(keep, graph_network_weights(out->network), (void *)&edges->doubles);
}

static graph_status read_labels(scope *keep, const graph_array *labels, labelled_graph *out) {
    graph_context *context = keep->context;
    int64_t vertices = out->edges.rows;
    TRY(array_check_vector(context, labels, vertices, "labels"));
    TRY(NEW_HOST(keep, &out->labels, vertices));
    graph_array copy = graph_array_vector(out->labels, vertices, GRAPH_INT32, GRAPH_HOST);
    TRY(graph_array_copy(context, labels, &copy));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        if (out->labels[vertex] >= out->communities) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "element %lld of `labels` is %d, and there are %lld communities; number "
                        "them from 0",
                        (long long)vertex, out->labels[vertex], (long long)out->communities);
        }
        out->labels[vertex] = out->labels[vertex] < 0 ? NO_COMMUNITY : out->labels[vertex];
    }
    return GRAPH_OK;
}

void offsets_from_sizes(int64_t *offsets, int64_t count) {
    offsets[0] = 0;
    for (int64_t at = 0; at < count; at++) {
        offsets[at + 1] += offsets[at];
    }
}

static graph_status group_members(scope *keep, labelled_graph *graph) {
    int64_t *offsets = NULL;
    TRY(NEW_HOST(keep, &offsets, graph->communities + 2));
    memset(offsets, 0, (size_t)(graph->communities + 2) * sizeof *offsets);
    int64_t *cursors = offsets + 1; /* each ends where the next community begins */
    for (int64_t vertex = 0; vertex < graph->edges.rows; vertex++) {
        cursors[graph->labels[vertex] + 1]++;
    }
    offsets_from_sizes(cursors, graph->communities);
    TRY(NEW_HOST(keep, &graph->members, cursors[graph->communities]));
    for (int32_t vertex = 0; vertex < graph->edges.rows; vertex++) {
        if (graph->labels[vertex] != NO_COMMUNITY) {
            graph->members[cursors[graph->labels[vertex]]++] = vertex;
        }
    }
    graph->offsets = offsets;
    return GRAPH_OK;
}

graph_status labelled_graph_open(scope *keep, const graph_csr *graph, const graph_array *labels,
                                 int64_t communities, labelled_graph *out) {
    graph_context *context = keep->context;
    *out = (labelled_graph){.communities = communities};
    REQUIRE(context, graph);
    if (communities < 0 || communities > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`communities` is %lld; give their number, from 0 to 2^31 - 1",
                    (long long)communities);
    }
    TRY(read_edges(keep, graph, out));
    TRY(read_labels(keep, labels, out));
    return group_members(keep, out);
}

double sums_add_edges(community_sums *sums, const labelled_graph *graph, int32_t vertex,
                      int32_t least) {
    const csr_view *edges = &graph->edges;
    double degree = 0;
    for (int64_t entry = edges->offsets[vertex]; entry < edges->offsets[vertex + 1]; entry++) {
        int32_t other = edges->indices[entry];
        double weight = real_at(edges, entry) * (other == vertex ? 2 : 1);
        degree += weight;
        if (graph->labels[other] >= least) {
            sums_add(sums, graph->labels[other], weight);
        }
    }
    return degree;
}

graph_status graph_loop_open(scope *keep, const labelled_graph *graph, graph_loop *out) {
    int64_t work = graph->edges.rows + graph->edges.entries;
    int64_t count = graph->communities;
    int64_t threads = min64(context_threads(keep->context, work), work / (count + 1) + 1);
    *out = (graph_loop){.context = keep->context, .threads = (int)threads};
    TRY(NEW_HOST(keep, &out->spaces, threads));
    for (thread_space *space = out->spaces; space < out->spaces + threads; space++) {
        *space = (thread_space){0};
        TRY(NEW_HOST(keep, &space->sums.weights, count));
        TRY(NEW_HOST(keep, &space->sums.listed, count));
        TRY(NEW_HOST(keep, &space->marks, count));
        memset(space->sums.weights, 0, (size_t)count * sizeof *space->sums.weights);
        memset(space->marks, 0, (size_t)count * sizeof *space->marks);
    }
    return GRAPH_OK;
}

graph_status graph_loop_run(const graph_loop *loop, int64_t count, item_visitor *visit,
                            const void *job, const char *step, double done) {
    int64_t chunk = count / ((int64_t)loop->threads * CHUNKS_PER_THREAD) + 1;
#pragma omp parallel num_threads(loop->threads)
    {
        thread_space space = loop->spaces[omp_get_thread_num()];
#pragma omp for schedule(dynamic, chunk)
        for (int64_t item = 0; item < count; item++) {
            if (!context_cancelled(loop->context)) {
                visit(job, (int32_t)item, &space);
            }
        }
    }
    return context_progress(loop->context, step, done);
}
