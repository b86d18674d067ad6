/* Rows to search, made on the host from a seed, and each form in which a caller may hold them. */
#pragma once

#include "support/arrays.h"

typedef struct dataset {
    int64_t rows;
    int64_t cols;
    float *cells;    /* row after row; the caller frees them */
    double *doubles; /* if not NULL, the dense forms hold these in float64, in place of the cells */
} dataset;

typedef enum texture {
    PLAIN,         /* from -1 to 1, with full mantissas */
    FEW_VALUES,    /* 1, 2 and 3, so that values tie */
    OFFSET,        /* within 1 of 10,000 */
    FAR_CLUSTERS,  /* five, 100,000 times as far apart as they are wide */
    DUPLICATES,    /* half of the rows are copies of the first three */
    NEAR_COPIES,   /* of the first row, each with one value a few float32 steps off */
    OUTLIERS,      /* two rows are a billion times as far out */
    COLUMN_SCALES, /* from 2^-20 to 2^20 */
    ROW_SCALES,    /* from 2^-40 to 2^40 */
    HUGE_VALUES,   /* near 2^100, whose squares are beyond float32 */
    TINY_VALUES,   /* denormal */
    ALL_EQUAL,
    TEXTURES
} texture;

const char *texture_name(texture kind);

/* About `percent` of the cells are not 0. */
dataset dataset_generate(int64_t rows, int64_t cols, int percent, texture kind, uint64_t seed);
dataset dataset_of(int64_t rows, int64_t cols, const float *cells);

/* Rows that float32 cannot hold. The caller frees `doubles`, and there are no `cells`. */
typedef enum fine_texture {
    FULL_MANTISSAS, /* from 0 to 1, and a third are 0 */
    MAP_POINTS,     /* within 20 of 500,000 and 5,400,000 by turns */
    UNIX_TIMES,     /* multiples of 10 after 1,700,000,000, with ties and equal rows */
    LAST_BITS,      /* within 50 steps of float64 of each other */
    DISTANT_CLOUDS, /* three, a billion times as far apart as they are wide */
    VANISHING,      /* half of the values are far below float32's range */
    FINE_TEXTURES
} fine_texture;

const char *fine_texture_name(fine_texture kind);

/* No value is negative, and no row is empty. */
dataset dataset_generate_fine(int64_t rows, int64_t cols, fine_texture kind, uint64_t seed);

/* Gives the first rows of at least 12 an empty, a full, a constant, an equal and a parallel one. */
void dataset_add_odd_rows(dataset *data);

/* If the metric takes distributions, drops the signs and gives each empty row an entry. */
void dataset_fit_metric(dataset *data, graph_metric metric);

typedef enum form {
    SPARSE,
    DENSE, /* packed in the device's memory */
    DENSE_ON_HOST,
    DENSE_BY_COLUMNS,    /* float64 on the host, with gaps */
    SPARSE_NONCANONICAL, /* with columns in falling order, and stored zeros */
    SPARSE_PATTERN       /* with no values, for data of 0 and 1 */
} form;

const char *form_name(form kind);

typedef struct held_rows {
    graph_matrix *matrix;
    graph_csr *store;
    void *host;
    graph_coo *buffer;
} held_rows;

/* It borrows nothing from `data`. With NULL, all of it is NULL. */
held_rows rows_hold(graph_context *context, const dataset *data, form kind);
void rows_release(held_rows *held);
