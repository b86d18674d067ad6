/* Host arrays that grow by doubling, and need not remember their capacity. */
#ifndef GRAPH_SRC_IO_TABLE_GROWTH_H
#define GRAPH_SRC_IO_TABLE_GROWTH_H

#include "graph/runtime/memory.h"
#include "graph/runtime/rules/rule.h"

/* Grows an array from `held` to `wanted` elements. Only this function may have sized it. */
static inline MUST_USE graph_status grow_to_hold(scope *owner, void *pointer, int64_t held,
                                                 int64_t wanted, size_t size) {
    /* The capacity is the next power of two, so there is room unless a higher bit is set. */
    if (held > 0 && ((held - 1) ^ (wanted - 1)) <= held - 1) {
        return GRAPH_OK;
    }
    return scope_resize_host(owner, pointer, (int64_t)1 << bits_for(wanted), size);
}

#endif
