/* The direct filters on the CPU, which sum a metric's own terms in float32. Four queries and a
 * panel of rows are summed at a time, in SIMD registers. */
#include "cpu/search/ops.h"

enum {
    GROUP_QUERIES = 4,
    SPAN_ROWS = 16 * PANEL_ROWS
};

/* Filters the panel of rows at `position` for the four queries from `buffer` on. */
FOLDED_RULE void filter_group(filter_kind kind, const dense_stage *stage, int64_t buffer,
                              int64_t position) {
    int64_t width = stage->rows.width;
    const float *rows = (const float *)stage->rows.values + position * width;
    const float *queries = (const float *)stage->queries.values +
                           buffer / PANEL_ROWS * PANEL_ROWS * width + buffer % PANEL_ROWS;
    float sums[GROUP_QUERIES][PANEL_ROWS];
    for (int query = 0; query < GROUP_QUERIES; query++) {
        memcpy(sums[query], stage->rows.biases + position, sizeof sums[query]);
    }
    float limits[GROUP_QUERIES];
    memcpy(limits, stage->limits + buffer, sizeof limits);
    float p = direct_power(&stage->held.how);
    for (int64_t col = 0; col < width; col++, rows += PANEL_ROWS, queries += PANEL_ROWS) {
        float weight = stage->rows.weights[col];
#pragma GCC unroll 4
        for (int query = 0; query < GROUP_QUERIES; query++) {
#pragma omp simd
            for (int row = 0; row < PANEL_ROWS; row++) {
                sums[query][row] = add_direct(kind, sums[query][row], queries[query], rows[row],
                                              weight, limits[query], p);
            }
        }
    }
    for (int query = 0; query < GROUP_QUERIES; query++) {
        float limit = largest_sum(kind, limits[query]);
        uint32_t low = 0;
        uint32_t high = 0;
#pragma omp simd reduction(| : low, high)
        for (int row = 0; row < PANEL_ROWS / 2; row++) {
            low |= (uint32_t) !(sums[query][row] > limit) << row;
            high |= (uint32_t) !(sums[query][PANEL_ROWS / 2 + row] > limit) << row;
        }
        if (buffer + query < stage->held.buffers) {
            cpu_emit_panel(stage, buffer + query, position, (uint64_t)high << 32 | low);
        }
    }
}

/* Filters a panel of rows for a panel of queries. The switch makes `kind` a constant. */
VECTORISED static void filter_panels(const dense_stage *stage, int64_t first_buffer,
                                     int64_t position) {
    int64_t end = min64(stage->held.buffers, first_buffer + PANEL_ROWS);
    for (int64_t buffer = first_buffer; buffer < end; buffer += GROUP_QUERIES) {
        switch (stage->kind) {
#define X(kind)                                                                                    \
    case kind:                                                                                     \
        filter_group(kind, stage, buffer, position);                                               \
        break;
            DIRECT_FILTERS(X)
#undef X
        default:
            break;
        }
    }
}

graph_status cpu_filter_direct(graph_context *context, const dense_stage *stage) {
    int64_t rows = stage->end - stage->begin;
    int64_t panels = divide_up(stage->held.buffers, PANEL_ROWS);
    int threads = context_threads(context, stage->held.buffers * rows);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t item = 0; item < panels * divide_up(rows, SPAN_ROWS); item++) {
        int64_t begin = stage->begin + item / panels * SPAN_ROWS;
        int64_t end = context_cancelled(context) ? begin : min64(stage->end, begin + SPAN_ROWS);
        for (int64_t position = begin; position < end; position += PANEL_ROWS) {
            if (tile_is_near(stage, item % panels * PANEL_ROWS, position)) {
                filter_panels(stage, item % panels * PANEL_ROWS, position);
            }
        }
    }
    return context_poll(context);
}
