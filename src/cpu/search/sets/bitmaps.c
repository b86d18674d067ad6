/* The bitmap filter on the CPU. A thread takes many queries through one strip, whose bitmaps then
 * stay in its cache, and each SIMD lane counts one word. */
#include "cpu/search/sets/sets.h"
#include "graph/primitives/host_sort.h"

enum {
    STRIP_WORDS = CPU_STRIP_ROWS / WORD_ROWS,
    /* This many queries repay loading a strip's bitmaps into a core's cache. */
    TASK_QUERIES = 1024
};

typedef struct strip_counters {
    _Alignas(64) uint32_t digits[MOST_DIGITS][STRIP_WORDS];
    uint32_t alive[STRIP_WORDS]; /* the rows that have not been rejected */
} strip_counters;

FOLDED_RULE sliced_counters counters_of(strip_counters *strip, int digits, int word) {
    return (sliced_counters){(uint32_t *)strip->digits + word, digits, STRIP_WORDS};
}

/* Adds a group's bitmaps, and returns whether any row is left. */
FOLDED_RULE bool add_lines(int digits, strip_counters *restrict strip,
                           const uint32_t *restrict lines, const column_group *restrict group) {
    const uint32_t *line[GROUP_COLUMNS];
    for (int at = 0; at < GROUP_COLUMNS; at++) {
        line[at] = lines + (ptrdiff_t)group->cols[at] * STRIP_WORDS;
    }
    uint32_t any = 0;
#pragma GCC unroll 1
    for (int word = 0; word < STRIP_WORDS; word++) {
        const uint32_t words[] = {line[0][word], line[1][word], line[2][word], line[3][word],
                                  line[4][word], line[5][word], line[6][word], line[7][word]};
        strip->alive[word] &= ~add_group(counters_of(strip, digits, word), words);
        any |= strip->alive[word];
    }
    return any != 0;
}

FOLDED_RULE void filter_strip(int digits, const bitmap_stage *stage, int64_t buffer, int64_t first,
                              const uint32_t *lines, int32_t allowed) {
    const set_query *query = &stage->queries[buffer];
    strip_counters strip;
#pragma GCC unroll 1
    for (int word = 0; word < STRIP_WORDS; word++) {
        start_counters(counters_of(&strip, digits, word), allowed);
        strip.alive[word] = UINT32_MAX;
    }
    const column_group *group = stage->groups + query->first_group;
    for (int32_t done = 0; done < query->size; done += GROUP_COLUMNS, group++) {
        if (!add_lines(digits, &strip, lines, group)) {
            return;
        }
    }
    for (int word = 0; word < STRIP_WORDS; word++, first += WORD_ROWS) {
        uint32_t rows = strip.alive[word] ? strip.alive[word] & staged_rows(stage, first) : 0;
        for (; rows != 0; rows &= rows - 1) {
            int32_t spare = spare_misses(counters_of(&strip, digits, word), lowest_bit(rows));
            emit_shared(stage, buffer, query, first + lowest_bit(rows),
                        query->size - allowed + spare);
        }
    }
}

VECTORISED static void filter_strip_for_queries(const bitmap_stage *stage, int64_t strip,
                                                int64_t first_buffer, int64_t end_buffer) {
    int64_t first = strip * CPU_STRIP_ROWS;
    const uint32_t *lines = bitmap_word(&stage->index, first, 0);
    size_range sizes = stage->index.strip_sizes[strip];
    for (int64_t buffer = first_buffer; buffer < end_buffer; buffer++) {
        int32_t allowed = allowed_misses(&stage->held, &stage->queries[buffer], sizes);
        if (allowed >= 1 << FEW_DIGITS) {
            filter_strip(MOST_DIGITS, stage, buffer, first, lines, allowed);
        } else if (allowed >= 0) {
            filter_strip(FEW_DIGITS, stage, buffer, first, lines, allowed);
        }
    }
}

static void keep_best(const candidates *held, int64_t buffer) {
    int64_t count = held->filled[buffer];
    int64_t top = held->wanted.top;
    if (top > 0 && count >= top && count > held->kept[buffer]) {
        held->bounds[buffer] = host_select(held->keys + buffer * held->capacity, count, top);
        count = top;
    }
    held->kept[buffer] = held->filled[buffer] = count;
}

graph_status cpu_filter_bitmaps(graph_context *context, const bitmap_stage *stage) {
    int64_t buffers = stage->held.buffers;
    int64_t first_strip = stage->begin / CPU_STRIP_ROWS;
    int64_t strips = divide_up(stage->end, CPU_STRIP_ROWS) - first_strip;
    int threads = context_threads(context, buffers * strips * ROW_WORK);
    int64_t step = min64(TASK_QUERIES, divide_up(buffers, threads));
    int64_t parts = divide_up(buffers, step);
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(parts *strips, threads)
    for (int64_t task = 0; task < parts * strips; task++) {
        int64_t first = task % parts * step;
        if (!context_cancelled(context)) {
            filter_strip_for_queries(stage, first_strip + task / parts, first,
                                     min64(buffers, first + step));
        }
    }
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(buffers, threads)
    for (int64_t buffer = 0; buffer < buffers; buffer++) {
        if (!buffer_overflowed(&stage->held, buffer)) {
            keep_best(&stage->held, buffer);
        }
    }
    return context_poll(context);
}
