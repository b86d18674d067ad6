#include "graph/search/results.h"

#include "graph/primitives/ops.h"

enum {
    PAIR_BYTES = sizeof(uint64_t) + sizeof(uint32_t)
};

static graph_status new_pairs(scope *owner, int64_t count, result_pairs *pairs) {
    TRY(NEW(owner, &pairs->keys, count));
    return NEW(owner, &pairs->owners, count);
}

static void replace_pairs(search_results *results, const result_pairs *pairs, int64_t capacity) {
    scope_free(&results->memory, results->pairs.keys);
    scope_free(&results->memory, results->pairs.owners);
    scope_free(&results->memory, results->pairs.offsets);
    results->pairs = *pairs;
    results->capacity = capacity;
}

graph_status results_assign(search_results *results, const result_pairs *pairs, int64_t capacity) {
    graph_context *context = results->memory.context;
    result_pairs copy = {.lists = results->pairs.lists, .count = pairs->count};
    TRY(new_pairs(&results->memory, capacity, &copy));
    if (copy.count > 0) {
        const device_ops *device = context->backend->device;
        size_t count = (size_t)copy.count;
        TRY(device->copy(context, copy.keys, pairs->keys, count * sizeof *copy.keys));
        TRY(device->copy(context, copy.owners, pairs->owners, count * sizeof *copy.owners));
    }
    replace_pairs(results, &copy, capacity);
    return GRAPH_OK;
}

static graph_status check_room(graph_context *context, double pairs) {
    return memory_check_room(context, PAIR_BYTES * pairs, "the result",
                             "list fewer pairs, or fewer rows at a time");
}

graph_status results_begin(search_results *results, int64_t count) {
    TRY(check_room(results->memory.context, (double)count));
    return results_assign(results, &results->pairs, count);
}

graph_status results_reserve(search_results *results, int64_t count) {
    graph_context *context = results->memory.context;
    if (count <= results->capacity && results->pairs.keys) {
        return GRAPH_OK;
    }
    TRY(check_room(context, 2 * (double)count - (double)results->capacity));
    int64_t roomy = memory_room(context, 4 * results->capacity * PAIR_BYTES) / 2 / PAIR_BYTES;
    return results_assign(results, &results->pairs, max64(count, roomy));
}

graph_status results_gather(search_results *results, scope *scratch, gather_job *job,
                            int64_t *overflowed) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    gather_counts counts;
    TRY(NEW_ZEROED(scratch, &job->counts, 1));
    TRY(NEW(scratch, &job->starts, job->held.buffers));
    TRY(steps->place_buffer(context, job, job->held.buffers));
    TRY(context->backend->device->copy(context, &counts, job->counts, sizeof counts));
    TRY(results_reserve(results, results->pairs.count + counts.pairs));
    job->results = results->pairs;
    job->lanes = context->backend->device->row_lanes;
    TRY(steps->gather_buffer(context, job, job->held.buffers * job->lanes));
    results->pairs.count += counts.pairs;
    *overflowed = counts.overflowed;
    return GRAPH_OK;
}

/* Sorts the pairs unless a tree has, and computes the offsets of the trimmed lists in `keep`. */
static graph_status measure(search_results *results, scope *keep, trim_job *job) {
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    int64_t lists = results->pairs.lists;
    if (!results->pairs.offsets) {
        TRY(NEW_ZEROED(&results->memory, &results->pairs.offsets, lists + 1));
        TRY(context->backend->search->order(&results->memory, &results->pairs, results->longest));
    }
    job->from = results->pairs;
    TRY(NEW_ZEROED(keep, &job->lists.offsets, lists + 1));
    TRY(steps->measure_list(context, job, lists));
    return context->backend->primitives->sum_lengths(&results->memory, job->lists.offsets, lists,
                                                     &job->lists.entries);
}

graph_status results_trim(search_results *results, int64_t top) {
    graph_context *context = results->memory.context;
    trim_job job = {.top = top, .pairs.lists = results->pairs.lists};
    TRY(measure(results, &results->memory, &job));
    job.pairs.count = job.lists.entries;
    TRY(new_pairs(&results->memory, results->pairs.count, &job.pairs));
    TRY(context->backend->search->write_list(context, &job, job.pairs.lists));
    scope_free(&results->memory, job.lists.offsets);
    replace_pairs(results, &job.pairs, results->pairs.count);
    return GRAPH_OK;
}

graph_status results_fold(search_results *results, int64_t top) {
    graph_context *context = results->memory.context;
    TRY(results_trim(results, top));
    results->longest = INT64_MAX;
    return context->backend->search->fold_pair(context, &results->pairs, results->pairs.count);
}

graph_status results_list(search_results *results, scope *keep, trim_job *job) {
    TRY(measure(results, keep, job));
    TRY(NEW(keep, &job->lists.indices, job->lists.entries));
    TRY(NEW(keep, &job->lists.values, job->lists.entries));
    return keep->context->backend->search->write_list(keep->context, job, results->pairs.lists);
}
