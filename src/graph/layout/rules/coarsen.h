/* Builds the levels of a layout. Each vertex chooses a partner among its neighbours. Both ends of
 * an edge rank it alike, so the choices form trees, each around one pair of vertices that chose
 * each other. A tree becomes a vertex of the next level. */
#pragma once

#include "graph/layout/rules/level.h"

/* Gives the vertices of each component consecutive numbers, in a random order. Consecutive vertices
 * draw consecutive negatives, so in a grid's own order whole rows would be pushed together. */
typedef struct ordering_job {
    int vertex_bits;
    int hash_bits;
    uint64_t seed;
    const int32_t *labels; /* of the components */
    const int64_t *starts; /* each component's first number, and then the end */
    uint64_t *keys;        /* a component, a hash and a vertex; sorted between the two steps */
    int32_t *numbers;
    vertex_range *components; /* by number */
} ordering_job;

RULE void key_by_component(const ordering_job *job, int64_t vertex) {
    uint64_t hash = mix64(job->seed + (uint64_t)vertex) >> (64 - job->hash_bits);
    uint64_t rank = (uint64_t)job->labels[vertex] << job->hash_bits | hash;
    job->keys[vertex] = rank << job->vertex_bits | (uint64_t)vertex;
}

RULE void number_by_component(const ordering_job *job, int64_t number) {
    int32_t vertex = key_col(job->vertex_bits, job->keys[number]);
    const int64_t *start = &job->starts[job->labels[vertex]];
    vertex_range component = {(int32_t)start[0], (int32_t)(start[1] - start[0])};
    job->numbers[vertex] = (int32_t)number;
    job->components[number] = component;
}

/* Moves the ends of each entry to their groups. `to` may share its arrays with `from`. */
typedef struct regroup_job {
    coo_view from;
    coo_view to;
    const int32_t *groups;
    double scale; /* of the weights */
} regroup_job;

/* An entry inside a group gets the weight 0, so that it is dropped. Any other stays heavy enough
 * for the products of forces.h. */
RULE void regroup_entry(const regroup_job *job, int64_t entry) {
    const float lightest = 0x1p-80F;
    int32_t row = job->groups[job->from.row_indices[entry]];
    int32_t col = job->groups[job->from.col_indices[entry]];
    float weight = (float)(value_at(job->from.values, entry) * job->scale);
    coo_set(&job->to, entry, row, col, row == col ? 0 : weight > lightest ? weight : lightest);
}

typedef struct coarsen_job {
    layout_level level;
    const float *weights;
    uint64_t seed;
    int32_t *partners;
    /* A tree's founder is the lower vertex of its pair. Element v + 1 first says whether v is one,
     * and after a prefix sum, element v counts the founders before v. */
    int64_t *founders;
    vertex_range *coarse_components;
} coarsen_job;

RULE void accumulate_weights(const coarsen_job *job, int64_t vertex) {
    int64_t begin = job->level.offsets[vertex];
    int64_t end = job->level.offsets[vertex + 1];
    double volume = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        volume += job->weights[entry];
    }
    job->level.volumes[vertex] = begin < end ? (float)volume : 1;
    double scale = begin < end ? UINT32_MAX / volume : 0;
    double sum = 0;
    for (int64_t entry = begin; entry < end; entry++) {
        sum += job->weights[entry];
        job->level.cumulative[entry] = (uint32_t)(sum * scale);
    }
}

/* Edges are ranked by their weight over the product of their ends' volumes, as modularity ranks
 * them, so light vertices merge before hubs do. A random factor from 1 to 2 breaks up the long
 * chains of choices that slowly rising weights would make. Ties go to the lower neighbour. */
RULE void choose_partner(const coarsen_job *job, int64_t vertex) {
    int64_t partner = vertex;
    double best = 0;
    for (int64_t entry = job->level.offsets[vertex]; entry < job->level.offsets[vertex + 1];
         entry++) {
        int64_t neighbor = job->level.neighbors[entry];
        uint64_t edge = (uint64_t)(min64(vertex, neighbor) << 32 | max64(vertex, neighbor));
        double factor = 1.0 + hashed_fraction(mix64(job->seed ^ edge));
        double rank = factor * job->weights[entry] /
                      ((double)job->level.volumes[vertex] * job->level.volumes[neighbor]);
        if (rank > best) {
            best = rank;
            partner = neighbor;
        }
    }
    job->partners[vertex] = (int32_t)partner;
}

/* Leaves the vertex's founder in `groups`. */
RULE void find_founder(const coarsen_job *job, int64_t vertex) {
    int32_t member = (int32_t)vertex;
    int32_t partner = job->partners[member];
    while (job->partners[partner] != member) {
        member = partner;
        partner = job->partners[member];
    }
    int32_t founder = member < partner ? member : partner;
    job->level.groups[vertex] = founder;
    job->founders[vertex + 1] = founder == vertex;
}

/* Groups are numbered in the order of their founders, so components stay consecutive. */
RULE void join_group(const coarsen_job *job, int64_t vertex) {
    int32_t founder = job->level.groups[vertex];
    job->level.groups[vertex] = (int32_t)job->founders[founder];
    if (founder == vertex) {
        vertex_range fine = job->level.components[vertex];
        int64_t first = job->founders[fine.first];
        vertex_range coarse = {(int32_t)first,
                               (int32_t)(job->founders[fine.first + fine.count] - first)};
        job->coarse_components[job->founders[vertex]] = coarse;
    }
}
