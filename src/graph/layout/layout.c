/* A multilevel layout by UMAP's method. The graph is coarsened until each component is one vertex.
 * Then each level starts from the positions of the coarser one, and runs epochs of
 * rules/forces.h. The coarse levels take the place of UMAP's spectral start, so that no
 * eigenvectors are needed. Last, the components are packed. */
#include "graph/layout/layout.h"

#include "graph/layout/options.h"
#include "graph/runtime/array_transfer.h"

enum {
    /* umap-learn's default numbers of epochs. */
    SMALL_GRAPH = 10000,
    SMALL_EPOCHS = 500,
    LARGE_EPOCHS = 200,
    /* Most coarse levels only add detail, and get few epochs. The smallest ones decide the whole
     * shape and cost little, so they get more. */
    COARSE_EPOCHS = 40,
    SMALL_LEVEL = 2000,
    SMALL_LEVEL_EPOCHS = 200
};

/* UMAP starts at 1. Vertices that all move at once would then overshoot each other. */
static const double FIRST_LEARNING_RATE = 0.25;

typedef struct descent {
    graph_context *context;
    graph_layout_options options;
    int dimensions;
    similarity_curve curve;
    layout_hierarchy hierarchy;
    float *positions;
    float *spare;
    uint64_t random; /* the last of a chain of hashes */
    double moves;    /* of one vertex for one epoch, so far */
    double all_moves;
} descent;

static uint64_t next_random(descent *run) {
    run->random = mix64(run->random);
    return run->random;
}

static void swap_positions(descent *run) {
    float *written = run->spare;
    run->spare = run->positions;
    run->positions = written;
}

static int64_t epochs_at(const descent *run, int depth) {
    bool small = run->hierarchy.levels[depth].vertices < SMALL_LEVEL;
    int64_t most = small ? SMALL_LEVEL_EPOCHS : COARSE_EPOCHS;
    return depth == 0 ? run->options.epochs : min64(most, run->options.epochs);
}

/* The learning rate falls linearly to 0 over the level's epochs. */
static graph_status run_epochs(descent *run, int depth) {
    const layout_ops *steps = run->context->backend->layout;
    const layout_level *level = &run->hierarchy.levels[depth];
    epoch_job job = {*level, .curve = run->curve, .seed = next_random(run)};
    int64_t epochs = epochs_at(run, depth);
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        job.from = run->positions;
        job.to = run->spare;
        job.learning_rate =
            (float)(FIRST_LEARNING_RATE * (double)(epochs - epoch) / (double)epochs);
        job.phase += EPOCH_SAMPLES * GOLDEN_FRACTION;
        for (int draw = 0; draw < EPOCH_SAMPLES * NEGATIVES; draw++) {
            job.shifts[draw / NEGATIVES][draw % NEGATIVES] = (uint32_t)next_random(run);
        }
        TRY(steps->run_epoch(run->context, &job, run->dimensions));
        swap_positions(run);
        run->moves += (double)level->vertices;
        TRY(context_progress(run->context, "layout", run->moves / run->all_moves));
    }
    return GRAPH_OK;
}

static graph_status descend(scope *scratch, descent *run, int64_t vertices) {
    int64_t floats = vertices * position_floats(run->dimensions);
    TRY(NEW_ZEROED(scratch, &run->positions, floats));
    TRY(NEW_ZEROED(scratch, &run->spare, floats));
    for (int depth = 0; depth < run->hierarchy.depth; depth++) {
        run->all_moves += (double)(run->hierarchy.levels[depth].vertices * epochs_at(run, depth));
    }
    for (int depth = run->hierarchy.depth - 1; depth >= 0; depth--) {
        const layout_level *level = &run->hierarchy.levels[depth];
        inherit_job job = {level->groups, run->positions, run->spare, run->dimensions,
                           next_random(run)};
        TRY(run->context->backend->layout->inherit_position(run->context, &job, level->vertices));
        swap_positions(run);
        TRY(run_epochs(run, depth));
    }
    return GRAPH_OK;
}

/* Packs the components on the host, and writes the positions in the caller's order and scale. */
static graph_status deliver(scope *scratch, const descent *run, const graph_array *out) {
    const layout_hierarchy *hierarchy = &run->hierarchy;
    int dimensions = run->dimensions;
    int floats = position_floats(dimensions);
    placed_components placed = {.dimensions = dimensions, .count = hierarchy->component_count};
    TRY(NEW_HOST_COPY(scratch, &placed.positions, run->positions, out->rows * floats));
    TRY(NEW_HOST_COPY(scratch, &placed.starts, hierarchy->starts, placed.count + 1));
    TRY(layout_pack(scratch, &placed));

    int32_t *numbers = NULL;
    float *ordered = NULL;
    TRY(NEW_HOST_COPY(scratch, &numbers, hierarchy->numbers, out->rows));
    TRY(NEW_HOST(scratch, &ordered, out->rows * dimensions));
    for (int64_t vertex = 0; vertex < out->rows; vertex++) {
        const float *position = &placed.positions[(int64_t)numbers[vertex] * floats];
        for (int axis = 0; axis < dimensions; axis++) {
            ordered[vertex * dimensions + axis] = (float)(position[axis] * run->options.spread);
        }
    }
    graph_array from =
        graph_array_matrix(ordered, out->rows, dimensions, GRAPH_FLOAT32, GRAPH_HOST);
    return array_copy(run->context, &from, out, "positions");
}

static graph_status check_positions(graph_context *context, const graph_array *positions,
                                    int64_t vertices) {
    TRY(array_check(context, positions, "positions"));
    if (positions->rows != vertices) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the positions have %lld rows; give one for each of the %lld vertices",
                    (long long)positions->rows, (long long)vertices);
    }
    if (positions->type != GRAPH_FLOAT32 && positions->type != GRAPH_FLOAT64) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "the positions must be float32 or float64");
    }
    return GRAPH_OK;
}

static graph_status lay_out(call *frame, const graph_csr *graph,
                            const graph_layout_options *options, const graph_array *positions) {
    graph_context *context = frame->context;
    TRY(csr_check_graph(context, graph));
    int64_t vertices = graph->view.rows;
    descent run = {.context = context};
    TRY(check_positions(context, positions, vertices));
    TRY(layout_read_options(context, options, positions->cols, &run.options));
    if (run.options.epochs == 0) {
        run.options.epochs = vertices <= SMALL_GRAPH ? SMALL_EPOCHS : LARGE_EPOCHS;
    }
    value_survey survey;
    csr_view edges;
    TRY(csr_as_strengths(&frame->scratch, graph, "a layout needs", &survey, &edges));
    if (vertices == 0) {
        return GRAPH_OK;
    }
    run.dimensions = (int)positions->cols;
    run.curve = layout_fit_curve(run.options.min_dist / run.options.spread);
    run.random = run.options.seed;
    float heaviest = edges.values && edges.entries > 0 ? float_from_bits(survey.largest) : 1;
    TRY(layout_coarsen(&frame->scratch, &edges, heaviest, next_random(&run), &run.hierarchy));
    TRY(descend(&frame->scratch, &run, vertices));
    return deliver(&frame->scratch, &run, positions);
}

graph_status graph_layout(graph_context *context, const graph_csr *graph,
                          const graph_layout_options *options, const graph_array *positions) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, lay_out(&frame, graph, options, positions));
}
