#include "graph/primitives/buckets.h"

#include "graph/runtime/rules/rule.h"

enum {
    MAX_BUCKET_BITS = 11, /* a thread that writes to more buckets at once overflows its cache */
    BUCKET_KEYS = 4096    /* smaller buckets do not repay the cost of their counters */
};

bucket_pass buckets_plan(const graph_context *context, int64_t keys, int key_bits) {
    int bits = (int)min64(min64(MAX_BUCKET_BITS, key_bits), bits_for(keys / BUCKET_KEYS));
    return (bucket_pass){context_threads(context, keys), key_bits - bits, (int64_t)1 << bits, NULL};
}

/* Each thread visits one contiguous slice of the items, with its own row of cursors. */
static void visit_slices(const bucket_pass *pass, int64_t items, bucket_visitor *visit,
                         const void *job, bool placing) {
    int64_t length = divide_up(items, pass->threads);
#pragma omp parallel for num_threads(pass->threads)
    for (int slice = 0; slice < pass->threads; slice++) {
        visit(job, length * slice, min64(items, length * (slice + 1)),
              pass->cursors + slice * pass->count, placing);
    }
}

int64_t buckets_count(const bucket_pass *pass, int64_t items, bucket_visitor *visit,
                      const void *job) {
    memset(pass->cursors, 0, (size_t)(pass->threads * pass->count) * sizeof *pass->cursors);
    visit_slices(pass, items, visit, job, false);
    int64_t total = 0; /* an exclusive prefix sum turns the counts into positions */
    for (int64_t bucket = 0; bucket < pass->count; bucket++) {
        for (int slice = 0; slice < pass->threads; slice++) {
            int64_t *cursor = &pass->cursors[slice * pass->count + bucket];
            total += *cursor;
            *cursor = total - *cursor;
        }
    }
    return total;
}

void buckets_place(const bucket_pass *pass, int64_t items, bucket_visitor *visit, const void *job) {
    visit_slices(pass, items, visit, job, true);
}

int64_t bucket_begin(const bucket_pass *pass, int64_t bucket) {
    /* The last slice's cursors have stopped at the ends of the buckets. */
    return bucket > 0 ? pass->cursors[(pass->threads - 1) * pass->count + bucket - 1] : 0;
}
