#include "cpu/blas.h"

#include "graph/loading.h"

#include <pthread.h>

blas_functions blas;

static struct {
    bool loaded;
    pthread_mutex_t lock;
    int users;
    int threads_before;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void load(void) {
    void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    bool ready = library && find_function(library, "dsyevd_", &blas.dsyevd) &&
                 find_function(library, "dpotrf_", &blas.dpotrf) &&
                 find_function(library, "dgeqrf_", &blas.dgeqrf) &&
                 find_function(library, "dorgqr_", &blas.dorgqr);
#define X(name) ready = ready && find_function(library, #name, &blas.name);
    CBLAS_FUNCTIONS(X)
#undef X
    state.loaded = ready;
}

bool blas_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return state.loaded;
}

static void count_users(int change) {
    if (!blas_load()) {
        return;
    }
    pthread_mutex_lock(&state.lock);
    if (state.users == 0) {
        state.threads_before = blas.openblas_get_num_threads();
    }
    state.users += change;
    blas.openblas_set_num_threads(state.users > 0 ? 1 : state.threads_before);
    pthread_mutex_unlock(&state.lock);
}

void blas_enter(void) {
    count_users(1);
}

void blas_leave(void) {
    count_users(-1);
}
