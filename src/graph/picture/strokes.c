/* Chooses the dots and edges that a drawing shows, so that its size has a bound.
 *
 * The frame is cut into cells that are smaller than a dot. Each cell shows one of its vertices,
 * chosen at random, so no vertex lies far from a dot, and no group hides another by being drawn
 * last. Edges that the dots would hide are left out, and the others are sampled with one
 * probability. Random numbers are hashes of the vertices. */
#include "graph/picture/drawing.h"

#include "graph/runtime/rules/rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CELL = 6,
    MOST_STROKES = 130000, /* of dots and edges together */
    LEAST_EDGES = 15000,   /* The sample has room for this many, however many dots there are. */
    BAND = 8 /* Sorting strokes along bands of this height keeps the paths' text short. */
};

/* The sample of edges is at most this long in all, which would cover the frame about once. */
static const double MOST_LENGTH = 2.5e6;

typedef struct cell {
    int32_t vertex;
    int32_t count;
} cell;

typedef struct host_graph {
    int64_t *offsets;
    int32_t *indices;
    float *weights; /* or NULL */
    bool symmetric;
} host_graph;

/* Sums over the edges that are long enough to be seen. */
typedef struct edge_totals {
    int64_t count;
    double length;
    double weight;
} edge_totals;

static uint64_t stroke_key(const stroke *one) {
    uint64_t path = (uint64_t)one->layer * (GREY + 1) + one->colour;
    uint64_t place = (uint64_t)(one->from.y / BAND) << 14 | (uint64_t)one->from.x << 3 |
                     (uint64_t)(one->from.y % BAND);
    return path << 48 | place << 24 | (uint64_t)one->to.x << 12 | (uint64_t)one->to.y;
}

static int by_stroke_key(const void *first, const void *second) {
    uint64_t a = stroke_key(first);
    uint64_t b = stroke_key(second);
    return (a > b) - (a < b);
}

static void sort_without_repeats(stroke_list *list) {
    qsort(list->items, (size_t)list->count, sizeof *list->items, by_stroke_key);
    int64_t kept = 0;
    for (int64_t at = 0; at < list->count; at++) {
        if (kept == 0 || by_stroke_key(&list->items[kept - 1], &list->items[at]) != 0) {
            list->items[kept++] = list->items[at];
        }
    }
    list->count = kept;
}

/* Returns the number of cells that have a vertex. */
static int64_t fill_cells(const drawing *plan, cell *cells, int side) {
    int64_t filled = 0;
    for (int32_t vertex = 0; vertex < plan->vertices; vertex++) {
        point at = plan->points[vertex];
        cell *home = &cells[at.y / LEAST_CELL * side + at.x / LEAST_CELL];
        filled += home->count == 0;
        if (home->count++ == 0 || mix64((uint64_t)vertex) < mix64((uint64_t)home->vertex)) {
            home->vertex = vertex;
        }
    }
    return filled;
}

graph_status choose_dots(scope *keep, drawing *plan) {
    stroke_list *dots = &plan->dots;
    if (plan->vertices <= MOST_DISCS) {
        return GRAPH_OK;
    }
    int side = DRAWING_WIDTH / LEAST_CELL + 1;
    int64_t count = (int64_t)side * side;
    cell *cells = NULL;
    TRY(NEW_HOST(keep, &cells, count));
    memset(cells, 0, (size_t)count * sizeof *cells);
    int64_t filled = fill_cells(plan, cells, side);
    TRY(NEW_HOST(keep, &dots->items, filled));
    double mean = (double)plan->vertices / (double)filled;
    /* Where most vertices have a dot of their own, the dots themselves show the density. */
    bool is_crowded = mean > 2;
    for (const cell *one = cells; one < cells + count; one++) {
        if (one->count > 0) {
            point at = plan->points[one->vertex];
            int level = is_crowded ? (one->count > mean / 5) + (one->count > mean / 2) : 2;
            dots->items[dots->count++] =
                (stroke){at, at, (uint8_t)level, (uint8_t)colour_of(plan, one->vertex)};
        }
    }
    dots->width = fmin(18, fmax(is_crowded ? 7.5 : 5.5, 500 / sqrt((double)filled)));
    dots->opacity = 0.9;
    sort_without_repeats(dots);
    scope_free(keep, cells);
    return GRAPH_OK;
}

/* The length of an entry's edge, or 0 if it is not drawn. A symmetric matrix lists each edge twice,
 * and the entry below the diagonal is passed over. */
static double visible_length(const drawing *plan, const host_graph *graph, int64_t vertex,
                             int64_t entry) {
    int32_t other = graph->indices[entry];
    if ((graph->symmetric && other < vertex) || (graph->weights && graph->weights[entry] == 0)) {
        return 0;
    }
    int across = plan->points[other].x - plan->points[vertex].x;
    int down = plan->points[other].y - plan->points[vertex].y;
    double length = sqrt(across * across + down * down);
    return length > plan->dots.width ? length : 0;
}

