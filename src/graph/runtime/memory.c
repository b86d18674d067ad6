#include "graph/runtime/address_space.h"
#include "graph/runtime/backend.h"
#include "graph/runtime/host_work.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct allocation {
    struct allocation *next;
    void *data;
    int64_t bytes;
    bool on_device;
} allocation;

/* CUDA's alignment. Sizes are rounded up to it too, so a kernel may read the last word whole. */
static const int64_t ALIGNMENT = 256;

static const int64_t HUGE_PAGES_FROM = (int64_t)4 << 20;

static double mebibytes(int64_t bytes) {
    return (double)bytes / (1 << 20);
}

static int64_t room_in_process(const graph_context *context) {
    return context->thread_cap > 0 ? address_space_room(context_threads(context, INT64_MAX))
                                   : INT64_MAX;
}

static graph_status check_process_limit(graph_context *context, int64_t bytes) {
    int64_t room = room_in_process(context);
    if (bytes > room) {
        return FAIL(context, GRAPH_ERROR_MEMORY,
                    "this needs at least %.1f MiB more memory than the process may have; raise "
                    "its limit (ulimit -v or -d)",
                    ceil(10 * (mebibytes(bytes) - mebibytes(room))) / 10);
    }
    return GRAPH_OK;
}

/* Works out an allocation's size, and checks it. This is where a test can make one fail. */
static graph_status check_request(graph_context *context, int64_t count, size_t size,
                                  int64_t *bytes) {
    if (count < 0 || __builtin_mul_overflow(count, size, bytes) || *bytes > INT64_MAX / 2) {
        return FAIL(context, GRAPH_ERROR_MEMORY,
                    "cannot allocate %lld items of %zu bytes; use a smaller input",
                    (long long)count, size);
    }
    int64_t *countdown = &context->fail_allocation;
    if (__atomic_load_n(countdown, __ATOMIC_RELAXED) > 0 &&
        __atomic_sub_fetch(countdown, 1, __ATOMIC_RELAXED) == 0) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "an allocation failed, as a test asked");
    }
    *bytes = *bytes > 0 ? *bytes : 1;
    return check_process_limit(context, *bytes);
}

static graph_status out_of_memory(graph_context *context, const char *where, int64_t bytes) {
    return FAIL(context, GRAPH_ERROR_MEMORY,
                "out of memory on %s, asking for %.1f MiB more; free some, or use a device that "
                "has more",
                where, mebibytes(bytes));
}

static void *stream_of(graph_context *context) {
    return context->gpu ? context->backend->device->stream(context) : NULL;
}

static void adopt(scope *owner, allocation *entry) {
    entry->next = owner->allocations;
    owner->allocations = entry;
}

static graph_status take_device_memory(graph_context *context, int64_t bytes, void **data) {
    int64_t needed = context->memory_used + bytes;
    if (context->memory_limit > 0 && needed > context->memory_limit) {
        return FAIL(context, GRAPH_ERROR_MEMORY,
                    "this needs at least %.3f MiB of memory, and the limit is %.3f MiB; raise the "
                    "memory limit",
                    mebibytes(needed), mebibytes(context->memory_limit));
    }
    *data = context->allocate
                ? context->allocate(context->allocator_user, (size_t)bytes, stream_of(context))
                : context->backend->device->allocate(context, (size_t)bytes);
    if (!*data) {
        return out_of_memory(context, context->device_name, bytes);
    }
    int64_t used = atomic_fetch_add(&context->memory_used, bytes) + bytes;
    if (used > context->memory_peak) {
        context->memory_peak = used;
    }
    return GRAPH_OK;
}

/* Huge pages save most of a large array's page faults. The advice covers every page that malloc
 * mapped, because realloc cannot move a mapping whose parts have different advice. */
static void ask_for_huge_pages(void *data, int64_t bytes) {
    if (bytes >= HUGE_PAGES_FROM) {
        size_t before = (uintptr_t)data % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)data - before, before + malloc_usable_size(data), MADV_HUGEPAGE);
    }
}

/* Allocates host memory, or resizes it if `*data` is not NULL. */
static graph_status take_host_memory(graph_context *context, int64_t bytes, void **data) {
    void *taken = realloc(*data, (size_t)bytes);
    if (!taken) {
        return out_of_memory(context, "the host", bytes);
    }
    ask_for_huge_pages(taken, bytes);
    *data = taken;
    return GRAPH_OK;
}

static graph_status allocate(scope *owner, void *pointer, int64_t bytes, bool on_device) {
    graph_context *context = owner->context;
    allocation *entry = malloc(sizeof *entry);
    if (!entry) {
        return out_of_memory(context, "the host", sizeof *entry);
    }
    *entry = (allocation){.bytes = bytes, .on_device = on_device};
    graph_status status = on_device ? take_device_memory(context, bytes, &entry->data)
                                    : take_host_memory(context, bytes, &entry->data);
    if (status != GRAPH_OK) {
        free(entry);
        return status;
    }
    atomic_fetch_add(&context->references, 1);
    adopt(owner, entry);
    memcpy(pointer, &entry->data, sizeof entry->data);
    return GRAPH_OK;
}

