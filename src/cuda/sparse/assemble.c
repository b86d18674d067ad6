/* Sorts and merges entries into a CSR on the GPU: one radix sort over the bits that rows and
 * columns use, a count of the runs of equal keys, and a pass that merges them. */
#include "cuda/primitives/primitives.h"
#include "cuda/sparse/kernels.h"
#include "cuda/sparse/ops.h"

/* Sorts by key, and counts each tile's merged entries to find where they go. `long_runs` is set if
 * some key occurs three times or more. */
static graph_status sort_and_count(scope *scratch, assemble_args *args, sort_buffers *buffers,
                                   bool *long_runs) {
    graph_context *context = scratch->context;
    sort_order by_key = {.end_bit = bits_for(args->entries.rows) + args->list.col_bits};
    TRY(gpu_sort(scratch, buffers, args->list.count, by_key));
    args->list.keys = buffers->keys;
    args->list.values = buffers->values;
    int64_t tiles = divide_up(args->list.count, RUN_TILE);
    TRY(NEW_ZEROED(scratch, &args->tile_offsets, tiles + 2));
    TRY(LAUNCH(context, &count_runs_kernel, tiles, args));
    TRY(gpu_sum_lengths(scratch, args->tile_offsets, tiles, NULL));
    int64_t found[2];
    TRY(DOWNLOAD(context, &found, args->tile_offsets + tiles));
    args->out.entries = found[0];
    *long_runs = found[1] != 0;
    return context_poll(context);
}

static graph_status write_matrix(scope *keep, assemble_args *args, uint64_t *spare_keys) {
    csr_view *out = &args->out;
    TRY(csr_allocate(keep, out, args->list.values != NULL));
    args->kept_keys = out->entries == args->list.count ? args->list.keys : spare_keys;
    TRY(LAUNCH(keep->context, &merge_runs_kernel, divide_up(args->list.count, RUN_TILE), args));
    return LAUNCH(keep->context, &find_offsets_kernel, out->rows + 1, args);
}

graph_status cuda_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                           csr_view *out) {
    int64_t count = entries->entries * (how.mirror ? 2 : 1);
    sort_buffers buffers;
    TRY(gpu_sort_buffers(scratch, count, entries->values || assembly_makes_values(how), &buffers));
    assemble_args args = {.entries = *entries,
                          .how = how,
                          .list = {buffers.keys, buffers.values, count, bits_for(entries->cols)},
                          .out = {.rows = entries->rows, .cols = entries->cols}};
    TRY(LAUNCH(scratch->context, &make_keys_kernel, count, &args));
    bool long_runs = false;
    TRY(sort_and_count(scratch, &args, &buffers, &long_runs));
    /* Only a sum of three or more values depends on their order. That is rare, so the values are
     * put in order only then: by a sort on the values, and a second, stable sort on the keys. */
    if (long_runs && buffers.values) {
        TRY(gpu_sort(scratch, &buffers, count, (sort_order){.by_values = true, .end_bit = 32}));
        TRY(sort_and_count(scratch, &args, &buffers, &long_runs));
    }
    scope_free(scratch, buffers.spare_values);
    TRY(write_matrix(keep, &args, buffers.spare_keys));
    *out = args.out;
    return GRAPH_OK;
}
