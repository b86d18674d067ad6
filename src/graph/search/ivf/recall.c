/* Searches at a recall, with the fewest IVF probes that reach it on a sample of the queries. If no
 * number is enough, or none is cheaper, the search is exact. An index spares the search its
 * k-means, and also its sample if the queries are too few to repay one. */
#include "graph/search/ivf/calibration.h"
#include "graph/search/ivf/kept.h"
#include "graph/search/thresholds.h"

/* The index and the sample may be wasted, so they may cost at most half of the exact search. */
static bool worth_calibrating(const graph_context *context, const calibration *state) {
    const search *job = &state->job;
    int64_t rows = search_all_rows(job);
    int64_t queries = search_all_queries(job);
    double points = (double)(ivf_build_points(rows, state->ivf.count) + queries);
    double cost = CENTRE_COST * points * (double)state->ivf.count +
                  (double)state->sample.count * (double)rows;
    return THRESHOLD(context, recall_at_any_cost) || 2 * cost < (double)queries * (double)rows;
}

/* Leaves `*probes` 0 if the exact search is needed or cheaper. */
static graph_status choose_probes(graph_context *context, const calibration *state,
                                  int64_t *probes) {
    double missed = 0;
    int64_t enough = fewest_probes(state, state->others, 0, state->rules.probes.count, &missed);
    if (enough == 0) {
        return GRAPH_OK;
    }
    int64_t costs[MOST_PROBES];
    TRY(context->backend->device->copy(context, costs, state->rules.costs,
                                       (size_t)enough * sizeof *costs));
    double cost = (double)(CENTRE_COST * state->ivf.count);
    for (int64_t rank = 0; rank < enough; rank++) {
        cost += (double)costs[rank] / (double)state->sample.count;
    }
    if (THRESHOLD(context, recall_at_any_cost) || cost < (double)search_all_rows(&state->job)) {
        *probes = enough;
    }
    return GRAPH_OK;
}

static graph_status measure_recall(scope *scratch, const calibration *state, graph_lists *lists) {
    graph_context *context = scratch->context;
    const graph_matrix *queries = state->job.queries;
    sample_range own = sample_own_range(queries, &state->sample);
    misses_job job = {state->sample, .radii = state->radii};
    int64_t misses = 0;
    /* The queries of earlier ranks get empty lists, and so add no misses here. */
    TRY(lists_place_at(scratch, &lists->view, matrix_first_row(queries), &job.lists));
    TRY(NEW_ZEROED(scratch, &job.misses, 1));
    TRY(context->backend->search->count_misses(context, &job, own.first + own.count));
    TRY(context->backend->device->copy(context, &misses, job.misses, sizeof misses));
    TRY(team_sum(context, matrix_team(queries), &misses, 1));
    lists->missed = (double)misses / (double)(job.sample.count * state->job.top);
    return GRAPH_OK;
}

static graph_status calibrate_and_search(call *frame, calibration *state, uint64_t seed,
                                         graph_lists **out) {
    scope *scratch = &frame->scratch;
    search *job = &state->job;
    const kept_ivf *kept = job->kept;
    graph_matrix rows;
    if (kept) {
        state->ivf = kept->ivf;
    } else {
        TRY(matrix_make_resident(scratch, job->rows, &rows));
        job->queries = job->queries == job->rows ? &rows : job->queries;
        job->rows = &rows;
        TRY(ivf_build(scratch, &rows, seed, &state->ivf));
    }
    TRY(calibrate(scratch, state));
    TRY(choose_probes(frame->context, state, &job->probes.count));
    if (job->probes.count == 0) {
        return search_run(frame, job, out);
    }
    job->ivf = &state->ivf;
    job->prepared = kept ? kept_segment(kept) : NULL;
    TRY(search_run(frame, job, out));
    return measure_recall(scratch, state, *out);
}

graph_status recall_run(call *frame, const search *job, double recall, uint64_t seed,
                        graph_lists **out) {
    if (recall == 0 || recall == 1) {
        return search_run(frame, job, out);
    }
    calibration state = calibration_begin(job, recall, seed, 0);
    if (!can_probe(frame->context, &state)) {
        return search_run(frame, job, out);
    }
    bool calibrates = worth_calibrating(frame->context, &state);
    if (job->kept && job->kept->ivf.count != state.ivf.count) {
        state.job.kept = NULL;
    } else if (job->kept && kept_serves(job)) {
        /* The queries' own sample is the better evidence, so it is used if it adds at most half. */
        double cost = (double)job->query_count * job->kept->choices[job->top].cost;
        calibrates |= cost > 2 * (double)state.sample.count * (double)job->rows->rows;
        if (!calibrates || job->query_count <= 2 * (int64_t)FEWEST_SAMPLED) {
            TRY(kept_search(frame, job, out));
            if (*out) {
                return GRAPH_OK;
            }
        }
    }
    return calibrates ? calibrate_and_search(frame, &state, seed, out)
                      : search_run(frame, job, out);
}
