/* Turns entries into keys, and sorted keys into a CSR. */
#include "cuda/runtime/grid.cuh"
#include "cuda/sparse/kernels.h"

KERNEL(make_keys, assemble_args) {
    const coo_view &entries = args.entries;
    const sorted_entries &list = args.list;
    FOR_EACH_ITEM(at, list.count) {
        bool mirrored = at >= entries.entries;
        int64_t entry = mirrored ? at - entries.entries : at;
        int32_t row = entries.row_indices[entry];
        int32_t col = entries.col_indices[entry];
        list.keys[at] = entry_key(list.col_bits, mirrored ? col : row, mirrored ? row : col);
        if (list.values) {
            list.values[at] = float_to_ordered(value_at(entries.values, entry));
        }
    }
}

/* Whether a run of equal keys begins at `at` and yields an entry, whose value is `merged`. */
DEVICE bool begins_entry(const assemble_args &args, int64_t at, float *merged) {
    const sorted_entries &list = args.list;
    return at < list.count && begins_run(list.keys, at) && merge_run(&list, args.how, at, merged);
}

SHAPED_KERNEL(count_runs, assemble_args, WARP_THREADS, ANY_BLOCK, 0) {
    const sorted_entries &list = args.list;
    int64_t tiles = divide_up(list.count, RUN_TILE);
    bool long_run = false;
    FOR_EACH_WARP_ITEM(tile, tiles) {
        int kept = 0;
        for (int step = lane(); step < RUN_TILE; step += WARP_THREADS) {
            int64_t at = tile * RUN_TILE + step;
            float merged = 0;
            kept += begins_entry(args, at, &merged);
            long_run |= at + 2 < list.count && list.keys[at] == list.keys[at + 2];
        }
        kept = warp_sum(kept);
        if (lane() == 0) {
            args.tile_offsets[tile + 1] = kept;
        }
    }
    publish_sum(&args.tile_offsets[tiles + 1], long_run);
}

SHAPED_KERNEL(merge_runs, assemble_args, WARP_THREADS, ANY_BLOCK, 0) {
    const sorted_entries &list = args.list;
    FOR_EACH_WARP_ITEM(tile, divide_up(list.count, RUN_TILE)) {
        int64_t next = args.tile_offsets[tile];
        for (int step = lane(); step < RUN_TILE; step += WARP_THREADS) {
            int64_t at = tile * RUN_TILE + step;
            float merged = 0;
            bool kept = begins_entry(args, at, &merged);
            unsigned keepers = __ballot_sync(ALL_LANES, kept);
            int64_t entry = next + count_lanes_below(keepers);
            next += __popc(keepers);
            if (!kept) {
                continue;
            }
            args.out.indices[entry] = key_col(list.col_bits, list.keys[at]);
            if (args.out.values) {
                args.out.values[entry] = merged;
            }
            if (args.kept_keys != list.keys) {
                args.kept_keys[entry] = list.keys[at];
            }
        }
    }
}

KERNEL(find_offsets, assemble_args) {
    FOR_EACH_ITEM(row, args.out.rows + 1) {
        args.out.offsets[row] = lower_bound(args.kept_keys, args.out.entries,
                                            entry_key(args.list.col_bits, (int32_t)row, 0));
    }
}
