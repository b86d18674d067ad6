/* Vertex maps and edge maps on the CPU. graph/sparse/rules/frontier.h says what they do. A macro
 * makes the inner loop for each rule, and frontier.c runs it on a team of threads. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/sparse/rules/frontier.h"

enum {
    WRITER_VERTICES = 512
};

typedef struct vertex_buffer {
    int count;
    int32_t vertices[WRITER_VERTICES];
} vertex_buffer;

/* What the threads of one round have written so far. */
typedef struct round_output {
    frontier_size size;
    int32_t *waiting;
    int64_t waiting_count;
    int64_t least_priority;
} round_output;

/* One thread's buffers, which it appends to the lists with one atomic each time they fill. */
typedef struct frontier_writer {
    const frontier *front;
    round_output *output;
    int64_t least_priority;
    vertex_buffer active;
    vertex_buffer waiting;
} frontier_writer;

void frontier_flush(frontier_writer *writer);

static inline void frontier_write(frontier_writer *writer, destination where, int32_t vertex) {
    if (where != TO_NO_LIST) {
        vertex_buffer *buffer = where == TO_FRONTIER ? &writer->active : &writer->waiting;
        buffer->vertices[buffer->count++] = vertex;
        if (buffer->count == WRITER_VERTICES) {
            frontier_flush(writer);
        }
    }
}

/* Works on the items of a round from `begin` to before `end`. */
typedef void frontier_range(const void *job, int64_t begin, int64_t end, frontier_writer *writer);

/* Runs one round of `items`, which have this much `work` in all, and so makes the next frontier. */
void cpu_frontier_round(graph_context *context, frontier_range *range, const void *job,
                        frontier *front, int64_t items, int64_t work);

graph_status cpu_vertex_map(graph_context *context, frontier_range *range, const void *job,
                            frontier *front);
graph_status cpu_edge_map(graph_context *context, frontier_range *range, const void *job,
                          frontier *front, round_limits limits);

/* The frontier is in no order, so each row is a cache miss unless it is fetched ahead. */
static inline void prefetch_rows(const frontier *front, int64_t at) {
    enum {
        AHEAD = 4
    };
    const int32_t *vertices = front->active.vertices;
    if (at + 2 * (int64_t)AHEAD < front->size.vertices) {
        __builtin_prefetch(&front->graph.offsets[vertices[at + 2 * (int64_t)AHEAD]]);
        int64_t entry = front->graph.offsets[vertices[at + AHEAD]];
        __builtin_prefetch(&front->graph.indices[entry]);
        if (front->graph.doubles) {
            __builtin_prefetch(&front->graph.doubles[entry]);
        }
    }
}

#define CPU_VERTEX_MAP(rule, job_type)                                                             \
    static void range_##rule(const void *job, int64_t begin, int64_t end,                          \
                             frontier_writer *writer) {                                            \
        const job_type own_job = *(const job_type *)job;                                           \
        for (int64_t at = begin; at < end; at++) {                                                 \
            int32_t vertex = frontier_waiting_vertex(writer->front, at);                           \
            int64_t priority = NOWHERE;                                                            \
            destination where = rule(&own_job, vertex, &priority);                                 \
            if (where == TO_WAITING_LIST) {                                                        \
                writer->least_priority = min64(writer->least_priority, priority);                  \
            }                                                                                      \
            frontier_write(writer, where, vertex);                                                 \
        }                                                                                          \
    }                                                                                              \
    static graph_status run_##rule(graph_context *context, const job_type *job, frontier *front) { \
        return cpu_vertex_map(context, range_##rule, job, front);                                  \
    }

#define CPU_EDGE_MAP(rule, job_type)                                                               \
    static void range_##rule(const void *job, int64_t begin, int64_t end,                          \
                             frontier_writer *writer) {                                            \
        const job_type own_job = *(const job_type *)job;                                           \
        const frontier *front = writer->front;                                                     \
        const csr_view graph = front->graph;                                                       \
        for (int64_t at = begin; at < end; at++) {                                                 \
            prefetch_rows(front, at);                                                              \
            frontier_edge edge = {.from = front->active.vertices[at], .round = front->round};      \
            int64_t last = graph.offsets[edge.from + 1];                                           \
            for (edge.entry = graph.offsets[edge.from]; edge.entry < last; edge.entry++) {         \
                edge.to = graph.indices[edge.entry];                                               \
                frontier_write(writer, rule(&own_job, edge), edge.to);                             \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static graph_status run_##rule(graph_context *context, const job_type *job, frontier *front,   \
                                   round_limits limits) {                                          \
        return cpu_edge_map(context, range_##rule, job, front, limits);                            \
    }
