/* An inverted index of sparse rows, cut into tiles whose accumulators fit shared memory or a cache.
 *
 * A tile's postings are hashed into buckets by column, so the index grows with the entries and not
 * with the columns. A bucket is heavy if it holds a large fraction of the tile's rows, and each
 * tier sets one such fraction. Heavy buckets hold most of the work. For products of unit rows, a
 * query skips them when its bound allows, and the Cauchy-Schwarz inequality bounds what they would
 * have added by the two rows' norms over those buckets. */
#pragma once

#include "graph/search/rules/estimate.h"

enum {
    ACCUMULATOR_BITS = 14,
    MOST_TILE_ROWS = 1 << ACCUMULATOR_BITS,
    TAG_BITS = 32 - ACCUMULATOR_BITS,
    /* A bucket is heavy at tier 0 from 1/16 of the rows, and at each later tier from half that. */
    HEAVY_TIERS = 4,
    HEAVIEST_SHIFT = 4
};

typedef struct __attribute__((aligned(8))) posting {
    uint32_t place; /* the column's tag in the high bits, and the row within its tile in the low */
    float value;    /* from posted_value */
} posting;

/* What bounds the scores of the rows that share no column with a query. Both start at 0. */
typedef struct row_extremes {
    int64_t least_size; /* INT64_MAX minus the bits of the least row_stats.size */
    int64_t unequal;    /* 1 unless all rows have the same stats, as one-hot rows do */
} row_extremes;

typedef struct postings {
    int64_t tile_rows;
    int64_t tiles;
    int column_bits;
    int tag_bits;     /* the low bits of a hashed column; the rest are its bucket */
    int64_t *offsets; /* of each tile's buckets */
    posting *entries;
    float *own_terms;
    row_extremes *extremes;
    /* Both are NULL unless the metric can skip buckets. */
    float *heavy_lengths; /* each row's norm over the heavy buckets, for each tier */
    int64_t *heaviest;    /* the float bits of the largest such norm, for each tile and tier */
} postings;

typedef struct bucket_address {
    int64_t at; /* in `offsets` */
    uint32_t tag;
} bucket_address;

RULE bucket_address find_bucket(const postings *index, int64_t tile, int32_t col) {
    uint32_t hashed = (uint32_t)col * 0x9e3779b1U & ((1U << index->column_bits) - 1);
    bucket_address bucket = {(tile << (index->column_bits - index->tag_bits)) +
                                 (hashed >> index->tag_bits),
                             (hashed & ((1U << index->tag_bits) - 1)) << ACCUMULATOR_BITS};
    return bucket;
}

/* On a CPU, prefetches the bucket offsets of row `at`, if there is one, since a tile's offsets do
 * not fit a core's own cache. Unless it is inlined, GCC drops it as a function without effect. */
FOLDED_RULE void prefetch_buckets(const postings *index, int64_t tile, const row_block *block,
                                  int64_t at) {
#ifndef __CUDA_ARCH__
    if (at < block->rows) {
        row_view row = row_at(block, at);
        for (int64_t entry = 0; entry < row.count; entry++) {
            __builtin_prefetch(
                &index->offsets[find_bucket(index, tile, column_at(&row, entry)).at]);
        }
    }
#endif
}

RULE bool can_skip_buckets(const comparison *how) {
    return sums_products(how) &&
           (!reads_own_terms(how->metric) || how->metric == GRAPH_METRIC_TANIMOTO);
}

/* The shortest bucket that is heavy at a tier. */
RULE int64_t heavy_postings(const postings *index, int tier) {
    return (index->tile_rows >> (HEAVIEST_SHIFT + tier)) + 2;
}

RULE bool value_counts(const comparison *how, float value, int32_t col) {
    return value != 0 && weight_at(how, col) != 0;
}

/* Builds the index. With several lanes to a row (a GPU), an item is one lane. With one lane (a
 * CPU), an item is a whole tile, whose buckets no other item touches. That avoids atomic additions,
 * which would make a core wait for each cache miss in turn. */
typedef struct index_job {
    comparison how;
    row_block block;
    postings index;
    int lanes;
} index_job;

RULE int64_t rows_of_item(const index_job *job) {
    return job->lanes == 1 ? job->index.tile_rows : 1;
}

/* Increments an offset, and returns its old value. */
RULE int64_t advance_offset(const index_job *job, int64_t at) {
    return job->lanes == 1 ? job->index.offsets[at]++ : atomic_add64(&job->index.offsets[at], 1);
}

/* One pass of a counting sort. Bucket b is counted in offsets[b + 2], so the prefix sum leaves its
 * start in offsets[b + 1]. Placing its postings advances that to the start of bucket b + 1. */
