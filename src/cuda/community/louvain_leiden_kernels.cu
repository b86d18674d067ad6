/* One local moving pass of Louvain or Leiden on the GPU, by the rules of rules/louvain_leiden.h.
 *
 * A round begins with next_round, which makes the previous round's moves and lists this round's
 * vertices. Then a kernel for each class of rows decides their moves (for hubs, in hub_kernels.cu).
 * Those kernels only read labels and volumes and only set `active`, so the order of threads cannot
 * change the result. On most small levels, move_mixed does all this for a whole pass. */

#include "cuda/community/decision.cuh"
#include "cuda/community/rows.cuh"

/* Calls visit(item) for each vertex that a round listed. */
template <typename Visit>
DEVICE void for_each_listed(const move_args &args, int round, Visit visit) {
    for (int kind = 0; kind < ROW_CLASSES; kind++) {
        FOR_EACH_ITEM(index, args.counters->rounds[round].rows[kind]) {
            visit(args.lists.starts[kind] + index);
        }
    }
}

DEVICE void review_round(const move_args &args, int round) {
    for_each_listed(args, round, [&](int64_t item) {
        move_review(&args.graph, &args.state, &args.step, &args.proposed, item, args.moves[item]);
    });
}

KERNEL(review_moves, move_args) {
    review_round(args, args.round);
}

KERNEL(mark_vertices, decide_args) {
    FOR_EACH_ITEM(item, args.list.count) {
        args.moving.active[args.list.vertices[item]] = 1;
    }
}

KERNEL(collect_moves, decide_args) {
    const move_args &moving = args.moving;
    for_each_listed(moving, moving.round, [&](int64_t item) {
        listed_move found = {moving.moves[item], 0};
        if (found.made.target != STAY) {
            found.slack = moving.step.review_moves ? moving.proposed.slack[item] : 0;
            args.list.moves[atomic_add64(&moving.counters->outcome.moves, 1)] = found;
        }
    });
}

/* Selects those of ROWS_PER_LISTER vertices that take part in this round, and deactivates them.
 * Returns a byte mask, as list_rows expects. */
DEVICE uint64_t choose_for_round(const move_args &args, int round, int64_t group) {
    uint64_t *word = (uint64_t *)args.active + group;
    uint64_t active = *word;
    if (!args.step.visit_all && active == 0) {
        return 0;
    }
    uint64_t due = 0;
    for (int index = 0; index < ROWS_PER_LISTER; index++) {
        bool now = vertex_round(args.step.salt, group * ROWS_PER_LISTER + index) == round;
        due |= now ? (uint64_t)0xff << 8 * index : 0;
    }
    if (active & due) {
        *word = active & ~due;
    }
    return args.step.visit_all ? due : due & active * 0xff;
}

DEVICE void begin_round(const move_args &args, int round) {
    if (round > 0) {
        for_each_listed(args, round - 1, [&](int64_t item) {
            move_commit(&args.graph, &args.state, &args.step, &args.proposed, item,
                        args.moves[item]);
        });
    }
    if (round < ROUNDS) {
        list_rows(args.lists, &args.counters->rounds[round],
                  [&](int64_t group) { return choose_for_round(args, round, group); });
    }
}

KERNEL(next_round, move_args) {
    begin_round(args, args.round);
}

template <int COUNT, bool WIDE>
DEVICE choice choose_in_registers(const move_args &args, mover *who, entry_range range) {
    neighbor_batch<COUNT, WIDE> row = read_neighbours<WIDE, COUNT>(
        args.graph, args.state.labels, strided_batch{range, 0, 1}, who->vertex, true);
    mover_score_staying(who, (int64_t)row.merge(who->own));
    return consider_all(args, *who, choice_stay(who), row);
}