static edge_totals measure_edges(drawing *plan, const host_graph *graph) {
    edge_totals totals = {0};
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        for (int64_t entry = graph->offsets[vertex]; entry < graph->offsets[vertex + 1]; entry++) {
            double length = visible_length(plan, graph, vertex, entry);
            totals.count += length > 0;
            totals.length += length;
            totals.weight += length > 0 && graph->weights ? fabsf(graph->weights[entry]) : 0;
            plan->degrees[vertex]++;
            plan->degrees[graph->indices[entry]] += !graph->symmetric;
        }
    }
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        if (plan->degrees[vertex] > plan->highest_degree) {
            plan->highest_degree = plan->degrees[vertex];
        }
    }
    return totals;
}

static void sample_edges(drawing *plan, const host_graph *graph, const edge_totals *totals,
                         double share, int64_t room) {
    stroke_list *edges = &plan->edges;
    for (int64_t vertex = 0; vertex < plan->vertices; vertex++) {
        for (int64_t entry = graph->offsets[vertex]; entry < graph->offsets[vertex + 1]; entry++) {
            int64_t other = graph->indices[entry];
            int64_t low = vertex < other ? vertex : other;
            int64_t high = vertex < other ? other : vertex;
            uint64_t hash = mix64((uint64_t)(low << 32 | high));
            if ((double)(hash >> 11) >= share * 0x1p53 || edges->count == room ||
                visible_length(plan, graph, vertex, entry) == 0) {
                continue;
            }
            /* The strokes of one path do not darken each other, so long edges take several. */
            int layer = totals->length > 30 * (double)totals->count ? (int)(hash % EDGE_LAYERS) : 0;
            if (plan->edges_weighted) {
                double ratio =
                    fabsf(graph->weights[entry]) * (double)totals->count / totals->weight;
                layer = (int)fmin(EDGE_LAYERS - 1, round(2 * sqrt(ratio)));
            }
            int colour = plan->group_of[low] == plan->group_of[high] ? colour_of(plan, low) : GREY;
            edges->items[edges->count++] =
                (stroke){plan->points[low], plan->points[high], (uint8_t)layer, (uint8_t)colour};
        }
    }
}

static graph_status fetch_graph(scope *scratch, const graph_csr *csr, host_graph *graph) {
    graph_array offsets = graph_csr_offsets(csr);
    graph_array indices = graph_csr_indices(csr);
    graph_array weights = graph_csr_values(csr);
    TRY(graph_csr_is_symmetric(scratch->context, csr, &graph->symmetric));
    if (offsets.device == GRAPH_HOST) {
        *graph = (host_graph){offsets.data, indices.data, weights.data, graph->symmetric};
        return GRAPH_OK;
    }
    TRY(fetch_array(scratch, &offsets, GRAPH_INT64, &graph->offsets));
    TRY(fetch_array(scratch, &indices, GRAPH_INT32, &graph->indices));
    return weights.data ? fetch_array(scratch, &weights, GRAPH_FLOAT32, &graph->weights) : GRAPH_OK;
}

static graph_status plan_edges(scope *keep, scope *scratch, const graph_csr *csr, drawing *plan) {
    host_graph graph = {0};
    TRY(fetch_graph(scratch, csr, &graph));
    edge_totals totals = measure_edges(plan, &graph);
    if (totals.count == 0) {
        return GRAPH_OK;
    }
    double most = fmax(LEAST_EDGES, (double)(MOST_STROKES - plan->dots.count));
    double share = fmin(1, fmin(most / (double)totals.count, MOST_LENGTH / totals.length));
    /* A sample's size varies by far less than this allowance. */
    int64_t room = (int64_t)(1.1 * share * (double)totals.count) + 1000;
    TRY(NEW_HOST(keep, &plan->edges.items, room));
    plan->edges_sampled = share < 1;
    plan->edges_weighted =
        graph.weights && plan->vertices <= MOST_DISCS && !graph_csr_holds_distances(csr);
    sample_edges(plan, &graph, &totals, share, room);
    sort_without_repeats(&plan->edges);
    /* The longer the edges are, each or together, the thinner and fainter they are drawn. */
    double length = share * totals.length;
    double mean = totals.length / (double)totals.count;
    double darkness = plan->vertices <= MOST_DISCS ? 160 : 110;
    plan->edges.width = fmin(3, fmax(1.4, 700 / sqrt(length)));
    plan->edges.opacity = fmin(0.6, fmax(0.09, fmax(darkness / sqrt(length), 9 / mean)));
    return GRAPH_OK;
}

graph_status choose_edges(scope *keep, const graph_csr *graph, drawing *plan) {
    TRY(NEW_HOST(keep, &plan->degrees, plan->vertices));
    memset(plan->degrees, 0, (size_t)plan->vertices * sizeof *plan->degrees);
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, graph ? plan_edges(keep, &scratch, graph, plan) : GRAPH_OK);
}
