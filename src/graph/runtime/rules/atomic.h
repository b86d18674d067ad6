/* Relaxed atomics for both back ends. No result may depend on their order. */
#pragma once

#include "graph/runtime/rules/rule.h"

/* NOLINTBEGIN(readability-non-const-parameter): the check does not see the builtins write. */

/* Returns the value before the addition. */
RULE int64_t atomic_add64(int64_t *sum, int64_t amount) {
#ifdef __CUDA_ARCH__
    return (int64_t)atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
#else
    return __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

RULE void atomic_clear64(int64_t *sum) {
#ifdef __CUDA_ARCH__
    *(volatile int64_t *)sum = 0;
#else
    __atomic_store_n(sum, 0, __ATOMIC_RELAXED);
#endif
}

RULE void atomic_max64(int64_t *most, int64_t value) {
#ifdef __CUDA_ARCH__
    if (*(volatile int64_t *)most < value) {
        atomicMax((long long *)most, (long long)value);
    }
#else
    int64_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
#endif
}

/* Returns the value before. */
RULE int64_t atomic_min64(int64_t *least, int64_t value) {
#ifdef __CUDA_ARCH__
    return atomicMin((long long *)least, (long long)value);
#else
    int64_t seen = __atomic_load_n(least, __ATOMIC_RELAXED);
    while (seen > value && !__atomic_compare_exchange_n(least, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED)) {
    }
    return seen;
#endif
}

/* Returns the value before the addition. */
RULE int32_t atomic_add32(int32_t *sum, int32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(sum, amount);
#else
    return __atomic_fetch_add(sum, amount, __ATOMIC_RELAXED);
#endif
}

/* Returns the value before. */
RULE int32_t atomic_exchange32(int32_t *place, int32_t value) {
#ifdef __CUDA_ARCH__
    return atomicExch(place, value);
#else
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
#endif
}

/* Reads a value that other threads may be changing. It may miss any change since the last barrier,
 * which lets a GPU read it from its nearest cache. */
#ifdef __CUDA_ARCH__
#define ATOMIC_PEEK(place) (*(place))
#else
#define ATOMIC_PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#endif

/* NOLINTEND(readability-non-const-parameter) */
