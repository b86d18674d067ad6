/* The markers of a pipeline's communities, over all the columns of its input. */
#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"

#include <graph/pipeline.h>

enum {
    /* Enough for every human gene in a hundred communities. Counts of words or of purchases can
     * have millions of columns, whose whole table would fill a disk. */
    MOST_ROWS = 1 << 22
};

static graph_status find_markers(call *frame, const graph_pipeline *pipeline,
                                 const graph_matrix *counts, graph_markers **out) {
    graph_context *context = frame->context;
    REQUIRE(context, pipeline);
    REQUIRE(context, counts);
    const graph_partition *communities = graph_pipeline_communities(pipeline);
    graph_array labels = graph_partition_labels(communities);
    int64_t count = graph_partition_count(communities);
    graph_markers_options options = {sizeof options, .input = GRAPH_MARKERS_COUNTS,
                                     .top = divide_up(MOST_ROWS, count)};
    return graph_markers_find(context, counts, &labels, count, &options, out);
}

graph_status graph_pipeline_find_markers(graph_context *context, const graph_pipeline *pipeline,
                                         const graph_matrix *counts, graph_markers **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    graph_markers *markers = NULL;
    TRY(call_end(&frame, find_markers(&frame, pipeline, counts, &markers)));
    *out = markers;
    return GRAPH_OK;
}
