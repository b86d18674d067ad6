/* The layout on the CPU. An epoch moves a batch of vertices at a time, one in each SIMD lane. */
#include "cpu/runtime/loops.h"
#include "graph/layout/ops.h"

enum {
    LANES = 32,
    /* Less than a vertex costs, so that the many short epochs of small levels stay on one thread.
     * On a busy machine, each wait for another thread can take milliseconds. */
    VERTEX_WORK = 4
};

typedef struct batch {
    int64_t vertices[LANES]; /* the level's last vertex fills any spare lanes */
    int32_t drawn[LANES];
    float own_volume[LANES];
    float other_volume[LANES];
    float own[MOST_DIMENSIONS][LANES];
    float other[MOST_DIMENSIONS][LANES];
    float move[MOST_DIMENSIONS][LANES];
} batch;

FOLDED_RULE void gather_drawn(const epoch_job *job, int dimensions, batch *lanes) {
    for (int lane = 0; lane < LANES; lane++) {
        const float *position = position_of(job->from, dimensions, lanes->drawn[lane]);
        for (int axis = 0; axis < dimensions; axis++) {
            lanes->other[axis][lane] = position[axis];
        }
    }
}

/* In a large component, the negatives of a batch are nearly always consecutive. */
FOLDED_RULE void gather_negatives(const epoch_job *job, int dimensions, uint32_t shift,
                                  batch *lanes) {
    const vertex_range *components = job->level.components;
    int64_t first = lanes->vertices[0];
    vertex_range component = components[first];
    int64_t negative = draw_negative(component, first, shift);
    if (max64(first, negative) + LANES <= (int64_t)component.first + component.count) {
        const float *positions = position_of(job->from, dimensions, negative);
        memcpy(lanes->other_volume, &job->level.volumes[negative], sizeof lanes->other_volume);
        for (int lane = 0; lane < LANES; lane++) {
            for (int axis = 0; axis < dimensions; axis++) {
                lanes->other[axis][lane] = positions[lane * position_floats(dimensions) + axis];
            }
        }
        return;
    }
    for (int lane = 0; lane < LANES; lane++) {
        int64_t vertex = lanes->vertices[lane];
        lanes->drawn[lane] = draw_negative(components[vertex], vertex, shift);
        lanes->other_volume[lane] = job->level.volumes[lanes->drawn[lane]];
    }
    gather_drawn(job, dimensions, lanes);
}

FOLDED_RULE void add_forces(similarity_curve curve, int dimensions, bool attracts, batch *lanes) {
    for (int lane = 0; lane < LANES; lane++) {
        float gaps[MOST_DIMENSIONS];
        float square = SOFTENING;
        for (int axis = 0; axis < dimensions; axis++) {
            gaps[axis] = lanes->own[axis][lane] - lanes->other[axis][lane];
            square += gaps[axis] * gaps[axis];
        }
        float factor =
            attracts ? attraction(curve, square)
                     : repulsion(curve, square, lanes->own_volume[lane], lanes->other_volume[lane]);
        for (int axis = 0; axis < dimensions; axis++) {
            float force = clip_force(factor * gaps[axis]);
            lanes->move[axis][lane] = attracts ? force : lanes->move[axis][lane] + force;
        }
    }
}

FOLDED_RULE void move_batch(const epoch_job *job, int dimensions, int64_t first) {
    const layout_level *level = &job->level;
    batch lanes;
    int32_t neighbors[LANES][EPOCH_SAMPLES];
    for (int lane = 0; lane < LANES; lane++) {
        int64_t vertex = min64(first + lane, level->vertices - 1);
        lanes.vertices[lane] = vertex;
        lanes.own_volume[lane] = level->volumes[vertex];
        draw_neighbors(job, vertex, neighbors[lane]);
        for (int axis = 0; axis < dimensions; axis++) {
            lanes.own[axis][lane] = position_of(job->from, dimensions, vertex)[axis];
        }
    }
    for (int sample = 0; sample < EPOCH_SAMPLES; sample++) {
        for (int lane = 0; lane < LANES; lane++) {
            lanes.drawn[lane] = neighbors[lane][sample];
        }
        gather_drawn(job, dimensions, &lanes);
        add_forces(job->curve, dimensions, true, &lanes);
        for (int draw = 0; draw < NEGATIVES; draw++) {
            gather_negatives(job, dimensions, job->shifts[sample][draw], &lanes);
            add_forces(job->curve, dimensions, false, &lanes);
        }
        for (int axis = 0; axis < dimensions; axis++) {
            for (int lane = 0; lane < LANES; lane++) {
                lanes.own[axis][lane] += job->learning_rate * lanes.move[axis][lane];
            }
        }
    }
    for (int lane = 0; lane < min64(LANES, level->vertices - first); lane++) {
        for (int axis = 0; axis < dimensions; axis++) {
            job->to[(first + lane) * position_floats(dimensions) + axis] = lanes.own[axis][lane];
        }
    }
}

VECTORISED static void move_batch_in_plane(const epoch_job *job, int64_t first) {
    move_batch(job, 2, first);
}

VECTORISED static void move_batch_in_space(const epoch_job *job, int64_t first) {
    move_batch(job, 3, first);
}

static graph_status run_epoch(graph_context *context, const epoch_job *job, int dimensions) {
    int64_t batches = divide_up(job->level.vertices, LANES);
    int threads = context_threads(context, job->level.vertices * VERTEX_WORK);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(batches, threads)
    for (int64_t index = 0; index < batches; index++) {
        if (!context_cancelled(context)) {
            (dimensions == 2 ? move_batch_in_plane : move_batch_in_space)(job, index * LANES);
        }
    }
    return context_poll(context);
}

LAYOUT_STEPS(CPU_STEP)

const layout_ops cpu_layout_ops = {.run_epoch = run_epoch, LAYOUT_STEPS(STEP_ENTRY)};
