/* Checks a PCA against its definition. With X the rows and m their mean, the covariance is C = (X -
 * 1m')'(X - 1m') / (n - 1). The axes are orthonormal, each has C v = variance * v, and no direction
 * orthogonal to them has more variance than the last. The scores are (X - 1m') v. */
#include "topics.h"

#include <float.h>
#include <math.h>

/* pca.h allows a variance to be off by these shares of itself and of the largest variance. */
static const double RELATIVE = 1e-4;
static const double OF_LARGEST = 1e-12;

/* This is far above the rounding of float64 sums, and below that of a float32. */
static const double SUM_ERROR = 1e-8;

enum {
    /* The steps of the power method. It can only underestimate, so it fails no correct result. */
    SEARCH_STEPS = 30
};

/* The centred rows X - 1m', held as values - 1 rest' so that they stay sparse. A full column has
 * its mean subtracted in `values`, and any other column has its mean in `rest`. */
typedef struct centred_rows {
    int64_t rows;
    int64_t cols;
    GrB_Matrix values;
    double *rest;
    bool is_dense;
} centred_rows;

static double dot(const double *a, const double *b, int64_t count) {
    double sum = 0;
    for (int64_t at = 0; at < count; at++) {
        sum += a[at] * b[at];
    }
    return sum;
}

/* Multiplies `values`, or with GrB_DESC_T0 its transpose, by the vector `given`. */
static GrB_Info product(workspace *work, const centred_rows *data, GrB_Semiring semiring,
                        GrB_Descriptor how, const double *given, double **out) {
    int64_t length = how ? data->cols : data->rows;
    GrB_Vector from = NULL;
    GrB_Vector to = NULL;
    TRY(vector_import(work, given, how ? data->rows : data->cols, &from));
    TRY(new_vector(work, length, &to));
    TRY(GrB_mxv(to, NULL, NULL, semiring, data->values, from, how));
    return vector_export(work, to, length, out);
}

static GrB_Info sum_columns(workspace *work, const centred_rows *data, GrB_Semiring semiring,
                            double **out) {
    double *ones = NULL;
    TRY(NEW_ARRAY(work, &ones, data->rows));
    for (int64_t row = 0; row < data->rows; row++) {
        ones[row] = 1;
    }
    return product(work, data, semiring, GrB_DESC_T0, ones, out);
}

static GrB_Info centre(workspace *work, const reference_request *request, centred_rows *data) {
    *data = (centred_rows){.rows = request->input.rows,
                           .cols = request->input.cols,
                           .is_dense = !request->input.offsets};
    double *counts = NULL;
    double *taken = NULL;
    TRY(matrix_import(work, &request->input, &data->values));
    TRY(sum_columns(work, data, GxB_PLUS_PAIR_FP64, &counts));
    TRY(NEW_ARRAY(work, &taken, data->cols));
    TRY(NEW_ARRAY(work, &data->rest, data->cols));
    for (int64_t col = 0; col < data->cols; col++) {
        (counts[col] == (double)data->rows ? taken : data->rest)[col] = request->pca.means[col];
    }
    GrB_Vector vector = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(vector_import(work, taken, data->cols, &vector));
    TRY(new_diagonal(work, vector, &diagonal));
    return GrB_mxm(data->values, NULL, NULL, GxB_PLUS_MINUS_FP64, data->values, diagonal, NULL);
}

static GrB_Info project(workspace *work, const centred_rows *data, const double *axis,
                        double **scores) {
    TRY(product(work, data, GrB_PLUS_TIMES_SEMIRING_FP64, NULL, axis, scores));
    double offset = dot(data->rest, axis, data->cols);
    for (int64_t row = 0; row < data->rows; row++) {
        (*scores)[row] -= offset;
    }
    return GrB_SUCCESS;
}

