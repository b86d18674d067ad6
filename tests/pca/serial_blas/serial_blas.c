/* Stands in for OpenBLAS's serial build. It says that it is that build, hands the work to the
 * installed library, and counts the products that ran while another did. */
#include "graph/runtime/loading.h"

#include <cblas.h>
#include <stdatomic.h>
#include <unistd.h>

atomic_int serial_blas_products;
atomic_int serial_blas_overlaps;
static atomic_int running;

/* The installed library is opened by another of its names, since this one has taken the usual. */
static void *installed(void) {
    return dlopen("libopenblas.so", RTLD_NOW | RTLD_LOCAL);
}

int openblas_get_parallel(void) {
    return OPENBLAS_SEQUENTIAL;
}

typedef void any_function(void);

#define FORWARD(name)                                                                              \
    __attribute__((used)) static any_function *find_##name(void) {                                 \
        any_function *function = NULL;                                                             \
        find_function(installed(), #name, &function);                                              \
        return function;                                                                           \
    }                                                                                              \
    any_function forward_##name __asm__(#name) __attribute__((ifunc("find_" #name)));

FORWARD(cblas_ssyrk)
FORWARD(cblas_dsyrk)
FORWARD(cblas_dtrsm)
FORWARD(openblas_get_num_threads)
FORWARD(openblas_set_num_threads)
FORWARD(dsyevd_)
FORWARD(dsyevr_)
FORWARD(dpotrf_)
FORWARD(dgeqrf_)
FORWARD(dorgqr_)

/* The pause gives another thread the time to come in. */
#define WATCHED_PRODUCT(name, type)                                                                \
    void name(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE left, enum CBLAS_TRANSPOSE right,       \
              int m, int n, int k, type alpha, const type *a, int lda, const type *b, int ldb,     \
              type beta, type c[], int ldc) {                                                      \
        __typeof__(name) *product = NULL;                                                          \
        find_function(installed(), #name, &product);                                               \
        serial_blas_products++;                                                                    \
        serial_blas_overlaps += running++ > 0;                                                     \
        usleep(200);                                                                               \
        product(order, left, right, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                 \
        running--;                                                                                 \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
WATCHED_PRODUCT(cblas_sgemm, float)
WATCHED_PRODUCT(cblas_dgemm, double)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
