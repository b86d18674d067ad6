/* Decides the moves of hubs, whose rows are too long for one block. A block takes a chunk of a row,
 * in each of three kernels: to sum it, to choose, and to activate the neighbours. */
#include "cuda/community/decision.cuh"

DEVICE int64_t chunk_count(const move_args &args) {
    return args.counters->rounds[args.round].chunks;
}

/* The first step: each block sums a chunk of a row, and adds that to the hub's table. */
template <int LANES, bool WIDE>
DEVICE void gather_hubs(const move_args &args, int entries_per_thread, row_class) {
    const row_lists &lists = args.lists;
    if (!block_has_items<LANES>(chunk_count(args))) {
        return;
    }
    team_table<WIDE> table = empty_team_table<LANES, WIDE>(entries_per_thread, MOVE_HASH);
    for_each_team_item<LANES>(chunk_count(args), [&](int64_t index, bool) {
        const hub_chunk &chunk = lists.chunks[index];
        mover who = mover_load(&args.graph, &args.state, chunk.row);
        if (!mover_may_move(&args.state, &who)) {
            return;
        }
        int64_t own_weight =
            (int64_t)gather_neighbours<LANES>(args, who, chunk_range(lists, chunk), table);
        if (threadIdx.x == 0) {
            atomic_add64(&lists.chunks[index - chunk.part].own_weight, own_weight);
        }
        flush_to_hub(table, hub_table<WIDE>(lists, chunk, MOVE_HASH));
    });
}

HUB_KERNELS(move, move_args, gather_hubs)

/* Empties a block's share of a hub's table, and gives the best choice in it. */
template <bool WIDE>
DEVICE choice choose_in_share(const move_args &args, const mover &who,
                              const label_table<WIDE> &share) {
    choice best = choice_stay(&who);
    for (uint32_t first = threadIdx.x; first < share.slots; first += BATCH * blockDim.x) {
        neighbor_batch<BATCH, WIDE> candidates = {};
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            candidates.labels[index] =
                share.take(first + index * blockDim.x, &candidates.weights[index]);
        }
        best = consider_all(args, who, best, candidates);
    }
    return team_best<WHOLE_BLOCK>(best, args.step.salt);
}

/* Publishes a chunk's best choice, and says whether it was the last of its hub to do so. */
DEVICE bool arrives_last(hub_chunk *chunk, choice best) {
    bool last = false;
    if (threadIdx.x == 0) {
        chunk->best = best;
        __threadfence();
        last = atomic_add64(&chunk[-chunk->part].counter, 1) + 1 == chunk->parts;
        __threadfence();
    }
    return __syncthreads_or(last);
}

/* The second step: each block finds the best choice in its share of a hub's table, and the
 * last block to finish combines those and records the move. */
template <bool WIDE>
DEVICE void choose_for_hubs(const move_args &args) {
    const row_lists &lists = args.lists;
    int64_t gain = 0;
    for_each_team_item<WHOLE_BLOCK>(chunk_count(args), [&](int64_t index, bool) {
        hub_chunk *chunk = &lists.chunks[index];
        const hub_chunk *first = chunk - chunk->part;
        mover who = mover_load(&args.graph, &args.state, chunk->row);
        mover_prepare(&who, &args.step, lists.offsets[chunk->row + 1] - lists.offsets[chunk->row]);
        mover_score_staying(&who, first->own_weight);
        choice best = choose_in_share(args, who, hub_table_share<WIDE>(lists, *chunk));
        if (!arrives_last(chunk, best)) {
            return;
        }
        for (int64_t part = threadIdx.x; part < chunk->parts; part += blockDim.x) {
            choice other = {__ldcg(&first[part].best.score), __ldcg(&first[part].best.label)};
            best = choice_better(best, other, args.step.salt);
        }
        best = team_best<WHOLE_BLOCK>(best, args.step.salt);
        record_decision(args, who, best, chunk->item, threadIdx.x == 0, &gain);
        __syncthreads(); /* the next chunk reuses the shared memory of team_best */
    });
    publish_sum(&args.counters->outcome.gain, gain);
}

SHAPED_KERNEL(move_hub_choose_32, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    choose_for_hubs<false>(args);
}

SHAPED_KERNEL(move_hub_choose_64, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    choose_for_hubs<true>(args);
}

SHAPED_KERNEL(move_hub_activate, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    for_each_team_item<WHOLE_BLOCK>(chunk_count(args), [&](int64_t index, bool) {
        const hub_chunk &chunk = args.lists.chunks[index];
        activate_neighbours<WHOLE_BLOCK>(args, chunk_range(args.lists, chunk),
                                         args.moves[chunk.item].target);
    });
}
