/* One local moving pass of Louvain or Leiden on the GPU, by the rules of rules/louvain_leiden.h.
 *
 * A round begins with next_round, which makes the previous round's moves and lists this round's
 * vertices. Then a kernel for each class of rows decides their moves. Those kernels only read
 * labels and volumes and only set `active`, so the order of threads cannot change the result. */

#include "cuda/community/label_table.cuh"
#include "cuda/community/rows.cuh"

/* Calls visit(item) for each vertex that a round listed. */
template <typename Visit>
DEVICE void for_each_listed(const row_lists &lists, const row_counts &counts, Visit visit) {
    for (int kind = 0; kind < ROW_CLASSES; kind++) {
        FOR_EACH_ITEM(index, counts.rows[kind]) {
            visit(lists.starts[kind] + index);
        }
    }
}

KERNEL(review_moves, move_args) {
    for_each_listed(args.lists, *args.lists.counts, [&](int64_t item) {
        move_review(&args.graph, &args.state, &args.step, &args.proposed, item, args.moves[item]);
    });
}

KERNEL(mark_vertices, decide_args) {
    FOR_EACH_ITEM(item, args.list.count) {
        args.moving.active[args.list.vertices[item]] = 1;
    }
}

KERNEL(collect_moves, decide_args) {
    const move_args &moving = args.moving;
    for_each_listed(moving.lists, *moving.lists.counts, [&](int64_t item) {
        listed_move found = {moving.moves[item], 0};
        if (found.made.target != STAY) {
            found.slack = moving.step.review_moves ? moving.proposed.slack[item] : 0;
            args.list.moves[atomic_add64(args.move_count, 1)] = found;
        }
    });
}

/* Selects those of ROWS_PER_LISTER vertices that take part in this round, and deactivates them.
 * Returns a byte mask, as list_rows expects. */
DEVICE uint64_t choose_for_round(const move_args &args, int64_t group) {
    uint64_t *word = (uint64_t *)args.active + group;
    uint64_t active = *word;
    if (!args.step.visit_all && active == 0) {
        return 0;
    }
    uint64_t due = 0;
    for (int index = 0; index < ROWS_PER_LISTER; index++) {
        bool now = vertex_round(args.step.salt, group * ROWS_PER_LISTER + index) == args.round;
        due |= now ? (uint64_t)0xff << 8 * index : 0;
    }
    if (active & due) {
        *word = active & ~due;
    }
    return args.step.visit_all ? due : due & active * 0xff;
}

KERNEL(next_round, move_args) {
    if (args.done) {
        for_each_listed(args.lists, *args.done, [&](int64_t item) {
            move_commit(&args.graph, &args.state, &args.step, &args.proposed, item,
                        args.moves[item]);
        });
    }
    if (args.round < ROUNDS) {
        list_rows(args.lists, [&](int64_t group) { return choose_for_round(args, group); });
    }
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
#pragma unroll BATCH
    for (int at = team_rank<LANES>(); at < range.length; at += team_size<LANES>()) {
        int32_t neighbour = __ldg(&args.graph.indices[range.begin + at]);
        if (__ldg(&args.state.labels[neighbour]) != target) {
            args.active[neighbour] = 1;
        }
    }
}

/* The best of `best` and COUNT candidates, whose volumes are loaded together to overlap the
 * latency. A candidate with the label STAY is skipped. */
template <int COUNT, typename Sum>
DEVICE choice consider_all(const move_args &args, const mover &who, choice best,
                           const int32_t (&labels)[COUNT], const Sum (&sums)[COUNT]) {
    int64_t volumes[COUNT];

#pragma unroll
    for (int index = 0; index < COUNT; index++) {
        bool wanted = labels[index] != STAY && weight_can_beat(best, (int64_t)sums[index]);
        volumes[index] = wanted ? __ldg(&args.state.volumes[labels[index]]) : -1;
    }
#pragma unroll
    for (int index = 0; index < COUNT; index++) {
        if (volumes[index] >= 0) {
            best = choice_consider(best, &args.graph, &args.state, &args.step, &who, labels[index],
                                   (int64_t)sums[index], volumes[index]);
        }
    }
    return best;
}

/* Chooses for a short row by comparing all pairs of its entries. The first entry of a label gets
 * the label's whole weight. Its later entries get less, and so cannot win. */
