/* The great-circle distance, by the haversine formula and the C library's trigonometry. */
#include "search/metrics.h"
#include "sparse/matrix.h"

#include <float.h>
#include <math.h>

static const double EARTH_METRES = 6371008.8;

/* The absolute error of the root of the haversine, which comes from rounding the angles. */
static const double ROUNDING = 32 * DBL_EPSILON;

static GrB_Info export_radians(workspace *work, GrB_Matrix places, int64_t rows, GrB_Index col,
                               double unit, double **out) {
    GrB_Vector angles = NULL;
    TRY(new_vector(work, rows, &angles));
    TRY(GrB_Col_extract(angles, NULL, NULL, places, GrB_ALL, (GrB_Index)rows, col, NULL));
    TRY(GrB_Vector_apply_BinaryOp2nd_FP64(angles, NULL, NULL, GrB_TIMES_FP64, angles, unit, NULL));
    return vector_export(work, angles, rows, out);
}

static double haversine(double angle) {
    return sin(angle / 2) * sin(angle / 2);
}

static double central_angle(double root) {
    return 2 * asin(fmin(fmax(root, 0), 1));
}

GrB_Info measure_arcs(workspace *work, const measure *how, const pair_batch *pairs, estimate *out) {
    bool degrees = how->search->metric == REFERENCE_HAVERSINE;
    double unit = degrees ? M_PI / 180 : 1;
    double radius = degrees ? EARTH_METRES : 1;
    double *x[2] = {NULL, NULL};
    double *y[2] = {NULL, NULL};
    for (GrB_Index col = 0; col < 2; col++) {
        TRY(export_radians(work, pairs->x, pairs->count, col, unit, &x[col]));
        TRY(export_radians(work, pairs->y, pairs->count, col, unit, &y[col]));
    }
    for (int64_t at = 0; at < pairs->count; at++) {
        double sum = haversine(x[0][at] - y[0][at]) +
                     cos(x[0][at]) * cos(y[0][at]) * haversine(x[1][at] - y[1][at]);
        double root = sqrt(fmax(sum, 0));
        double value = radius * central_angle(root);
        bool same = how->search->self_join && pairs->a_rows[at] == pairs->b_rows[at];
        double error = same ? 0 : ROUNDING;
        out[at] = (estimate){value, (float)(radius * central_angle(root - error)),
                             (float)(radius * central_angle(root + error)), .scale = value};
    }
    return GrB_SUCCESS;
}
