/* Sums the tiles that lie within the rows of hubs, ahead of the kernel of spmv.cuh. */
#include "cuda/sparse/kernels.h"
#include "cuda/sparse/spmv.cuh"

SHAPED_KERNEL(sum_hub_tiles, spmv, WARP_THREADS, ANY_BLOCK, 0) {
    FOR_EACH_WARP_ITEM(tile, args.matrix.entries / SPMV_TILE) {
        if (!args.in_one_row[tile]) {
            continue;
        }
        int64_t sum = 0;
#pragma unroll
        for (int window = 0; window < SPMV_TILE; window += WINDOW_ENTRIES) {
            int64_t terms[LANE_ENTRIES];
            load_terms(args, tile * SPMV_TILE + window + lane() * LANE_ENTRIES, 0, LANE_ENTRIES,
                       terms);
            sum += terms[0] + terms[1] + terms[2] + terms[3];
        }
        sum = warp_sum(sum);
        if (lane() == 0) {
            args.tile_sums[tile] = sum;
        }
    }
}
