/* Builds the IVF index by k-means: Lloyd's iteration, on a fresh sample of the rows in each round.
 * Points lie on the integer lattice of rules/ivf/kmeans.h, so all sums are exact and every device
 * gets the same centres. So does a team, whose ranks add up the sums of their own points. It costs
 * ivf_build_points x lists dot products, and one process waits for the device only at the end. */
#include "graph/search/ivf/ivf.h"

#include "graph/primitives/ops.h"
#include "graph/search/thresholds.h"

enum {
    /* Overlapping clusters need this many rounds to attract a centre each. With 4 rounds, a set of
     * 1,000 such clusters needed twice the probes. */
    KMEANS_ROUNDS = 12,
    POINTS_PER_CENTRE = 64,
    /* A round samples at most one in this many rows. */
    ROWS_PER_POINT = 4
};

typedef struct training {
    const graph_matrix *rows;
    ivf_index *ivf;
    row_block seeds; /* a sampled row for each centre to start from */
    kmeans_job job;
    transform unchanged; /* the identity, since the centres are on the lattice already */
} training;

static int64_t round_points(int64_t rows, int64_t ivf_lists) {
    return min64(POINTS_PER_CENTRE * ivf_lists, divide_up(rows, ROWS_PER_POINT));
}

int64_t ivf_build_points(int64_t rows, int64_t ivf_lists) {
    return KMEANS_ROUNDS * round_points(rows, ivf_lists) + rows;
}

row_sample ivf_last_sample(const graph_matrix *rows, int64_t ivf_lists, uint64_t seed) {
    return sample_begin(rows, round_points(matrix_all_rows(rows), ivf_lists), seed, KMEANS_ROUNDS);
}

static pack_job lattice_points(const ivf_index *ivf, const row_block *block) {
    return (pack_job){.held = {.how = ivf->how, .queries = *block, .buffers = block->rows},
                      .of_queries = true,
                      .kind = FILTER_PRODUCT,
                      .space = ivf->lattice};
}

static graph_status find_for_buffers(scope *scratch, pack_job points, nearest_job job) {
    TRY(segment_pack(scratch, &points, &job.points));
    return scratch->context->backend->search->ivf->find_nearest(scratch, &job);
}

graph_status ivf_is_wide(graph_context *context, int64_t width, bool *wide) {
    *wide = false;
    return width >= THRESHOLD(context, ivf_deferred_width)
               ? context->backend->search->ivf->can_estimate(context, width, wide)
               : GRAPH_OK;
}

graph_status ivf_find_nearest(graph_context *context, const ivf_index *ivf, const row_block *block,
                              nearest_job job) {
    pack_job points = lattice_points(ivf, block);
    int64_t buffer_bytes = (block->cols + PANEL_ROWS + ivf->count) * (int64_t)sizeof(float);
    int64_t step = items_at_once(context, block->rows, buffer_bytes);
    TRY(ivf_is_wide(context, ivf->lattice.width, &job.gathered));
    points.gathered = job.gathered;
    job.centres = ivf->centres;
    job.ivf_lists = ivf->count;
    for (int64_t first = 0; first < block->rows; first += step) {
        points.held.first_member = first;
        points.held.buffers = job.buffers = min64(step, block->rows - first);
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, find_for_buffers(&scratch, points, job)));
        job.nearest += job.buffers * job.pitch;
        job.keys = job.keys ? job.keys + job.buffers * job.pitch : NULL;
    }
    return context_poll(context);
}

graph_status ivf_group(scope *keep, const ivf_index *ivf, ivf_grouping *job) {
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    int64_t items = job->owners * job->span;
    TRY(NEW_ZEROED(keep, &job->starts, ivf->count + 2));
    TRY(NEW(keep, &job->listed, items));
    TRY(steps->count_in_ivf_list(context, job, items));
    TRY(context->backend->primitives->sum_lengths(keep, job->starts, ivf->count + 1, NULL));
    return steps->place_in_ivf_list(context, job, items);
}

static graph_status add_points(scope *scratch, const training *state, const row_sample *sample,
                               int64_t first, int64_t count) {
    graph_context *context = scratch->context;
    graph_matrix sampled;
    row_block block;
    int32_t *assignments = NULL;
    TRY(sample_copy_rows(scratch, state->rows, sample, first, count, &sampled));
    TRY(block_load(scratch, &state->ivf->how, &sampled, 0, count, &block));
    TRY(NEW(scratch, &assignments, count));
    TRY(ivf_find_nearest(context, state->ivf, &block,
                         (nearest_job){.count = 1, .nearest = assignments, .pitch = 1}));
    kmeans_job job = state->job;
    job.points = lattice_points(state->ivf, &block);
    job.assignments = assignments;
    return context->backend->search->add_to_centre(context, &job, count * job.lanes);
}

static graph_status add_sample(graph_context *context, const training *state,
                               const row_sample *sample) {
    int64_t row_bytes =
        state->rows->cols * (int64_t)graph_type_size(matrix_value_type(state->rows)) +
        2 * (int64_t)sizeof(row_stats);
    sample_range own = sample_own_range(state->rows, sample);
    int64_t step = items_at_once(context, own.count, row_bytes);
    for (int64_t done = 0; done < own.count; done += step) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch, add_points(&scratch, state, sample, own.first + done,
                                              min64(step, own.count - done))));
    }
    return team_sum_on_device(context, matrix_team(state->rows), state->job.sums,
                              state->ivf->count * (state->ivf->lattice.width + 1));
}

