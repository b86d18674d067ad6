#include "graphtool/commands/community_graph.h"

#include <string.h>

graph_status community_graph_check_path(job *run, const community_options *options) {
    const char *path = options->community_graph_path;
    graph_write_report report = {.size = sizeof report};
    graph_write_options writing = {.size = sizeof writing, .report = &report};
    TRY(inputs_protect(run, &options->inputs, path));
    TRY(graph_write_check_path(run->context, path, &writing));
    if (strcmp(report.format, "metis") == 0) {
        return job_fail(run, GRAPH_ERROR_UNSUPPORTED,
                        "%s: METIS has no loops, which hold the weight inside each community; "
                        "write .mtx, and convert that with --drop-loops",
                        path);
    }
    return GRAPH_OK;
}

graph_status community_graph_validate(job *run, const graph_csr *graph,
                                      const graph_partition *communities,
                                      const graph_csr *contracted) {
    graph_array labels = graph_partition_labels(communities);
    graph_array offsets = graph_csr_offsets(contracted);
    graph_array indices = graph_csr_indices(contracted);
    graph_array values = graph_csr_values(contracted);
    graph_validation report = {.size = sizeof report};
    TRY(graph_validate_contraction(run->context, graph, &labels, graph_partition_count(communities),
                                   &offsets, &indices, &values, &report));
    job_add_validation(run, &report);
    return GRAPH_OK;
}

graph_status community_graph_write(job *run, const char *path, const graph_csr *contracted) {
    graph_write_report report = {.size = sizeof report};
    graph_write_options writing = {.size = sizeof writing, .report = &report};
    progress_erase(&run->bar);
    TRY(graph_csr_write(run->context, path, contracted, &writing));
    if (report.warning[0]) {
        job_warn(run, report.warning);
    }
    summary_text(run->summary, "community_graph", path);
    return GRAPH_OK;
}
