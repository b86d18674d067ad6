/* Vertex maps and edge maps on the GPU. graph/sparse/rules/frontier.h says what they do.
 *
 * An edge map is one cooperative kernel, whose blocks meet once at the end of each round. A warp
 * takes up to 32 vertices and shares out their edges. A hub is divided into chunks as it is written
 * to the frontier, and each chunk goes to a warp of its own. */
#pragma once

#include "cuda/runtime/grid.cuh"
#include "cuda/sparse/frontier.h"

/* A warp gathers vertices in shared memory, so that one atomic appends many to a list. */
constexpr int BUFFER_VERTICES = 4 * WARP_THREADS;
constexpr int WRITER_BYTES_PER_THREAD = 2 * BUFFER_VERTICES * sizeof(int32_t) / WARP_THREADS;

/* The warps are numbered across the blocks first, so that a little work spreads over the GPU. */
DEVICE int spread_warp() {
    return threadIdx.x / WARP_THREADS * gridDim.x + blockIdx.x;
}

DEVICE int grid_warps() {
    return gridDim.x * (blockDim.x / WARP_THREADS);
}

/* How many of `count` items a warp takes at once: few enough that every warp has some, but enough
 * to fill its lanes, given that the items have this much `work` in all. */
DEVICE int items_per_warp(int64_t count, int64_t work) {
    float wanted = fmaxf(__fdividef((float)count, (float)grid_warps()) + 1,
                         __fdividef((float)count * WARP_THREADS, (float)(work + 1)));
    return (int)fminf(wanted, WARP_THREADS);
}

/* Reserves `count` places at the end of a list for the whole warp, and returns the first. */
DEVICE int64_t warp_reserve(int64_t *length, int count) {
    return __shfl_sync(ALL_LANES, lane() == 0 ? atomic_add64(length, count) : 0, 0);
}

/* Appends the chunks of a vertex of this degree, if it is a hub. */
DEVICE void append_chunks(hub_chunk *chunks, int64_t *length, int32_t vertex, int64_t degree) {
    if (degree > CHUNK_EDGES) {
        int count = (int)divide_up(degree, CHUNK_EDGES);
        chunks += atomic_add64(length, count);
        for (int index = 0; index < count; index++) {
            chunks[index] = {vertex, index};
        }
    }
}

/* One warp's buffer. All lanes call its functions together. */
struct warp_buffer {
    int32_t *vertices;
    int count = 0;

    /* A warp has two buffers, 0 and 1. */
    __device__ explicit warp_buffer(int which)
        : vertices((int32_t *)shared_words +
                   (threadIdx.x / WARP_THREADS * 2 + which) * BUFFER_VERTICES) {
    }

    /* Returns whether the buffer must be emptied before the next call. */
    __device__ bool add(bool wanted, int32_t vertex) {
        unsigned lanes = __ballot_sync(ALL_LANES, wanted);
        if (wanted) {
            vertices[count + count_lanes_below(lanes)] = vertex;
        }
        count += __popc(lanes);
        return count > BUFFER_VERTICES - WARP_THREADS;
    }

    __device__ void empty_into(int32_t *list, int64_t *length) {
        __syncwarp();
        list += warp_reserve(length, count);
        for (int at = lane(); at < count; at += WARP_THREADS) {
            list[at] = vertices[at];
        }
        __syncwarp();
        count = 0;
    }
};

/* Writes one round's output. All lanes of a warp call its functions together. */
struct frontier_writer {
    const frontier_args &args;
    const frontier_lists &lists;
    frontier_size *size;
    int32_t *waiting_list;
    warp_buffer active{0};
    warp_buffer waiting{1};

    __device__ void write(destination where, int32_t vertex) {
        if (active.add(where == TO_FRONTIER, vertex)) {
            flush_active();
        }
        if (waiting.add(where == TO_WAITING_LIST, vertex)) {
            waiting.empty_into(waiting_list, &args.counters->waiting_count);
        }
    }

    __device__ void flush_active() {
        __syncwarp();
        int64_t edges = 0;
        for (int at = lane(); at < active.count; at += WARP_THREADS) {
            int64_t degree = csr_degree(&args.front.graph, active.vertices[at]);
            append_chunks(lists.chunks, &size->chunks, active.vertices[at], degree);
            edges += degree;
        }
        active.empty_into(lists.vertices, &size->vertices);
        publish_sum(&size->edges, edges);
    }

    __device__ void finish() {
        if (active.count > 0) {
            flush_active();
        }
        if (waiting.count > 0) {
            waiting.empty_into(waiting_list, &args.counters->waiting_count);
        }
    }
};

/* The writer of a kernel that makes one frontier. */
DEVICE frontier_writer single_round_writer(const frontier_args &args) {
    return {args, args.front.next, args.counters->sizes, args.front.still_waiting};
}

