/* k-means on the lattice of rules/regions.h. Each round takes a fresh sample, and its sums are
 * integers. It costs regions_points x regions products, and waits for the device only at the end.
 */
#include "graph/search/ivf/regions.h"

#include "graph/primitives/ops.h"
#include "graph/search/ivf/draw.h"
#include "graph/search/ops.h"
#include "graph/search/segment.h"

enum {
    /* Overlapping groups take this long to attract a centre each: with 4 rounds, 1,000 such groups
     * needed twice the probes. */
    KMEANS_ROUNDS = 12,
    POINTS_PER_CENTRE = 64,
    /* And a round takes at most one row in so many. */
    ROWS_PER_POINT = 4
};

typedef struct training {
    const graph_matrix *rows;
    region_map *map;
    row_block seeds; /* a row for each region */
    kmeans_job job;
    embedding unchanged; /* for the centres, which are on the lattice already */
} training;

static int64_t round_points(int64_t rows, int64_t regions) {
    return min64(POINTS_PER_CENTRE * regions, divide_up(rows, ROWS_PER_POINT));
}

int64_t regions_points(int64_t rows, int64_t regions) {
    return KMEANS_ROUNDS * round_points(rows, regions) + rows;
}

static pack_job lattice_points(const region_map *map, const row_block *block) {
    return (pack_job){.held = {.how = map->how, .queries = *block, .slots = block->rows},
                      .of_queries = true,
                      .kind = SIEVE_PRODUCT,
                      .space = map->lattice};
}

static graph_status find_for_slots(scope *scratch, pack_job points, nearest_job job) {
    TRY(segment_pack(scratch, &points, &job.points));
    return scratch->context->backend->search->find_nearest(scratch, &job);
}

/* NOLINTBEGIN(readability-non-const-parameter): the job writes through `nearest`. */
graph_status regions_find_nearest(graph_context *context, const region_map *map,
                                  const row_block *block, int64_t count, int32_t *nearest,
                                  int64_t pitch) {
    pack_job points = lattice_points(map, block);
    int64_t slot_bytes = (block->cols + PANEL_ROWS + map->count) * (int64_t)sizeof(float);
    int64_t step = items_at_once(context, block->rows, slot_bytes);
    for (int64_t first = 0; first < block->rows; first += step) {
        points.held.first_member = first;
        points.held.slots = min64(step, block->rows - first);
        nearest_job job = {.centres = map->centres,
                           .slots = points.held.slots,
                           .regions = map->count,
                           .count = count,
                           .nearest = nearest + first * pitch,
                           .pitch = pitch};
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, find_for_slots(&scratch, points, job)));
    }
    return context_poll(context);
}
/* NOLINTEND(readability-non-const-parameter) */

graph_status regions_group(scope *keep, const region_map *map, region_lists *job) {
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    int64_t items = job->owners * job->span;
    TRY(NEW_ZEROED(keep, &job->starts, map->count + 2));
    TRY(NEW(keep, &job->listed, items));
    TRY(steps->count_in_region(context, job, items));
    TRY(context->backend->primitives->sum_lengths(keep, job->starts, map->count + 1, NULL));
    return steps->place_in_region(context, job, items);
}

static graph_status add_points(scope *scratch, const training *state, const row_draw *sample,
                               int64_t first, int64_t count) {
    graph_context *context = scratch->context;
    graph_matrix drawn;
    row_block block;
    int32_t *homes = NULL;
    TRY(draw_rows(scratch, state->rows, sample, first, count, &drawn));
    TRY(block_load(scratch, &state->map->how, &drawn, 0, count, &block));
    TRY(NEW(scratch, &homes, count));
    TRY(regions_find_nearest(context, state->map, &block, 1, homes, 1));
    kmeans_job job = state->job;
    job.points = lattice_points(state->map, &block);
    job.homes = homes;
    return context->backend->search->add_to_centre(context, &job, count * job.lanes);
}

static graph_status add_sample(graph_context *context, const training *state,
                               const row_draw *sample) {
    int64_t row_bytes =
        state->rows->cols * (int64_t)graph_type_size(matrix_value_type(state->rows)) +
        2 * (int64_t)sizeof(row_stats);
    int64_t step = items_at_once(context, sample->count, row_bytes);
    for (int64_t first = 0; first < sample->count; first += step) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, add_points(&scratch, state, sample, first,
                                              min64(step, sample->count - first))));
    }
    return GRAPH_OK;
}

/* A centre that only its own row chose is wasted, so it starts again. After the last round, one
 * that none chose is left out. */
