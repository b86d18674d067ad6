/* Makes a network from a list of edges or from a CSR. The listed edges become a canonical matrix,
 * whose weights are merged and checked. Its direction is then settled, and it is mirrored or
 * transposed unless it is symmetric. Each of those two stages costs at most one sort. */
#include "graph/network/network_state.h"
#include "graph/network/ops.h"
#include "graph/runtime/array_transfer.h"
#include "graph/sparse/ops.h"

void graph_network_options_init(graph_network_options *options, size_t size) {
    graph_network_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

static bool is_given(const graph_array *weights) {
    return weights && (weights->data || weights->rows != 0);
}

/* Reads the options, and makes the call's result with no edges yet. */
static graph_status begin_network(call *frame, const graph_network_options *theirs,
                                  bool has_weights, graph_direction *direction,
                                  graph_network **out) {
    graph_context *context = frame->context;
    graph_network_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    if (options.direction < GRAPH_DIRECTION_AUTO || options.direction > GRAPH_AS_LISTED) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`direction` is %lld; give a graph_direction",
                    (long long)options.direction);
    }
    if (options.weighting < GRAPH_STRENGTHS || options.weighting > GRAPH_UNWEIGHTED) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`weighting` is %lld; give a graph_weighting",
                    (long long)options.weighting);
    }
    *direction = (graph_direction)options.direction;
    TRY(NEW_RESULT(frame, out));
    (*out)->device = context->device;
    (*out)->weighting = has_weights ? (graph_weighting)options.weighting : GRAPH_UNWEIGHTED;
    return GRAPH_OK;
}

static void free_view(scope *owner, const csr_view *view) {
    scope_free(owner, view->offsets);
    scope_free(owner, view->indices);
    scope_free(owner, view->doubles);
}

static graph_status survey_weights(graph_context *context, const double *weights, int64_t count,
                                   tally *found) {
    weights_survey job = {weights, count};
    return context->backend->network->survey_weight(context, &job, count, found);
}

static graph_status import_weights(scope *keep, const graph_array *given, int64_t count,
                                   bool borrow, double **weights) {
    graph_context *context = keep->context;
    TRY(array_check_vector(context, given, count, "weights"));
    TRY(array_import(keep, given, GRAPH_FLOAT64, borrow, "weights", weights));
    tally found;
    TRY(survey_weights(context, *weights, count, &found));
    if (found.most == 0) {
        return GRAPH_OK;
    }
    int64_t first = count - found.most;
    double weight = 0;
    TRY(context->backend->device->copy(context, &weight, *weights + first, sizeof weight));
    return FAIL(context, GRAPH_ERROR_DATA,
                "element %lld of `weights` is %g; give weights or lengths from 0 to 1e290, or none",
                (long long)first, weight);
}

/* Gives the network's entries the weights of the listed edges. */
static graph_status merge_repeats(call *frame, graph_network *network, repeats_job job) {
    graph_context *context = frame->context;
    const network_ops *ops = context->backend->network;
    csr_view *matrix = &network->out;
    job.are_lengths = network->weighting == GRAPH_LENGTHS;
    TRY(NEW(&frame->result, &matrix->doubles, matrix->entries));
    /* A float64 whose bytes are all 0x7f is above every length. */
    TRY(context->backend->device->fill(context, matrix->doubles, job.are_lengths ? 0x7f : 0,
                                       (size_t)matrix->entries * sizeof(double)));
    job.matrix = *matrix;
    if (job.are_lengths || matrix->entries == job.edges.entries) {
        return ops->keep_extreme(context, &job, job.edges.entries);
    }
    TRY(NEW_ZEROED(&frame->scratch, &job.counts, matrix->entries));
    TRY(NEW_ZEROED(&frame->scratch, &job.sums, matrix->entries));
    TRY(ops->keep_extreme(context, &job, job.edges.entries));
    TRY(ops->add_repeat(context, &job, job.edges.entries));
    return ops->finish_repeats(context, &job, matrix->entries);
}

/* Drops the edges of strength 0, and then the weights if they are all 1. */
static graph_status simplify_weights(scope *keep, graph_network *network) {
    csr_view *matrix = &network->out;
    tally found;
    TRY(survey_weights(keep->context, matrix->doubles, matrix->entries, &found));
    int64_t dropped = network->weighting == GRAPH_STRENGTHS ? found.sums[ZERO_WEIGHTS] : 0;
    if (dropped > 0) {
        csr_view listed = *matrix;
        TRY(csr_select(keep, &listed, (entry_test){.drops_zeros = true}, listed.rows, matrix));
        free_view(keep, &listed);
    }
    if (found.sums[WEIGHTS_BUT_ONES] == dropped) {
        scope_free(keep, matrix->doubles);
        matrix->doubles = NULL;
    }
    return GRAPH_OK;
}