static GrB_Info find_image(workspace *work, const centred_rows *data, const double *axis,
                           double *image) {
    double *scores = NULL;
    double *sums = NULL;
    TRY(project(work, data, axis, &scores));
    TRY(product(work, data, GrB_PLUS_TIMES_SEMIRING_FP64, GrB_DESC_T0, scores, &sums));
    double total = 0;
    for (int64_t row = 0; row < data->rows; row++) {
        total += scores[row];
    }
    for (int64_t col = 0; col < data->cols; col++) {
        image[col] = (sums[col] - data->rest[col] * total) / (double)(data->rows - 1);
    }
    return GrB_SUCCESS;
}

/* image = C axis */
static GrB_Info apply_covariance(const centred_rows *data, const double *axis, double *image) {
    workspace scratch = {0};
    return workspace_finish(&scratch, find_image(&scratch, data, axis, image));
}

static GrB_Info check_means(workspace *work, const centred_rows *data, const reference_pca *pca,
                            reference_verdict *verdict) {
    double *sums = NULL;
    TRY(sum_columns(work, data, GrB_PLUS_TIMES_SEMIRING_FP64, &sums));
    GrB_Matrix flipped = NULL;
    double *sizes = NULL;
    TRY(new_matrix(work, data->cols, data->rows, &flipped));
    TRY(GrB_transpose(flipped, NULL, NULL, data->values, NULL));
    TRY(matrix_sum_rows(work, flipped, data->cols, GrB_ABS_FP64, &sizes));
    for (int64_t col = 0; col < data->cols; col++) {
        double claimed = pca->means[col];
        double right = claimed + (sums[col] / (double)data->rows - data->rest[col]);
        double allowed =
            SUM_ERROR * sizes[col] / (double)data->rows + 4 * DBL_EPSILON * fabs(right);
        verdict_expect(verdict, verdict_is_close(verdict, claimed, right, allowed),
                       "the mean of column %lld is %.9g, not %.9g", (long long)col, claimed, right);
    }
    return GrB_SUCCESS;
}

static void check_axis(const reference_pca *pca, int64_t cols, int64_t at,
                       reference_verdict *verdict) {
    const double *axis = pca->axes + at * cols;
    for (int64_t other = 0; other <= at; other++) {
        double overlap = dot(axis, pca->axes + other * cols, cols);
        verdict_expect(verdict, verdict_is_close(verdict, overlap, other == at, SUM_ERROR),
                       "axes %lld and %lld have the product %.9g, so they are not orthonormal",
                       (long long)other, (long long)at, overlap);
    }
    double highest = 0;
    double lowest = 0;
    for (int64_t col = 0; col < cols; col++) {
        highest = fmax(highest, axis[col]);
        lowest = fmin(lowest, axis[col]);
    }
    verdict_expect(verdict, highest + lowest >= -SUM_ERROR,
                   "the largest loading of axis %lld is negative", (long long)at);
    verdict_expect(verdict, at == 0 || pca->variances[at] <= pca->variances[at - 1],
                   "variance %lld is above the one before it", (long long)at);
}

static double variance_tolerance(const reference_pca *pca, int64_t at) {
    return RELATIVE * pca->variances[at] + OF_LARGEST * pca->variances[0];
}

static void check_residual(const reference_pca *pca, int64_t cols, int64_t at, const double *image,
                           reference_verdict *verdict) {
    const double *axis = pca->axes + at * cols;
    double claimed = pca->variances[at];
    double along = dot(axis, image, cols);
    verdict_expect(verdict, verdict_is_close(verdict, claimed, along, variance_tolerance(pca, at)),
                   "the variance along axis %lld is %.9g, not %.9g", (long long)at, along, claimed);
    double square = 0;
    for (int64_t col = 0; col < cols; col++) {
        square += pow(image[col] - claimed * axis[col], 2);
    }
    verdict_expect(verdict, sqrt(square) <= variance_tolerance(pca, at),
                   "axis %lld has a residual of %.3g, against a variance of %.9g", (long long)at,
                   sqrt(square), claimed);
}

