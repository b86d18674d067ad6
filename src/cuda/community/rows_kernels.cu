/* Sorts rows into classes by their length. */
#include "cuda/community/rows.cuh"

DEVICE int class_of(const row_lists &lists, int64_t length) {
    int kind = 0;
    while (kind < ROWS_HUB && length > lists.longest[kind]) {
        kind++;
    }
    return kind;
}

KERNEL(classify_rows, row_lists) {
    int counts[ROW_CLASSES] = {};
    FOR_EACH_ITEM(row, args.rows) {
        int64_t length = args.offsets[row + 1] - args.offsets[row];
        int kind = length > 0 ? class_of(args, length) : -1;
        args.classes[row] = (uint8_t)(kind + 1);
        for (int counted = 0; counted < ROW_CLASSES; counted++) {
            counts[counted] += kind == counted;
        }
        if (kind == ROWS_HUB) {
            atomic_add64(&args.counts->chunks, divide_up(length, args.chunk_entries));
            atomic_add64(&args.counts->slots, hub_slots(length, args.label_count));
        }
    }
    for (int kind = 0; kind < ROW_CLASSES; kind++) {
        publish_sum(&args.counts->rows[kind], counts[kind]);
    }
}

KERNEL(list_all_rows, row_lists) {
    list_rows(args, args.counts, [](int64_t) { return UINT64_MAX; });
}
