/* The host's side of the product filter. graph/search/ops.h says what each operation does. */
#pragma once

#include "cuda/runtime/launch.h"
#include "cuda/search/kernels.h"

#define ADDRESS_OF(name) &name##_kernel,

/* An array of one kernel's forms, which width_class indexes. */
#define BY_WIDTH(name)                                                                             \
    { ALL_COLUMNS(ADDRESS_OF, name) }

static inline int64_t width_class(const packed_rows *rows) {
    return min64(rows->width / STEP_COLUMNS - 1, MOST_RESIDENT_STEPS);
}

graph_status cuda_pack_product(scope *keep, pack_job *job);
graph_status cuda_filter_product(graph_context *context, const dense_stage *stage);
graph_status cuda_filter_mirrored(graph_context *context, const mirror_stage *stage);
