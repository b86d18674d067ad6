/* The first pass of a parallel most-significant-digit radix sort, on the host. It groups entries
 * into buckets by the top bits of their keys, so that each bucket can be sorted in one core's
 * cache. It reads the input twice, and is stable: a bucket keeps the order of the input. */
#pragma once

#include "graph/runtime/context_state.h"

typedef struct bucket_pass {
    int threads;
    int shift;        /* a key's bucket is key >> shift */
    int64_t count;    /* the number of buckets */
    int64_t *cursors; /* threads * count elements, which the caller allocates */
} bucket_pass;

/* Takes a position `cursors[key >> shift]++` for each key of the items from `begin` to before
 * `end`. If `placing`, it also writes the entry at that position. An item may have several keys. */
typedef void bucket_visitor(const void *job, int64_t begin, int64_t end, int64_t *cursors,
                            bool placing);

/* Chooses the threads and the buckets for about `keys` keys of `key_bits` bits. */
bucket_pass buckets_plan(const graph_context *context, int64_t keys, int key_bits);

/* Counts the keys of each bucket, and returns their total. Then buckets_place writes them. */
int64_t buckets_count(const bucket_pass *pass, int64_t items, bucket_visitor *visit,
                      const void *job);
void buckets_place(const bucket_pass *pass, int64_t items, bucket_visitor *visit, const void *job);

/* After buckets_place, the position at which a bucket begins. It ends where `bucket + 1` begins. */
int64_t bucket_begin(const bucket_pass *pass, int64_t bucket);
