/* Places new points in a layout, each at the weighted geometric median of its neighbours'
 * positions. A mean would put a point whose neighbours lie in two clusters in the empty space
 * between them. Weiszfeld's iteration finds the median, from the weighted mean. */
#include "graph/layout/rules/forces.h"
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/call.h"

#include <graph/layout.h>

enum {
    ITERATIONS = 16
};

/* All of it is on the host. */
typedef struct placement {
    int64_t dimensions;
    int64_t k;
    const double *positions;
    const int64_t *neighbors;
    const double *distances;
    double *placed;
} placement;

/* A neighbour's weight is the inverse square of its distance, relative to the nearest one's. */
static double weight_of(double distance, double nearest) {
    return distance == nearest ? 1 : (nearest / distance) * (nearest / distance);
}

/* The first iteration takes the weighted mean. */
static void step_to_median(const placement *job, int64_t point, int64_t nearest, bool first) {
    double *own = &job->placed[point * job->dimensions];
    double sums[MOST_DIMENSIONS] = {0};
    double total = 0;
    for (int64_t entry = point * job->k; entry < (point + 1) * job->k; entry++) {
        const double *other = &job->positions[job->neighbors[entry] * job->dimensions];
        double square = 1e-30; /* keeps the weight finite on a neighbour's own position */
        for (int64_t axis = 0; !first && axis < job->dimensions; axis++) {
            square += (own[axis] - other[axis]) * (own[axis] - other[axis]);
        }
        double weight = weight_of(job->distances[entry], job->distances[nearest]) / sqrt(square);
        for (int64_t axis = 0; axis < job->dimensions; axis++) {
            sums[axis] += weight * other[axis];
        }
        total += weight;
    }
    for (int64_t axis = 0; axis < job->dimensions; axis++) {
        own[axis] = sums[axis] / total;
    }
}

static void place_point(const placement *job, int64_t point) {
    int64_t nearest = point * job->k;
    for (int64_t entry = nearest; entry < (point + 1) * job->k; entry++) {
        nearest = job->distances[entry] < job->distances[nearest] ? entry : nearest;
    }
    if (job->distances[nearest] == 0) {
        memcpy(&job->placed[point * job->dimensions],
               &job->positions[job->neighbors[nearest] * job->dimensions],
               (size_t)job->dimensions * sizeof *job->placed);
        return;
    }
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        step_to_median(job, point, nearest, iteration == 0);
    }
}

static graph_status check_entries(graph_context *context, const placement *job, int64_t points,
                                  int64_t vertices) {
    for (int64_t entry = 0; entry < points * job->k; entry++) {
        if (job->neighbors[entry] < 0 || job->neighbors[entry] >= vertices) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "point %lld has the neighbour %lld; give rows of the %lld positions",
                        (long long)(entry / job->k), (long long)job->neighbors[entry],
                        (long long)vertices);
        }
        if (!(job->distances[entry] >= 0)) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "point %lld has the distance %g; give distances from 0 up",
                        (long long)(entry / job->k), job->distances[entry]);
        }
    }
    return GRAPH_OK;
}

static graph_status place(call *frame, const graph_array *positions, const graph_array *neighbors,
                          const graph_array *distances, const graph_array *out) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(array_check(context, positions, "positions"));
    TRY(array_check(context, neighbors, "neighbors"));
    TRY(array_check(context, distances, "distances"));
    TRY(array_check(context, out, "out"));
    int64_t points = neighbors->rows;
    placement job = {.dimensions = positions->cols, .k = neighbors->cols};
    if (job.dimensions < 2 || job.dimensions > MOST_DIMENSIONS || job.k < 1 ||
        distances->rows != points || distances->cols != job.k || out->rows != points ||
        out->cols != job.dimensions) {
        return FAIL(
            context, GRAPH_ERROR_ARGUMENT,
            "the shapes do not fit; give positions of 2 or 3 columns, and for each new point "
            "a row of neighbours, a row of their distances and a row for its position");
    }
    TRY(array_export(scratch, positions, GRAPH_FLOAT64, "positions", &job.positions));
    TRY(array_export(scratch, neighbors, GRAPH_INT64, "neighbors", &job.neighbors));
    TRY(array_export(scratch, distances, GRAPH_FLOAT64, "distances", &job.distances));
    TRY(check_entries(context, &job, points, positions->rows));
    TRY(NEW_HOST(scratch, &job.placed, points * job.dimensions));
#pragma omp parallel for num_threads(context_threads(context, points *job.k *ITERATIONS))
    for (int64_t point = 0; point < points; point++) {
        if (!context_cancelled(context)) {
            place_point(&job, point);
        }
    }
    TRY(context_poll(context));
    graph_array placed =
        graph_array_matrix(job.placed, points, job.dimensions, GRAPH_FLOAT64, GRAPH_HOST);
    return array_copy(context, &placed, out, "out");
}

graph_status graph_layout_place(graph_context *context, const graph_array *positions,
                                const graph_array *neighbors, const graph_array *distances,
                                const graph_array *out) {
    call frame;
    TRY(call_begin_for(context, &frame,
                       is_on_device(positions) || is_on_device(neighbors) ||
                           is_on_device(distances) || is_on_device(out)));
    return call_end(&frame, place(&frame, positions, neighbors, distances, out));
}
