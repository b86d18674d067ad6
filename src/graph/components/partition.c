/* Makes a partition, gives callers its contents, and imports a caller's labels. */
#include "graph/components/labels.h"
#include "graph/components/ops.h"
#include "graph/runtime/array_transfer.h"

#include <math.h>

graph_status partition_new(call *frame, int64_t vertices, graph_partition **out) {
    TRY(NEW_RESULT(frame, out));
    (*out)->vertices = vertices;
    (*out)->resolution = (*out)->modularity = (*out)->quality = NAN;
    (*out)->device = frame->context->device;
    return GRAPH_OK;
}

static graph_status find_roots(scope *scratch, const graph_array *labels, const char *name,
                               int32_t *roots) {
    /* Only equality matters, so unsigned labels may be read as signed ones. */
    graph_array given = *labels;
    given.type = given.type == GRAPH_UINT64 ? GRAPH_INT64 : given.type;
    int64_t *wide = NULL;
    TRY(array_import(scratch, &given, GRAPH_INT64, true, name, &wide));
    return scratch->context->backend->components->find_roots(scratch, wide, given.rows, roots);
}

graph_status labels_import(scope *keep, const graph_array *labels, int64_t vertices,
                           const char *name, int32_t **roots) {
    TRY(array_check_vector(keep->context, labels, vertices, name));
    TRY(NEW(keep, roots, vertices));
    scope scratch = scope_open(keep->context);
    return scope_finish(&scratch, find_roots(&scratch, labels, name, *roots));
}

void graph_partition_destroy(graph_partition *partition) {
    if (partition) {
        scope_close(&partition->memory);
    }
}

int32_t graph_partition_level_count(const graph_partition *partition) {
    return partition ? partition->level_count : 0;
}

static bool has_level(const graph_partition *partition, int32_t index) {
    return partition && index >= 0 && index < partition->level_count;
}

graph_array graph_partition_labels_at_level(const graph_partition *partition, int32_t index) {
    return has_level(partition, index)
               ? array_view(partition->levels[index].labels, partition->vertices, GRAPH_INT32,
                            partition->device)
               : (graph_array){0};
}

int64_t graph_partition_count_at_level(const graph_partition *partition, int32_t index) {
    return has_level(partition, index) ? partition->levels[index].count : 0;
}

graph_array graph_partition_labels(const graph_partition *partition) {
    return graph_partition_labels_at_level(partition, graph_partition_level_count(partition) - 1);
}

int64_t graph_partition_count(const graph_partition *partition) {
    return graph_partition_count_at_level(partition, graph_partition_level_count(partition) - 1);
}

double graph_partition_modularity(const graph_partition *partition) {
    return partition ? partition->modularity : NAN;
}

double graph_partition_quality(const graph_partition *partition) {
    return partition ? partition->quality : NAN;
}

double graph_partition_resolution(const graph_partition *partition) {
    return partition ? partition->resolution : NAN;
}

int64_t graph_partition_resolution_count(const graph_partition *partition) {
    return partition ? 1 + partition->other_count : 0;
}

const graph_partition *graph_partition_at_resolution(const graph_partition *partition,
                                                     int64_t index) {
    if (index < 0 || index >= graph_partition_resolution_count(partition)) {
        return NULL;
    }
    return index == 0 ? partition : &partition->others[index - 1];
}
