/* The layout's kernels. In an epoch, a thread moves one vertex. */
#include "cuda/layout/kernels.h"
#include "cuda/runtime/grid.cuh"

/* Adds the force on a vertex at `own` from another to `move`. An attraction begins the sum. */
template <int DIMENSIONS>
DEVICE void add_force(const epoch_job &job, const float *own, float own_volume, int32_t other,
                      bool attracts, float *move) {
    const float *position = position_of(job.from, DIMENSIONS, other);
    float gaps[DIMENSIONS];
    float square = SOFTENING;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        gaps[axis] = own[axis] - position[axis];
        square += gaps[axis] * gaps[axis];
    }
    float factor = attracts ? attraction(job.curve, square)
                            : repulsion(job.curve, square, own_volume, job.level.volumes[other]);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        float force = clip_force(factor * gaps[axis]);
        move[axis] = attracts ? force : move[axis] + force;
    }
}

template <int DIMENSIONS>
DEVICE void move_vertex(const epoch_job &job, int64_t vertex) {
    int32_t neighbors[EPOCH_SAMPLES];
    draw_neighbors(&job, vertex, neighbors);
    vertex_range component = job.level.components[vertex];
    float volume = job.level.volumes[vertex];
    float own[DIMENSIONS];
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        own[axis] = position_of(job.from, DIMENSIONS, vertex)[axis];
    }
#pragma unroll
    for (int sample = 0; sample < EPOCH_SAMPLES; sample++) {
        float move[DIMENSIONS] = {};
        add_force<DIMENSIONS>(job, own, volume, neighbors[sample], true, move);
        for (int draw = 0; draw < NEGATIVES; draw++) {
            int32_t negative = draw_negative(component, vertex, job.shifts[sample][draw]);
            add_force<DIMENSIONS>(job, own, volume, negative, false, move);
        }
        for (int axis = 0; axis < DIMENSIONS; axis++) {
            own[axis] += job.learning_rate * move[axis];
        }
    }
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        job.to[vertex * position_floats(DIMENSIONS) + axis] = own[axis];
    }
}

KERNEL(move_in_plane, epoch_job) {
    FOR_EACH_ITEM(vertex, args.level.vertices) {
        move_vertex<2>(args, vertex);
    }
}

KERNEL(move_in_space, epoch_job) {
    FOR_EACH_ITEM(vertex, args.level.vertices) {
        move_vertex<3>(args, vertex);
    }
}

LAYOUT_STEPS(STEP_KERNEL)
