/* Betweenness, by Brandes's algorithm (2001), exact or from sampled sources (Brandes and Pich,
 * 2007).
 *
 * A breadth-first search from each source counts the shortest paths to every vertex, and a sweep
 * back finds how much the source depends on each. That costs two or three passes over the edges for
 * a source. rules/betweenness.h has the arithmetic, which gives the same bits in any schedule. */
#include "graph/centrality/ops.h"
#include "graph/centrality/sources.h"
#include "graph/network/network_state.h"
#include "graph/runtime/array_transfer.h"

#include <math.h>

void graph_betweenness_options_init(graph_betweenness_options *options, size_t size) {
    graph_betweenness_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

/* Writes the scores of the job's sources, each of whose sums comes from `others` other vertices. */
static graph_status write_scores(graph_context *context, const graph_network *network,
                                 bool count_pairs, brandes_job job, int64_t others) {
    double vertices = (double)network->out.rows;
    double orders = network->directed ? 1 : 2; /* in which a pair has been counted */
    job.divisor =
        count_pairs ? orders * (double)others / (vertices - 1) : (double)others * (vertices - 2);
    job.most = count_pairs ? INFINITY : 1;
    return context->backend->centrality->write_betweenness(context, &job, job.source_count);
}

static graph_status betweenness(call *frame, const graph_network *network,
                                const graph_betweenness_options *theirs, const graph_array *scores,
                                int64_t *sources) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(network_check(context, network));
    graph_betweenness_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    REQUIRE(context, scores);
    int64_t vertices = network->out.rows;
    source_list list;
    TRY(betweenness_choose_sources(scratch, vertices, &options, &list));
    int spare_bits = 62 - bits_for(list.count + 1);
    brandes_job job = {.out = network->out,
                       .in = network->in,
                       .source_count = list.count,
                       .high_one = ldexp(1, spare_bits - bits_for(vertices)),
                       .low_one = ldexp(1, spare_bits)};
    if (list.vertices) {
        graph_array chosen = graph_array_vector(list.vertices, list.count, GRAPH_INT32, GRAPH_HOST);
        TRY(array_import(scratch, &chosen, GRAPH_INT32, true, "sources", &job.sources));
    }
    TRY(array_output(scratch, scores, vertices, GRAPH_FLOAT64, "scores", &job.scores));
    TRY(NEW_ZEROED(scratch, &job.sums, vertices));
    TRY(vertices > 0 ? context->backend->centrality->add_dependencies(scratch, &job) : GRAPH_OK);
    TRY(context_progress(context, "betweenness", 1));

    /* A source adds nothing to its own sum, so that sum is over one source fewer. */
    brandes_job everyone = job;
    everyone.sources = NULL;
    everyone.source_count = vertices;
    TRY(write_scores(context, network, options.count_pairs != 0, everyone, list.count));
    TRY(write_scores(context, network, options.count_pairs != 0, job, list.count - 1));
    if (sources) {
        *sources = list.count;
    }
    return array_deliver(context, job.scores, GRAPH_FLOAT64, scores, "scores");
}

graph_status graph_betweenness(graph_context *context, const graph_network *network,
                               const graph_betweenness_options *options, const graph_array *scores,
                               int64_t *sources) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, betweenness(&frame, network, options, scores, sources));
}