template <typename Rule>
DEVICE void map_vertices(const frontier_args &args, Rule rule) {
    frontier_writer writer = single_round_writer(args);
    int64_t urgency = 0;
    FOR_EACH_ITEM_IN_LOCKSTEP(at, args.front.waiting_count) {
        int32_t vertex = 0;
        destination where = TO_NO_LIST;
        if (at < args.front.waiting_count) {
            int64_t priority = NOWHERE;
            vertex = frontier_waiting_vertex(&args.front, at);
            where = rule(vertex, &priority);
            urgency = where == TO_WAITING_LIST ? max64(urgency, NOWHERE - priority) : urgency;
        }
        writer.write(where, vertex);
    }
    writer.finish();
    urgency = warp_max(urgency);
    if (lane() == 0 && urgency > 0) {
        atomic_max64(&args.counters->most_urgency, urgency);
    }
}

/* Calls visit(from, entry, valid) in lockstep for each edge out of a frontier. */
template <typename Visit>
DEVICE void for_each_edge(const csr_view &graph, const frontier_lists &lists, frontier_size size,
                          Visit visit) {
    int group = items_per_warp(size.vertices, size.edges);
    int64_t groups = ((uint32_t)size.vertices + group - 1) / (uint32_t)group;
    for (int64_t task = spread_warp(); task < size.chunks + groups; task += grid_warps()) {
        int32_t vertex = 0;
        int64_t begin = 0;
        int64_t length = 0;
        if (task < size.chunks) {
            constexpr int LANE_EDGES = CHUNK_EDGES / WARP_THREADS;
            hub_chunk chunk = lists.chunks[task];
            vertex = chunk.vertex;
            begin =
                graph.offsets[vertex] + (int64_t)chunk.index * CHUNK_EDGES + lane() * LANE_EDGES;
            length = max64(0, min64(LANE_EDGES, graph.offsets[vertex + 1] - begin));
        } else if (int64_t at = (task - size.chunks) * group + lane();
                   lane() < group && at < size.vertices) {
            vertex = lists.vertices[at];
            begin = graph.offsets[vertex];
            length = graph.offsets[vertex + 1] - begin;
            length = length > CHUNK_EDGES ? 0 : length;
        }
        for_each_in_ranges(begin, (int)length, [&](int owner, int64_t entry, bool valid) {
            visit(__shfl_sync(ALL_LANES, vertex, owner), entry, valid);
        });
    }
}

template <typename Rule>
DEVICE void map_edges(const frontier_args &args, Rule rule) {
    const frontier &first = args.front;
    frontier_counters *counters = args.counters;
    frontier_size size = first.size;
    int64_t edges_visited = first.edges_visited;
    int rounds = 0;
    do {
        bool swapped = rounds % 2 == 1;
        int64_t round = first.round + rounds;
        frontier_writer writer = {args, swapped ? first.active : first.next,
                                  &counters->sizes[rounds % ROTATING_SIZES],
                                  first.waiting + (first.waiting ? first.waiting_count : 0)};
        rounds++;
        edges_visited += size.edges;
        if (grid_thread() == 0) {
            counters->sizes[rounds % ROTATING_SIZES] = {};
            counters->rounds = rounds;
            counters->edges_visited = edges_visited;
        }
        for_each_edge(first.graph, swapped ? first.next : first.active, size,
                      [&](int32_t from, int64_t entry, bool valid) {
                          int32_t to = valid ? first.graph.indices[entry] : 0;
                          writer.write(valid ? rule({from, to, entry, round}) : TO_NO_LIST, to);
                      });
        writer.finish();
        grid_barrier(&counters->barrier.arrivals);
        size = *writer.size;
    } while (within_limits(args.limits, size, first.round + rounds, edges_visited));
}

/* Defines a kernel that has a frontier_writer. */
#define FRONTIER_KERNEL(name, preferred_block)                                                     \
    SHAPED_KERNEL(name, name##_args, 1, preferred_block, WRITER_BYTES_PER_THREAD)

#define VERTEX_MAP_KERNEL(rule, job_type)                                                          \
    FRONTIER_KERNEL(rule, ANY_BLOCK) {                                                             \
        map_vertices(args.map, [&](int32_t vertex, int64_t *priority) {                            \
            return rule(&args.job, vertex, priority);                                              \
        });                                                                                        \
    }

/* The largest blocks are the fewest, and so meet soonest. */
#define EDGE_MAP_KERNEL(rule, job_type)                                                            \
    FRONTIER_KERNEL(rule, MAX_BLOCK_THREADS) {                                                     \
        map_edges(args.map, [&](frontier_edge edge) { return rule(&args.job, edge); });            \
    }
