/* Contracts a level on the GPU: sorts the vertices by group, counts each coarse row's entries, and
 * then writes them. The entries are summed in hash tables and never sorted. */
#include "cuda/community/ops.h"
#include "cuda/primitives/primitives.h"
#include "graph/community/thresholds.h"

static const row_kernels KERNELS[] = {ROW_KERNEL_TABLE(contract, 32, hub_write),
                                      ROW_KERNEL_TABLE(contract, 64, hub_write)};

static graph_status join_member_rows(scope *scratch, contract_args *args) {
    graph_context *context = scratch->context;
    member_rows *members = &args->members;
    int64_t vertices = args->fine.vertices;
    int64_t groups = args->coarse.vertices;
    sort_buffers sorted;
    TRY(gpu_sort_buffers(scratch, vertices, false, &sorted));
    members->keys = sorted.keys;
    TRY(LAUNCH(context, &key_members_kernel, vertices, args));
    sort_order by_group = {.low_bit = MEMBER_BITS, .end_bit = MEMBER_BITS + bits_for(groups)};
    TRY(gpu_sort(scratch, &sorted, vertices, by_group));
    members->keys = sorted.keys;
    members->fine_offsets = (int64_t *)sorted.spare_keys;
    TRY(NEW(scratch, &members->offsets, vertices + 1));
    TRY(gpu_fill(context, members->offsets, 0, sizeof *members->offsets));
    TRY(LAUNCH(context, &measure_members_kernel, vertices, args));
    TRY(gpu_sum_lengths(scratch, members->offsets, vertices, NULL));
    TRY(NEW(scratch, &members->first_of_group, groups + 1));
    TRY(NEW(scratch, &members->group_offsets, groups + 1));
    TRY(LAUNCH(context, &measure_groups_kernel, groups + 1, args));
    scope_free(scratch, members->keys);
    return GRAPH_OK;
}

static graph_status sum_groups(graph_context *context, const row_kernels *kernels,
                               const row_counts *totals, const contract_args *args) {
    queued_kernel launches[ROWS_HUB];
    for (row_class kind = 0; kind < ROWS_HUB; kind++) {
        launches[ROWS_LARGE - kind] =
            (queued_kernel){kernels->by_class[kind], totals->rows[kind], class_stream(kind)};
    }
    return launch_side_by_side(context, launches, ROWS_HUB, args, sizeof *args);
}

/* All hubs' tables together could be larger than both levels, so hubs are taken in waves that share
 * one buffer. The first wave is counted last, so that write_hubs can reuse its sums. */
static graph_status count_hubs(scope *scratch, const row_kernels *kernels, const row_counts *totals,
                               contract_args *args) {
    graph_context *context = scratch->context;
    int64_t longest = hub_slots(args->fine.entries, args->coarse.vertices);
    args->wave_slots = 1 + args->fine.entries * THRESHOLD(context, hub_wave_percent) / 100;
    int64_t room = min64(totals->slots, args->wave_slots + longest);
    args->wave_slots = room == totals->slots ? room + 1 : args->wave_slots;
    TRY(rows_new_hub_tables(scratch, room, kernels->wide, &args->lists));
    size_t bytes = (size_t)(room * slot_words(kernels->wide)) * sizeof *args->lists.hub_tables;
    for (int64_t wave = divide_up(totals->slots, args->wave_slots) - 1; wave >= 0; wave--) {
        args->lists.first_slot = wave * args->wave_slots;
        TRY(LAUNCH(context, kernels->by_class[ROWS_HUB], totals->chunks, args));
        TRY(wave > 0 ? gpu_fill(context, args->lists.hub_tables, 0, bytes) : GRAPH_OK);
    }
    return GRAPH_OK;
}

static graph_status write_hubs(graph_context *context, const row_kernels *kernels,
                               const row_counts *totals, contract_args *args) {
    for (int64_t first = 0; first < totals->slots; first += args->wave_slots) {
        args->lists.first_slot = first;
        TRY(LAUNCH(context, kernels->by_class[ROWS_HUB], first > 0 ? totals->chunks : 0, args));
        TRY(LAUNCH(context, kernels->hub_tables, totals->chunks, args));
    }
    return GRAPH_OK;
}

graph_status cuda_contract(scope *scratch, scope *keep, const level *fine,
                           contraction_labels labels, level *coarse) {
    graph_context *context = scratch->context;
    const row_kernels *kernels = &KERNELS[level_is_wide(fine)];
    TRY(NEW_ZEROED(keep, &coarse->offsets, coarse->vertices + 1));
    contract_args args = {
        .fine = *fine, .row_labels = labels.rows, .labels = labels.cols, .coarse = *coarse};
    TRY(join_member_rows(scratch, &args));
    args.lists = (row_lists){.offsets = args.members.group_offsets,
                             .rows = coarse->vertices,
                             .label_count = coarse->vertices};
    row_counts totals;
    TRY(rows_classify(scratch, kernels, &args.lists, &totals));
    TRY(gpu_fill(context, args.lists.counts, 0, sizeof *args.lists.counts));
    TRY(LAUNCH(context, &list_all_rows_kernel, divide_up(coarse->vertices, ROWS_PER_LISTER),
               &args.lists));
    TRY(sum_groups(context, kernels, &totals, &args));
    TRY(count_hubs(scratch, kernels, &totals, &args));
    TRY(gpu_sum_lengths(scratch, coarse->offsets, coarse->vertices, &coarse->entries));
    TRY(level_new_entries(keep, coarse));
    args.coarse = *coarse;
    TRY(sum_groups(context, kernels, &totals, &args));
    return write_hubs(context, kernels, &totals, &args);
}
