/* Contracts a shard on a device that cannot hold it. The host sorts the rows by group, and a chunk
 * is a range of whole groups, each with its members' rows joined into one. So the coarse rows come
 * back complete, and in order. Each entry travels to the device once. */
#include "graph/community/row_list.h"

#include "graph/primitives/by_label.h"
#include "graph/runtime/array_transfer.h"

enum {
    /* What the back end needs for every group of the level, with its slots in a hub's table. */
    GROUP_BYTES = 48,
    /* A group that is in the chunk needs about as much more as this many entries. */
    GROUP_ENTRIES = 2,
    /* A chunk's rows and their result may take one in this many bytes of the remaining room. */
    ROOM_SHARES = 2
};

/* Where a group's members start in the list. */
typedef struct group_start {
    int64_t item;
    int64_t position;
} group_start;

typedef struct chunker {
    graph_context *context;
    row_list members;
    group_start *starts; /* by group, with one more for the end */
    int32_t *groups;     /* 0, 1, 2 and so on, on the device */
    const int32_t *labels;
    level *coarse;
} chunker;

/* The vertices of this pass, and its labels, are numbered from `first_vertex`. */
typedef struct member_pass {
    row_list list;
    int64_t first_vertex;
    const int32_t *labels;
    group_start *cursors; /* by group */
    bool placing;
} member_pass;

/* Moves the cursor of each vertex's group past it, and lists the vertex there if `placing`. */
static void advance_cursors(const void *state, const int32_t *vertices, int count) {
    const member_pass job = *(const member_pass *)state;
    const int64_t *offsets = job.list.rows.offsets + job.first_vertex;
    for (int at = 0; at < count; at++) {
        __builtin_prefetch(&job.cursors[job.labels[vertices[at]]]);
        __builtin_prefetch(&offsets[vertices[at]]);
    }
    for (int at = 0; at < count; at++) {
        int32_t vertex = vertices[at];
        group_start *cursor = &job.cursors[job.labels[vertex]];
        if (job.placing) {
            job.list.vertices[cursor->item] = (int32_t)(job.first_vertex + vertex);
            job.list.positions[cursor->item] = cursor->position;
        }
        cursor->item++;
        cursor->position += offsets[vertex + 1] - offsets[vertex];
    }
}

/* A counting sort. The counts are two places up, so that placing leaves each start in its place. */
static graph_status sort_members(scope *host, chunker *job, const int64_t *range,
                                 const int32_t *labels) {
    int64_t groups = job->coarse->vertices;
    row_list *list = &job->members;
    list->count = range[1] - range[0];
    TRY(NEW_ZEROED(host, &job->starts, groups + 2));
    TRY(NEW(host, &list->vertices, list->count));
    TRY(NEW(host, &list->positions, list->count + 1));
    member_pass members = {*list, range[0], labels + range[0], job->starts + 2, false};
    visit_by_label(job->context, members.labels, list->count, advance_cursors, &members);
    for (int64_t at = 2; at < groups + 2; at++) {
        job->starts[at].item += job->starts[at - 1].item;
        job->starts[at].position += job->starts[at - 1].position;
    }
    members.cursors = job->starts + 1;
    members.placing = true;
    visit_by_label(job->context, members.labels, list->count, advance_cursors, &members);
    list->positions[list->count] = list->rows.entries;
    return GRAPH_OK;
}

static int64_t entries_between(const chunker *job, int64_t first, int64_t end) {
    return job->starts[end].position - job->starts[first].position;
}

static int64_t chunk_size(const chunker *job, int64_t first, int64_t end) {
    return entries_between(job, first, end) + (end - first) * GROUP_ENTRIES;
}

