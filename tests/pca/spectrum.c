#include "pca/spectrum.h"

#include <math.h>
#include <stdlib.h>

const char *spectrum_name(spectrum kind) {
    static const char *const names[SPECTRA] = {"flat",     "steep",        "spiked", "tied",
                                               "low rank", "far and flat", "thin"};
    return names[kind];
}

enum {
    /* The directions that are given a deviation, and so fewer than any matrix here has. */
    DIRECTIONS = 24
};

/* Cosines of different whole frequencies are orthogonal, and have mean 0. */
static double wave(int64_t frequency, int64_t at, int64_t length) {
    return cos(M_PI * (double)frequency * ((double)at + 0.5) / (double)length);
}

static double deviation_of(spectrum kind, int64_t direction) {
    switch (kind) {
    case STEEP:
        return pow(10, -0.5 * (double)direction);
    case SPIKED:
        return direction < 2 ? 100 + 50 * (double)direction : 0;
    case TIED:
        return pow(0.9, floor((double)direction / 4));
    default:
        return 0;
    }
}

static float cell_of(const dataset *data, spectrum kind, int64_t row, int64_t col) {
    if (kind == LOW_RANK) {
        return (float)(row % 7 * (col % 5) + row % 3 * (col % 4) - row % 11 * (col % 3));
    }
    double value = kind == STEEP || kind == TIED ? 0 : data->cells[row * data->cols + col];
    for (int64_t at = 0; at < DIRECTIONS && deviation_of(kind, at) > 0; at++) {
        value += deviation_of(kind, at) * wave(at + 1, row, data->rows) *
                 wave(DIRECTIONS - at, col, data->cols);
    }
    return (float)value;
}

dataset spectrum_generate(int64_t rows, int64_t cols, spectrum kind) {
    dataset data =
        dataset_generate(rows, cols, kind == THIN ? 10 : 100, kind == FAR_FLAT ? OFFSET : PLAIN, 7);
    for (int64_t cell = 0; cell < rows * cols; cell++) {
        data.cells[cell] = cell_of(&data, kind, cell / cols, cell % cols);
    }
    return data;
}

static double dot(const double *a, const double *b, int64_t length) {
    double sum = 0;
    for (int64_t at = 0; at < length; at++) {
        sum += a[at] * b[at];
    }
    return sum;
}

/* Turns two vectors until they are orthogonal. False if they are already, to within `noise`. */
static bool turn_pair(double *a, double *b, int64_t length, double noise) {
    double a_square = dot(a, a, length);
    double b_square = dot(b, b, length);
    double overlap = dot(a, b, length);
    if (fabs(overlap) <= 1e-10 * sqrt(a_square * b_square) + noise) {
        return false;
    }
    double angle = atan(2 * overlap / (a_square - b_square)) / 2;
    double cosine = cos(angle);
    double sine = sin(angle);
    for (int64_t at = 0; at < length; at++) {
        double turned = cosine * a[at] + sine * b[at];
        b[at] = cosine * b[at] - sine * a[at];
        a[at] = turned;
    }
    return true;
}

/* The centred columns, one after another, or the rows if those are fewer. */
static double *centred_vectors(const dataset *data) {
    double *vectors = host_new(data->rows * data->cols, sizeof *vectors);
    for (int64_t col = 0; col < data->cols; col++) {
        double sum = 0;
        for (int64_t row = 0; row < data->rows; row++) {
            sum += data->cells[row * data->cols + col];
        }
        for (int64_t row = 0; row < data->rows; row++) {
            int64_t cell = row * data->cols + col;
            vectors[data->cols > data->rows ? cell : col * data->rows + row] =
                data->cells[cell] - sum / (double)data->rows;
        }
    }
    return vectors;
}

static int falling(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* One-sided Jacobi: once the vectors are orthogonal, their lengths are the singular values. */
double *svd_variances(const dataset *data) {
    int64_t count = data->cols > data->rows ? data->rows : data->cols;
    int64_t length = data->rows + data->cols - count;
    double *vectors = centred_vectors(data);
    double noise = 1e-18 * dot(vectors, vectors, count * length);
    for (bool turned = true; turned;) {
        turned = false;
        for (int64_t a = 0; a < count; a++) {
            for (int64_t b = a + 1; b < count; b++) {
                turned |= turn_pair(vectors + a * length, vectors + b * length, length, noise);
            }
        }
    }
    double *variances = host_new(count, sizeof *variances);
    for (int64_t at = 0; at < count; at++) {
        const double *vector = vectors + at * length;
        variances[at] = dot(vector, vector, length) / (double)(data->rows - 1);
    }
    qsort(variances, (size_t)count, sizeof *variances, falling);
    free(vectors);
    return variances;
}
