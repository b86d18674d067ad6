#include "io/read/indices.h"

#include "io/table/element.h"

static int64_t first_outside(graph_context *context, const int32_t *indices, int64_t count,
                             int64_t limit) {
    uint32_t largest = 0;
#pragma omp parallel for simd num_threads(context_threads(context, count)) reduction(max : largest)
    for (int64_t at = 0; at < count; at++) {
        largest = (uint32_t)indices[at] > largest ? (uint32_t)indices[at] : largest;
    }
    for (int64_t at = 0; largest >= limit && at < count; at++) {
        if ((uint32_t)indices[at] >= limit) {
            return at;
        }
    }
    return count;
}

graph_status indices_load(reading *job, const graph_array *array, int which, int64_t limit,
                          int32_t **indices) {
    graph_context *context = job->keep->context;
    int64_t count = job->table->entries;
    bool paired = array->rows * array->cols != count;
    if (array->type == GRAPH_INT32 && !paired) {
        *indices = array->data;
        scope_move(job->scratch, job->keep, array->data);
    } else {
        TRY(NEW_HOST(job->keep, indices, count));
#pragma omp parallel for num_threads(context_threads(context, count))
        for (int64_t at = 0; at < count; at++) {
            int64_t index = element_count(array, paired ? element_place(array, which, at) : at);
            (*indices)[at] = (int32_t)min64(index, INT32_MAX);
        }
        scope_free(job->scratch, paired ? NULL : array->data);
    }
    int64_t first_bad = first_outside(context, *indices, count, limit);
    if (first_bad < count) {
        return READ_FAIL(job, "entry %lld has an index outside 0 to %lld; write the matrix again",
                         (long long)first_bad, (long long)limit - 1);
    }
    return GRAPH_OK;
}

graph_status indices_from_offsets(reading *job, const graph_array *offsets, int32_t **indices) {
    int64_t lists = offsets->rows * offsets->cols - 1;
    int64_t entries = job->table->entries;
    for (int64_t list = 0, start = 0; list <= lists; list++) {
        int64_t end = element_count(offsets, list);
        if (end < start || end > (list > 0 ? entries : 0) || (list == lists && end != entries)) {
            return READ_FAIL(job,
                             "'indptr' must rise from 0 to %lld, and offset %lld does not; if it "
                             "overflowed int32, build the matrix again with int64 indices",
                             (long long)entries, (long long)list);
        }
        start = end;
    }
    TRY(NEW_HOST(job->keep, indices, entries));
    int32_t *filled = *indices;
#pragma omp parallel for num_threads(context_threads(job->keep->context, entries))
    for (int64_t list = 0; list < lists; list++) {
        int64_t end = element_count(offsets, list + 1);
        for (int64_t at = element_count(offsets, list); at < end; at++) {
            filled[at] = (int32_t)list;
        }
    }
    return GRAPH_OK;
}
