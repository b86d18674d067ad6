/* A rule is a scalar inline function that decides a result's bytes. The C compiler and nvcc both
 * compile the headers in the `rules` folders, without fused multiply-adds, so that the back ends
 * agree. This header has what all rules share. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define RULE static inline __host__ __device__
#else
#define RULE static inline
#endif

/* Forces inlining, so that a switch on an argument that is constant at the call folds away. */
#define FOLDED_RULE RULE __attribute__((always_inline))

/* Means "no position". It is above every real one, so a minimum finds the first real one. */
#define NOWHERE INT64_MAX

RULE int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

RULE int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

RULE int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

RULE int64_t round_up(int64_t a, int64_t multiple) {
    return divide_up(a, multiple) * multiple;
}

/* The number of bits needed for the values 0 to count - 1. */
RULE int bits_for(int64_t count) {
    int bits = 0;
    while (bits < 63 && ((int64_t)1 << bits) < count) {
        bits++;
    }
    return bits;
}

/* A hash: one step of the SplitMix64 generator (Steele, Lea and Flood, 2014). */
RULE uint64_t mix64(uint64_t state) {
    state += 0x9e3779b97f4a7c15U;
    state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9U;
    state = (state ^ state >> 27) * 0x94d049bb133111ebU;
    return state ^ state >> 31;
}

RULE uint32_t float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

RULE uint64_t double_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

RULE float float_from_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

RULE double double_from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

RULE int count_bits(uint32_t word) {
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return __builtin_popcount(word);
#endif
}

/* The position of the lowest set bit of a word that is not 0. */
RULE int lowest_bit(uint32_t word) {
#ifdef __CUDA_ARCH__
    return __ffs((int)word) - 1;
#else
    return __builtin_ctz(word);
#endif
}

RULE bool float_is_finite(float value) {
    return (float_bits(value) & 0x7f800000U) != 0x7f800000U;
}
