/* Sorts entries and merges their duplicates into a CSR on the CPU, by a radix sort in linear time.
 * One parallel pass groups the entries into buckets by the top bits of their keys. Equal keys share
 * a bucket, so each bucket is then sorted and merged alone, in one core's cache. */
#include "cpu/sparse/ops.h"
#include "graph/primitives/buckets.h"
#include "graph/primitives/host_sort.h"

#include <omp.h>
#include <stdlib.h>

typedef struct bucket {
    int64_t begin;
    int64_t count;
    int64_t kept;      /* the number of entries after merging */
    int64_t output;    /* their position in the CSR */
    int64_t first_row; /* the first row whose offset no earlier bucket writes */
} bucket;

typedef struct assembler {
    graph_context *context;
    const coo_view *entries;
    assembly how;
    sorted_entries list;
    bucket_pass pass;
    bucket *buckets;
} assembler;

/* A bucket_visitor. With `mirror`, an entry has a key for each direction. */
static void visit_entries(const void *state, int64_t begin, int64_t end, int64_t *cursors,
                          bool placing) {
    const assembler job = *(const assembler *)state; /* a local copy can stay in registers */
    const coo_view entries = *job.entries;
    for (int64_t entry = begin; entry < end; entry++) {
        int32_t ends[2] = {entries.row_indices[entry], entries.col_indices[entry]};
        for (int side = 0; side <= job.how.mirror; side++) {
            uint64_t key = entry_key(job.list.col_bits, ends[side], ends[!side]);
            int64_t at = cursors[key >> job.pass.shift]++;
            if (placing) {
                job.list.keys[at] = key;
            }
            if (placing && job.list.values) {
                job.list.values[at] = float_to_ordered(value_at(entries.values, entry));
            }
        }
    }
}

static int compare_ordered(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static sort_buffer buffer_at(sort_buffer whole, int64_t at) {
    return (sort_buffer){whole.keys + at, whole.values ? whole.values + at : NULL};
}

/* Sorts a bucket and merges its equal keys, leaving the result at the bucket's front. */
static void merge_bucket(const assembler *job, bucket *part, sort_buffer spare) {
    sort_buffer data = buffer_at((sort_buffer){job->list.keys, job->list.values}, part->begin);
    host_sort(data, spare, part->count);
    sorted_entries list = {data.keys, data.values, part->count, job->list.col_bits};
    int64_t kept = 0;
    for (int64_t at = 0, end = 0; at < list.count; at = end) {
        while (end < list.count && list.keys[end] == list.keys[at]) {
            end++;
        }
        if (list.values && end - at > 2) {
            qsort(list.values + at, (size_t)(end - at), sizeof *list.values, compare_ordered);
        }
        float merged = 0;
        if (merge_run(&list, job->how, at, &merged)) {
            list.keys[kept] = list.keys[at];
            if (list.values) {
                list.values[kept] = float_to_ordered(merged);
            }
            kept++;
        }
    }
    part->kept = kept;
}

static graph_status merge_buckets(scope *scratch, const assembler *job) {
    int64_t largest = 0;
    for (int64_t index = 0; index < job->pass.count; index++) {
        int64_t begin = bucket_begin(&job->pass, index);
        job->buckets[index] =
            (bucket){.begin = begin, .count = bucket_begin(&job->pass, index + 1) - begin};
        largest = max64(largest, job->buckets[index].count);
    }
    /* Each thread gets a spare buffer that fits the largest bucket, unless a buffer for each bucket
     * takes less memory. */
    bool by_thread = largest * job->pass.threads < job->list.count;
    int64_t room = by_thread ? largest * job->pass.threads : job->list.count;
    sort_buffer spare = {0};
    TRY(NEW(scratch, &spare.keys, room));
    if (job->list.values) {
        TRY(NEW(scratch, &spare.values, room));
    }
#pragma omp parallel for num_threads(job->pass.threads) schedule(dynamic)
    for (int64_t index = 0; index < job->pass.count; index++) {
        bucket *part = &job->buckets[index];
        if (!context_cancelled(job->context)) {
            merge_bucket(
                job, part,
                buffer_at(spare, by_thread ? largest * omp_get_thread_num() : part->begin));
        }
    }
    scope_free(scratch, spare.keys);
    scope_free(scratch, spare.values);
    return context_poll(job->context);
}

static void write_bucket(const assembler *job, const bucket *part, const csr_view *out) {
    int64_t row = part->first_row;
    for (int64_t at = 0; at < part->kept; at++) {
        uint64_t key = job->list.keys[part->begin + at];
        for (; row <= key_row(job->list.col_bits, key); row++) {
            out->offsets[row] = part->output + at;
        }
        out->indices[part->output + at] = key_col(job->list.col_bits, key);
        if (out->values) {
            out->values[part->output + at] = sorted_value(&job->list, part->begin + at);
        }
    }
}

static graph_status write_matrix(scope *keep, const assembler *job, csr_view *out) {
    *out = (csr_view){.rows = job->entries->rows, .cols = job->entries->cols};
    int64_t row = 0;
    for (int64_t index = 0; index < job->pass.count; index++) {
        bucket *part = &job->buckets[index];
        part->output = out->entries;
        part->first_row = row;
        out->entries += part->kept;
        if (part->kept > 0) {
            row = key_row(job->list.col_bits, job->list.keys[part->begin + part->kept - 1]) + 1;
        }
    }
    TRY(csr_allocate(keep, out, job->list.values != NULL));
#pragma omp parallel for num_threads(job->pass.threads) schedule(dynamic)
    for (int64_t index = 0; index < job->pass.count; index++) {
        write_bucket(job, &job->buckets[index], out);
    }
    for (; row <= out->rows; row++) {
        out->offsets[row] = out->entries;
    }
    return GRAPH_OK;
}

graph_status cpu_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                          csr_view *out) {
    int64_t count = entries->entries * (how.mirror ? 2 : 1);
    int col_bits = bits_for(entries->cols);
    int key_bits = bits_for(entries->rows) + col_bits;
    assembler job = {.context = scratch->context,
                     .entries = entries,
                     .how = how,
                     .list = {.count = count, .col_bits = col_bits},
                     .pass = buckets_plan(scratch->context, count, key_bits)};
    TRY(NEW(scratch, &job.buckets, job.pass.count));
    TRY(NEW(scratch, &job.list.keys, count));
    if (entries->values || assembly_makes_values(how)) {
        TRY(NEW(scratch, &job.list.values, count));
    }
    TRY(NEW(scratch, &job.pass.cursors, job.pass.threads * job.pass.count));
    buckets_count(&job.pass, entries->entries, visit_entries, &job);
    TRY(context_poll(job.context));
    buckets_place(&job.pass, entries->entries, visit_entries, &job);
    TRY(merge_buckets(scratch, &job));
    return write_matrix(keep, &job, out);
}
