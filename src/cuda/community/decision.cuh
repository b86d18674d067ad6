/* The steps by which a vertex decides on its move, whichever team sums its row. */
#pragma once

#include "cuda/community/neighbor_batch.cuh"

/* Sums a range of a vertex's row by label in the table, and gives the weight to its own label. */
template <int LANES, bool WIDE>
DEVICE weight_sum<WIDE> gather_neighbours(const move_args &args, const mover &who,
                                          entry_range range, team_table<WIDE> &table) {
    weight_sum<WIDE> own_weight = 0;
    int size = team_size<LANES>();
    for (int first = team_rank<LANES>(); first < range.length; first += BATCH * size) {
        own_weight +=
            read_neighbours<WIDE, BATCH>(args.graph, args.state.labels,
                                         strided_batch{range, first, size}, who.vertex, true)
                .add_to(table, who.own, true);
    }
    return team_sum<LANES>(own_weight);
}

/* The best of `best` and some candidates, whose volumes are loaded a batch at a time. */
template <int COUNT, bool WIDE>
DEVICE choice consider_all(const move_args &args, const mover &who, choice best,
                           const neighbor_batch<COUNT, WIDE> &candidates) {
#pragma unroll
    for (int first = 0; first < COUNT; first += BATCH) {
        const int32_t *labels = candidates.labels + first;
        const weight_sum<WIDE> *weights = candidates.weights + first;
        int64_t volumes[BATCH];
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            bool wanted =
                labels[index] != STAY && weight_can_beat(&who, best, (int64_t)weights[index]);
            volumes[index] = wanted ? args.state.volumes[labels[index]] : -1;
        }
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            if (volumes[index] >= 0) {
                best = choice_consider(best, &args.graph, &args.state, &args.step, &who,
                                       labels[index], (int64_t)weights[index], volumes[index]);
            }
        }
    }
    return best;
}

/* Makes the final decision for a vertex, and returns its target. Only the `leader` of the team
 * records the move and its gain. */
DEVICE int32_t record_decision(const move_args &args, const mover &who, choice best, int64_t item,
                               bool leader, int64_t *gain) {
    best = choice_or_singleton(&args.state, &who, best);
    int32_t target = best.label;
    if (target != STAY && mover_declines(&args.graph, &args.state, &args.step, &who, best)) {
        target = STAY;
    }
    if (leader) {
        args.moves[item] = {who.vertex, target};
        if (best.label != STAY && args.step.activate) {
            args.active[who.vertex] = 1;
        }
        if (target != STAY && args.step.review_moves) {
            move_propose(&args.proposed, item, &who, best);
        }
        *gain += target != STAY ? mover_gain(&who, &args.step, best) : 0;
    }
    return target;
}

template <int LANES>
DEVICE void activate_neighbours(const move_args &args, entry_range range, int32_t target) {
    if (target == STAY || !args.step.activate) {
        return;
    }
    constexpr int32_t NO_VERTEX = -1;
    int size = team_size<LANES>();
    for (int first = team_rank<LANES>(); first < range.length; first += BATCH * size) {
        strided_batch batch = {range, first, size};
        int32_t neighbours[BATCH];
        int32_t labels[BATCH];
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            neighbours[index] = batch.load(args.graph.indices, index, NO_VERTEX);
        }
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            labels[index] =
                neighbours[index] != NO_VERTEX ? args.state.labels[neighbours[index]] : target;
        }
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            if (labels[index] != target) {
                args.active[neighbours[index]] = 1;
            }
        }
    }
}
