/* PageRank (Brin and Page, 1998), by the power method. Each iteration is one product of a sparse
 * matrix and a vector, in fixed point, so that no order of threads changes a bit.
 *
 * An iteration brings any two vectors closer by the factor d, the damping, in the L1 norm. So the
 * error after it is at most d times the error before, and at most d / (1 - d) times its change.
 *
 * On an undirected graph the iteration's eigenvalues are real. If it converges slowly there, as on
 * roads, it is accelerated by Chebyshev's polynomials (Golub and Varga, 1961), which takes a third
 * of the iterations. The last iteration is always an ordinary one, so that the bound holds. */
#include "graph/centrality/pagerank.h"

#include "graph/centrality/ops.h"
#include "graph/centrality/sources.h"
#include "graph/network/network_state.h"
#include "graph/runtime/array_transfer.h"

#include <float.h>
#include <math.h>

/* Scaling the ranks to a sum of 1 can double this. The rest of the promised 1e-8 is for rounding.
 */
static const double TOLERANCE = 0.45e-8;

/* Rounding errors are multiplied by 1 / (1 - d), so beyond this they could exceed their part. */
static const double MAX_CONVERGING_DAMPING = 0.999999;

void graph_pagerank_options_init(graph_pagerank_options *options, size_t size) {
    graph_pagerank_options defaults = {.initialized = 1, .damping = 0.85};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

graph_status pagerank_read_options(graph_context *context, const graph_pagerank_options *theirs,
                                   graph_pagerank_options *options) {
    graph_pagerank_options_init(options, sizeof *options);
    TRY(sized_struct_read(context, theirs, options, sizeof *options));
    REQUIRE_CHOSEN(context, *options, damping, graph_pagerank_options_init);
    if (!(options->damping >= 0 && options->damping < 1)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the damping is %g; give a chance from 0 to below 1, such as 0.85",
                    options->damping);
    }
    if (options->iterations < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`iterations` is %lld; give a number above 0, or 0 to converge",
                    (long long)options->iterations);
    }
    if (options->iterations == 0 && options->damping > MAX_CONVERGING_DAMPING) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "with a damping above 0.999999 the scores cannot be brought within 1e-8; lower "
                    "it, or give a number of iterations");
    }
    if (options->source_weights && !options->sources) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`source_weights` has no `sources`; give both");
    }
    return GRAPH_OK;
}

static graph_status personalize(scope *scratch, const graph_pagerank_options *options,
                                pagerank_job *job) {
    graph_context *context = scratch->context;
    source_list list;
    TRY(sources_read(scratch, job->out.rows, options->sources, options->source_weights, &list));
    graph_array sources = graph_array_vector(list.vertices, list.count, GRAPH_INT32, GRAPH_HOST);
    graph_array shares = graph_array_vector(list.shares, list.count, GRAPH_FLOAT64, GRAPH_HOST);
    teleports_job placing;
    TRY(array_import(scratch, &sources, GRAPH_INT32, true, "sources", &placing.sources));
    TRY(array_import(scratch, &shares, GRAPH_FLOAT64, true, "sources", &placing.shares));
    TRY(NEW_ZEROED(scratch, &placing.teleports, job->out.rows));
    job->teleports = placing.teleports;
    /* Starting from the sources leaves exactly 0 to the vertices that they do not reach. */
    job->starts_even = options->iterations > 0;
    return context->backend->centrality->place_teleport(context, &placing, list.count);
}

/* Prepares the product that gives each vertex the rank that flows in along its edges. */
static graph_status open_inflow(scope *scratch, const graph_network *network, spmv *out) {
    graph_context *context = scratch->context;
    csr_view matrix = network->in;
    if (matrix.doubles) {
        transitions_job job = {.out = network->out, .in = network->in};
        TRY(NEW(scratch, &job.strengths, matrix.rows));
        TRY(NEW(scratch, &job.probabilities, matrix.entries));
        TRY(context->backend->centrality->sum_strength(context, &job, matrix.rows));
        TRY(context->backend->centrality->find_probability(context, &job, matrix.entries));
        scope_free(scratch, job.strengths);
        matrix.doubles = job.probabilities;
    }
    return spmv_open(scratch, &matrix, out);
}

typedef struct power_method {
    graph_context *context;
    pagerank_job *job;
    spmv inflow;
    int64_t *spare_offers;
    tally found; /* by the last iteration */
    int64_t iterations;
    int64_t wanted; /* iterations, or 0 to converge */
    double progress;
} power_method;

static double change_of(const power_method *method) {
    return (double)method->found.sums[RANK_CHANGE] / RANK_ONE;
}

/* The bound on the error after an ordinary iteration that follows from its change. */
static double error_by_change(const power_method *method) {
    double damping = method->job->damping;
    return change_of(method) * damping / (1 - damping);
}