template <bool WIDE>
DEVICE choice choose_in_registers(const move_args &args, mover *who, entry_range range) {
    int32_t labels[THREAD_ROW_ENTRIES];
    weight_sum<WIDE> sums[THREAD_ROW_ENTRIES];
#pragma unroll
    for (int at = 0; at < THREAD_ROW_ENTRIES; at++) {
        int32_t neighbour = at < range.length ? args.graph.indices[range.begin + at] : who->vertex;
        bool counts = neighbour != who->vertex;
        labels[at] = counts ? args.state.labels[neighbour] : STAY;
        sums[at] = counts ? (weight_sum<WIDE>)level_weight(&args.graph, range.begin + at) : 0;
    }
    weight_sum<WIDE> own_weight = 0;
#pragma unroll
    for (int at = 0; at < THREAD_ROW_ENTRIES; at++) {
        if (labels[at] == who->own) {
            own_weight += sums[at];
            labels[at] = STAY;
        }
#pragma unroll
        for (int later = at + 1; later < THREAD_ROW_ENTRIES; later++) {
            sums[at] += labels[later] == labels[at] ? sums[later] : 0;
        }
    }
    mover_score_staying(who, &args.step, (int64_t)own_weight, range.length);
    return consider_all(args, *who, choice_stay(who), labels, sums);
}

template <bool WIDE>
DEVICE void move_by_threads(const move_args &args, block_group group = whole_grid()) {
    int64_t gain = 0;
    for_each_team_item<1>(
        args.lists.counts->rows[ROWS_THREAD],
        [&](int64_t item, bool valid) {
            if (!valid) {
                return;
            }
            mover who = mover_load(&args.graph, &args.state, args.lists.items[item]);
            entry_range range =
                row_range(args.lists, who.vertex, mover_may_move(&args.state, &who));
            choice best = choose_in_registers<WIDE>(args, &who, range);
            activate_neighbours<1>(args, range,
                                   record_decision(args, who, best, item, true, &gain));
        },
        group);
    publish_sum(args.gain, gain);
}

KERNEL(move_thread_32, move_args) {
    move_by_threads<false>(args);
}

KERNEL(move_thread_64, move_args) {
    move_by_threads<true>(args);
}

/* Empties the table, and gives the team's best choice. */
template <int LANES, bool WIDE>
DEVICE choice choose_from(const move_args &args, const mover &who, const label_table<WIDE> &table) {
    choice best = choice_stay(&who);
    uint32_t size = team_size<LANES>();
    for (uint32_t first = team_rank<LANES>(); first < table.slots; first += BATCH * size) {
        int32_t labels[BATCH];
        weight_sum<WIDE> sums[BATCH] = {};
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            uint32_t slot = first + index * size;
            labels[index] = slot < table.slots ? table.take(slot, &sums[index]) : STAY;
        }
        best = consider_all(args, who, best, labels, sums);
    }
    return team_best<LANES>(best, args.step.salt);
}

template <int LANES, bool WIDE>
DEVICE weight_sum<WIDE> gather_neighbours(const move_args &args, int32_t vertex, int32_t own,
                                          entry_range range, const label_table<WIDE> &table) {
    auto in_place = [](int64_t entry) { return entry; };
    return team_sum<LANES>(
        gather<LANES>(args.graph, args.state.labels, range, in_place, vertex, own, true, table)
            .own_weight);
}

/* Sums a vertex's row by label in the team's table, and gives the best community for it. */
template <int LANES, bool WIDE>
DEVICE choice choose_in_table(const move_args &args, mover *who, entry_range range,
                              const label_table<WIDE> &table) {
    int64_t own_weight =
        (int64_t)gather_neighbours<LANES>(args, who->vertex, who->own, range, table);
    mover_score_staying(who, &args.step, own_weight, range.length);
    return choose_from<LANES>(args, *who, table);
}

template <int LANES, bool WIDE>
DEVICE void move_by_teams(const move_args &args, int slots_per_thread, row_class kind,
                          block_group group = whole_grid()) {
    const row_lists &lists = args.lists;
    int64_t count = lists.counts->rows[kind];
    if (!block_has_items<LANES>(count, group)) {
        return;
    }
    label_table<WIDE> whole = team_table<LANES, WIDE>(slots_per_thread, MOVE_HASH);
    int64_t gain = 0;
    for_each_team_item<LANES>(
        count,
        [&](int64_t index, bool valid) {
            int64_t item = lists.starts[kind] + index;
            mover who = mover_load(&args.graph, &args.state, valid ? lists.items[item] : 0);
            entry_range range =
                row_range(lists, who.vertex, valid && mover_may_move(&args.state, &who));
            label_table<WIDE> table = whole.fitted(range.length, lists.label_count);
            choice best = choose_in_table<LANES>(args, &who, range, table);
            bool leader = valid && team_rank<LANES>() == 0;
            activate_neighbours<LANES>(args, range,
                                       record_decision(args, who, best, item, leader, &gain));
            __syncwarp();
        },
        group);
    publish_sum(args.gain, gain);
}

