/* Generates R-MAT graphs (Chakrabarti, Zhan and Faloutsos, 2004), planted partitions and Gaussian
 * clusters. Random numbers are hashes of the seed, the item and a counter, so the result does not
 * depend on the threads. Points take linear time, and a graph one sort to remove duplicate
 * edges. */
#include "io/table/table_entries.h"

#include <graph/generate.h>

#include <math.h>
#include <stdio.h>

enum {
    MAX_SCALE = 30
};

static const double MAX_EDGES = 0x1p48;
static const double MAX_SPREAD = 1e30; /* keeps every value within float32 */
/* The number of items between two checks for cancellation. */
static const int64_t STRIPE = (int64_t)1 << 20;

typedef struct generator_options {
    uint64_t seed;
    int64_t rows;
    int64_t groups;
    int scale;
    double noise; /* a planted graph's mixing, or the clusters' spread */
} generator_options;

typedef void item_maker(const generator_options *how, const graph_table *table, int64_t item);

static uint64_t random_stream(const generator_options *how, int64_t item) {
    return mix64(mix64(how->seed + 1) + (uint64_t)item);
}

static double random_uniform(uint64_t *state) {
    return (double)(mix64((*state)++) >> 11) * 0x1p-53;
}

static int64_t random_below(uint64_t *state, int64_t count) {
    return (int64_t)(random_uniform(state) * (double)count);
}

/* A standard normal number, by the Box-Muller transform. */
static double random_normal(uint64_t state) {
    double radius = sqrt(-2 * log(1 - random_uniform(&state)));
    return radius * cos(2 * M_PI * random_uniform(&state));
}

static void put_edge(const graph_table *table, int64_t edge, int64_t first, int64_t second) {
    table->row_indices[edge] = (int32_t)max64(first, second);
    table->col_indices[edge] = (int32_t)min64(first, second);
}

/* A random permutation of the vertices: each step is a bijection on `scale` bits. */
static int64_t shuffle(const generator_options *how, uint64_t vertex) {
    for (int round = 1; round <= 3; round++) {
        uint64_t key = random_stream(how, -round);
        vertex = (vertex * (key | 1) + (key >> 32)) & (uint64_t)(how->rows - 1);
        vertex ^= vertex >> (how->scale / 2 + 1);
    }
    return (int64_t)vertex;
}

/* The four quadrants have the probabilities 0.57, 0.19, 0.19 and 0.05. */
static void make_rmat_edge(const generator_options *how, const graph_table *table, int64_t edge) {
    uint64_t state = random_stream(how, edge);
    uint64_t row = 0;
    uint64_t col = 0;
    for (int bit = 0; bit < how->scale; bit++) {
        double chance = random_uniform(&state);
        int quadrant = (chance >= 0.57) + (chance >= 0.76) + (chance >= 0.95);
        row = 2 * row + quadrant / 2;
        col = 2 * col + quadrant % 2;
    }
    put_edge(table, edge, shuffle(how, row), shuffle(how, col));
}

static void make_planted_edge(const generator_options *how, const graph_table *table,
                              int64_t edge) {
    uint64_t state = random_stream(how, edge);
    int64_t vertex = random_below(&state, how->rows);
    int64_t group = vertex % how->groups;
    if (random_uniform(&state) < how->noise) {
        group = (group + 1 + random_below(&state, how->groups - 1)) % how->groups;
    }
    int64_t member = random_below(&state, divide_up(how->rows - group, how->groups));
    put_edge(table, edge, vertex, group + member * how->groups);
}

static void make_coordinate(const generator_options *how, const graph_table *table, int64_t place) {
    int64_t centre = place / table->cols % how->groups * table->cols + place % table->cols;
    ((float *)table->values.data)[place] =
        (float)(random_normal(random_stream(how, ~centre)) +
                how->noise * random_normal(random_stream(how, place)));
}

static graph_status make_items(graph_context *context, const generator_options *how,
                               const graph_table *table, item_maker *make) {
    for (int64_t start = 0; start < table->entries; start += STRIPE) {
        int64_t end = min64(table->entries, start + STRIPE);
#pragma omp parallel for num_threads(context_threads(context, end - start))
        for (int64_t item = start; item < end; item++) {
            make(how, table, item);
        }
        TRY(context_progress(context, "generate", (double)end / (double)table->entries));
    }
    return GRAPH_OK;
}

