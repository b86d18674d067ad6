/* Numbers arbitrary 64-bit ids from 0, in ascending order. All the ids are sorted, the distinct
 * ones are kept, and each end of an edge is found among them by binary search. For m edges and n
 * distinct ids, that takes time m log n. */
#include "graph/network/ops.h"
#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/call.h"

#include <graph/numbering.h>

struct graph_numbering {
    scope memory;
    int32_t device;
    graph_type type; /* GRAPH_INT64 or GRAPH_UINT64 */
    int64_t vertices;
    int64_t edges;
    uint64_t *ids;
    int32_t *sources;
    int32_t *targets;
};

typedef struct id_list {
    const graph_array *ids;
    const char *name;
} id_list;

static uint64_t sign_of(const graph_numbering *numbering) {
    return numbering->type == GRAPH_INT64 ? UINT64_C(1) << 63 : 0;
}

/* Puts the keys of all the lists in one sorted array. */
static graph_status sort_ids(scope *scratch, const id_list *lists, int count,
                             const graph_numbering *numbering, distinct_ids_job *job) {
    graph_context *context = scratch->context;
    *job = (distinct_ids_job){.sign = sign_of(numbering)};
    for (int at = 0; at < count; at++) {
        job->count += lists[at].ids->rows;
    }
    TRY(NEW(scratch, &job->keys, job->count));
    uint64_t *next = job->keys;
    for (int at = 0; at < count; at++) {
        const graph_array *ids = lists[at].ids;
        graph_array part = graph_array_vector(next, ids->rows, numbering->type, context->device);
        TRY(array_copy(context, ids, &part, lists[at].name));
        next += ids->rows;
    }
    TRY(context->backend->network->key_id(context, job, job->count));
    segmented_keys sorted = {.keys = job->keys, .count = job->count, .bits = 64};
    TRY(context->backend->primitives->sort_keys(scratch, &sorted));
    job->keys = sorted.keys;
    return GRAPH_OK;
}

static graph_status list_distinct_ids(scope *keep, scope *scratch, const id_list *lists, int count,
                                      graph_numbering *numbering) {
    graph_context *context = scratch->context;
    distinct_ids_job job;
    TRY(sort_ids(scratch, lists, count, numbering, &job));
    int64_t groups = divide_up(job.count, ID_GROUP);
    TRY(NEW_ZEROED(scratch, &job.offsets, groups + 1));
    TRY(context->backend->network->count_distinct_ids(context, &job, groups));
    TRY(context->backend->primitives->sum_lengths(scratch, job.offsets, groups,
                                                  &numbering->vertices));
    if (numbering->vertices > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "there are %lld distinct ids; give a graph of at most 2^31 - 1 vertices",
                    (long long)numbering->vertices);
    }
    TRY(NEW(keep, &numbering->ids, numbering->vertices));
    job.ids = numbering->ids;
    return context->backend->network->write_distinct_ids(context, &job, groups);
}

static graph_status search_ids(scope *scratch, const graph_numbering *numbering, id_list list,
                               find_ids_job *job) {
    graph_context *context = scratch->context;
    TRY(array_import(scratch, list.ids, numbering->type, true, list.name, &job->wanted));
    return context->backend->network->find_id(context, job, list.ids->rows);
}

/* Points `*out` at the numbers of the listed ids, in `keep`. */
static graph_status look_up(scope *keep, const graph_numbering *numbering, id_list list,
                            int32_t **out) {
    TRY(NEW(keep, out, list.ids->rows));
    find_ids_job job = {numbering->ids, numbering->vertices, sign_of(numbering), .positions = *out};
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, search_ids(&scratch, numbering, list, &job));
}

static graph_status create(call *frame, const graph_array *sources, const graph_array *targets,
                           const graph_array *more_ids) {
    graph_context *context = frame->context;
    TRY(array_check_vector(context, sources, -1, "sources"));
    TRY(array_check_vector(context, targets, sources->rows, "targets"));
    if (more_ids) {
        TRY(array_check_vector(context, more_ids, -1, "more_ids"));
    }
    const id_list lists[] = {{sources, "sources"}, {targets, "targets"}, {more_ids, "more_ids"}};
    int count = more_ids ? 3 : 2;
    graph_numbering *made = NULL;
    TRY(NEW_RESULT(frame, &made));
    made->device = context->device;
    made->edges = sources->rows;
    made->type = GRAPH_INT64;
    for (int at = 0; at < count; at++) {
        made->type = lists[at].ids->type == GRAPH_UINT64 ? GRAPH_UINT64 : made->type;
    }
    TRY(context_progress(context, "numbering", 0));
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, list_distinct_ids(&frame->result, &scratch, lists, count, made)));
    TRY(context_progress(context, "numbering", 0.5));
    TRY(look_up(&frame->result, made, lists[0], &made->sources));
    TRY(look_up(&frame->result, made, lists[1], &made->targets));
    return context_progress(context, "numbering", 1);
}

graph_status graph_numbering_create(graph_context *context, const graph_array *sources,
                                    const graph_array *targets, const graph_array *more_ids,
                                    graph_numbering **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, create(&frame, sources, targets, more_ids));
}

static graph_status find(call *frame, const graph_numbering *numbering, const graph_array *ids,
                         const graph_array *vertices) {
    graph_context *context = frame->context;
    REQUIRE(context, numbering);
    if (numbering->device != context->device) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the numbering is on another device than this context (%s); use a context on "
                    "the numbering's device",
                    context->device_name);
    }
    TRY(array_check_vector(context, ids, -1, "ids"));
    TRY(array_check_vector(context, vertices, ids->rows, "vertices"));
    int32_t *positions = NULL;
    TRY(look_up(&frame->scratch, numbering, (id_list){ids, "ids"}, &positions));
    graph_array found = graph_array_vector(positions, ids->rows, GRAPH_INT32, context->device);
    return array_copy(context, &found, vertices, "vertices");
}

graph_status graph_numbering_find(graph_context *context, const graph_numbering *numbering,
                                  const graph_array *ids, const graph_array *vertices) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, find(&frame, numbering, ids, vertices));
}

void graph_numbering_destroy(graph_numbering *numbering) {
    if (numbering) {
        scope_close(&numbering->memory);
    }
}

int64_t graph_numbering_vertices(const graph_numbering *numbering) {
    return numbering ? numbering->vertices : 0;
}

graph_array graph_numbering_ids(const graph_numbering *numbering) {
    return numbering
               ? array_view(numbering->ids, numbering->vertices, numbering->type, numbering->device)
               : (graph_array){0};
}

graph_array graph_numbering_sources(const graph_numbering *numbering) {
    return numbering
               ? array_view(numbering->sources, numbering->edges, GRAPH_INT32, numbering->device)
               : (graph_array){0};
}

graph_array graph_numbering_targets(const graph_numbering *numbering) {
    return numbering
               ? array_view(numbering->targets, numbering->edges, GRAPH_INT32, numbering->device)
               : (graph_array){0};
}
