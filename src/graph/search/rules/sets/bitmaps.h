/* The bitmap filter, for the unweighted metrics of sets on rows with few enough columns.
 *
 * Each column has a bitmap with a bit for each row, which is set if the row lacks the column. A
 * thread adds up the bitmaps of a query's columns for a strip of rows at once, in bit-sliced
 * counters with carry-save adders (Harley and Seal). So a word's 32 pairs cost about three logical
 * instructions for each of the query's columns, however wide the rows are.
 *
 * The query's bound and the strip's smallest row give the most columns that a listed row can lack.
 * The counters start that far below their overflow, so a carry out of the top digit rejects a row,
 * and the strip is left as soon as all its rows are rejected. The count of any other row is the
 * very sum of the pair function, so this filter emits finished keys, and only those within the
 * bound. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/dense_filter.h"
#include "graph/search/rules/estimate.h"

#include <stddef.h>

enum {
    WORD_ROWS = 32,
    /* One round of carry-save additions takes this many bitmaps, and changes three digits. */
    GROUP_COLUMNS = 8,
    /* Counters have one of two widths, since each digit costs instructions and registers. */
    FEW_DIGITS = 7,
    MOST_DIGITS = 16,
    MOST_BITMAP_COLUMNS = (1 << MOST_DIGITS) - 1,
    /* A sort key has a position's level, its row's size, and the row in these low bits. */
    KEY_ROW_BITS = 31,
    KEY_LEVEL_BITS = 5
};

/* A thread counts a strip of rows at once. A tile's part of one bitmap is one cache line. */
typedef struct bitmap_shape {
    int64_t strip_rows;
    int64_t tile_rows;
} bitmap_shape;

typedef struct size_range {
    int32_t least;
    int32_t most;
} size_range;

/* The rows are scattered, and then sorted by size between successive powers of two. So a prefix
 * that ends at a power of two is a fair sample, and a strip's rows have nearly the same size. */
typedef struct bitmaps {
    bitmap_shape shape;
    int64_t cols;
    uint32_t *words; /* for each tile, a line for each column and one of zeros for padding */
    uint64_t *order; /* the sort key at each position */
    size_range *strip_sizes;
} bitmaps;

RULE int64_t keyed_row(uint64_t key) {
    return (int64_t)(key & ((1U << KEY_ROW_BITS) - 1));
}

RULE int32_t keyed_size(uint64_t key) {
    return (int32_t)(key >> KEY_ROW_BITS & MOST_BITMAP_COLUMNS);
}

RULE uint32_t *bitmap_word(const bitmaps *index, int64_t position, int64_t col) {
    int64_t tile_rows = index->shape.tile_rows;
    int64_t line = position / tile_rows * (index->cols + 1) + col;
    return index->words + (line * tile_rows + position % tile_rows) / WORD_ROWS;
}

typedef struct bitmaps_job {
    row_block block;
    int64_t stride;
    int lanes;
    bitmaps index;
} bitmaps_job;

RULE void count_members(const bitmaps_job *job, int64_t row, tally *part) {
    part->sums[0] += job->block.stats[row].count;
}

RULE void key_by_size(const bitmaps_job *job, int64_t position) {
    int64_t row = scattered_row(&job->block, job->stride, position);
    uint64_t level = (uint64_t)bits_for(position + 1);
    uint64_t size = (uint64_t)job->block.stats[row].count;
    job->index.order[position] = (level << MOST_DIGITS | size) << KEY_ROW_BITS | (uint64_t)row;
}

/* Clears a row's bit in the bitmaps of its columns. All bits start set. */
RULE void mark_members(const bitmaps_job *job, int64_t item) {
    int64_t position = item / job->lanes;
    row_view row = row_at(&job->block, keyed_row(job->index.order[position]));
    int32_t *words = (int32_t *)bitmap_word(&job->index, position, 0);
    int64_t line_words = job->index.shape.tile_rows / WORD_ROWS;
    int32_t minus_bit = (int32_t)(0U - (1U << position % WORD_ROWS));
    for (int64_t entry = item % job->lanes; entry < row.count; entry += job->lanes) {
        if (value_at(row.values, entry) != 0) {
            atomic_add32(words + column_at(&row, entry) * line_words, minus_bit);
        }
    }
}

