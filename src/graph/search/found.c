#include "graph/search/found.h"

#include "graph/primitives/ops.h"

enum {
    PAIR_BYTES = sizeof(uint64_t) + sizeof(uint32_t)
};

static graph_status new_pairs(scope *owner, int64_t count, found_pairs *pairs) {
    TRY(NEW(owner, &pairs->keys, count));
    return NEW(owner, &pairs->owners, count);
}

static void replace_pairs(findings *found, const found_pairs *pairs, int64_t capacity) {
    scope_free(&found->memory, found->pairs.keys);
    scope_free(&found->memory, found->pairs.owners);
    scope_free(&found->memory, found->pairs.offsets);
    found->pairs = *pairs;
    found->capacity = capacity;
}

graph_status findings_reserve(findings *found, int64_t count) {
    graph_context *context = found->memory.context;
    if (count <= found->capacity && found->pairs.keys) {
        return GRAPH_OK;
    }
    TRY(memory_check_room(context, PAIR_BYTES * (2 * (double)count - (double)found->capacity),
                          "the result", "list fewer pairs, or fewer rows at a time"));
    int64_t roomy = memory_room(context, 4 * found->capacity * PAIR_BYTES) / 2 / PAIR_BYTES;
    int64_t capacity = max64(count, roomy);
    found_pairs grown = {.lists = found->pairs.lists, .count = found->pairs.count};
    TRY(new_pairs(&found->memory, capacity, &grown));
    if (grown.count > 0) {
        const device_ops *device = context->backend->device;
        size_t held = (size_t)grown.count;
        TRY(device->copy(context, grown.keys, found->pairs.keys, held * sizeof *grown.keys));
        TRY(device->copy(context, grown.owners, found->pairs.owners, held * sizeof *grown.owners));
    }
    replace_pairs(found, &grown, capacity);
    return GRAPH_OK;
}

graph_status findings_gather(findings *found, scope *scratch, gather_job *job,
                             int64_t *overflowed) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    gather_counts counts;
    TRY(NEW_ZEROED(scratch, &job->counts, 1));
    TRY(NEW(scratch, &job->starts, job->held.slots));
    TRY(steps->place_slot(context, job, job->held.slots));
    TRY(context->backend->device->copy(context, &counts, job->counts, sizeof counts));
    TRY(findings_reserve(found, found->pairs.count + counts.pairs));
    job->found = found->pairs;
    job->lanes = context->backend->device->row_lanes;
    TRY(steps->gather_slot(context, job, job->held.slots * job->lanes));
    found->pairs.count += counts.pairs;
    *overflowed = counts.overflowed;
    return GRAPH_OK;
}

/* Orders the pairs, and works out the offsets of the trimmed lists in `keep`. */
static graph_status measure(findings *found, scope *keep, trim_job *job) {
    graph_context *context = keep->context;
    const search_ops *steps = context->backend->search;
    int64_t lists = found->pairs.lists;
    TRY(NEW_ZEROED(&found->memory, &found->pairs.offsets, lists + 1));
    TRY(context->backend->search->order(&found->memory, &found->pairs, found->longest));
    job->from = found->pairs;
    TRY(NEW_ZEROED(keep, &job->lists.offsets, lists + 1));
    TRY(steps->measure_list(context, job, lists));
    return context->backend->primitives->sum_lengths(&found->memory, job->lists.offsets, lists,
                                                     &job->lists.entries);
}

graph_status findings_trim(findings *found, int64_t top) {
    graph_context *context = found->memory.context;
    trim_job job = {.top = top, .pairs.lists = found->pairs.lists};
    TRY(measure(found, &found->memory, &job));
    job.pairs.count = job.lists.entries;
    TRY(new_pairs(&found->memory, found->pairs.count, &job.pairs));
    TRY(context->backend->search->write_list(context, &job, job.pairs.lists));
    scope_free(&found->memory, job.lists.offsets);
    replace_pairs(found, &job.pairs, found->pairs.count);
    return GRAPH_OK;
}

graph_status findings_fold(findings *found) {
    graph_context *context = found->memory.context;
    found->longest = INT64_MAX;
    return context->backend->search->fold_pair(context, &found->pairs, found->pairs.count);
}

graph_status findings_list(findings *found, scope *keep, trim_job *job) {
    TRY(measure(found, keep, job));
    TRY(NEW(keep, &job->lists.indices, job->lists.entries));
    TRY(NEW(keep, &job->lists.values, job->lists.entries));
    return keep->context->backend->search->write_list(keep->context, job, found->pairs.lists);
}
