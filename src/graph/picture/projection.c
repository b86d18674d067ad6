/* Fits the caller's positions into the drawing's frame, with one scale for both axes. */
#include "graph/picture/drawing.h"

#include <math.h>

enum {
    LEAST_HEIGHT = 700,
    MOST_HEIGHT = DRAWING_WIDTH,
    MARGIN = 50,
    NAMES_MARGIN = 130, /* leaves room for the names of the outermost vertices */
    JACOBI_SWEEPS = 8   /* A matrix of 3 x 3 converges in about 4. */
};

typedef struct cloud {
    double *values;
    int64_t rows;
    int cols;
    double half_extent[3]; /* of the box around the points, whose centre is the origin */
} cloud;

/* Centres the points' box on the origin, and scales its longest side to run from -1 to 1. Halving
 * before subtracting keeps the largest doubles from overflowing. */
static void normalize(cloud *points) {
    double middle[3] = {0};
    double longest = 0;
    for (int axis = 0; axis < points->cols; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int64_t row = 0; row < points->rows; row++) {
            low = fmin(low, points->values[row * points->cols + axis]);
            high = fmax(high, points->values[row * points->cols + axis]);
        }
        middle[axis] = low / 2 + high / 2;
        points->half_extent[axis] = high / 2 - low / 2;
        longest = fmax(longest, points->half_extent[axis]);
    }
    for (int axis = 0; axis < points->cols; axis++) {
        points->half_extent[axis] = longest > 0 ? points->half_extent[axis] / longest : 0;
        for (int64_t row = 0; row < points->rows; row++) {
            double *value = &points->values[row * points->cols + axis];
            *value = longest > 0 ? (*value - middle[axis]) / longest : 0;
        }
    }
}

/* Turns the points in the plane of two axes, so that the two are uncorrelated and the first has the
 * larger variance. This is a rotation of Jacobi's method for the principal axes. */
static void decorrelate(cloud *points, int first, int second) {
    double sums[2] = {0};
    double difference = 0;
    double product = 0;
    for (int64_t row = 0; row < points->rows; row++) {
        const double *at = &points->values[row * points->cols];
        sums[0] += at[first];
        sums[1] += at[second];
        difference += at[first] * at[first] - at[second] * at[second];
        product += at[first] * at[second];
    }
    difference -= (sums[0] * sums[0] - sums[1] * sums[1]) / (double)points->rows;
    product -= sums[0] * sums[1] / (double)points->rows;
    double angle = atan2(2 * product, difference) / 2;
    double cosine = cos(angle);
    double sine = sin(angle);
    for (int64_t row = 0; row < points->rows; row++) {
        double *at = &points->values[row * points->cols];
        double along = cosine * at[first] + sine * at[second];
        at[second] = cosine * at[second] - sine * at[first];
        at[first] = along;
    }
}

static void project(cloud *points) {
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
        decorrelate(points, 0, 1);
        decorrelate(points, 0, 2);
        decorrelate(points, 1, 2);
    }
    normalize(points);
}

static void fit_frame(const cloud *points, drawing *plan) {
    int margin = plan->vertices <= MOST_NAMED ? NAMES_MARGIN : MARGIN;
    /* A handful of vertices would look lost in the corners of the whole frame. */
    double room = fmin(DRAWING_WIDTH / 2.0 - margin, 220 * sqrt((double)plan->vertices));
    double longest = fmax(points->half_extent[0], points->half_extent[1]);
    double scale = longest > 0 ? room / longest : 0;
    double height = 2 * (points->half_extent[1] * scale + margin);
    plan->height = (int)fmin(fmax(height, LEAST_HEIGHT), MOST_HEIGHT);
    for (int64_t row = 0; row < points->rows; row++) {
        const double *at = &points->values[row * points->cols];
        plan->points[row] = (point){(int16_t)lround(DRAWING_WIDTH / 2.0 + at[0] * scale),
                                    (int16_t)lround(plan->height / 2.0 - at[1] * scale)};
    }
}

graph_status place_vertices(scope *keep, const graph_array *positions, drawing *plan) {
    cloud points = {.rows = positions->rows, .cols = (int)positions->cols};
    TRY(fetch_array(keep, positions, GRAPH_FLOAT64, &points.values));
    TRY(NEW_HOST(keep, &plan->points, points.rows));
    for (int64_t at = 0; at < points.rows * points.cols; at++) {
        if (!isfinite(points.values[at])) {
            return FAIL(keep->context, GRAPH_ERROR_DATA,
                        "row %lld of `positions` is not finite; give each vertex a position",
                        (long long)(at / points.cols));
        }
    }
    normalize(&points);
    if (points.cols == 3 && points.rows > 0) {
        project(&points);
    }
    fit_frame(&points, plan);
    scope_free(keep, points.values);
    return GRAPH_OK;
}