/* Finds the range of a strip's sizes, and clears its part of the line for padding. */
RULE void describe_strip(const bitmaps_job *job, int64_t strip) {
    const bitmaps *index = &job->index;
    int64_t first = strip * index->shape.strip_rows;
    size_range sizes = {MOST_BITMAP_COLUMNS, 0};
    for (int64_t at = first; at < min64(job->block.rows, first + index->shape.strip_rows); at++) {
        sizes.least = (int32_t)min64(sizes.least, keyed_size(index->order[at]));
        sizes.most = (int32_t)max64(sizes.most, keyed_size(index->order[at]));
    }
    index->strip_sizes[strip] = sizes;
    uint32_t *padding = bitmap_word(index, first, index->cols);
    for (int64_t word = 0; word < index->shape.strip_rows / WORD_ROWS; word++) {
        padding[word] = 0;
    }
}

typedef struct __attribute__((aligned(16))) column_group {
    uint16_t cols[GROUP_COLUMNS];
} column_group;

/* What a strip needs to know of a query. */
typedef struct __attribute__((aligned(16))) set_query {
    int64_t first_group;
    int32_t size;
    float slope; /* see least_shared */
} set_query;

/* One stage of a search: the positions from `begin` to `end`, which are not empty. */
typedef struct bitmap_stage {
    candidates held;
    bitmaps index;
    int64_t *offsets; /* of each buffer's groups */
    column_group *groups;
    set_query *queries;
    int64_t begin;
    int64_t end;
} bitmap_stage;

RULE int64_t query_size(const candidates *held, int64_t buffer) {
    return held->queries.stats[buffer_query(held, buffer)].count;
}

RULE void count_column_groups(const bitmap_stage *stage, int64_t buffer) {
    stage->offsets[buffer + 1] = divide_up(query_size(&stage->held, buffer), GROUP_COLUMNS);
}

/* Lists the columns in which a query is not 0, and pads its last group. */
RULE void list_column_groups(const bitmap_stage *stage, int64_t buffer) {
    row_view row = row_at(&stage->held.queries, buffer_query(&stage->held, buffer));
    uint16_t *cols = (uint16_t *)(stage->groups + stage->offsets[buffer]);
    int64_t count = 0;
    for (int64_t entry = 0; entry < row.count; entry++) {
        if (value_at(row.values, entry) != 0) {
            cols[count++] = (uint16_t)column_at(&row, entry);
        }
    }
    while (count % GROUP_COLUMNS != 0) {
        cols[count++] = (uint16_t)stage->index.cols;
    }
}

/* Converts a buffer's bound to its slope. The margin covers the rounding of a value to float32, and
 * that of least_shared. No similarity reaches 2, so an overflowed buffer admits next to nothing. */
RULE void set_slope(const bitmap_stage *stage, int64_t buffer) {
    const candidates *held = &stage->held;
    graph_metric metric = held->how.metric;
    float least = distance_origin(metric, held->how.similarities) - key_score(held->bounds[buffer]);
    least = buffer_overflowed(held, buffer) ? 2 : fminf(2, fmaxf(0, least - 0x1p-19F));
    float divisor = metric == GRAPH_METRIC_JACCARD ? 1 + least : 2;
    set_query query = {stage->offsets[buffer], (int32_t)query_size(held, buffer),
                       metric == GRAPH_METRIC_OVERLAP ? least : least / divisor};
    stage->queries[buffer] = query;
}

/* The fewest columns that a listed row of this size or more shares with the query. For sizes a and
 * b, a similarity of s needs s (a + b) / (1 + s) for jaccard, s (a + b) / 2 for dice, and
 * s min(a, b) for overlap. */
RULE int32_t least_shared(const candidates *held, const set_query *query, int32_t size) {
    int32_t smaller = size < query->size ? size : query->size;
    int32_t whole = held->how.metric == GRAPH_METRIC_OVERLAP ? smaller : query->size + size;
    int32_t least = (int32_t)ceilf(query->slope * (float)whole);
    return least == 0 ? held->wanted.shared_only : least;
}

