#include "cpu/sparse/frontier.h"

static void append(int32_t *list, int64_t *length, vertex_buffer *buffer) {
    if (buffer->count > 0) {
        memcpy(list + atomic_add64(length, buffer->count), buffer->vertices,
               (size_t)buffer->count * sizeof *list);
        buffer->count = 0;
    }
}

void frontier_flush(frontier_writer *writer) {
    round_output *output = writer->output;
    int64_t edges = 0;
    for (int at = 0; at < writer->active.count; at++) {
        edges += csr_degree(&writer->front->graph, writer->active.vertices[at]);
    }
    atomic_add64(&output->size.edges, edges);
    append(writer->front->next.vertices, &output->size.vertices, &writer->active);
    append(output->waiting, &output->waiting_count, &writer->waiting);
}

static void open_writer(frontier_writer *writer, const frontier *front, round_output *output) {
    writer->front = front;
    writer->output = output;
    writer->least_priority = NOWHERE;
    writer->active.count = writer->waiting.count = 0;
}

static void close_writer(frontier_writer *writer) {
    frontier_flush(writer);
    atomic_min64(&writer->output->least_priority, writer->least_priority);
}

/* A deep graph has many small rounds, so those do not enter OpenMP at all. */
static void run_round(graph_context *context, frontier_range *range, const void *job,
                      const frontier *front, int64_t items, int64_t work, round_output *output) {
    int threads = context_threads(context, work);
    frontier_writer writer;
    if (threads == 1) {
        open_writer(&writer, front, output);
        range(job, 0, items, &writer);
        close_writer(&writer);
        return;
    }
    int64_t chunk = cpu_chunk_rows(4 * items, threads);
#pragma omp parallel num_threads(threads) private(writer)
    {
        open_writer(&writer, front, output);
#pragma omp for schedule(dynamic) nowait
        for (int64_t begin = 0; begin < items; begin += chunk) {
            range(job, begin, min64(begin + chunk, items), &writer);
        }
        close_writer(&writer);
    }
}

void cpu_frontier_round(graph_context *context, frontier_range *range, const void *job,
                        frontier *front, int64_t items, int64_t work) {
    round_output output = {.waiting = front->waiting, .waiting_count = front->waiting_count};
    run_round(context, range, job, front, items, work, &output);
    front->waiting_count = output.waiting_count;
    frontier_end_round(front, output.size);
}

graph_status cpu_vertex_map(graph_context *context, frontier_range *range, const void *job,
                            frontier *front) {
    round_output output = {.waiting = front->still_waiting, .least_priority = NOWHERE};
    run_round(context, range, job, front, front->waiting_count, front->waiting_count, &output);
    frontier_end_vertex_map(front, output.size, output.waiting_count, output.least_priority);
    return context_poll(context);
}

graph_status cpu_edge_map(graph_context *context, frontier_range *range, const void *job,
                          frontier *front, round_limits limits) {
    do {
        cpu_frontier_round(context, range, job, front, front->size.vertices,
                           front->size.vertices + front->size.edges);
    } while (within_limits(limits, front->size, front->round, front->edges_visited));
    return context_poll(context);
}
