/* What the CPU's files of the IVF search share. graph/search/ops.h says what each operation does.
 */
#pragma once

#include "cpu/search/ops.h"

/* Fills a point's row of the job's results, from its key for every IVF list. */
void cpu_select_ivf_lists(const nearest_job *job, const uint32_t *keys, int64_t buffer);

graph_status cpu_encode(graph_context *context, const encoding_job *job);
graph_status cpu_find_nearest_to_few(scope *scratch, const nearest_job *job);
graph_status cpu_scan_codes(graph_context *context, const lookup_job *job);
