/* One level of the layout's hierarchy: an undirected graph without self-loops, in which the
 * vertices of each connected component have consecutive numbers. */
#pragma once

#include "graph/sparse/rules/sparse.h"

typedef struct vertex_range {
    int32_t first;
    int32_t count;
} vertex_range;

typedef struct layout_level {
    int64_t vertices;
    int64_t *offsets;
    int32_t *neighbors;
    /* For each entry, the share of its row's weight up to and including it, in units of 2^-32. */
    uint32_t *cumulative;
    float *volumes;           /* each vertex's total weight, or 1 if it is isolated */
    vertex_range *components; /* each vertex's own */
    int32_t *groups;          /* each vertex's number on the next coarser level */
} layout_level;

/* A fraction from 0 to below 1, made from the high bits of a hash. */
RULE float hashed_fraction(uint64_t hash) {
    return (float)(int32_t)(hash >> 40) * 0x1p-24F;
}
