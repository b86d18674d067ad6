/* Contracts a level on the GPU. A team of threads sums the rows of one group's members by label.
 * Each kernel runs twice, to count and then to write, so that the result is allocated exactly. */
#include "cuda/sparse/csr_entries.cuh"

#include "cuda/community/neighbor_batch.cuh"

KERNEL(key_members, contract_args) {
    FOR_EACH_ITEM(vertex, args.fine.vertices) {
        args.members.keys[vertex] =
            entry_key(MEMBER_BITS, args.row_labels[vertex], (int32_t)vertex);
    }
}

KERNEL(measure_members, contract_args) {
    FOR_EACH_ITEM(member, args.fine.vertices) {
        const int64_t *row = args.fine.offsets + key_col(MEMBER_BITS, args.members.keys[member]);
        args.members.fine_offsets[member] = row[0];
        args.members.offsets[member + 1] = row[1] - row[0];
    }
}

KERNEL(measure_groups, contract_args) {
    const member_rows &members = args.members;
    FOR_EACH_ITEM(group, args.coarse.vertices + 1) {
        int64_t first = lower_bound(members.keys, args.fine.vertices,
                                    entry_key(MEMBER_BITS, (int32_t)group, 0));
        members.first_of_group[group] = (int32_t)first;
        members.group_offsets[group] = members.offsets[first];
    }
}

/* Up to COUNT consecutive positions of a joined row, as entries of the fine level. */
template <int COUNT>
struct joined_batch {
    int64_t entries[COUNT];
    int length;

    /* The positions lie within the members `low` to `high`. */
    __device__ joined_batch(const member_rows &members, entry_range range, int32_t low,
                            int32_t high)
        : length(range.length) {
        int32_t member = row_of(members.offsets, low, high, range.begin);
#pragma unroll
        for (int index = 0; index < COUNT; index++) {
            entries[index] = 0;
            if (index < length) {
                int64_t position = range.begin + index;
                /* The next member has the position, unless its row is empty. */
                if (members.offsets[member + 1] <= position &&
                    members.offsets[++member + 1] <= position) {
                    member = row_of(members.offsets, member, high, position);
                }
                entries[index] = members.fine_offsets[member] + position - members.offsets[member];
            }
        }
    }

    template <typename T>
    __device__ T load(const T *values, int index, T otherwise) const {
        return index < length ? values[entries[index]] : otherwise;
    }
};

template <bool WIDE, int COUNT>
DEVICE neighbor_batch<COUNT, WIDE> read_members(const contract_args &args, entry_range range,
                                                int32_t low, int32_t high, bool weigh) {
    constexpr int32_t NO_VERTEX = -1;
    return read_neighbours<WIDE, COUNT>(args.fine, args.labels,
                                        joined_batch<COUNT>(args.members, range, low, high),
                                        NO_VERTEX, weigh);
}

DEVICE void write_entry(const level &coarse, int64_t entry, int32_t label, int64_t weight) {
    coarse.indices[entry] = label;
    level_set_weight(&coarse, entry, weight);
}

template <bool WIDE>
DEVICE void contract_by_threads(const contract_args &args) {
    const int32_t *first_of_group = args.members.first_of_group;
    bool writing = args.coarse.indices != nullptr;
    FOR_EACH_ITEM(item, args.lists.counts->rows[ROWS_THREAD]) {
        int32_t group = args.lists.items[item];
        auto row = read_members<WIDE, THREAD_ROW_ENTRIES>(args, row_range(args.lists, group, true),
                                                          first_of_group[group],
                                                          first_of_group[group + 1] - 1, writing);
        row.merge(group);
        int64_t entry = writing ? args.coarse.offsets[group] : 0;
#pragma unroll
        for (int index = 0; index < THREAD_ROW_ENTRIES; index++) {
            if (writing && row.labels[index] != STAY) {
                write_entry(args.coarse, entry, row.labels[index], (int64_t)row.weights[index]);
            }
            entry += row.labels[index] != STAY;
        }
        if (!writing) {
            args.coarse.offsets[group + 1] = entry;
        }
    }
}

KERNEL(contract_thread_32, contract_args) {
    contract_by_threads<false>(args);
}

KERNEL(contract_thread_64, contract_args) {
    contract_by_threads<true>(args);
}

/* Sums a range of a group's joined row, which lies within the members `low` to `high`. A thread
 * takes runs of consecutive positions, so that one search for a member serves a whole batch. */
template <int LANES, bool WIDE>
DEVICE void gather_members(const contract_args &args, int32_t group, entry_range range, int32_t low,
                           int32_t high, bool weigh, team_table<WIDE> &table) {
    int size = team_size<LANES>();
    int share = (range.length + size - 1) / size;
    for (int done = 0; done < share; done += BATCH) {
        int run = min(BATCH, share - done);
        int first = done * size + team_rank<LANES>() * run;
        if (first < range.length) {
            entry_range mine = {range.begin + first, min(run, range.length - first)};
            read_members<WIDE, BATCH>(args, mine, low, high, weigh).add_to(table, group, weigh);
        }
    }
}