static void release(graph_context *context, allocation *entry) {
    if (entry->on_device) {
        size_t bytes = (size_t)entry->bytes;
        if (context->release) {
            context->release(context->allocator_user, entry->data, bytes, stream_of(context));
        } else {
            context->backend->device->release(context, entry->data, bytes);
        }
        atomic_fetch_sub(&context->memory_used, entry->bytes);
    } else {
        free(entry->data);
    }
    free(entry);
    context_release(context);
}

graph_status scope_new(scope *owner, void *pointer, int64_t count, size_t size) {
    int64_t bytes = 0;
    TRY(check_request(owner->context, count, size, &bytes));
    return allocate(owner, pointer, round_up(bytes, ALIGNMENT), true);
}

graph_status scope_new_zeroed(scope *owner, void *pointer, int64_t count, size_t size) {
    TRY(scope_new(owner, pointer, count, size));
    const allocation *entry = owner->allocations;
    return owner->context->backend->device->fill(owner->context, entry->data, 0,
                                                 (size_t)entry->bytes);
}

graph_status scope_new_host(scope *owner, void *pointer, int64_t count, size_t size) {
    int64_t bytes = 0;
    TRY(check_request(owner->context, count, size, &bytes));
    return allocate(owner, pointer, bytes, false);
}

graph_status scope_new_host_copy(scope *owner, void *pointer, const void *from, int64_t count,
                                 size_t size) {
    void *copy = NULL;
    TRY(scope_new_host(owner, &copy, count, size));
    memcpy(pointer, &copy, sizeof copy);
    return count > 0 ? owner->context->backend->device->copy(owner->context, copy, from,
                                                             (size_t)count * size)
                     : GRAPH_OK;
}

int64_t memory_room(graph_context *context, int64_t wanted) {
    wanted = min64(wanted, room_in_process(context));
    if (context->memory_limit > 0) {
        wanted = min64(wanted, context->memory_limit - context->memory_used);
    }
    /* A caller's allocator may hold memory that the device counts as taken. */
    return max64(0, context->allocate ? wanted : context->backend->device->room(context, wanted));
}

graph_status memory_check_room(graph_context *context, double bytes, const char *what,
                               const char *remedy) {
    int64_t wanted = (int64_t)fmin(bytes, 0x1p62);
    TRY(check_process_limit(context, wanted));
    int64_t room = memory_room(context, wanted);
    if (room == wanted) {
        return GRAPH_OK;
    }
    return FAIL(context, GRAPH_ERROR_MEMORY,
                "%s needs at least %.3f MiB of memory, and %s has room for %.3f MiB; %s%s", what,
                bytes / (1 << 20), context->device_name, mebibytes(room),
                context->memory_limit > 0 ? "raise the memory limit, or " : "", remedy);
}

/* Takes an allocation out of its scope; NULL if it is not there. */
static allocation *detach(scope *owner, const void *data) {
    for (allocation **link = &owner->allocations; *link; link = &(*link)->next) {
        allocation *entry = *link;
        if (entry->data == data) {
            *link = entry->next;
            return entry;
        }
    }
    return NULL;
}

graph_status scope_resize_host(scope *owner, void *pointer, int64_t count, size_t size) {
    void *data = NULL;
    memcpy(&data, pointer, sizeof data);
    allocation *entry = detach(owner, data);
    if (!entry) {
        return scope_new_host(owner, pointer, count, size);
    }
    adopt(owner, entry);
    int64_t bytes = 0;
    TRY(check_request(owner->context, count, size, &bytes));
    TRY(take_host_memory(owner->context, bytes, &entry->data));
    entry->bytes = bytes;
    memcpy(pointer, &entry->data, sizeof entry->data);
    return GRAPH_OK;
}

void scope_free(scope *owner, const void *data) {
    allocation *entry = detach(owner, data);
    if (entry) {
        release(owner->context, entry);
    }
}

void scope_move(scope *from, scope *to, const void *data) {
    allocation *entry = detach(from, data);
    if (entry) {
        adopt(to, entry);
    }
}

/* The CPU's device memory is the C library's, so it can be freed as host memory. */
void host_hand_over(scope *host, scope *keep, const void *data) {
    allocation *entry = detach(host, data);
    if (entry) {
        atomic_fetch_sub(&host->context->memory_used, entry->on_device ? entry->bytes : 0);
        entry->on_device = false;
        atomic_fetch_add(&keep->context->references, 1);
        adopt(keep, entry);
        context_release(host->context);
    }
}

void scope_move_all(scope *from, scope *to) {
    while (from->allocations) {
        allocation *entry = from->allocations;
        from->allocations = entry->next;
        adopt(to, entry);
    }
}

void scope_close(scope *owner) {
    scope closing = *owner;
    owner->allocations = NULL;
    while (closing.allocations) {
        allocation *entry = closing.allocations;
        closing.allocations = entry->next;
        release(closing.context, entry);
    }
}

graph_status scope_finish(scope *owner, graph_status status) {
    scope_close(owner);
    return status;
}

int64_t graph_context_memory_used(const graph_context *context) {
    return context ? context->memory_used : 0;
}

int64_t graph_context_memory_peak(const graph_context *context) {
    return context ? context->memory_peak : 0;
}

void graph_context_reset_memory_peak(graph_context *context) {
    if (context) {
        context->memory_peak = context->memory_used;
    }
}
