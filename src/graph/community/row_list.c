#include "graph/community/row_list.h"

#include "graph/community/thresholds.h"

int64_t most_chunk_entries(const graph_context *context) {
    return THRESHOLD(context, chunk_entries) > 0 ? THRESHOLD(context, chunk_entries) : INT64_MAX;
}

/* One array of the entries, as the bytes of the listed rows from `begin` on. */
typedef struct row_gather {
    const row_list *list;
    int64_t begin;
    const char *array;
    int64_t size;
} row_gather;

/* The `make` of a byte_maker. */
static void gather_rows(const void *state, char *to, int64_t at, int64_t bytes) {
    enum {
        ROWS_AHEAD = 16,
        LINE_BYTES = 64
    };
    const row_gather job = *(const row_gather *)state;
    const int64_t *offsets = job.list->rows.offsets;
    const int64_t *positions = job.list->positions;
    const int32_t *vertices = job.list->vertices;
    int64_t last = job.list->count - 1;
    at += positions[job.begin] * job.size;
    int64_t end = at + bytes;
    for (int64_t item = row_of(positions, 0, (int32_t)last, at / job.size); at < end; item++) {
        const char *ahead =
            job.array + offsets[vertices[min64(last, item + ROWS_AHEAD)]] * job.size;
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + LINE_BYTES);
        int64_t length = min64(end, positions[item + 1] * job.size) - at;
        memcpy(to, job.array + ((offsets[vertices[item]] - positions[item]) * job.size + at),
               (size_t)length);
        to += length;
        at += length;
    }
}

static graph_status load_array(scope *keep, row_gather job, int64_t entries, void *pointer) {
    void *array = NULL;
    TRY(scope_new(keep, &array, entries, (size_t)job.size));
    memcpy(pointer, &array, sizeof array);
    return keep->context->backend->community->upload(keep, array, (byte_maker){gather_rows, &job},
                                                     entries * job.size);
}

graph_status row_list_load(scope *keep, const row_list *list, int64_t begin, int64_t end,
                           level *chunk) {
    const level *rows = &list->rows;
    chunk->entries = list->positions[end] - list->positions[begin];
    row_gather indices = {list, begin, (const char *)rows->indices, sizeof *rows->indices};
    row_gather weights = {list, begin, rows->weights, (int64_t)level_weight_bytes(rows)};
    TRY(load_array(keep, indices, chunk->entries, (void *)&chunk->indices));
    return rows->kind == WEIGHTS_UNIT
               ? GRAPH_OK
               : load_array(keep, weights, chunk->entries, (void *)&chunk->weights);
}
