/* A kernel that needs too many registers for a block of 1,024 threads, and prefers that block. */
#pragma once

#include "cuda/runtime/kernel.h"
#include "graph/runtime/rules/rule.h"

typedef struct greedy_args {
    int64_t count;
    int rounds;
    uint32_t *out;
} greedy_args;

#ifdef __CUDACC__
#define UNROLLED _Pragma("unroll")
extern "C" const kernel greedy_kernel;
#else
#define UNROLLED
extern const kernel greedy_kernel;
#endif

/* All the words are needed in every round, so the compiler keeps each in a register. */
RULE uint32_t stir(int64_t item, int rounds) {
    enum {
        WORDS = 100
    };
    uint32_t words[WORDS];
    UNROLLED for (int at = 0; at < WORDS; at++) {
        words[at] = (uint32_t)item * (2U * at + 1);
    }
    for (int round = 0; round < rounds; round++) {
        UNROLLED for (int at = 0; at < WORDS; at++) {
            words[at] = words[at] * words[(at + 37) % WORDS] + words[(at + 1) % WORDS] + 1;
        }
    }
    uint32_t sum = 0;
    UNROLLED for (int at = 0; at < WORDS; at++) {
        sum = sum * 31 + words[at];
    }
    return sum;
}
