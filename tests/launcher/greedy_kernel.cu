#include "greedy_kernel.h"

#include "cuda/runtime/grid.cuh"

static __global__ void greedy(greedy_args args) {
    FOR_EACH_ITEM(item, args.count) {
        args.out[item] = stir(item, args.rounds);
    }
}

const kernel greedy_kernel = {"greedy", (const void *)greedy, sizeof(greedy_args),
                              1,        MAX_BLOCK_THREADS,    0};
