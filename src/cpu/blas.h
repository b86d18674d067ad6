/* OpenBLAS, which is loaded on first use, since it starts threads and reserves memory as it loads.
 * Its bits vary with its thread count, so each of our threads calls it for a piece of fixed size.
 */
#ifndef GRAPH_SRC_CPU_BLAS_H
#define GRAPH_SRC_CPU_BLAS_H

#include <cblas.h>
#include <stdbool.h>

enum {
    /* Debian's OpenBLAS has buffers for this many callers at once. */
    BLAS_MOST_CALLERS = 64
};

#define CBLAS_FUNCTIONS(X)                                                                         \
    X(cblas_sgemm)                                                                                 \
    X(cblas_dgemm)                                                                                 \
    X(cblas_ssyrk)                                                                                 \
    X(cblas_dsyrk)                                                                                 \
    X(cblas_dtrsm)                                                                                 \
    X(openblas_get_num_threads)                                                                    \
    X(openblas_set_num_threads)

typedef struct blas_functions {
#define X(name) __typeof__(name) *(name);
    CBLAS_FUNCTIONS(X)
#undef X
    /* LAPACK, for which OpenBLAS has no header. Fortran takes each string's length last. */
    void (*dsyevd)(const char *job, const char *triangle, const int *order, double *cells,
                   const int *stride, double *values, double *work, const int *work_count,
                   int *integers, const int *integer_count, int *info, size_t, size_t);
    void (*dpotrf)(const char *triangle, const int *order, double *cells, const int *stride,
                   int *info, size_t);
    void (*dgeqrf)(const int *rows, const int *cols, double *cells, const int *stride,
                   double *scales, double *work, const int *work_count, int *info);
    void (*dorgqr)(const int *rows, const int *cols, const int *reflections, double *cells,
                   const int *stride, const double *scales, double *work, const int *work_count,
                   int *info);
} blas_functions;

/* Usable once blas_load has said so. */
extern blas_functions blas;

bool blas_load(void);

/* Its thread count belongs to the process, so it is 1 only between these two. */
void blas_enter(void);
void blas_leave(void);

#endif