static graph_status check_range(graph_context *context, const char *name, double value,
                                double least, double most) {
    if (value >= least && value <= most) {
        return GRAPH_OK;
    }
    return FAIL(context, GRAPH_ERROR_ARGUMENT, "%s cannot be %.15g; give from %.15g to %.15g", name,
                value, least, most);
}

static graph_status begin_table(call *frame, const generator_options *how, graph_table **out) {
    TRY(NEW_RESULT(frame, out));
    graph_table *table = *out;
    snprintf(table->name, sizeof table->name, "the generated table");
    snprintf(table->weights, sizeof table->weights, "none");
    table->format = "";
    table->rows = table->cols = table->ids.count = how->rows;
    table->classes.count = how->groups;
    TRY(how->groups > 0 ? NEW_HOST(&frame->result, &table->labels, how->rows) : GRAPH_OK);
    for (int64_t row = 0; how->groups > 0 && row < how->rows; row++) {
        table->labels[row] = (int32_t)(row % how->groups);
    }
    return GRAPH_OK;
}

static graph_status make_graph(call *frame, const generator_options *how, double edges,
                               item_maker *make) {
    graph_table *table = NULL;
    graph_table old;
    TRY(check_range(frame->context, "the number of edges", edges, 0, MAX_EDGES));
    TRY(begin_table(frame, how, &table));
    table->symmetry = GRAPH_SYMMETRIC;
    TRY(entries_renew(&frame->result, table, llround(edges), &old));
    TRY(make_items(frame->context, how, table, make));
    TRY(table_filter(&frame->result, table, (entry_filter){.drops_loops = true}));
    return table_make_distinct(&frame->result, table);
}

static graph_status make_rmat(call *frame, generator_options how, int64_t edge_factor) {
    TRY(check_range(frame->context, "the scale", how.scale, 0, MAX_SCALE));
    how.rows = (int64_t)1 << how.scale;
    return make_graph(frame, &how, (double)how.rows * (double)edge_factor, make_rmat_edge);
}

graph_status graph_generate_rmat(graph_context *context, int32_t scale, int64_t edge_factor,
                                 uint64_t seed, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(
        &frame, make_rmat(&frame, (generator_options){.seed = seed, .scale = scale}, edge_factor));
}

static graph_status make_planted(call *frame, const generator_options *how, double degree) {
    graph_context *context = frame->context;
    double vertices = (double)how->rows;
    TRY(check_range(context, "the number of vertices", vertices, 1, INT32_MAX));
    TRY(check_range(context, "the number of communities", (double)how->groups, 1, vertices));
    TRY(check_range(context, "the mixing", how->noise, 0, 1));
    return make_graph(frame, how, vertices * degree / 2, make_planted_edge);
}

graph_status graph_generate_planted(graph_context *context, int64_t vertices, int64_t communities,
                                    double degree, double mixing, uint64_t seed,
                                    graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    generator_options how = {
        .seed = seed, .rows = vertices, .groups = communities, .noise = mixing};
    return call_end(&frame, make_planted(&frame, &how, degree));
}

static graph_status make_points(call *frame, const generator_options *how, int64_t cols) {
    graph_context *context = frame->context;
    TRY(check_range(context, "the number of rows", (double)how->rows, 1, INT32_MAX));
    TRY(check_range(context, "the number of columns", (double)cols, 1, INT32_MAX));
    TRY(check_range(context, "the number of clusters", (double)how->groups, 1, (double)how->rows));
    TRY(check_range(context, "the spread", how->noise, 0, MAX_SPREAD));
    graph_table *table = NULL;
    float *values = NULL;
    TRY(NEW_HOST(&frame->result, &values, how->rows * cols));
    TRY(begin_table(frame, how, &table));
    table_set_dense(table, graph_array_matrix(values, how->rows, cols, GRAPH_FLOAT32, GRAPH_HOST));
    table->is_features = true;
    return make_items(context, how, table, make_coordinate);
}

graph_status graph_generate_points(graph_context *context, int64_t rows, int64_t cols,
                                   int64_t clusters, double spread, uint64_t seed,
                                   graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    generator_options how = {.seed = seed, .rows = rows, .groups = clusters, .noise = spread};
    return call_end(&frame, make_points(&frame, &how, cols));
}
