/* One thread's sparse accumulator: the weight from a row to each label, and a list of the slots in
 * use. With few labels, it is an array that has a sum for each. Otherwise it is a hash table with
 * open addressing, sized to the row so that it stays in the L1 cache. */
#pragma once

#include "cpu/community/neighbor_batch.h"
#include "graph/runtime/memory.h"

typedef struct label_slot {
    int64_t sum;
    uint32_t key; /* the label plus 1; both fields are 0 while the slot is free */
} label_slot;

typedef struct label_sum {
    int64_t sum;
    int32_t label;
} label_sum;

typedef struct label_sums {
    uint32_t *direct;      /* a sum for each label, or NULL */
    int64_t direct_length; /* rows of at least this length use `direct` */
    uint32_t *by_label;    /* `direct`, or NULL if this row's sums are in `slots` */
    label_slot *slots;
    uint32_t *used;
    int64_t count; /* the length of `used` */
    int capacity_bits;
    int shift;
} label_sums;

/* Makes a table for each thread, for rows of up to `longest` entries. */
MUST_USE graph_status label_sums_create(scope *keep, int threads, const level *graph,
                                        int64_t longest, int64_t label_count, label_sums **tables);

/* Sizes an empty table for a row. */
INLINED void label_sums_begin(label_sums *table, int64_t length) {
    enum {
        MIN_BITS = 10,
        SPARSENESS_BITS = 3 /* a collision is a mispredicted branch, so keep them rare */
    };
    int wanted = 64 - __builtin_clzll((uint64_t)length | 1) + SPARSENESS_BITS;
    table->count = 0;
    table->by_label = length >= table->direct_length ? table->direct : NULL;
    table->shift = 32 - (int)min64(table->capacity_bits, max64(MIN_BITS, wanted));
}

/* Finds the slot that has `key`, or else the free slot where it belongs. */
INLINED uint32_t label_sums_find(const label_sums *table, uint32_t key) {
    uint32_t at = key * 0x9e3779b1U >> table->shift;
    /* Whether a slot is free or has the key is unpredictable, so one branch tests for both. */
    while (
        __builtin_expect((uint64_t)table->slots[at].key * (table->slots[at].key ^ key) != 0, 0)) {
        at = (at + 1) & UINT32_MAX >> table->shift;
    }
    return at;
}

INLINED void label_sums_add(label_sums *table, const neighbor_batch *batch, weight_kind kind) {
    label_sums local = *table;
    int64_t count = batch->count;
    if (local.by_label) {
        for (int64_t index = 0; index < count; index++) {
            uint32_t label = (uint32_t)batch->labels[index];
            uint32_t sum = local.by_label[label];
            local.by_label[label] = sum + (uint32_t)neighbor_batch_weight(batch, kind, index);
            local.used[local.count] = label;
            local.count += sum == 0;
        }
    } else {
        for (int64_t index = 0; index < count; index++) {
            uint32_t key = (uint32_t)batch->labels[index] + 1;
            uint32_t at = label_sums_find(&local, key);
            label_slot *slot = &local.slots[at];
            local.used[local.count] = at;
            local.count += slot->key == 0;
            slot->key = key;
            slot->sum += neighbor_batch_weight(batch, kind, index);
        }
    }
    table->count = local.count;
}

/* Adds a row's weights, from entry `begin` on, by the neighbours' labels. The weight to the label
 * `own` is returned instead, without that of a loop, whose column is `self`. */
INLINED int64_t label_sums_add_row(label_sums *table, const level *graph, const int32_t *labels,
                                   int32_t row, int32_t self, int64_t begin, int32_t own) {
    int64_t own_weight = 0;
    for (; begin < graph->offsets[row + 1]; begin += BATCH_ENTRIES) {
        neighbor_batch batch;
        neighbor_batch_read(&batch, graph, labels, row, self, begin, own);
        label_sums_add(table, &batch, graph->kind);
        own_weight += batch.own_weight;
    }
    return own_weight;
}

/* Reads and frees the `index`th slot in use. Taking them all empties the table. */
INLINED label_sum label_sums_take(const label_sums *table, int64_t index) {
    uint32_t at = table->used[index];
    if (table->by_label) {
        label_sum taken = {table->by_label[at], (int32_t)at};
        table->by_label[at] = 0;
        return taken;
    }
    label_sum taken = {table->slots[at].sum, (int32_t)(table->slots[at].key - 1)};
    table->slots[at] = (label_slot){0};
    return taken;
}