static graph_status move_centres(scope *keep, training *state) {
    graph_context *context = keep->context;
    region_map *map = state->map;
    kmeans_job *job = &state->job;
    int64_t width = map->lattice.width;
    bool last = job->round == KMEANS_ROUNDS;
    job->points = lattice_points(map, &state->seeds);
    job->fewest = last ? 1 : 2;
    TRY(context->backend->search->move_centre(context, job, map->count * width));
    TRY(context->backend->device->fill(context, job->sums, 0,
                                       (size_t)(map->count * (width + 1)) * sizeof *job->sums));
    pack_job centres = {
        .held = {.how = {.metric = GRAPH_METRIC_EUCLIDEAN, .term = TERM_SQUARE},
                 .rows = {.rows = map->count, .cols = width, .values = job->centres}},
        .stride = 1,
        .surplus = last ? job->vacant : NULL,
        .kind = SIEVE_PRODUCT,
        .space = state->unchanged};
    segment_drop_packed(keep, &map->centres);
    return segment_pack(keep, &centres, &map->centres);
}

static graph_status begin_training(scope *scratch, scope *keep, uint64_t seed, training *state) {
    region_map *map = state->map;
    int64_t width = state->rows->cols;
    row_draw sample = draw_begin(state->rows, map->count, seed, 0);
    graph_matrix seeds;
    TRY(draw_rows(scratch, state->rows, &sample, 0, map->count, &seeds));
    TRY(block_load(scratch, &map->how, &seeds, 0, map->count, &state->seeds));
    map->lattice =
        (embedding){.width = width, .edge = (float)floor(LATTICE_RADIUS / sqrt((double)width))};
    TRY(segment_place_embedding(keep, &map->how, &state->seeds, &map->lattice));
    state->unchanged.width = width;
    TRY(NEW_ZEROED(scratch, &state->unchanged.centre, width));
    TRY(NEW_ZEROED(scratch, &state->unchanged.spread, 1));
    state->job =
        (kmeans_job){.lanes = keep->context->backend->device->row_lanes, .regions = map->count};
    TRY(NEW_ZEROED(scratch, &state->job.sums, map->count * (width + 1)));
    TRY(NEW(scratch, &state->job.centres, map->count * width));
    return NEW(scratch, &state->job.vacant, map->count);
}

static graph_status train(scope *scratch, scope *keep, uint64_t seed, training *state) {
    int64_t points = round_points(state->rows->rows, state->map->count);
    TRY(begin_training(scratch, keep, seed, state));
    TRY(move_centres(keep, state));
    for (int round = 1; round <= KMEANS_ROUNDS; round++) {
        TRY(context_progress(keep->context, "k-means", (double)(round - 1) / KMEANS_ROUNDS));
        row_draw sample = draw_begin(state->rows, points, seed, (uint64_t)round);
        TRY(add_sample(keep->context, state, &sample));
        state->job.round = round;
        TRY(move_centres(keep, state));
    }
    return GRAPH_OK;
}

static graph_status find_homes(scope *scratch, const graph_matrix *rows, int64_t first,
                               int64_t count, const region_map *map) {
    row_block block;
    TRY(block_load(scratch, &map->how, rows, first, count, &block));
    return regions_find_nearest(scratch->context, map, &block, 1, map->homes + first, 1);
}

static graph_status measure_regions(scope *keep, int64_t rows, region_map *map) {
    graph_context *context = keep->context;
    int64_t sizes[MOST_REGIONS];
    TRY(NEW_ZEROED(keep, &map->sizes, map->count));
    TRY(context->backend->primitives->sum_by_label(context, map->homes, NULL, rows, map->sizes));
    TRY(context->backend->device->copy(context, sizes, map->sizes,
                                       (size_t)map->count * sizeof *sizes));
    for (int32_t region = 0; region < map->count; region++) {
        if (sizes[region] > map->largest_size) {
            map->largest = region;
            map->largest_size = sizes[region];
        }
    }
    return GRAPH_OK;
}

graph_status regions_make(scope *keep, const graph_matrix *rows, uint64_t seed, region_map *map) {
    graph_context *context = keep->context;
    training state = {.rows = rows, .map = map};
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, train(&scratch, keep, seed, &state)));
    TRY(NEW(keep, &map->homes, rows->rows));
    int64_t step = items_at_once(context, rows->rows, block_row_bytes(context, rows));
    for (int64_t first = 0; first < rows->rows; first += step) {
        scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         find_homes(&scratch, rows, first, min64(step, rows->rows - first), map)));
    }
    TRY(measure_regions(keep, rows->rows, map));
    return context_progress(context, "k-means", 1);
}
