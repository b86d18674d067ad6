/* Lists of entries on the host: written out, or generated from a seed. */
#pragma once

#include "support/harness.h"

#define COUNT(array) ((int64_t)(sizeof(array) / sizeof *(array)))

typedef struct edge_list {
    int64_t rows;
    int64_t cols;
    bool weighted;
    int64_t count;
    int64_t capacity;
    int32_t *from;
    int32_t *to;
    float *weights;
} edge_list;

typedef struct edge {
    int32_t from;
    int32_t to;
    float weight;
} edge;

edge_list edges_new(int64_t vertices, bool weighted);
edge_list edges_listed(int64_t vertices, bool weighted, const edge *edges, int64_t count);
void edges_add(edge_list *list, int64_t from, int64_t to, float weight);
void edges_scale(edge_list *list, float factor);
void edges_free(edge_list *list);

/* The COO may borrow the list. The CSR does not, and `consume` frees it. */
graph_coo *edges_wrap(graph_context *context, const edge_list *list);
graph_csr *edges_to_csr(graph_context *context, const edge_list *list);
graph_csr *edges_consume(graph_context *context, edge_list list);

typedef enum weighting {
    UNWEIGHTED,
    SMALL_INTEGERS, /* 0 to 5 */
    EIGHTHS,        /* fractions whose sums need 32 bits */
    REALS,          /* full mantissas, whose sums need 64 */
    EXTREMES,       /* 1e-30 to 1e30 */
    SIGNED_REALS    /* of many sizes, so that the order of a sum shows, and both zeros */
} weighting;

enum {
    MAX_HUBS = 16
};

/* A directed graph with loose clusters, self-loops, repeated and reversed entries in no order, and
 * empty rows, the last among them. */
typedef struct recipe {
    const char *name;
    int64_t vertices;
    int64_t edges; /* roughly, and without those of the hubs */
    weighting weights;
    int32_t hubs[MAX_HUBS]; /* the numbers of neighbours of the first vertices */
} recipe;

edge_list edges_generate(const recipe *plan);

/* `groups` random graphs of mean degree 16, with one more edge end a vertex between them. Vertex v
 * is in group v % groups. Weights are from 0.5 to 1.5. */
edge_list edges_planted(int64_t vertices, int64_t groups);

/* A weighted square torus whose vertices choose near neighbours: it has no one best partition. */
edge_list edges_geometric(int64_t side);

/* Two triangles, 0 1 2 and 3 4 5, joined by the edge 2 3. */
edge_list edges_two_triangles(void);

/* Its best modularity is known (Brandes et al., 2008). */
edge_list edges_karate_club(void);
#define KARATE_OPTIMUM 0.4197896

/* A number below `limit`, from a generator that is the same everywhere. */
int64_t random_below(uint64_t *state, int64_t limit);
uint64_t random_bits(uint64_t *state);
