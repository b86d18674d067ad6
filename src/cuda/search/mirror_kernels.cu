/* The product filter of a mirrored stage, for the widths whose queries stay in registers, and the
 * sorting of its queries. */
#include "cuda/search/mirror.cuh"

/* Up to four steps, 168 registers leave room for a third warp on each scheduler. */
#define MIRRORED_KERNEL(columns, registers)                                                        \
    LEAN_KERNEL(registers, filter_mirrored_##columns, product_args, WARP_THREADS, ANY_BLOCK,       \
                HITS_PER_LANE * sizeof(uint32_t)) {                                                \
        filter_panels<columns / STEP_COLUMNS, mirrored_queries, mirrored_test>(args);              \
    }

MIRRORED_KERNEL(16, 168)
MIRRORED_KERNEL(32, 168)
MIRRORED_KERNEL(48, 168)
MIRRORED_KERNEL(64, 168)
MIRRORED_KERNEL(80, 255)
MIRRORED_KERNEL(96, 255)
MIRRORED_KERNEL(112, 255)
MIRRORED_KERNEL(128, 255)

/* The padding after the last buffer stays at the end. */
KERNEL(key_margins, margins_args) {
    FOR_EACH_ITEM(buffer, round_up(args.stage.held.buffers, PANEL_ROWS)) {
        bool is_padding = buffer >= args.stage.held.buffers;
        args.keys[buffer] =
            is_padding ? UINT32_MAX : float_bits(mirrored_margin(&args.stage, buffer));
        args.buffers[buffer] = (uint32_t)buffer;
    }
}

KERNEL(arrange_by_margins, margins_args) {
    FOR_EACH_ITEM(at, round_up(args.stage.held.buffers, PANEL_ROWS)) {
        int64_t buffer = args.buffers[at];
        args.limits[at] = args.stage.limits[buffer];
        if (buffer < args.stage.held.buffers) {
            args.members[at] = (int32_t)buffer_query(&args.stage.held, buffer);
        }
    }
}