template <bool WIDE>
DEVICE void move_by_threads(const move_args &args, int round, block_group group) {
    int64_t gain = 0;
    for_each_team_item<1>(
        args.counters->rounds[round].rows[ROWS_THREAD],
        [&](int64_t item, bool valid) {
            mover who = mover_load(&args.graph, &args.state, valid ? args.lists.items[item] : 0);
            entry_range range =
                row_range(args.lists, who.vertex, valid && mover_may_move(&args.state, &who));
            mover_prepare(&who, &args.step, range.length);
            choice best = __all_sync(ALL_LANES, range.length <= BATCH)
                              ? choose_in_registers<BATCH, WIDE>(args, &who, range)
                              : choose_in_registers<THREAD_ROW_ENTRIES, WIDE>(args, &who, range);
            activate_neighbours<1>(args, range,
                                   record_decision(args, who, best, item, valid, &gain));
        },
        group);
    publish_sum(&args.counters->outcome.gain, gain);
}

KERNEL(move_thread_32, move_args) {
    move_by_threads<false>(args, args.round, whole_grid());
}

KERNEL(move_thread_64, move_args) {
    move_by_threads<true>(args, args.round, whole_grid());
}

/* Empties the table, and gives the team's best choice. */
template <int LANES, bool WIDE>
DEVICE choice choose_from(const move_args &args, const mover &who, team_table<WIDE> &table) {
    choice best = choice_stay(&who);
    while (table.claimed_count > 0) {
        neighbor_batch<BATCH, WIDE> candidates = {};
#pragma unroll
        for (int index = 0; index < BATCH; index++) {
            candidates.labels[index] = table.take(&candidates.weights[index]);
        }
        best = consider_all(args, who, best, candidates);
    }
    return team_best<LANES>(best, args.step.salt);
}

/* Each lane has a prepared vertex, and gets its best choice. The team sums their rows one by one.
 */
template <int LANES, bool WIDE>
DEVICE choice choose_row_by_row(const move_args &args, mover *mine, entry_range range,
                                team_table<WIDE> &table) {
    constexpr int WIDTH = TEAM_LANES<LANES>;
    weight_sum<WIDE> my_own_weight = 0;
    choice my_best = {0, STAY};
    for (uint32_t waiting = lanes_where<WIDTH>(range.length > 0); waiting != 0;
         waiting &= waiting - 1) {
        int owner = __ffs(waiting) - 1;
        mover who = {};
        who.vertex = from_lane<WIDTH>(mine->vertex, owner);
        who.own = from_lane<WIDTH>(mine->own, owner);
        weight_sum<WIDE> own_weight =
            gather_neighbours<LANES>(args, who, from_lane<WIDTH>(range, owner), table);
        who.penalty = from_lane<WIDTH>(mine->penalty, owner);
        who.own_cost = from_lane<WIDTH>(mine->own_cost, owner);
        who.loss_share = from_lane<WIDTH>(mine->loss_share, owner);
        mover_score_staying(&who, (int64_t)own_weight);
        choice best = choose_from<LANES>(args, who, table);
        if (lane() % WIDTH == owner) {
            my_own_weight = own_weight;
            my_best = best;
        }
    }
    mover_score_staying(mine, (int64_t)my_own_weight);
    return my_best.label == STAY ? choice_stay(mine) : my_best;
}

template <int LANES>
DEVICE void activate_row_by_row(const move_args &args, entry_range range, int32_t target) {
    constexpr int WIDTH = TEAM_LANES<LANES>;
    for (uint32_t waiting = lanes_where<WIDTH>(target != STAY && args.step.activate); waiting != 0;
         waiting &= waiting - 1) {
        int owner = __ffs(waiting) - 1;
        activate_neighbours<LANES>(args, from_lane<WIDTH>(range, owner),
                                   from_lane<WIDTH>(target, owner));
    }
}

/* What a vertex needs before and after its row is summed costs as much as summing a short row. So
 * a team takes a vertex for each lane, and the lanes do that work side by side. */
