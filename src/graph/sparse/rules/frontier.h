/* A frontier is the set of active vertices of a traversal, as in Ligra (Shun and Blelloch, 2013),
 * with a list of vertices that wait for a later turn. Two operations change it. Each is made from a
 * rule that says where a vertex goes next.
 *
 * - A vertex map calls rule(job, vertex, &priority) for each waiting vertex, and so makes a new
 *   frontier and a new waiting list. The rule gives a priority to a vertex that is to go on
 * waiting.
 * - An edge map calls rule(job, edge) for each edge out of the frontier, and the ends that it
 *   activates are the next frontier. That is one round. It repeats until no vertex is active or a
 *   limit is reached, and a GPU runs all those rounds in one launch.
 *
 * A rule must activate a vertex at most once in a round, and put it on the waiting list at most
 * once in all. The lists are in no particular order, so no result may depend on theirs. */
#pragma once

#include "graph/runtime/rules/atomic.h"
#include "graph/sparse/rules/sparse.h"

typedef enum destination {
    TO_NO_LIST,
    TO_FRONTIER,
    TO_WAITING_LIST
} destination;

typedef struct frontier_edge {
    int32_t from;
    int32_t to;
    int64_t entry;
    int64_t round; /* counted from 0 */
} frontier_edge;

/* A vertex with more edges than this is a hub. A GPU divides its edges into chunks of this many,
 * each of which goes to a different warp. */
enum {
    CHUNK_EDGES = 256
};

typedef struct hub_chunk {
    int32_t vertex;
    int32_t index; /* among the vertex's chunks */
} hub_chunk;

/* No set of distinct vertices has more chunks than this. */
RULE int64_t most_chunks(const csr_view *graph) {
    return 2 * graph->entries / CHUNK_EDGES;
}

typedef struct frontier_lists {
    int32_t *vertices;
    hub_chunk *chunks; /* on a GPU */
} frontier_lists;

typedef struct frontier_size {
    int64_t vertices;
    int64_t edges;
    int64_t chunks;
} frontier_size;

typedef struct frontier {
    csr_view graph;
    frontier_lists active;
    frontier_lists next; /* room for the frontier that is being made */
    frontier_size size;

    int32_t *waiting;
    int32_t *still_waiting; /* room for the list that a vertex map makes */
    int64_t waiting_count;
    bool all_waiting;       /* before the first vertex map, the list is every vertex */
    int64_t least_priority; /* among those that the last vertex map left waiting, or NOWHERE */

    int64_t round;         /* how many have been run */
    int64_t edges_visited; /* in all those rounds */
} frontier;

/* An edge map stops before a round that would be beyond any of these, but runs at least one. */
typedef struct round_limits {
    int64_t edges;
    int64_t round;
    int64_t edges_visited;
} round_limits;

/* Makes the lists that have just been written, which are of this size, the active ones. */
RULE void frontier_swap(frontier *front, frontier_size size) {
    frontier_lists written = front->next;
    front->next = front->active;
    front->active = written;
    front->size = size;
}

RULE void frontier_end_round(frontier *front, frontier_size size) {
    front->edges_visited += front->size.edges;
    front->round++;
    frontier_swap(front, size);
}

RULE void frontier_end_vertex_map(frontier *front, frontier_size size, int64_t waiting_count,
                                  int64_t least_priority) {
    int32_t *written = front->still_waiting;
    front->still_waiting = front->waiting;
    front->waiting = written;
    front->waiting_count = waiting_count;
    front->all_waiting = false;
    front->least_priority = least_priority;
    frontier_swap(front, size);
}

RULE int32_t frontier_waiting_vertex(const frontier *front, int64_t at) {
    return front->all_waiting ? (int32_t)at : front->waiting[at];
}

/* Whether an edge map goes on to a frontier of this size. */
RULE bool within_limits(round_limits limits, frontier_size size, int64_t round,
                        int64_t edges_visited) {
    return size.vertices > 0 && size.edges <= limits.edges && round < limits.round &&
           edges_visited < limits.edges_visited;
}
