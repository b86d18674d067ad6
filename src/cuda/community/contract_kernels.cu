/* Contracts a level on the GPU. A team of threads sums the rows of one group's members by label.
 * Each kernel runs twice, to count and then to write, so that the result is allocated exactly. */
#include "cuda/sparse/csr_entries.cuh"

#include "cuda/community/label_table.cuh"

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

/* Sums a range of a group's joined row, which lies within the members `low` to `high`. Returns the
 * number of labels that this thread added to the table. */
template <int LANES, bool WIDE>
DEVICE int gather_members(const contract_args &args, int32_t group, entry_range range, int32_t low,
                          int32_t high, bool weigh, const label_table<WIDE> &table) {
    const member_rows &members = args.members;
    auto entry_at = [&](int64_t position) {
        int32_t member = row_of(members.offsets, low, high, position);
        return members.fine_offsets[member] + position - members.offsets[member];
    };
    constexpr int32_t NO_VERTEX = -1;
    return gather<LANES>(args.fine, args.labels, range, entry_at, NO_VERTEX, group, weigh, table)
        .new_labels;
}

template <int LANES, bool WIDE>
DEVICE int count_my_slots(const label_table<WIDE> &table) {
    int used = 0;
    for (uint32_t slot = team_rank<LANES>(); slot < table.slots; slot += team_size<LANES>()) {
        used += table.is_used(slot);
    }
    return used;
}

/* Empties this thread's slots, and writes them from `entry` on unless this run only counts. */
template <int LANES, bool WIDE>
DEVICE void write_my_slots(const level &coarse, const label_table<WIDE> &table, int64_t entry) {
    for (uint32_t slot = team_rank<LANES>(); slot < table.slots; slot += team_size<LANES>()) {
        weight_sum<WIDE> sum = 0;
        int32_t label = table.take(slot, &sum);
        if (label != STAY && coarse.indices) {
            coarse.indices[entry] = label;
            level_set_weight(&coarse, entry++, (int64_t)sum);
        }
    }
}

template <int LANES, bool WIDE>
DEVICE void contract_by_teams(const contract_args &args, int slots_per_thread, row_class kind) {
    const row_lists &lists = args.lists;
    const int32_t *first_of_group = args.members.first_of_group;
    bool writing = args.coarse.indices != nullptr;
    label_table<WIDE> whole = team_table<LANES, WIDE>(slots_per_thread, CONTRACTION_HASH);
    for_each_team_item<LANES>(lists.counts->rows[kind], [&](int64_t index, bool valid) {
        int32_t group = valid ? lists.items[lists.starts[kind] + index] : 0;
        entry_range range = row_range(lists, group, valid);
        label_table<WIDE> table = whole.fitted(range.length, lists.label_count);
        int length =
            team_sum<LANES>(gather_members<LANES>(args, group, range, first_of_group[group],
                                                  first_of_group[group + 1] - 1, writing, table));
        int64_t entry = 0;
        if (writing) {
            entry =
                args.coarse.offsets[group] + team_sum_before<LANES>(count_my_slots<LANES>(table));
        } else if (valid && team_rank<LANES>() == 0) {
            args.coarse.offsets[group + 1] = length;
        }
        write_my_slots<LANES>(args.coarse, table, entry);
        team_sync<LANES>();
    });
}

DEVICE bool is_in_wave(const contract_args &args, const hub_chunk &chunk) {
    int64_t slot = chunk.table - args.lists.first_slot;
    return slot >= 0 && slot < args.wave_slots;
}

/* Sums each chunk of this wave's hubs in shared memory, and adds that to its hub's table. */
template <int LANES, bool WIDE>
DEVICE void gather_hubs(const contract_args &args, int slots_per_thread, row_class) {
    const row_lists &lists = args.lists;
    const member_rows &members = args.members;
    label_table<WIDE> whole = team_table<LANES, WIDE>(slots_per_thread, CONTRACTION_HASH);
    for_each_team_item<LANES>(lists.counts->chunks, [&](int64_t index, bool) {
        const hub_chunk &chunk = lists.chunks[index];
        if (!is_in_wave(args, chunk)) {
            return;
        }
        entry_range range = chunk_range(lists, chunk);
        int32_t high = members.first_of_group[chunk.row + 1] - 1;
        int32_t low = row_of(members.offsets, members.first_of_group[chunk.row], high, range.begin);
        high = row_of(members.offsets, low, high, range.begin + range.length - 1);
        label_table<WIDE> table = whole.fitted(range.length, lists.label_count);
        gather_members<LANES>(args, chunk.row, range, low, high, true, table);
        __syncthreads();
        int added = flush_to_hub(table, hub_table<WIDE>(lists, chunk, CONTRACTION_HASH));
        if (!args.coarse.indices) {
            publish_sum(&args.coarse.offsets[chunk.row + 1], added);
        }
    });
}

ROW_KERNELS(contract, contract_args, contract_by_teams, gather_hubs)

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
        int used = count_my_slots<WHOLE_BLOCK>(share);
        int through = warp_prefix_sum(used);
        int64_t place = lane() == WARP_THREADS - 1 && through > 0
                            ? atomic_add64(&chunk[-chunk->part].counter, through)
                            : 0;
        place = __shfl_sync(ALL_LANES, place, WARP_THREADS - 1) + through - used;
        write_my_slots<WHOLE_BLOCK>(args.coarse, share, args.coarse.offsets[chunk->row] + place);
    });
}

SHAPED_KERNEL(contract_hub_write_32, contract_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    write_hubs<false>(args);
}

SHAPED_KERNEL(contract_hub_write_64, contract_args, WHOLE_BLOCK, TABLE_BLOCK, 0) {
    write_hubs<true>(args);
}