/* The first step for hubs: each block sums a chunk of a row, and adds that to the hub's table. */
template <int LANES, bool WIDE>
DEVICE void gather_hubs(const move_args &args, int slots_per_thread, row_class) {
    const row_lists &lists = args.lists;
    if (!block_has_items<LANES>(lists.counts->chunks)) {
        return;
    }
    label_table<WIDE> whole = team_table<LANES, WIDE>(slots_per_thread, MOVE_HASH);
    for_each_team_item<LANES>(lists.counts->chunks, [&](int64_t index, bool) {
        const hub_chunk &chunk = lists.chunks[index];
        mover who = mover_load(&args.graph, &args.state, chunk.row);
        if (!mover_may_move(&args.state, &who)) {
            return;
        }
        entry_range range = chunk_range(lists, chunk);
        label_table<WIDE> table = whole.fitted(range.length, lists.label_count);
        int64_t own_weight =
            (int64_t)gather_neighbours<LANES>(args, who.vertex, who.own, range, table);
        if (threadIdx.x == 0) {
            atomic_add64(&lists.chunks[index - chunk.part].own_weight, own_weight);
        }
        flush_to_hub(table, hub_table<WIDE>(lists, chunk, MOVE_HASH));
    });
}

ROW_KERNELS(move, move_args, move_by_teams, gather_hubs)

/* On a small level the kernels are bound by latency, so running the classes side by side takes no
 * longer than one of them. Each class gets a range of the blocks, the slowest class first. */
template <int LANES, bool WIDE>
DEVICE void move_mixed_classes(const move_args &args, int slots_per_thread, row_class) {
    const uint32_t *sizes = args.class_blocks;
    uint32_t blocks = sizes[ROWS_THREAD] + sizes[ROWS_LANES] + sizes[ROWS_WARP] + sizes[ROWS_BLOCK];
    for (uint32_t block = blockIdx.x; block < blocks; block += gridDim.x) {
        int kind = ROWS_BLOCK;
        block_group group = {block, sizes[kind]};
        while (group.block >= group.blocks) {
            group = {group.block - group.blocks, sizes[--kind]};
        }
        if (kind == ROWS_BLOCK) {
            move_by_teams<WHOLE_BLOCK, WIDE>(args, slots_per_thread, ROWS_BLOCK, group);
        } else if (kind == ROWS_WARP) {
            move_by_teams<WARP_THREADS, WIDE>(args, WARP_SLOTS, ROWS_WARP, group);
        } else if (kind == ROWS_LANES) {
            move_by_teams<FEW_LANES, WIDE>(args, LANES_SLOTS, ROWS_LANES, group);
        } else {
            move_by_threads<WIDE>(args, group);
        }
        __syncthreads();
    }
}

TABLE_KERNELS(move_mixed, move_args, WHOLE_BLOCK, TABLE_BLOCK, WARP_SLOTS, WARP_SLOTS,
              move_mixed_classes, ROWS_BLOCK)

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

/* The second step for hubs: each block finds the best choice in its share of a hub's table, and the
 * last block to finish combines those and records the move. */
template <bool WIDE>
DEVICE void choose_for_hubs(const move_args &args) {
    const row_lists &lists = args.lists;
    int64_t gain = 0;
    for_each_team_item<WHOLE_BLOCK>(lists.counts->chunks, [&](int64_t index, bool) {
        hub_chunk *chunk = &lists.chunks[index];
        const hub_chunk *first = chunk - chunk->part;
        mover who = mover_load(&args.graph, &args.state, chunk->row);
        mover_score_staying(&who, &args.step, first->own_weight,
                            lists.offsets[chunk->row + 1] - lists.offsets[chunk->row]);
        choice best = choose_from<WHOLE_BLOCK>(args, who, hub_table_share<WIDE>(lists, *chunk));
        if (!arrives_last(chunk, best)) {
            return;
        }
        for (int64_t part = threadIdx.x; part < chunk->parts; part += blockDim.x) {
            choice other = {__ldcg(&first[part].best.score), __ldcg(&first[part].best.label)};
            best = choice_better(best, other, args.step.salt);
        }
        best = team_best<WHOLE_BLOCK>(best, args.step.salt);
        record_decision(args, who, best, chunk->item, threadIdx.x == 0, &gain);
    });
    publish_sum(args.gain, gain);
}

SHAPED_KERNEL(move_hub_choose_32, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    choose_for_hubs<false>(args);
}

SHAPED_KERNEL(move_hub_choose_64, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    choose_for_hubs<true>(args);
}

SHAPED_KERNEL(move_hub_activate, move_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    for_each_team_item<WHOLE_BLOCK>(args.lists.counts->chunks, [&](int64_t index, bool) {
        const hub_chunk &chunk = args.lists.chunks[index];
        activate_neighbours<WHOLE_BLOCK>(args, chunk_range(args.lists, chunk),
                                         args.moves[chunk.item].target);
    });
}