template <int LANES, bool WIDE>
DEVICE void contract_by_teams(const contract_args &args, int entries_per_thread, row_class kind) {
    const row_lists &lists = args.lists;
    const int32_t *first_of_group = args.members.first_of_group;
    bool writing = args.coarse.indices != nullptr;
    team_table<WIDE> table = empty_team_table<LANES, WIDE>(entries_per_thread, CONTRACTION_HASH);
    for_each_team_item<LANES>(lists.counts->rows[kind], [&](int64_t index, bool valid) {
        int32_t group = valid ? lists.items[lists.starts[kind] + index] : 0;
        int64_t entry = writing ? args.coarse.offsets[group] : 0;
        gather_members<LANES>(args, group, row_range(lists, group, valid), first_of_group[group],
                              first_of_group[group + 1] - 1, writing, table);
        entry += team_sum_before<LANES>(table.claimed_count);
        for (; table.claimed_count > 0; entry++) {
            weight_sum<WIDE> sum = 0;
            int32_t label = table.take(&sum);
            if (writing) {
                write_entry(args.coarse, entry, label, (int64_t)sum);
            }
        }
        if (!writing && valid && team_rank<LANES>() == team_size<LANES>() - 1) {
            args.coarse.offsets[group + 1] = entry;
        }
        team_sync<LANES>();
    });
}

/* This takes nearly all of Hopper's shared memory, and keeps the hubs' tables few. */
static constexpr int CONTRACT_LARGE_ENTRIES = 16;
ROW_KERNELS(contract, contract_args, SUMMING_REGISTERS, CONTRACT_LARGE_ENTRIES, contract_by_teams)

DEVICE bool is_in_wave(const contract_args &args, const hub_chunk &chunk) {
    int64_t slot = chunk.table - args.lists.first_slot;
    return slot >= 0 && slot < args.wave_slots;
}

/* Sums each chunk of this wave's hubs in shared memory, and adds that to its hub's table. */
template <int LANES, bool WIDE>
DEVICE void gather_hubs(const contract_args &args, int entries_per_thread, row_class) {
    const row_lists &lists = args.lists;
    const member_rows &members = args.members;
    team_table<WIDE> table = empty_team_table<LANES, WIDE>(entries_per_thread, CONTRACTION_HASH);
    for_each_team_item<LANES>(lists.counts->chunks, [&](int64_t index, bool) {
        const hub_chunk &chunk = lists.chunks[index];
        if (!is_in_wave(args, chunk)) {
            return;
        }
        entry_range range = chunk_range(lists, chunk);
        int32_t high = members.first_of_group[chunk.row + 1] - 1;
        int32_t low = row_of(members.offsets, members.first_of_group[chunk.row], high, range.begin);
        high = row_of(members.offsets, low, high, range.begin + range.length - 1);
        gather_members<LANES>(args, chunk.row, range, low, high, true, table);
        __syncthreads();
        int added = flush_to_hub(table, hub_table<WIDE>(lists, chunk, CONTRACTION_HASH));
        if (!args.coarse.indices) {
            publish_sum(&args.coarse.offsets[chunk.row + 1], added);
        }
    });
}

HUB_KERNELS(contract, contract_args, gather_hubs)

/* Each block writes its part of a hub's table. Its warps reserve entries with an atomic add. */
template <bool WIDE>
DEVICE void write_hubs(const contract_args &args) {
    const row_lists &lists = args.lists;
    for_each_team_item<WHOLE_BLOCK>(lists.counts->chunks, [&](int64_t index, bool) {
        hub_chunk *chunk = &lists.chunks[index];
        if (!is_in_wave(args, *chunk)) {
            return;
        }
        label_table<WIDE> share = hub_table_share<WIDE>(lists, *chunk);
        int used = 0;
        for (uint32_t slot = threadIdx.x; slot < share.slots; slot += blockDim.x) {
            used += share.is_used(slot);
        }
        int through = warp_prefix_sum(used);
        int64_t place = lane() == WARP_THREADS - 1 && through > 0
                            ? atomic_add64(&chunk[-chunk->part].counter, through)
                            : 0;
        place = __shfl_sync(ALL_LANES, place, WARP_THREADS - 1) + through - used;
        int64_t entry = args.coarse.offsets[chunk->row] + place;
        for (uint32_t slot = threadIdx.x; slot < share.slots; slot += blockDim.x) {
            weight_sum<WIDE> sum = 0;
            int32_t label = share.take(slot, &sum);
            if (label != STAY) {
                write_entry(args.coarse, entry++, label, (int64_t)sum);
            }
        }
    });
}

SHAPED_KERNEL(contract_hub_write_32, contract_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    write_hubs<false>(args);
}

SHAPED_KERNEL(contract_hub_write_64, contract_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    write_hubs<true>(args);
}
