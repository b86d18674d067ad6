/* The inverted-file (IVF) search on the CPU: finds each point's nearest centres, and runs the
 * product filter on each list's rows for the queries that probe that list. */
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

/* Returns a bound with at least `count` keys within it. Each of the PANEL_ROWS positions in a panel
 * has a minimum over all panels, and those are all within the largest of them. */
VECTORISED static uint32_t bound_keys(const uint32_t *keys, int64_t ivf_lists, int64_t count) {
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
    return count == 1 ? low : count <= PANEL_ROWS ? high : UINT32_MAX;
}

static void select_ivf_lists(const nearest_job *job, const uint32_t *keys, int32_t *nearest) {
    uint32_t bound = bound_keys(keys, job->ivf_lists, job->count);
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
    host_select(within, count, job->count);
    host_sort((sort_buffer){.keys = within}, (sort_buffer){.keys = spare}, job->count);
    for (int64_t rank = 0; rank < job->count; rank++) {
        nearest[rank] = keyed_ivf_list(within[rank]);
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
        select_ivf_lists(job, keys + at * job->ivf_lists, job->nearest + (first + at) * job->pitch);
    }
}

graph_status cpu_find_nearest(scope *scratch, const nearest_job *job) {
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

VECTORISED static void emit_group_sums(const probe_stage *stage, const ivf_visit *group,
                                       const float *sums, int64_t position) {
    for (int at = 0; at < group->count; at++, sums += PANEL_ROWS) {
        int32_t buffer = group->buffers[at];
        for (uint64_t bits = cpu_passing_sums(sums, stage->dense.limits[buffer]);
             bits != 0 && !cpu_buffer_overflowed(&stage->dense.held, buffer); bits &= bits - 1) {
            emit_visited(stage, group, at, position + __builtin_ctzll(bits));
        }
    }
}

static void filter_visit(const graph_context *context, const probe_stage *stage,
                         const ivf_visit *group, float *queries) {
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
        emit_group_sums(stage, group, sums, position);
    }
}

/* Each thread's buffer for gathered queries is outside the memory limit, as its stack is. */
graph_status cpu_filter_visits(graph_context *context, const probe_stage *stage) {
    int64_t visits = *stage->visit_count;
    int threads = context_threads(context, visits * PANEL_ROWS * PANEL_ROWS);
    int64_t own_values = PANEL_ROWS * stage->dense.queries.width;
    float *queries = NULL;
    scope scratch = scope_open(context);
    TRY(NEW_HOST(&scratch, &queries, threads * own_values));
    threads = cpu_multiply_begin(threads);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(visits, threads)
    for (int64_t at = 0; at < visits; at++) {
        filter_visit(context, stage, &stage->visits[at],
                     queries + omp_get_thread_num() * own_values);
    }
    cpu_multiply_end();
    return scope_finish(&scratch, context_poll(context));
}