/* Contracts the groups from `first` to before `end`, and appends their rows to the coarse level. */
static graph_status contract_chunk(scope *scratch, const chunker *job, int64_t first, int64_t end) {
    graph_context *context = job->context;
    level *coarse = job->coarse;
    level chunk = job->members.rows;
    chunk.vertices = end - first;
    int64_t *offsets = NULL;
    TRY(NEW_HOST(scratch, &offsets, chunk.vertices + 1));
    for (int64_t group = first; group <= end; group++) {
        offsets[group - first] = entries_between(job, first, group);
    }
    graph_array listed = graph_array_vector(offsets, chunk.vertices + 1, GRAPH_INT64, GRAPH_HOST);
    TRY(array_import(scratch, &listed, GRAPH_INT64, true, "offsets", &chunk.offsets));
    TRY(row_list_load(scratch, &job->members, job->starts[first].item, job->starts[end].item,
                      &chunk));
    level made = {.vertices = coarse->vertices, .total = coarse->total, .kind = coarse->kind};
    contraction_labels labels = {job->groups + first, job->labels};
    TRY(context->backend->community->contract(scratch, scratch, &chunk, labels, &made));
    int64_t width = (int64_t)level_weight_bytes(coarse);
    TRY(COPY_ELEMENTS(context, offsets, made.offsets + first, chunk.vertices + 1));
    TRY(COPY_ELEMENTS(context, coarse->indices + coarse->entries, made.indices, made.entries));
    TRY(COPY_ELEMENTS(context, (char *)coarse->weights + coarse->entries * width, made.weights,
                      made.entries * width));
    for (int64_t group = first; group <= end; group++) {
        coarse->offsets[group] = coarse->entries + offsets[group - first];
    }
    coarse->entries += made.entries;
    return context_poll(context);
}

/* The largest chunk_size, or 0 if there is too little room. Each chunk costs a pass over all
 * groups, so many small ones would be slower than the host. */
static int64_t chunk_capacity(const chunker *job) {
    const level *rows = &job->members.rows;
    int64_t groups = job->coarse->vertices;
    int64_t entry_bytes = ROOM_SHARES * (level_entry_bytes(rows) + level_entry_bytes(job->coarse));
    int64_t fixed = groups * GROUP_BYTES;
    int64_t room =
        memory_room(job->context, fixed + (rows->entries + groups * GROUP_ENTRIES) * entry_bytes) -
        fixed;
    int64_t entries = room / entry_bytes;
    return entries < groups ? 0 : min64(entries, most_chunk_entries(job->context));
}

static graph_status contract_all(scope *scratch, scope *host, chunker *job, int64_t capacity) {
    level *coarse = job->coarse;
    int64_t groups = coarse->vertices;
    int64_t most = 0;
    for (int64_t group = 0; group < groups; group++) {
        if (chunk_size(job, group, group + 1) > capacity) {
            return GRAPH_OK;
        }
        most += min64(groups, entries_between(job, group, group + 1));
    }
    TRY(singleton_labels(scratch, groups, &job->groups));
    TRY(NEW_ZEROED(host, &coarse->offsets, groups + 1));
    /* The pages that no entry reaches are never touched. */
    TRY(NEW_HOST(host, &coarse->indices, most));
    TRY(scope_new_host(host, (void *)&coarse->weights, most, level_weight_bytes(coarse)));
    for (int64_t first = 0, end = 0; first < groups; first = end) {
        while (end < groups && chunk_size(job, first, end + 1) <= capacity) {
            end++;
        }
        scope chunk = scope_open(job->context);
        TRY(scope_finish(&chunk, contract_chunk(&chunk, job, first, end)));
    }
    TRY(RESIZE_HOST(host, &coarse->indices, coarse->entries));
    return scope_resize_host(host, (void *)&coarse->weights, coarse->entries,
                             level_weight_bytes(coarse));
}

graph_status contract_in_chunks(graph_context *context, scope *host, const level *fine,
                                const int32_t *labels, const int32_t *host_labels, level *coarse) {
    chunker job = {
        .context = context, .members.rows = shard_rows(fine), .labels = labels, .coarse = coarse};
    int64_t capacity = chunk_capacity(&job);
    if (capacity == 0) {
        return GRAPH_OK;
    }
    TRY(sort_members(host, &job, fine->shard->starts + fine->shard->team->rank, host_labels));
    scope scratch = scope_open(context);
    TRY(scope_finish(&scratch, contract_all(&scratch, host, &job, capacity)));
    scope_free(host, job.starts);
    scope_free(host, job.members.vertices);
    scope_free(host, job.members.positions);
    return GRAPH_OK;
}
