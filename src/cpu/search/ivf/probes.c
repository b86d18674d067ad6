/* The inverted-file (IVF) search on the CPU: finds each point's nearest centres, and runs the
 * product filter on each list's rows for the queries that probe that list. */
#include "cpu/search/ivf/ops.h"
#include "cpu/search/product.h"
#include "graph/primitives/host_sort.h"

#include <omp.h>

enum {
    /* This many points' keys, at most 192 KiB, stay in a core's cache. OpenBLAS takes 6 at once. */
    KEYED_POINTS = 24
};

VECTORISED static void key_sums(const float *sums, float bias, int64_t first, uint32_t *keys) {
#pragma omp simd
    for (int at = 0; at < PANEL_ROWS; at++) {
        keys[at] = ivf_list_key(sums[at] + bias, (int)first + at);
    }
}

/* Returns a bound with `count` keys within it, or all that are within reach. Each position in a
 * panel has a minimum over all panels, and those are all within the largest of them. */
VECTORISED static uint32_t bound_keys(const nearest_job *job, const uint32_t *keys) {
    int64_t ivf_lists = job->ivf_lists;
    uint32_t least[PANEL_ROWS];
    memcpy(least, keys, sizeof least);
    for (int64_t first = PANEL_ROWS; first < ivf_lists; first += PANEL_ROWS) {
#pragma omp simd
        for (int at = 0; at < PANEL_ROWS; at++) {
            least[at] = keys[first + at] < least[at] ? keys[first + at] : least[at];
        }
    }
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int at = 0; at < PANEL_ROWS; at++) {
        low = least[at] < low ? least[at] : low;
        high = least[at] > high ? least[at] : high;
    }
    high = job->count == 1 ? low : job->count <= PANEL_ROWS ? high : UINT32_MAX;
    return (uint32_t)min64(high, key_within_reach(low, job->reach));
}

void cpu_select_ivf_lists(const nearest_job *job, const uint32_t *keys, int64_t buffer) {
    int32_t *nearest = job->nearest + buffer * job->pitch;
    uint32_t bound = bound_keys(job, keys);
    if (job->count == 1) {
        *nearest = keyed_ivf_list(bound);
        return;
    }
    uint64_t within[MOST_IVF_LISTS];
    uint64_t spare[MOST_PROBES];
    int64_t count = 0;
    for (int64_t ivf_list = 0; ivf_list < job->ivf_lists; ivf_list++) {
        within[count] = keys[ivf_list];
        count += keys[ivf_list] <= bound;
    }
    if (count > job->count) {
        host_select(within, count, job->count);
        count = job->count;
    }
    host_sort((sort_buffer){.keys = within}, (sort_buffer){.keys = spare}, count);
    for (int64_t rank = 0; rank < job->count; rank++) {
        nearest[rank] = rank < count ? keyed_ivf_list(within[rank]) : NO_IVF_LIST;
    }
    for (int64_t rank = 0; job->keys && rank < count; rank++) {
        job->keys[buffer * job->pitch + rank] = (uint32_t)within[rank];
    }
}

static void find_for_points(const graph_context *context, const nearest_job *job, int64_t first,
                            uint32_t *keys) {
    _Alignas(64) float sums[KEYED_POINTS * PANEL_ROWS];
    int64_t count = min64(KEYED_POINTS, job->buffers - first);
    const float *points = (const float *)job->points.values + first * job->points.width;
    for (int64_t ivf_list = 0; ivf_list < job->ivf_lists; ivf_list += PANEL_ROWS) {
        cpu_multiply(context, points, count, &job->centres, ivf_list, sums);
        for (int64_t at = 0; at < count; at++) {
            key_sums(sums + at * PANEL_ROWS, job->points.biases[first + at], ivf_list,
                     keys + at * job->ivf_lists + ivf_list);
        }
    }
    for (int64_t at = 0; at < count; at++) {
        cpu_select_ivf_lists(job, keys + at * job->ivf_lists, first + at);
    }
}

static graph_status find_nearest(scope *scratch, const nearest_job *job) {
    graph_context *context = scratch->context;
    int threads = (int)min64(divide_up(job->buffers, KEYED_POINTS),
                             context_threads(context, job->buffers * job->ivf_lists));
    int64_t own_keys = KEYED_POINTS * job->ivf_lists;
    uint32_t *keys = NULL;
    TRY(NEW(scratch, &keys, threads * own_keys));
    threads = cpu_multiply_begin(threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 4)
    for (int64_t first = 0; first < job->buffers; first += KEYED_POINTS) {
        if (!context_cancelled(context)) {
            find_for_points(context, job, first, keys + omp_get_thread_num() * own_keys);
        }
    }
    cpu_multiply_end();
    return context_poll(context);
}

/* Does what emit_visited does, but appends the pair's estimate. */
static void emit_estimate(const probe_stage *stage, const ivf_visit *group, int32_t buffer,
                          int64_t position, float sum) {
    const candidates *held = &stage->dense.held;
    position_range range = staged_positions(stage, group->ivf_list);
    if (position >= range.begin && position < range.end) {
        int64_t at = atomic_add64(&held->filled[buffer], 1);
        if (at < held->capacity) {
            held->keys[buffer * held->capacity + at] = estimate_key(sum, position);
        }
    }
}

