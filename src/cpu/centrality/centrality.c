/* The operations of PageRank and betweenness on the CPU. For betweenness each thread runs Brandes's
 * algorithm from one source at a time, in arrays of its own. */
#include "cpu/sparse/spmv.h"
#include "graph/centrality/ops.h"

#include <omp.h>

enum {
    UNSEEN = 0,
    ROWS_AHEAD = 4,
    WORK_BETWEEN_REPORTS = 1 << 26 /* edges for each thread */
};

typedef struct vertex_state {
    double value; /* with `exponent`, the number of paths, and later the coefficient */
    int32_t exponent;
    int32_t level; /* from 1 */
} vertex_state;

typedef struct brandes_space {
    vertex_state *states;
    int32_t *queue;
    dependency_sum *sums;
} brandes_space;

/* Sums the values of a vertex's neighbours at `level`, in the order of rules/betweenness.h. */
static inline scaled sum_level(const csr_view *graph, const vertex_state *states, int32_t vertex,
                               int32_t level) {
    scaled total = {0};
    for (int64_t entry = graph->offsets[vertex], end = graph->offsets[vertex + 1]; entry < end;) {
        scaled part = {0};
        for (int64_t last = min64(entry + CHUNK_EDGES, end); entry < last; entry++) {
            const vertex_state *other = &states[graph->indices[entry]];
            /* A mask in place of a branch, which could not be predicted. */
            int64_t mask = -(int64_t)(other->level == level);
            scaled term = {double_from_bits(double_bits(other->value) & (uint64_t)mask),
                           other->exponent & (int32_t)mask};
            part = scaled_add(part, term);
        }
        total = scaled_add(total, part);
    }
    return total;
}

static inline void prefetch_row(const csr_view *graph, const int32_t *queue, int64_t near,
                                int64_t far) {
    __builtin_prefetch(&graph->offsets[queue[far]]);
    __builtin_prefetch(&graph->indices[graph->offsets[queue[near]]]);
}

/* Searches breadth first, and returns the number of vertices in the queue. */
static int64_t count_paths(const brandes_job *job, brandes_space space, int32_t source) {
    const csr_view out = job->out;
    space.states[source] = (vertex_state){.value = 1, .level = 1};
    space.queue[0] = source;
    int64_t tail = 1;
    for (int64_t head = 0; head < tail; head++) {
        if (head + 2 * (int64_t)ROWS_AHEAD < tail) {
            prefetch_row(&out, space.queue, head + ROWS_AHEAD, head + 2 * (int64_t)ROWS_AHEAD);
        }
        int32_t vertex = space.queue[head];
        vertex_state *state = &space.states[vertex];
        if (head > 0) {
            scaled paths =
                normalize_paths(sum_level(&job->in, space.states, vertex, state->level - 1));
            state->value = paths.value;
            state->exponent = paths.exponent;
        }
        for (int64_t entry = out.offsets[vertex]; entry < out.offsets[vertex + 1]; entry++) {
            int32_t neighbor = out.indices[entry];
            if (space.states[neighbor].level == UNSEEN) {
                space.states[neighbor].level = state->level + 1;
                space.queue[tail++] = neighbor;
            }
        }
    }
    return tail;
}

static void add_source(const brandes_job *job, brandes_space space, int32_t source) {
    int64_t reached = count_paths(job, space, source);
    for (int64_t at = reached - 1; at > 0; at--) {
        if (at >= 2 * (int64_t)ROWS_AHEAD) {
            prefetch_row(&job->out, space.queue, at - ROWS_AHEAD, at - 2 * (int64_t)ROWS_AHEAD);
        }
        int32_t vertex = space.queue[at];
        vertex_state *state = &space.states[vertex];
        scaled paths = {state->value, state->exponent};
        double dependency =
            dependency_of(paths, sum_level(&job->out, space.states, vertex, state->level + 1));
        scaled coefficient = coefficient_of(paths, dependency);
        state->value = coefficient.value;
        state->exponent = coefficient.exponent;
        dependency_sum fixed = dependency_to_fixed(job, dependency);
        space.sums[vertex].high += fixed.high;
        space.sums[vertex].low += fixed.low;
    }
    for (int64_t at = 0; at < reached; at++) {
        space.states[space.queue[at]].level = UNSEEN;
    }
}

static graph_status add_dependencies(scope *scratch, const brandes_job *job) {
    graph_context *context = scratch->context;
    int64_t vertices = job->out.rows;
    int64_t size = vertices + job->out.entries;
    brandes_space all;
    int64_t bytes = vertices * (int64_t)(sizeof *all.states + sizeof *all.queue + sizeof *all.sums);
    int threads = cpu_threads_that_fit(context, min64(size, INT32_MAX) * job->source_count, bytes);
    threads = (int)min64(threads, job->source_count);
    TRY(NEW_ZEROED(scratch, &all.states, threads * vertices));
    TRY(NEW(scratch, &all.queue, threads * vertices));
    TRY(NEW_ZEROED(scratch, &all.sums, threads * vertices));
    int64_t batch = threads * divide_up(WORK_BETWEEN_REPORTS, size);
    for (int64_t first = 0; first < job->source_count; first += batch) {
        TRY(context_progress(context, "betweenness", (double)first / (double)job->source_count));
        int64_t last = min64(first + batch, job->source_count);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int64_t at = first; at < last; at++) {
            int64_t own = omp_get_thread_num() * vertices;
            if (!context_cancelled(context)) {
                add_source(job, (brandes_space){all.states + own, all.queue + own, all.sums + own},
                           source_at(job, at));
            }
        }
    }
#pragma omp parallel for num_threads(threads)
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        for (int64_t at = vertex; at < threads * vertices; at += vertices) {
            job->sums[vertex].high += all.sums[at].high;
            job->sums[vertex].low += all.sums[at].low;
        }
    }
    return context_poll(context);
}

CENTRALITY_STEPS(CPU_STEP)
CENTRALITY_REDUCTIONS(CPU_REDUCTION)
CENTRALITY_SPMVS(CPU_SPMV)

const centrality_ops cpu_centrality_ops = {.add_dependencies = add_dependencies,
                                           CENTRALITY_RULES(STEP_ENTRY)};
