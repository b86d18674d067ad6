#include "cpu/primitives/blas.h"

#include "graph/runtime/address_space.h"
#include "graph/runtime/loading.h"

#include <pthread.h>
#include <sched.h>

enum {
    /* Debian's threaded OpenBLAS has buffers for this many callers at once. */
    MOST_CALLERS = 64
};

blas_functions blas;

static struct {
    bool loaded;
    bool is_serial;
    pthread_mutex_t lock;
    int users;
    int threads_before;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* As it loads, OpenBLAS starts a thread with a buffer for each core that it sees. We use none of
 * them, so under a limit on the address space it is loaded while pinned to one core. */
static void *open_library(void) {
    cpu_set_t allowed;
    bool pinned = address_space_is_limited() && sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    if (pinned) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    void *library = dlopen(BLAS_FILE, RTLD_NOW | RTLD_LOCAL);
    if (pinned) {
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
    return library;
}

static void lock_state(void) {
    pthread_mutex_lock(&state.lock);
}

static void unlock_state(void) {
    pthread_mutex_unlock(&state.lock);
}

#define EXPANDED_TEXT_OF(macro) TEXT_OF(macro)
#define FIND(name, field) find_function(library, EXPANDED_TEXT_OF(BLAS_NAME(name)), &blas.field)

static void load(void) {
    void *library = open_library();
    pthread_atfork(lock_state, unlock_state, unlock_state);
    bool ready = library && FIND(dsyevd_, dsyevd) && FIND(dsyevr_, dsyevr) &&
                 FIND(dpotrf_, dpotrf) && FIND(dgeqrf_, dgeqrf) && FIND(dorgqr_, dorgqr);
#define X(name) ready = ready && FIND(name, name);
    CBLAS_FUNCTIONS(X)
#undef X
    state.loaded = ready;
    state.is_serial = ready && blas.openblas_get_parallel() == OPENBLAS_SEQUENTIAL;
}

bool blas_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return state.loaded;
}

int blas_most_callers(void) {
    return state.is_serial ? 1 : MOST_CALLERS;
}

static void count_users(int change) {
    lock_state();
    if (state.users == 0) {
        state.threads_before = blas.openblas_get_num_threads();
    }
    state.users += change;
    blas.openblas_set_num_threads(state.users > 0 ? 1 : state.threads_before);
    unlock_state();
}

void blas_enter(void) {
    state.is_serial ? lock_state() : count_users(1);
}

void blas_leave(void) {
    state.is_serial ? unlock_state() : count_users(-1);
}
