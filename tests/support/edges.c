#include "support/edges.h"

#include <math.h>
#include <stdlib.h>

int64_t random_below(uint64_t *state, int64_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((*state >> 32) * (uint64_t)limit >> 32);
}

uint64_t random_bits(uint64_t *state) {
    uint64_t high = (uint64_t)random_below(state, (int64_t)1 << 32);
    return high << 32 | (uint64_t)random_below(state, (int64_t)1 << 32);
}

static void *resize(void *data, int64_t count, size_t size) {
    void *resized = realloc(data, (size_t)count * size);
    if (!resized) {
        abort();
    }
    return resized;
}

static void reserve(edge_list *list, int64_t capacity) {
    list->capacity = capacity;
    list->from = resize(list->from, capacity, sizeof *list->from);
    list->to = resize(list->to, capacity, sizeof *list->to);
    list->weights = resize(list->weights, capacity, sizeof *list->weights);
}

edge_list edges_new(int64_t vertices, bool weighted) {
    edge_list list = {.rows = vertices, .cols = vertices, .weighted = weighted};
    reserve(&list, 16);
    return list;
}

void edges_add(edge_list *list, int64_t from, int64_t to, float weight) {
    if (list->count == list->capacity) {
        reserve(list, 2 * list->capacity);
    }
    list->from[list->count] = (int32_t)from;
    list->to[list->count] = (int32_t)to;
    list->weights[list->count++] = weight;
}

edge_list edges_listed(int64_t vertices, bool weighted, const edge *edges, int64_t count) {
    edge_list list = edges_new(vertices, weighted);
    for (int64_t at = 0; at < count; at++) {
        edges_add(&list, edges[at].from, edges[at].to, edges[at].weight);
    }
    return list;
}

void edges_scale(edge_list *list, float factor) {
    for (int64_t at = 0; at < list->count; at++) {
        list->weights[at] *= factor;
    }
}

void edges_free(edge_list *list) {
    free(list->from);
    free(list->to);
    free(list->weights);
}

graph_coo *edges_wrap(graph_context *context, const edge_list *list) {
    graph_array from = graph_array_vector(list->from, list->count, GRAPH_INT32, GRAPH_HOST);
    graph_array to = graph_array_vector(list->to, list->count, GRAPH_INT32, GRAPH_HOST);
    graph_array weights = graph_array_vector(list->weights, list->count, GRAPH_FLOAT32, GRAPH_HOST);
    graph_coo *coo = NULL;
    ASSERT_OK(context, graph_coo_wrap(context, list->rows, list->cols, &from, &to,
                                      list->weighted ? &weights : NULL, &coo));
    return coo;
}

graph_csr *edges_to_csr(graph_context *context, const edge_list *list) {
    graph_coo *coo = edges_wrap(context, list);
    graph_csr *csr = NULL;
    ASSERT_OK(context, graph_csr_from_coo(context, coo, &csr));
    graph_coo_destroy(coo);
    return csr;
}

graph_csr *edges_consume(graph_context *context, edge_list list) {
    graph_csr *csr = edges_to_csr(context, &list);
    edges_free(&list);
    return csr;
}

static float random_weight(uint64_t *state, weighting weights) {
    float real = 0.5F + (float)random_below(state, 1 << 23) * 0x1p-23F;
    switch (weights) {
    case UNWEIGHTED:
        return 1;
    case SMALL_INTEGERS:
        return (float)random_below(state, 6);
    case EIGHTHS:
        return (float)(1 + random_below(state, 20)) / 8;
    case REALS:
        return real;
    case EXTREMES:
        return ldexpf(real, (int)random_below(state, 201) - 100);
    case SIGNED_REALS:
        real = random_below(state, 8) == 0 ? 0 : ldexpf(1, 30 * (int)random_below(state, 3));
        real *= (float)(1 + random_below(state, 2)) / 3;
        return random_below(state, 2) == 0 ? real : -real;
    }
    return 0;
}

static bool stays_empty(const recipe *plan, int64_t vertex) {
    return vertex % 37 == 36 || (vertex == plan->vertices - 1 && vertex > 1);
}

static void add_hub(edge_list *list, const recipe *plan, int64_t hub, int64_t hub_count,
                    uint64_t *state) {
    int64_t others = plan->vertices - hub_count;
    int64_t start = random_below(state, others);
    for (int64_t step = 0, added = 0; added < plan->hubs[hub]; step++) {
        cr_assert_lt(step, others, "%s has too few vertices for its hubs", plan->name);
        int64_t vertex = hub_count + (start + step) % others;
        if (!stays_empty(plan, vertex)) {
            edges_add(list, hub, vertex, random_weight(state, plan->weights));
            added++;
        }
    }
}