FOLDED_RULE void index_item(const index_job *shared, int64_t item, bool places) {
    const index_job own = *shared; /* a copy, which stores to the offsets cannot alias */
    const index_job *job = &own;
    const comparison *how = &job->how;
    int64_t first = item / job->lanes * rows_of_item(job);
    int64_t end = min64(job->block.rows, first + rows_of_item(job));
    int64_t tile = first / job->index.tile_rows;
    int64_t lane = item % job->lanes;
    for (int64_t at = first; at < end; at++) {
        row_view row = row_at(&job->block, at);
        double factor = unit_factor(how, &job->block.stats[at]);
        prefetch_buckets(&job->index, tile, &job->block, at + 1);
        for (int64_t entry = lane; entry < row.count; entry += job->lanes) {
            int32_t col = column_at(&row, entry);
            float value = value_at(row.values, entry);
            if (!value_counts(how, value, col)) {
                continue;
            }
            bucket_address bucket = find_bucket(&job->index, tile, col);
            int64_t place = advance_offset(job, bucket.at + (places ? 1 : 2));
            if (places) {
                posting placed = {bucket.tag | (uint32_t)(at - tile * job->index.tile_rows),
                                  posted_value(how, value, col, factor)};
                job->index.entries[place] = placed;
            }
        }
    }
}

RULE void count_postings(const index_job *job, int64_t item) {
    index_item(job, item, false);
}

RULE void place_postings(const index_job *job, int64_t item) {
    index_item(job, item, true);
}

/* Adds a unit row's value to its squares over the heavy buckets of each tier. */
RULE void add_heavy(const postings *index, int64_t bucket_length, float value, float *squares) {
    for (int tier = 0; tier < HEAVY_TIERS; tier++) {
        squares[tier] += bucket_length >= heavy_postings(index, tier) ? value * value : 0;
    }
}

/* An upper bound on a norm, whatever the order in which float32 summed its `count` squares. */
RULE float heavy_length(float square, int64_t count) {
    return sqrtf(square) * (1 + 0x1p-22F * (float)(count + 4));
}

/* Computes a row's own term, and its norms over the heavy buckets. */
RULE void weigh_indexed_row(const index_job *job, int64_t at) {
    const postings *index = &job->index;
    const row_stats *stats = &job->block.stats[at];
    index->own_terms[at] = own_term(&job->how, stats);
    const row_stats *first = job->block.stats;
    atomic_max64(&index->extremes->least_size, INT64_MAX - (int64_t)double_bits(fabs(stats->size)));
    atomic_max64(&index->extremes->unequal, stats->size != first->size ||
                                                stats->total != first->total ||
                                                stats->count != first->count);
    if (!index->heavy_lengths) {
        return;
    }
    int64_t tile = at / index->tile_rows;
    row_view row = row_at(&job->block, at);
    double factor = unit_factor(&job->how, stats);
    float squares[HEAVY_TIERS] = {0};
    prefetch_buckets(index, tile, &job->block, at + 1);
    for (int64_t entry = 0; entry < row.count; entry++) {
        int32_t col = column_at(&row, entry);
        const int64_t *ends = &index->offsets[find_bucket(index, tile, col).at];
        add_heavy(index, ends[1] - ends[0],
                  unit_value(&job->how, value_at(row.values, entry), col, factor), squares);
    }
    for (int tier = 0; tier < HEAVY_TIERS; tier++) {
        float length = heavy_length(squares[tier], stats->count);
        index->heavy_lengths[at * HEAVY_TIERS + tier] = length;
        atomic_max64(&index->heaviest[tile * HEAVY_TIERS + tier], float_bits(length));
    }
}

/* The posting list of one query entry in a tile: those postings of a bucket that have its tag. */
typedef struct posting_list {
    int64_t begin;
    int64_t length;
    uint32_t tag;
    int32_t col;
    float value; /* the query's value, in fixed-point steps if sums_products */
} posting_list;

RULE posting_list find_posting_list(const comparison *how, const postings *index, int64_t tile,
                                    const row_view *query, double factor, int64_t entry) {
    posting_list matched = {0, 0, 0, 0, 0};
    if (entry < query->count) {
        matched.col = column_at(query, entry);
        matched.value = value_at(query->values, entry);
        bucket_address bucket = find_bucket(index, tile, matched.col);
        matched.begin = index->offsets[bucket.at];
        matched.length = index->offsets[bucket.at + 1] - matched.begin;
        matched.length = value_counts(how, matched.value, matched.col) ? matched.length : 0;
        matched.tag = bucket.tag;
        matched.value = posted_value(how, matched.value, matched.col, factor);
    }
    return matched;
}