/* Finds whether the matrix is symmetric, and refuses to guess a direction that it does not show. */
static graph_status compare_directions(scope *scratch, const csr_view *matrix, bool must_show,
                                       bool *symmetric) {
    graph_context *context = scratch->context;
    TRY(context->backend->sparse->is_symmetric(scratch, matrix, symmetric));
    if (*symmetric ? !matrix->doubles : !must_show) {
        return GRAPH_OK;
    }
    mirror_job job = {.listed = *matrix};
    TRY(csr_as_coo(scratch, matrix, &job.entries));
    tally found;
    TRY(context->backend->network->compare_mirror(context, &job, matrix->entries, &found));
    scope_free(scratch, job.entries.row_indices);
    *symmetric = found.sums[UNEQUAL_ENTRIES] == 0;
    if (!*symmetric && found.sums[MIRRORED_ENTRIES] == 0) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "no edge is listed both ways, so the graph may be directed, as citations are, "
                    "or undirected, as friendships are; say which with --directed or --undirected");
    }
    return GRAPH_OK;
}

/* Makes `in` the transpose of `out` if the network is directed, and else makes both their union. */
static graph_status mirror_edges(call *frame, graph_network *network) {
    scope *keep = &frame->result;
    csr_view *in = &network->in;
    mirror_job job = {.listed = network->out,
                      .are_lengths = network->weighting == GRAPH_LENGTHS,
                      .is_union = !network->directed};
    TRY(job.is_union ? csr_reassemble(keep, &job.listed, (assembly){.mirror = true}, in)
                     : csr_transpose(keep, &job.listed, in));
    if (job.listed.doubles) {
        TRY(csr_as_coo(&frame->scratch, in, &job.entries));
        TRY(NEW(keep, &in->doubles, in->entries));
        job.weights = in->doubles;
        TRY(frame->context->backend->network->weigh_mirror(frame->context, &job, in->entries));
    }
    if (job.is_union) {
        free_view(keep, &job.listed);
        network->out = *in;
    }
    return GRAPH_OK;
}

/* Completes a network whose `out` holds the distinct listed edges. */
static graph_status finish_network(call *frame, graph_network *network, graph_direction direction) {
    scope *scratch = &frame->scratch;
    scope_close(scratch);
    *scratch = scope_open(frame->context);
    TRY(network->out.doubles ? simplify_weights(&frame->result, network) : GRAPH_OK);
    TRY(frame->context->backend->sparse->count_loops(scratch, &network->out, &network->self_loops));
    bool symmetric = false;
    TRY(compare_directions(scratch, &network->out, direction == GRAPH_DIRECTION_AUTO, &symmetric));
    network->directed =
        direction == GRAPH_DIRECTED || (direction != GRAPH_UNDIRECTED && !symmetric);
    network->in = network->out;
    return symmetric ? GRAPH_OK : mirror_edges(frame, network);
}

static graph_status from_edges(call *frame, int64_t vertices, const graph_array *sources,
                               const graph_array *targets, const graph_array *weights,
                               const graph_network_options *options) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    graph_direction direction = GRAPH_DIRECTION_AUTO;
    graph_network *network = NULL;
    TRY(begin_network(frame, options, is_given(weights), &direction, &network));
    TRY(store_check_shape(context, vertices, vertices));
    TRY(array_check_vector(context, sources, -1, "sources"));
    TRY(array_check_vector(context, targets, sources->rows, "targets"));
    coo_view edges = {.rows = vertices, .cols = vertices, .entries = sources->rows};
    TRY(store_import_indices(scratch, sources, vertices, true, "sources", &edges.row_indices));
    TRY(store_import_indices(scratch, targets, vertices, true, "targets", &edges.col_indices));
    TRY(csr_assemble(&frame->result, &edges, (assembly){0}, &network->out));
    if (network->weighting != GRAPH_UNWEIGHTED) {
        double *listed = NULL;
        TRY(import_weights(scratch, weights, edges.entries, true, &listed));
        TRY(merge_repeats(frame, network, (repeats_job){.edges = edges, .weights = listed}));
    }
    return finish_network(frame, network, direction);
}

graph_status graph_network_create(graph_context *context, int64_t vertices,
                                  const graph_array *sources, const graph_array *targets,
                                  const graph_array *weights, const graph_network_options *options,
                                  graph_network **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, from_edges(&frame, vertices, sources, targets, weights, options));
}

static graph_status from_csr(call *frame, const graph_csr *csr, const graph_array *weights,
                             const graph_network_options *options) {
    graph_context *context = frame->context;
    REQUIRE(context, csr);
    TRY(csr_check_graph(context, csr));
    graph_array values = is_given(weights) ? *weights : graph_csr_values(csr);
    graph_direction direction = GRAPH_DIRECTION_AUTO;
    graph_network *network = NULL;
    TRY(begin_network(frame, options, is_given(&values), &direction, &network));
    if (network->weighting == GRAPH_STRENGTHS && csr->holds_distances && !is_given(weights)) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "the values are distances, so a larger one is a weaker link; take them as "
                    "lengths, or leave them out");
    }
    csr_view *matrix = &network->out;
    *matrix = csr->view;
    matrix->values = NULL;
    TRY(csr_copy(&frame->result, matrix));
    if (network->weighting != GRAPH_UNWEIGHTED) {
        TRY(import_weights(&frame->result, &values, matrix->entries, false, &matrix->doubles));
    }
    return finish_network(frame, network,
                          direction == GRAPH_DIRECTION_AUTO ? GRAPH_AS_LISTED : direction);
}

graph_status graph_network_from_csr(graph_context *context, const graph_csr *csr,
                                    const graph_array *weights,
                                    const graph_network_options *options, graph_network **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, from_csr(&frame, csr, weights, options));
}