static graph_status take_step(power_method *method) {
    pagerank_job *job = method->job;
    TRY(context_progress(method->context, "pagerank", method->progress));
    double dangling = (double)method->found.sums[DANGLING_RANK];
    job->teleported = (1 - job->damping) * RANK_ONE + job->damping * dangling;
    int64_t *offered = job->offers;
    method->inflow.vector = offered;
    job->offers = method->spare_offers;
    method->spare_offers = offered;
    TRY(method->context->backend->centrality->update_rank(method->context, job, &method->inflow,
                                                          &method->found));
    method->iterations++;
    double done = method->wanted > 0
                      ? (double)method->iterations / (double)method->wanted
                      : log(fmax(error_by_change(method), TOLERANCE)) / log(TOLERANCE);
    method->progress = fmax(method->progress, done);
    return GRAPH_OK;
}

/* The factor by which an accelerated iteration shrinks the error. */
static double chebyshev_rate(double damping) {
    return damping / (1 + sqrt(1 - damping * damping));
}

/* It ends early if only rounding is left, or if cutting off negative ranks inflates their sum. */
static graph_status accelerate(scope *scratch, power_method *method) {
    pagerank_job *job = method->job;
    double square = job->damping * job->damping;
    TRY(NEW(scratch, &job->earlier_ranks, job->out.rows));
    job->extrapolation = 1;
    double gain = 1;
    while (gain > DBL_EPSILON && error_by_change(method) > TOLERANCE &&
           (double)method->found.sums[TOTAL_RANK] < 1.5 * RANK_ONE) {
        TRY(take_step(method));
        job->extrapolation = 1 / (1 - square * (gain == 1 ? 2 : job->extrapolation) / 4);
        gain *= chebyshev_rate(job->damping);
    }
    job->earlier_ranks = NULL;
    return GRAPH_OK;
}

static graph_status converge(scope *scratch, power_method *method, bool may_accelerate) {
    double damping = method->job->damping;
    double last_change = INFINITY;
    for (double error = 2; error > TOLERANCE;) {
        if (may_accelerate && change_of(method) > chebyshev_rate(damping) * last_change) {
            TRY(accelerate(scratch, method));
            may_accelerate = false;
            error = INFINITY;
        }
        last_change = method->iterations > 0 ? change_of(method) : INFINITY;
        TRY(take_step(method));
        error = fmin(damping * error, error_by_change(method));
    }
    return GRAPH_OK;
}

static graph_status iterate(scope *scratch, const graph_network *network, power_method *method) {
    pagerank_job *job = method->job;
    TRY(open_inflow(scratch, network, &method->inflow));
    TRY(NEW(scratch, &job->ranks, job->out.rows));
    TRY(NEW(scratch, &job->offers, job->out.rows));
    TRY(NEW(scratch, &method->spare_offers, job->out.rows));
    TRY(method->context->backend->centrality->start_rank(method->context, job, job->out.rows,
                                                         &method->found));
    while (method->iterations < method->wanted) {
        TRY(take_step(method));
    }
    TRY(method->wanted == 0 ? converge(scratch, method, network_is_symmetric(network)) : GRAPH_OK);
    job->total = (double)method->found.sums[TOTAL_RANK];
    return context_progress(method->context, "pagerank", 1);
}

static graph_status pagerank(call *frame, const graph_network *network,
                             const graph_pagerank_options *theirs, const graph_array *scores,
                             int64_t *iterations) {
    graph_context *context = frame->context;
    scope *scratch = &frame->scratch;
    TRY(network_check(context, network));
    graph_pagerank_options options;
    TRY(pagerank_read_options(context, theirs, &options));
    if (network->weighting == GRAPH_LENGTHS) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the network's weights are lengths; for PageRank, make it with strengths or "
                    "without weights");
    }
    REQUIRE(context, scores);
    int64_t vertices = network->out.rows;
    pagerank_job job = {.out = network->out,
                        .damping = options.damping,
                        .even_share = 1 / (double)max64(1, vertices),
                        .starts_even = true};
    TRY(array_output(scratch, scores, vertices, GRAPH_FLOAT64, "scores", &job.scores));
    TRY(options.sources ? personalize(scratch, &options, &job) : GRAPH_OK);
    power_method method = {context, &job, .wanted = options.iterations};
    TRY(iterate(scratch, network, &method));
    if (iterations) {
        *iterations = method.iterations;
    }
    TRY(context->backend->centrality->write_rank(context, &job, vertices));
    return array_deliver(context, job.scores, GRAPH_FLOAT64, scores, "scores");
}

graph_status graph_pagerank(graph_context *context, const graph_network *network,
                            const graph_pagerank_options *options, const graph_array *scores,
                            int64_t *iterations) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, pagerank(&frame, network, options, scores, iterations));
}
