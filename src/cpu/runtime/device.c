/* The CPU as a device: its memory is the host's, and its work is done when a function returns. */
#include "cpu/runtime/loops.h"
#include "graph/runtime/host_limits.h"
#include "graph/runtime/rules/convert.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 256,
    HUGE_PAGE = 2 << 20
};

/* Graph algorithms read large arrays at random, so huge pages save most of their TLB misses. */
static void *allocate(graph_context *context, size_t bytes) {
    (void)context;
    bool huge = bytes >= HUGE_PAGE;
    void *data = NULL;
    if (posix_memalign(&data, huge ? HUGE_PAGE : ALIGNMENT, bytes) != 0) {
        return NULL;
    }
    if (huge) {
        madvise(data, bytes, MADV_HUGEPAGE);
    }
    return data;
}

static void release(graph_context *context, void *data, size_t bytes) {
    (void)context;
    (void)bytes;
    free(data);
}

static int64_t room(graph_context *context, int64_t wanted) {
    int64_t all = min64(host_own_limits().bytes, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return min64(wanted, all - context->memory_used);
}

static graph_status copy(graph_context *context, void *to, const void *from, size_t bytes) {
#pragma omp parallel for num_threads(context_threads(context, (int64_t)bytes / 1024))
    for (size_t at = 0; at < bytes; at += HUGE_PAGE) {
        memcpy((char *)to + at, (const char *)from + at,
               bytes - at < HUGE_PAGE ? bytes - at : HUGE_PAGE);
    }
    return GRAPH_OK;
}

static graph_status fill(graph_context *context, void *data, int byte, size_t bytes) {
#pragma omp parallel for num_threads(context_threads(context, (int64_t)bytes / 1024))
    for (size_t at = 0; at < bytes; at += HUGE_PAGE) {
        memset((char *)data + at, byte, bytes - at < HUGE_PAGE ? bytes - at : HUGE_PAGE);
    }
    return GRAPH_OK;
}

static graph_status convert(scope *scratch, const graph_array *from, const graph_array *to,
                            int64_t *misfit) {
    int64_t count = from->rows * from->cols;
    FIND_FIRST(scratch->context, misfit, count, !convert_element(from, to, at));
    return GRAPH_OK;
}

const device_ops cpu_device_ops = {
    .row_lanes = 1,
    .allocate = allocate,
    .release = release,
    .room = room,
    .copy = copy,
    .fill = fill,
    .convert = convert,
};