/* The most of the query's columns that a listed row of the strip lacks. It is negative if the
 * sizes alone rule out every row. */
RULE int32_t allowed_misses(const candidates *held, const set_query *query, size_range sizes) {
    int32_t least = least_shared(held, query, sizes.least);
    return least > sizes.most ? -1 : query->size - least;
}

/* The counters of 32 rows are `count` digits, each a word, which lie `pitch` words apart. */
typedef struct sliced_counters {
    uint32_t *digits;
    int count;
    int pitch;
} sliced_counters;

/* Starts the counters so that they overflow at one more than `allowed`. */
FOLDED_RULE void start_counters(sliced_counters counters, int32_t allowed) {
    for (int digit = 0; digit < counters.count; digit++) {
        counters.digits[(ptrdiff_t)digit * counters.pitch] = ((uint32_t)allowed >> digit & 1) - 1;
    }
}

/* A full adder: adds two bits to a digit, and returns the carry. */
FOLDED_RULE uint32_t add_two(uint32_t *digit, uint32_t a, uint32_t b) {
    uint32_t odd = a ^ b;
    uint32_t carry = (a & b) | (odd & *digit);
    *digit ^= odd;
    return carry;
}

/* Adds a word of each of a group's bitmaps, and returns the rows whose counters overflowed. */
FOLDED_RULE uint32_t add_group(sliced_counters counters, const uint32_t words[GROUP_COLUMNS]) {
    uint32_t *ones = counters.digits;
    uint32_t *twos = ones + counters.pitch;
    uint32_t *fours = twos + counters.pitch;
    uint32_t first = add_two(ones, words[0], words[1]);
    uint32_t low = add_two(twos, first, add_two(ones, words[2], words[3]));
    uint32_t third = add_two(ones, words[4], words[5]);
    uint32_t high = add_two(twos, third, add_two(ones, words[6], words[7]));
    uint32_t carry = add_two(fours, low, high);
    for (int digit = 3; digit < counters.count; digit++) {
        carry = add_two(&counters.digits[(ptrdiff_t)digit * counters.pitch], carry, 0);
    }
    return carry;
}

/* How many more columns a row that was not rejected could have lacked. */
FOLDED_RULE int32_t spare_misses(sliced_counters counters, int bit) {
    uint32_t spare = 0;
    for (int digit = 0; digit < counters.count; digit++) {
        spare |= (~counters.digits[(ptrdiff_t)digit * counters.pitch] >> bit & 1) << digit;
    }
    return (int32_t)spare;
}

/* A bit for each of the 32 positions from `first` that belongs to the stage. */
RULE uint32_t staged_rows(const bitmap_stage *stage, int64_t first) {
    int64_t low = max64(0, stage->begin - first);
    int64_t high = min64(WORD_ROWS, stage->end - first);
    return low < high ? (uint32_t)(((uint64_t)1 << high) - ((uint64_t)1 << low)) : 0;
}

/* Emits the key of the row at a position, if sharing that many columns puts it within the bound. */
RULE void emit_shared(const bitmap_stage *stage, int64_t buffer, const set_query *query,
                      int64_t position, int32_t shared) {
    const candidates *held = &stage->held;
    int64_t row = keyed_row(stage->index.order[position]);
    int32_t size = keyed_size(stage->index.order[position]);
    if (shared < least_shared(held, query, size)) {
        return;
    }
    row_stats own = {(double)query->size, 0, query->size};
    row_stats other = {(double)size, 0, size};
    float value = (float)similarity_value(&held->how, shared, &own, &other);
    uint64_t key = make_key(orient(held->how.similarities, value), held->rows.first + row);
    if (key <= held->bounds[buffer] && may_list(held, buffer_query(held, buffer), row)) {
        int64_t at = atomic_add64(&held->filled[buffer], 1);
        if (at < held->capacity) {
            held->keys[buffer * held->capacity + at] = key;
        }
    }
}