template <int LANES, bool WIDE>
DEVICE void move_by_teams(const move_args &args, int entries_per_thread, row_class kind, int round,
                          block_group group) {
    const row_lists &lists = args.lists;
    int64_t count = args.counters->rounds[round].rows[kind];
    if (!block_has_items<LANES>(count, group)) {
        return;
    }
    team_table<WIDE> table = empty_team_table<LANES, WIDE>(entries_per_thread, MOVE_HASH);
    int64_t gain = 0;
    for_each_lane_item<LANES>(
        count,
        [&](int64_t index, bool valid) {
            int64_t item = lists.starts[kind] + index;
            mover who = mover_load(&args.graph, &args.state, valid ? lists.items[item] : 0);
            entry_range range =
                row_range(lists, who.vertex, valid && mover_may_move(&args.state, &who));
            mover_prepare(&who, &args.step, range.length);
            choice best = choose_row_by_row<LANES>(args, &who, range, table);
            bool leader = valid && team_rank<LANES>() < WARP_THREADS;
            activate_row_by_row<LANES>(args, range,
                                       record_decision(args, who, best, item, leader, &gain));
        },
        group);
    publish_sum(&args.counters->outcome.gain, gain);
}

template <int LANES, bool WIDE>
DEVICE void move_one_class(const move_args &args, int entries_per_thread, row_class kind) {
    move_by_teams<LANES, WIDE>(args, entries_per_thread, kind, args.round, whole_grid());
}

static constexpr int MOVE_REGISTERS = 64; /* the most that a block of 1,024 threads may have */
static constexpr int MOVE_LARGE_ENTRIES = 12;
ROW_KERNELS(move, move_args, MOVE_REGISTERS, MOVE_LARGE_ENTRIES, move_one_class)

/* On a small level the kernels are bound by latency, so running the classes side by side takes no
 * longer than one of them. Each class gets a range of the blocks, the slowest class first. */
template <bool WIDE>
DEVICE void move_all_classes(const move_args &args, int round) {
    const uint32_t *sizes = args.class_blocks;
    uint32_t blocks = sizes[ROWS_THREAD] + sizes[ROWS_LANES] + sizes[ROWS_WARP] + sizes[ROWS_BLOCK];
    for (uint32_t block = blockIdx.x; block < blocks; block += gridDim.x) {
        int kind = ROWS_BLOCK;
        block_group group = {block, sizes[kind]};
        while (group.block >= group.blocks) {
            group = {group.block - group.blocks, sizes[--kind]};
        }
        if (kind == ROWS_BLOCK) {
            move_by_teams<WHOLE_BLOCK, WIDE>(args, WARP_ENTRIES, ROWS_BLOCK, round, group);
        } else if (kind == ROWS_WARP) {
            move_by_teams<WARP_THREADS, WIDE>(args, WARP_ENTRIES, ROWS_WARP, round, group);
        } else if (kind == ROWS_LANES) {
            move_by_teams<FEW_LANES, WIDE>(args, LANES_ENTRIES, ROWS_LANES, round, group);
        } else {
            move_by_threads<WIDE>(args, round, group);
        }
        __syncthreads();
    }
}

/* Decides for one round. If no row needs another kernel, it makes a whole pass instead, since a
 * barrier takes less time than a launch. */
template <int LANES, bool WIDE>
DEVICE void move_small_level(const move_args &args, int, row_class) {
    uint32_t *arrivals = &args.counters->arrivals;
    for (int round = args.round;; round++) {
        if (args.whole_pass) {
            begin_round(args, round);
            if (round == ROUNDS) {
                return;
            }
            grid_barrier(arrivals);
        }
        move_all_classes<WIDE>(args, round);
        if (!args.whole_pass) {
            return;
        }
        grid_barrier(arrivals);
        if (args.step.review_moves) {
            review_round(args, round);
            grid_barrier(arrivals);
        }
    }
}

/* It holds the code of four classes, and has too few blocks for occupancy to matter. */
static constexpr int MIXED_REGISTERS = 128;
TABLE_KERNELS(move_mixed, move_args, MIXED_REGISTERS, WHOLE_BLOCK, TABLE_BLOCK, WARP_ENTRIES,
              WARP_ENTRIES, move_small_level, ROWS_BLOCK)
