/* OpenBLAS is loaded on first use, since it starts threads and reserves memory as it loads. Its
 * results vary with its thread count, so it runs on one thread, and each of our threads calls it on
 * a block of fixed size. */
#pragma once

#include <cblas.h>
#include <stdbool.h>

/* The wheel holds SciPy's build of OpenBLAS, in which every name has a prefix. */
#ifdef GRAPH_WHEEL
#define BLAS_FILE "libscipy_openblas.so"
#define BLAS_NAME(name) scipy_##name
#else
#define BLAS_FILE "libopenblas.so.0"
#define BLAS_NAME(name) name
#endif

#define CBLAS_FUNCTIONS(X)                                                                         \
    X(cblas_sgemm)                                                                                 \
    X(cblas_dgemm)                                                                                 \
    X(cblas_ssyrk)                                                                                 \
    X(cblas_dsyrk)                                                                                 \
    X(cblas_dtrsm)                                                                                 \
    X(openblas_get_parallel)                                                                       \
    X(openblas_get_num_threads)                                                                    \
    X(openblas_set_num_threads)

typedef struct blas_functions {
#define X(name) __typeof__(BLAS_NAME(name)) *(name);
    CBLAS_FUNCTIONS(X)
#undef X
    /* LAPACK, for which OpenBLAS has no header. Fortran takes each string's length last. */
    void (*dsyevd)(const char *job, const char *triangle, const int *order, double *matrix,
                   const int *stride, double *values, double *work, const int *work_count,
                   int *integers, const int *integer_count, int *info, size_t, size_t);
    void (*dsyevr)(const char *job, const char *range, const char *triangle, const int *order,
                   double *matrix, const int *stride, const double *low, const double *high,
                   const int *first, const int *last, const double *tolerance, int *found,
                   double *values, double *vectors, const int *vector_stride, int *supports,
                   double *work, const int *work_count, int *integers, const int *integer_count,
                   int *info, size_t, size_t, size_t);
    void (*dpotrf)(const char *triangle, const int *order, double *matrix, const int *stride,
                   int *info, size_t);
    void (*dgeqrf)(const int *rows, const int *cols, double *matrix, const int *stride,
                   double *scales, double *work, const int *work_count, int *info);
    void (*dorgqr)(const int *rows, const int *cols, const int *reflections, double *matrix,
                   const int *stride, const double *scales, double *work, const int *work_count,
                   int *info);
} blas_functions;

/* These may be called once blas_load has returned true. */
extern blas_functions blas;

bool blas_load(void);

/* How many of our threads may call the loaded library at once. That is 1 for its serial build,
 * which hands out its buffers without a lock. */
int blas_most_callers(void);

/* Every call of OpenBLAS goes between these two. They set its process-wide thread count to 1, and
 * restore it. With the serial build they hold a lock instead, so other contexts wait. The OpenMP
 * build sets OpenMP's count too, so choose a loop's threads beforehand. */
void blas_enter(void);
void blas_leave(void);
