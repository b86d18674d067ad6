/* UMAP's stochastic gradient descent, in a form whose result does not depend on any order.
 *
 * Two points at the distance d have the similarity q = 1 / (1 + a d^2b). A *sample* moves a vertex
 * up the gradient of log q for one neighbour, drawn by weight, and of log(1 - q) for a few other
 * vertices of its component, the *negatives*. In an epoch each vertex moves only itself, and reads
 * the others' positions from the epoch before.
 *
 * UMAP gives a vertex samples in proportion to its total weight. That scales its attraction and
 * its repulsion alike, so it does not change where they balance. Here every vertex gets the same
 * number, and a hub costs no more than a leaf. */
#pragma once

#include "graph/layout/rules/level.h"

#include <math.h>

enum {
    EPOCH_SAMPLES = 8, /* about the total weight of a vertex in the umap graph of 15 neighbours */
    NEGATIVES = 5,     /* UMAP's default */
    MOST_DIMENSIONS = 3
};

/* A position of three coordinates is padded to four floats, so that any is one aligned load. */
RULE int position_floats(int dimensions) {
    return dimensions == 2 ? 2 : 4;
}

typedef struct similarity_curve {
    float a;
    float b;
} similarity_curve;

typedef struct epoch_job {
    layout_level level;
    const float *from;
    float *to;
    similarity_curve curve;
    float learning_rate;
    uint64_t seed;
    uint32_t phase; /* turns each vertex's draws of neighbours; in units of 2^-32 */
    /* The negatives of all vertices lie the same fractions of their component further on, in units
     * of 2^-32. So consecutive vertices read consecutive positions. */
    uint32_t shifts[EPOCH_SAMPLES][NEGATIVES];
} epoch_job;

/* base^power within about 1e-3, for a result that is a normal number. The polynomials are fitted to
 * log2 and exp2, and are exact at the powers of two, so the function is continuous. */
FOLDED_RULE float rough_power(float base, float power) {
    uint32_t bits = float_bits(base);
    float excess = float_from_bits((bits & 0x7fffffU) | 0x3f800000U) - 1;
    float logarithm = (float)((int32_t)(bits >> 23) - 127) +
                      excess * (1.42286F + excess * (-0.58208F + excess * 0.15922F));
    float biased = power * logarithm + 127;
    int32_t exponent = (int32_t)biased;
    float rest = biased - (float)exponent;
    return float_from_bits((uint32_t)exponent << 23) *
           (1 + rest * (0.69543F + rest * (0.22631F + rest * 0.07826F)));
}

/* UMAP's addition to each squared distance, which keeps the forces finite at 0. */
#define SOFTENING 0.001F

/* A force is one of these two factors times the vertex's position less the other's. UMAP moves both
 * ends of a sampled edge, so a vertex feels each attraction twice. */
FOLDED_RULE float attraction(similarity_curve curve, float square) {
    float odds = curve.a * rough_power(square, curve.b);
    return -4 * curve.b * odds / (square * (1 + odds));
}

/* Two vertices share their repulsion in the inverse ratio of their volumes, as they do an edge's
 * attraction. UMAP pushes both alike, which is nearly the same in a graph of neighbours. But in a
 * network, light vertices that follow a clique would then chase it out of the picture. */
FOLDED_RULE float repulsion(similarity_curve curve, float square, float own_volume,
                            float other_volume) {
    float odds = curve.a * rough_power(square, curve.b);
    return 4 * curve.b * other_volume / (square * (1 + odds) * (own_volume + other_volume));
}

/* UMAP's limit on each coordinate of a force. */
FOLDED_RULE float clip_force(float force) {
    return copysignf(fabsf(force) < 4 ? fabsf(force) : 4, force);
}

FOLDED_RULE const float *position_of(const float *positions, int dimensions, int64_t vertex) {
    const float *position = positions + vertex * position_floats(dimensions);
    return (const float *)(dimensions == 2 ? __builtin_assume_aligned(position, 8)
                                           : __builtin_assume_aligned(position, 16));
}

/* A vertex's draws advance by the golden ratio, so each neighbour gets its share of any run. */
#define GOLDEN_FRACTION 0x9e3779b9U

/* Finds the neighbour at each of the epoch's fractions of the row's weight, by binary searches that
 * run side by side. An isolated vertex draws itself, here and below, and so feels no force. */
FOLDED_RULE void draw_neighbors(const epoch_job *job, int64_t vertex, int32_t *neighbors) {
    int64_t begin = job->level.offsets[vertex];
    int32_t degree = (int32_t)(job->level.offsets[vertex + 1] - begin);
    const uint32_t *cumulative = job->level.cumulative + begin;
    uint32_t fraction = (uint32_t)mix64(job->seed + (uint64_t)vertex) + job->phase;
    int32_t places[EPOCH_SAMPLES] = {0};
    for (int32_t left = degree; left > 1; left -= left / 2) {
        for (uint32_t sample = 0; sample < EPOCH_SAMPLES; sample++) {
            bool beyond =
                cumulative[places[sample] + left / 2 - 1] <= fraction + sample * GOLDEN_FRACTION;
            places[sample] += -(int32_t)beyond & left / 2;
        }
    }
    for (int sample = 0; sample < EPOCH_SAMPLES; sample++) {
        neighbors[sample] =
            degree > 0 ? job->level.neighbors[begin + places[sample]] : (int32_t)vertex;
    }
}

/* Another vertex of the component, `shift` of the way round it. */
FOLDED_RULE int32_t draw_negative(vertex_range component, int64_t vertex, uint32_t shift) {
    uint32_t count = (uint32_t)component.count;
    uint32_t place =
        (uint32_t)(vertex - component.first) + 1 + (uint32_t)((uint64_t)shift * (count - 1) >> 32);
    return component.first + (int32_t)(place < count ? place : place - count);
}

/* Starts each vertex near its group on the coarser level. */
typedef struct inherit_job {
    const int32_t *groups;
    const float *from;
    float *to;
    int32_t dimensions;
    uint64_t seed;
} inherit_job;

RULE void inherit_position(const inherit_job *job, int64_t vertex) {
    const float growth = 1.1F; /* a finer level needs more room, and would buckle without it */
    const float jitter = 0.1F; /* the width of the offsets that separate a group's members */
    int floats = position_floats(job->dimensions);
    for (int axis = 0; axis < floats; axis++) {
        int64_t at = vertex * floats + axis;
        float offset = jitter * (hashed_fraction(mix64(job->seed + (uint64_t)at)) - 0.5F);
        job->to[at] = job->from[(int64_t)job->groups[vertex] * floats + axis] * growth + offset;
    }
}