/* Moves each centre to the mean of its points. A centre with fewer than two points restarts from a
 * seed. After the last round, a centre with no points is dropped. */
static graph_status move_centres(scope *keep, training *state) {
    graph_context *context = keep->context;
    ivf_index *ivf = state->ivf;
    kmeans_job *job = &state->job;
    int64_t width = ivf->lattice.width;
    bool last = job->round == KMEANS_ROUNDS;
    job->points = lattice_points(ivf, &state->seeds);
    job->fewest = last ? 1 : 2;
    TRY(context->backend->search->move_centre(context, job, ivf->count * width));
    TRY(context->backend->device->fill(context, job->sums, 0,
                                       (size_t)(ivf->count * (width + 1)) * sizeof *job->sums));
    pack_job centres = {
        .held = {.how = {.metric = GRAPH_METRIC_EUCLIDEAN, .term = TERM_SQUARE},
                 .rows = {.rows = ivf->count, .cols = width, .values = job->centres}},
        .stride = 1,
        .redundant = last ? job->vacant : NULL,
        .kind = FILTER_PRODUCT,
        .space = state->unchanged};
    segment_drop_packed(keep, &ivf->centres);
    return segment_pack(keep, &centres, &ivf->centres);
}

static graph_status begin_training(scope *scratch, scope *keep, uint64_t seed, training *state) {
    ivf_index *ivf = state->ivf;
    int64_t width = state->rows->cols;
    row_sample sample = sample_begin(state->rows, ivf->count, seed, 0);
    graph_matrix seeds;
    TRY(sample_copy_all(scratch, state->rows, &sample, &seeds));
    TRY(block_load(scratch, &ivf->how, &seeds, 0, ivf->count, &state->seeds));
    ivf->lattice =
        (transform){.width = width, .edge = (float)floor(LATTICE_RADIUS / sqrt((double)width))};
    TRY(segment_fit_transform(keep, &ivf->how, &state->seeds, &ivf->lattice));
    state->unchanged.width = width;
    TRY(NEW_ZEROED(scratch, &state->unchanged.centre, width));
    TRY(NEW_ZEROED(scratch, &state->unchanged.spread, 1));
    state->job =
        (kmeans_job){.lanes = keep->context->backend->device->row_lanes, .ivf_lists = ivf->count};
    TRY(NEW_ZEROED(scratch, &state->job.sums, ivf->count * (width + 1)));
    TRY(NEW(keep, &ivf->points, ivf->count * width));
    state->job.centres = ivf->points;
    return NEW(scratch, &state->job.vacant, ivf->count);
}

static graph_status train(scope *scratch, scope *keep, uint64_t seed, training *state) {
    int64_t points = round_points(matrix_all_rows(state->rows), state->ivf->count);
    TRY(begin_training(scratch, keep, seed, state));
    TRY(move_centres(keep, state));
    for (int round = 1; round <= KMEANS_ROUNDS; round++) {
        TRY(context_progress(keep->context, "k-means", (double)(round - 1) / KMEANS_ROUNDS));
        row_sample sample = sample_begin(state->rows, points, seed, (uint64_t)round);
        TRY(add_sample(keep->context, state, &sample));
        state->job.round = round;
        TRY(move_centres(keep, state));
    }
    return GRAPH_OK;
}

static graph_status assign_rows(scope *scratch, const graph_matrix *rows, int64_t first,
                                int64_t count, const ivf_index *ivf) {
    row_block block;
    TRY(block_load(scratch, &ivf->how, rows, first, count, &block));
    int32_t *assignments = ivf->assignments + matrix_first_row(rows) + first;
    nearest_job job = {.count = 1, .nearest = assignments, .pitch = 1};
    return ivf_find_nearest(scratch->context, ivf, &block, job);
}

static graph_status measure_ivf_lists(scope *keep, int64_t rows, ivf_index *ivf) {
    graph_context *context = keep->context;
    int64_t sizes[MOST_IVF_LISTS];
    TRY(NEW_ZEROED(keep, &ivf->sizes, ivf->count));
    TRY(context->backend->primitives->sum_by_label(context, ivf->assignments, NULL, rows,
                                                   ivf->sizes));
    TRY(context->backend->device->copy(context, sizes, ivf->sizes,
                                       (size_t)ivf->count * sizeof *sizes));
    for (int32_t ivf_list = 0; ivf_list < ivf->count; ivf_list++) {
        if (sizes[ivf_list] > ivf->largest_size) {
            ivf->largest = ivf_list;
            ivf->largest_size = sizes[ivf_list];
        }
    }
    return GRAPH_OK;
}

graph_status ivf_build(scope *keep, const graph_matrix *rows, uint64_t seed, ivf_index *ivf) {
    graph_context *context = keep->context;
    training state = {.rows = rows, .ivf = ivf};
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, train(&scratch, keep, seed, &state)));
    TRY(NEW(keep, &ivf->assignments, matrix_all_rows(rows)));
    int64_t step = items_at_once(context, rows->rows, block_row_bytes(context, rows));
    for (int64_t first = 0; first < rows->rows; first += step) {
        scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         assign_rows(&scratch, rows, first, min64(step, rows->rows - first), ivf)));
    }
    if (rows->division) {
        TRY(team_complete_on_device(context, matrix_team(rows), ivf->assignments,
                                    rows->division->starts, sizeof *ivf->assignments));
    }
    TRY(measure_ivf_lists(keep, matrix_all_rows(rows), ivf));
    return context_progress(context, "k-means", 1);
}
