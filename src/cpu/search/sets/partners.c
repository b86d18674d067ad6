/* Compares owners with their partners on the CPU. A thread's table is a bitmap of all columns, with
 * the owner's first entry in each word, from which a count of bits finds any other entry. */
#include "cpu/search/sets/sets.h"

#include <omp.h>

enum {
    WORD_COLUMNS = 32,
    TASK_PAIRS = BISECTED_RATIO,
    /* A partner's row lies anywhere, so it is fetched this many pairs ahead. */
    PAIRS_AHEAD = 4
};

/* `bits` is all zeros between owners. Only products need `firsts`. */
typedef struct column_table {
    uint32_t *bits;
    uint32_t *firsts;
} column_table;

static void mark_owner(const pairs_job *pairs, int32_t owner, column_table table) {
    const int32_t *cols = pairs->a.indices + pairs->a.offsets[owner];
    const float *values = needed_values(&pairs->how, &pairs->a, owner);
    for (int64_t entry = row_length(&pairs->a, owner) - 1; entry >= 0; entry--) {
        uint32_t col = (uint32_t)cols[entry];
        if (table.firsts) {
            table.firsts[col / WORD_COLUMNS] = (uint32_t)entry;
        }
        uint32_t counts = table.firsts || value_at(values, entry) != 0;
        table.bits[col / WORD_COLUMNS] |= counts << col % WORD_COLUMNS;
    }
}

static void clear_owner(const pairs_job *pairs, int32_t owner, column_table table) {
    row_view row = row_at(&pairs->a, owner);
    for (int64_t entry = 0; entry < row.count; entry++) {
        table.bits[row.indices[entry] / WORD_COLUMNS] = 0;
    }
}

static double count_shared(const pairs_job *pairs, int32_t partner, const uint32_t *bits) {
    row_view row = row_at(&pairs->b, partner);
    const float *values = needed_values(&pairs->how, &pairs->b, partner);
    uint32_t count = 0;
    for (int64_t entry = 0; entry < row.count; entry++) {
        uint32_t col = (uint32_t)row.indices[entry];
        count += bits[col / WORD_COLUMNS] >> col % WORD_COLUMNS & (value_at(values, entry) != 0);
    }
    return count;
}

VECTORISED static double sum_shared_products(const pairs_job *pairs, int32_t owner, int32_t partner,
                                             column_table table) {
    const float *own = row_at(&pairs->a, owner).values;
    row_view row = row_at(&pairs->b, partner);
    double sum = 0;
    for (int64_t entry = 0; entry < row.count; entry++) {
        uint32_t col = (uint32_t)row.indices[entry];
        uint32_t word = table.bits[col / WORD_COLUMNS];
        uint32_t bit = 1U << col % WORD_COLUMNS;
        if (word & bit) {
            int64_t at = (int64_t)table.firsts[col / WORD_COLUMNS] + count_bits(word & (bit - 1));
            sum += (double)value_at(own, at) * value_at(row.values, entry);
        }
    }
    return sum;
}

static void prefetch_partners(const partners_job *job, int64_t place, int64_t end) {
    const row_block *rows = &job->pairs.b;
    if (place + 2 * (int64_t)PAIRS_AHEAD < end) {
        int32_t far = job->pairs.b_rows[job->listed[place + 2 * (int64_t)PAIRS_AHEAD]];
        int32_t near = job->pairs.b_rows[job->listed[place + PAIRS_AHEAD]];
        __builtin_prefetch(&rows->offsets[far]);
        __builtin_prefetch(&rows->stats[far]);
        __builtin_prefetch(&rows->indices[rows->offsets[near]]);
        __builtin_prefetch(&rows->indices[rows->offsets[near + 1] - 1]);
    }
}

static void compare_listed(const partners_job *job, int64_t place, int64_t end,
                           column_table table) {
    const pairs_job *pairs = &job->pairs;
    while (place < end) {
        int32_t owner = pairs->a_rows[job->listed[place]];
        mark_owner(pairs, owner, table);
        for (; place < min64(end, job->offsets[owner + 1]); place++) {
            prefetch_partners(job, place, end);
            int32_t partner = pairs->b_rows[job->listed[place]];
            finish_partner(job, job->listed[place],
                           table.firsts ? sum_shared_products(pairs, owner, partner, table)
                                        : count_shared(pairs, partner, table.bits));
        }
        clear_owner(pairs, owner, table);
    }
}

graph_status cpu_compare_partners(scope *scratch, const partners_job *job, int64_t listed) {
    graph_context *context = scratch->context;
    bool products = job->pairs.how.term == TERM_PRODUCT;
    int64_t words = divide_up(job->pairs.a.cols, WORD_COLUMNS);
    int64_t table_words = products ? 2 * words : words;
    int threads =
        cpu_threads_that_fit(context, listed * ROW_WORK, table_words * (int64_t)sizeof(uint32_t));
    uint32_t *tables = NULL;
    TRY(NEW_ZEROED(scratch, &tables, threads * table_words));
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t first = 0; first < listed; first += TASK_PAIRS) {
        uint32_t *own = tables + omp_get_thread_num() * table_words;
        if (!context_cancelled(context)) {
            compare_listed(job, first, min64(listed, first + TASK_PAIRS),
                           (column_table){own, products ? own + words : NULL});
        }
    }
    return context_poll(context);
}