VECTORISED static void emit_group_sums(const probe_stage *stage, const ivf_visit *group,
                                       const float *sums, int64_t position, bool estimates) {
    for (int at = 0; at < group->count; at++, sums += PANEL_ROWS) {
        int32_t buffer = group->buffers[at];
        for (uint64_t bits = cpu_passing_sums(sums, stage->dense.limits[buffer]);
             bits != 0 && !cpu_buffer_overflowed(&stage->dense.held, buffer); bits &= bits - 1) {
            int row = __builtin_ctzll(bits);
            estimates ? emit_estimate(stage, group, buffer, position + row, sums[row])
                      : emit_visited(stage, group, at, position + row);
        }
    }
}

static void filter_visit(const graph_context *context, const probe_stage *stage,
                         const ivf_visit *group, bool estimates, float *queries) {
    _Alignas(64) float sums[PANEL_ROWS * PANEL_ROWS];
    position_range range = staged_positions(stage, group->ivf_list);
    if (range.begin >= range.end) {
        return;
    }
    int64_t width = stage->dense.queries.width;
    for (int at = 0; at < group->count; at++) {
        memcpy(queries + at * width,
               (const float *)stage->dense.queries.values + group->buffers[at] * width,
               (size_t)width * sizeof *queries);
    }
    for (int64_t position = range.begin / PANEL_ROWS * PANEL_ROWS;
         position < range.end && !context_cancelled(context); position += PANEL_ROWS) {
        cpu_multiply(context, queries, group->count, &stage->dense.rows, position, sums);
        emit_group_sums(stage, group, sums, position, estimates);
    }
}

/* Each thread's buffer for gathered queries is outside the memory limit, as its stack is. */
static graph_status run_visits(graph_context *context, const probe_stage *stage, bool estimates) {
    int64_t visits = *stage->visit_count;
    int threads = context_threads(context, visits * PANEL_ROWS * PANEL_ROWS);
    int64_t own_values = PANEL_ROWS * stage->dense.queries.width;
    float *queries = NULL;
    scope scratch = scope_open(context);
    TRY(NEW_HOST(&scratch, &queries, threads * own_values));
    threads = cpu_multiply_begin(threads);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(visits, threads)
    for (int64_t at = 0; at < visits; at++) {
        filter_visit(context, stage, &stage->visits[at], estimates,
                     queries + omp_get_thread_num() * own_values);
    }
    cpu_multiply_end();
    return scope_finish(&scratch, context_poll(context));
}

graph_status cpu_filter_visits(graph_context *context, const probe_stage *stage) {
    return run_visits(context, stage, false);
}

static graph_status can_estimate(graph_context *context, int64_t width, bool *able) {
    (void)context;
    (void)width;
    *able = true;
    return GRAPH_OK;
}

static graph_status estimate_visits(scope *scratch, const probe_stage *stage,
                                    const ivf_extent *lists) {
    int64_t visits = 0;
    probe_stage planned = *stage;
    planned.visit_count = &visits;
    TRY(NEW(scratch, &planned.visits, count_visits(&stage->visitors, lists->count)));
    for (int64_t ivf_list = 0; ivf_list < lists->count; ivf_list++) {
        list_visits(&planned, ivf_list);
    }
    return run_visits(scratch->context, &planned, true);
}

static void keep_in_buffer(const keeping_job *job, int64_t buffer) {
    const candidates *held = &job->dense.held;
    if (buffer_overflowed(held, buffer)) {
        job->dense.limits[buffer] = INFINITY;
        return;
    }
    uint64_t *keys = held->keys + buffer * held->capacity;
    int64_t filled = held->filled[buffer];
    int64_t rank = guessing_rank(held);
    uint64_t kth = filled >= rank ? host_select(keys, filled, rank) : NO_KEY;
    job->dense.limits[buffer] = raised_limit(&job->dense, buffer, kth);
    uint64_t bound = estimate_key(job->dense.limits[buffer], UINT32_MAX);
    int64_t kept = 0;
    for (int64_t at = 0; at < filled && !job->discards; at++) {
        keys[kept] = keys[at];
        kept += keys[kept] <= bound;
    }
    held->filled[buffer] = kept;
}

static graph_status keep_estimates(graph_context *context, const keeping_job *job) {
    int64_t buffers = job->dense.held.buffers;
    int threads = context_threads(context, buffers * ROW_WORK);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(buffers, threads)
    for (int64_t buffer = 0; buffer < buffers; buffer++) {
        keep_in_buffer(job, buffer);
    }
    return context_poll(context);
}

IVF_STEPS(CPU_STEP)

const ivf_ops cpu_ivf_ops = {.find_nearest = find_nearest,
                             .can_estimate = can_estimate,
                             .estimate_visits = estimate_visits,
                             .keep_estimates = keep_estimates,
                             .encode = cpu_encode,
                             .find_nearest_to_few = cpu_find_nearest_to_few,
                             .scan_codes = cpu_scan_codes,
                             IVF_STEPS(STEP_ENTRY)};
