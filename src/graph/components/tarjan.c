/* Strong components by Tarjan's depth-first search (1972), on one thread of the host, in linear
 * time. The recursion is kept in an array, so that a long path cannot overflow the stack. */
#include "graph/components/labels.h"

enum {
    UNVISITED = 0,
    ASSIGNED = INT32_MAX, /* above every low link, so that edges to such a vertex change none */
    STEPS_BETWEEN_POLLS = 1 << 20
};

typedef struct visit {
    int64_t next_entry;
    int32_t vertex;
    int32_t place; /* on the stack, from 1, which serves as the vertex's index */
} visit;

typedef struct tarjan {
    const csr_view *graph;
    int32_t *low_links;
    int32_t *stack; /* the visited vertices that have no component yet */
    int32_t height;
    visit *path;
    int64_t depth;
    int32_t *roots;
} tarjan;

static void enter_vertex(tarjan *search, int32_t vertex) {
    search->stack[search->height++] = vertex;
    search->low_links[vertex] = search->height;
    search->path[search->depth++] = (visit){search->graph->offsets[vertex], vertex, search->height};
}

/* The vertices on the stack from `place` up are a component. */
static void pop_component(tarjan *search, int32_t place) {
    int32_t root = INT32_MAX;
    for (int32_t at = place - 1; at < search->height; at++) {
        root = (int32_t)min64(root, search->stack[at]);
    }
    while (search->height >= place) {
        int32_t member = search->stack[--search->height];
        search->roots[member] = root;
        search->low_links[member] = ASSIGNED;
    }
}

/* Scans the deepest vertex's edges until one leads to a new vertex, or else leaves the vertex. An
 * edge is looked at again on the return from its end, to take that end's low link. */
static void take_step(tarjan *search) {
    visit *current = &search->path[search->depth - 1];
    int32_t *low_link = &search->low_links[current->vertex];
    for (int64_t end = search->graph->offsets[current->vertex + 1]; current->next_entry < end;
         current->next_entry++) {
        int32_t neighbor = search->graph->indices[current->next_entry];
        if (search->low_links[neighbor] == UNVISITED) {
            enter_vertex(search, neighbor);
            return;
        }
        *low_link = (int32_t)min64(*low_link, search->low_links[neighbor]);
    }
    search->depth--;
    if (*low_link == current->place) {
        pop_component(search, current->place);
    }
}

graph_status tarjan_roots(scope *scratch, const csr_view *graph, int32_t *roots) {
    tarjan search = {.graph = graph};
    search.roots = roots;
    TRY(NEW_HOST(scratch, &search.low_links, graph->rows));
    TRY(NEW_HOST(scratch, &search.stack, graph->rows));
    TRY(NEW_HOST(scratch, &search.path, graph->rows));
    memset(search.low_links, UNVISITED, (size_t)graph->rows * sizeof *search.low_links);
    for (int64_t vertex = 0, steps = 0; vertex < graph->rows; vertex++) {
        if (search.low_links[vertex] == UNVISITED) {
            enter_vertex(&search, (int32_t)vertex);
        }
        while (search.depth > 0) {
            take_step(&search);
            TRY(++steps % STEPS_BETWEEN_POLLS == 0 ? context_poll(scratch->context) : GRAPH_OK);
        }
    }
    return GRAPH_OK;
}