static void add_clustered_edge(edge_list *list, const recipe *plan, int64_t hub_count,
                               uint64_t *state) {
    enum {
        CLUSTER = 24
    };
    int64_t others = plan->vertices - hub_count;
    int64_t from = random_below(state, others);
    int64_t near = (from - from % CLUSTER + random_below(state, CLUSTER)) % others;
    int64_t to = random_below(state, 5) == 0 ? random_below(state, others) : near;
    int64_t ends[2] = {hub_count + from, hub_count + to};
    if (stays_empty(plan, ends[0]) || stays_empty(plan, ends[1])) {
        return;
    }
    int64_t copies = random_below(state, 12) == 0 ? 2 + random_below(state, 6) : 1;
    for (int64_t copy = 0; copy < copies; copy++) {
        bool reversed = copy % 4 == 1;
        edges_add(list, ends[reversed], ends[!reversed], random_weight(state, plan->weights));
    }
}

edge_list edges_generate(const recipe *plan) {
    uint64_t state = (uint64_t)(plan->vertices * 1000003 + plan->edges * 31 + plan->weights);
    edge_list list = edges_new(plan->vertices, plan->weights != UNWEIGHTED);
    int64_t hub_count = 0;
    while (hub_count < MAX_HUBS && plan->hubs[hub_count] > 0) {
        hub_count++;
    }
    for (int64_t at = 0; at < plan->edges; at++) {
        add_clustered_edge(&list, plan, hub_count, &state);
    }
    for (int64_t hub = 0; hub < hub_count; hub++) {
        add_hub(&list, plan, hub, hub_count, &state);
    }
    return list;
}

edge_list edges_planted(int64_t vertices, int64_t groups) {
    uint64_t state = (uint64_t)vertices;
    edge_list list = edges_new(vertices, true);
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        for (int inside = 0; inside < 8; inside++) {
            int64_t fellow = random_below(&state, vertices / groups) * groups + vertex % groups;
            edges_add(&list, vertex, fellow, random_weight(&state, REALS));
        }
        if (random_below(&state, 2) == 0) {
            int64_t anyone = random_below(&state, vertices);
            edges_add(&list, vertex, anyone, random_weight(&state, REALS));
        }
    }
    return list;
}

edge_list edges_geometric(int64_t side) {
    uint64_t state = (uint64_t)side;
    edge_list list = edges_new(side * side, true);
    for (int64_t vertex = 0; vertex < side * side; vertex++) {
        for (int neighbour = 0; neighbour < 6; neighbour++) {
            int64_t x = (vertex % side + side + random_below(&state, 5) - 2) % side;
            int64_t y = (vertex / side + side + random_below(&state, 5) - 2) % side;
            edges_add(&list, vertex, y * side + x, random_weight(&state, REALS));
        }
    }
    return list;
}

edge_list edges_two_triangles(void) {
    static const edge edges[] = {{0, 1, 1}, {1, 2, 1}, {0, 2, 1}, {2, 3, 1},
                                 {3, 4, 1}, {4, 5, 1}, {3, 5, 1}};
    return edges_listed(6, false, edges, COUNT(edges));
}

/* Zachary (1977), as NetworkX has it: each member's friends of a higher number. */
edge_list edges_karate_club(void) {
    static const int8_t friends[33][17] = {
        [0] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31},
        [1] = {2, 3, 7, 13, 17, 19, 21, 30},
        [2] = {3, 7, 8, 9, 13, 27, 28, 32},
        [3] = {7, 12, 13},
        [4] = {6, 10},
        [5] = {6, 10, 16},
        [6] = {16},
        [8] = {30, 32, 33},
        [9] = {33},
        [13] = {33},
        [14] = {32, 33},
        [15] = {32, 33},
        [18] = {32, 33},
        [19] = {33},
        [20] = {32, 33},
        [22] = {32, 33},
        [23] = {25, 27, 29, 32, 33},
        [24] = {25, 27, 31},
        [25] = {31},
        [26] = {29, 33},
        [27] = {33},
        [28] = {31, 33},
        [29] = {32, 33},
        [30] = {32, 33},
        [31] = {32, 33},
        [32] = {33},
    };
    edge_list edges = edges_new(34, false);
    for (int64_t member = 0; member < COUNT(friends); member++) {
        for (const int8_t *other = friends[member]; *other > 0; other++) {
            edges_add(&edges, member, *other, 1);
        }
    }
    return edges;
}
