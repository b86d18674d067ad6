/* The operations of breadth-first search and shortest paths on the CPU. */
#include "cpu/sparse/frontier.h"
#include "graph/traversal/ops.h"

static void pull_words(const void *state, int64_t begin, int64_t end, frontier_writer *writer) {
    const pull_job job = *(const pull_job *)state;
    for (int64_t word = begin; word < end; word++) {
        uint32_t reached = job.reached[word];
        for (uint32_t left = ~reached; left; left &= left - 1) {
            int32_t vertex = (int32_t)(word * WORD_BITS + lowest_bit(left));
            int64_t entry = job.in.offsets[vertex];
            int64_t last = job.in.offsets[vertex + 1];
            while (entry < last && !is_reached(&job, job.in.indices[entry])) {
                entry++;
            }
            if (entry < last) {
                job.links[vertex] = make_link(writer->front->round, job.in.indices[entry]);
                reached |= 1U << lowest_bit(left);
                frontier_write(writer, TO_FRONTIER, vertex);
            }
        }
        job.next_reached[word] = reached;
    }
}

static graph_status pull_level(graph_context *context, const pull_job *job, frontier *front) {
    cpu_frontier_round(context, pull_words, job, front, divide_up(job->in.rows, WORD_BITS),
                       job->in.rows);
    return context_poll(context);
}

TRAVERSAL_STEPS(CPU_STEP)
TRAVERSAL_REDUCTIONS(CPU_REDUCTION)
TRAVERSAL_VERTEX_MAPS(CPU_VERTEX_MAP)
TRAVERSAL_EDGE_MAPS(CPU_EDGE_MAP)

const traversal_ops cpu_traversal_ops = {.pull_level = pull_level, TRAVERSAL_RULES(STEP_ENTRY)};
