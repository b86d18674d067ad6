#include "graph/runtime/address_space.h"

#include "graph/runtime/rules/rule.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const int64_t NO_LIMIT = INT64_MAX / 2;
static const int64_t MALLOC_ARENA_BYTES = (int64_t)64 << 20;
static const int64_t BLAS_BUFFER_BYTES = (int64_t)128 << 20;

/* The positions of fields in /proc/self/statm. */
enum {
    MAPPED_FIELD = 0,
    DATA_FIELD = 5,
    FIELDS
};

static int64_t limit_of(int resource) {
    struct rlimit limit;
    bool set = getrlimit(resource, &limit) == 0 && limit.rlim_cur < (rlim_t)NO_LIMIT;
    return set ? (int64_t)limit.rlim_cur : NO_LIMIT;
}

bool address_space_is_limited(void) {
    return limit_of(RLIMIT_AS) < NO_LIMIT || limit_of(RLIMIT_DATA) < NO_LIMIT;
}

/* This avoids stdio, which allocates memory that may not be there. */
static int64_t bytes_left(void) {
    char text[160] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        text[max64(0, read(file, text, sizeof text - 1))] = '\0';
        close(file);
    }
    int64_t used[FIELDS];
    char *at = text;
    for (int field = 0; field < FIELDS; field++) {
        used[field] = strtoll(at, &at, 10) * sysconf(_SC_PAGESIZE);
    }
    return min64(limit_of(RLIMIT_AS) - used[MAPPED_FIELD],
                 limit_of(RLIMIT_DATA) - used[DATA_FIELD]);
}

static int64_t bytes_per_thread(void) {
    pthread_attr_t defaults;
    size_t stack = 0;
    if (pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    return (int64_t)stack + MALLOC_ARENA_BYTES + BLAS_BUFFER_BYTES;
}

int address_space_threads(void) {
    return (int)max64(1, min64(INT_MAX, bytes_left() / 4 / bytes_per_thread()));
}

int64_t address_space_room(int threads) {
    return bytes_left() - threads * bytes_per_thread();
}
