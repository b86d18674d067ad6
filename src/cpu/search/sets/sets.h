/* The CPU's operations on rows that are sets. graph/search/ops.h says what each does. */
#pragma once

#include "cpu/search/ops.h"

enum {
    /* A strip is a whole tile, and so a cache line of each bitmap. */
    CPU_STRIP_ROWS = 512
};

graph_status cpu_filter_bitmaps(graph_context *context, const bitmap_stage *stage);
graph_status cpu_compare_partners(scope *scratch, const partners_job *job, int64_t listed);