/* Makes a vector orthogonal to the axes and of length 1. Returns false if only rounding is left. */
static bool orthogonalize(const reference_pca *pca, int64_t cols, double *vector) {
    double before = sqrt(dot(vector, vector, cols));
    for (int64_t step = 0; step < 2 * pca->components; step++) {
        const double *axis = pca->axes + step % pca->components * cols;
        double overlap = dot(axis, vector, cols);
        for (int64_t col = 0; col < cols; col++) {
            vector[col] -= overlap * axis[col];
        }
    }
    double length = sqrt(dot(vector, vector, cols));
    for (int64_t col = 0; col < cols; col++) {
        vector[col] /= length;
    }
    return length > SUM_ERROR * before;
}

static GrB_Info seek_missed_axis(workspace *work, const centred_rows *data,
                                 const reference_pca *pca, reference_verdict *verdict) {
    double *pair[2] = {NULL};
    TRY(NEW_ARRAY(work, &pair[0], data->cols));
    TRY(NEW_ARRAY(work, &pair[1], data->cols));
    for (int64_t col = 0; col < data->cols; col++) {
        pair[0][col] = sin(pow((double)col + 1, 2));
    }
    double found = 0;
    for (int step = 0; step < SEARCH_STEPS && orthogonalize(pca, data->cols, pair[step % 2]);
         step++) {
        TRY(apply_covariance(data, pair[step % 2], pair[1 - step % 2]));
        found = fmax(found, dot(pair[0], pair[1], data->cols));
    }
    int64_t last = pca->components - 1;
    verdict_expect(verdict, found <= pca->variances[last] + variance_tolerance(pca, last),
                   "a direction across the axes has the variance %.9g, above the last of %.9g",
                   found, pca->variances[last]);
    return GrB_SUCCESS;
}

GrB_Info judge_pca(workspace *work, const reference_request *request, reference_verdict *verdict) {
    const reference_pca *pca = &request->pca;
    centred_rows data;
    double *image = NULL;
    TRY(centre(work, request, &data));
    TRY(check_means(work, &data, pca, verdict));
    TRY(NEW_ARRAY(work, &image, data.cols));
    for (int64_t at = 0; at < pca->components; at++) {
        check_axis(pca, data.cols, at, verdict);
        TRY(apply_covariance(&data, pca->axes + at * data.cols, image));
        check_residual(pca, data.cols, at, image, verdict);
    }
    return seek_missed_axis(work, &data, pca, verdict);
}

/* Checks the scores on one axis. `sizes` has each row's sum of magnitudes. A sparse row is
 * projected before the mean is subtracted, so the mean's size adds to its error. */
static GrB_Info check_scores(workspace *work, const centred_rows *data, const reference_pca *pca,
                             int64_t at, const double *sizes, reference_verdict *verdict) {
    const double *axis = pca->axes + at * data->cols;
    double *scores = NULL;
    TRY(project(work, data, axis, &scores));
    double mean_size = 0;
    for (int64_t col = 0; !data->is_dense && col < data->cols; col++) {
        mean_size += fabs(pca->means[col] * axis[col]);
    }
    double scale = 1;
    if (pca->variances) {
        scale = pca->variances[at] > 0 ? 1 / sqrt(pca->variances[at]) : 0;
    }
    for (int64_t row = 0; row < data->rows; row++) {
        double claimed = pca->scores[row * pca->components + at];
        double right = scores[row] * scale;
        double allowed = FLT_EPSILON * fabs(right) + FLT_TRUE_MIN +
                         OF_LARGEST * (sizes[row] + mean_size) * scale;
        verdict_expect(verdict, verdict_is_close(verdict, claimed, right, allowed),
                       "score %lld of row %lld is %.9g, not %.9g", (long long)at, (long long)row,
                       claimed, right);
    }
    return GrB_SUCCESS;
}

GrB_Info judge_pca_scores(workspace *work, const reference_request *request,
                          reference_verdict *verdict) {
    centred_rows data;
    double *sizes = NULL;
    TRY(centre(work, request, &data));
    TRY(matrix_sum_rows(work, data.values, data.rows, GrB_ABS_FP64, &sizes));
    for (int64_t at = 0; at < request->pca.components; at++) {
        workspace scratch = {0};
        TRY(workspace_finish(&scratch,
                             check_scores(&scratch, &data, &request->pca, at, sizes, verdict)));
    }
    return GrB_SUCCESS;
}
