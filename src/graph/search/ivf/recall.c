/* Finds the fewest IVF probes that reach a recall, and searches with that many.
 *
 * A query finds a true neighbour exactly if it probes that row's list. So an exact search for a
 * sample of the queries gives the recall and the cost of every number of probes at once, and the
 * full search runs only once. If no number is enough, or none is cheaper, the search is exact. */
#include "graph/search/search.h"

#include "graph/search/thresholds.h"

enum {
    /* The sample grows with the queries, since a narrower margin saves each of them probes. */
    FEWEST_SAMPLED = 1000,
    MOST_SAMPLED = 4096,
    QUERIES_PER_SAMPLED = 128,
    /* A high recall needs a sample so large that it may miss this many whole lists. */
    MISSED_LISTS = 40,
    /* The safety margin: this many standard errors, plus this many wholly wrong lists. */
    MARGIN = 3,
    /* An IVF list of more than this many times the mean size counts as crowded. */
    CROWDING = 8,
    /* The `purpose` of the queries' sample. k-means uses the numbers of its rounds. */
    SAMPLE_PURPOSE = 1000
};

typedef struct calibration {
    search job;
    double recall;
    int64_t others; /* the neighbours wanted for a query, not counting itself */
    ivf_index ivf;
    row_sample sample;
    recall_job rules;
    int32_t *ranks; /* a host copy of recall_job.ranks for the whole sample */
    float *radii;
} calibration;

/* 2 sqrt(rows) lists balance the cost of the centres against that of the probes. The mean list, and
 * so the largest, must also hold twice the neighbours wanted. */
static int64_t count_ivf_lists(int64_t rows, int64_t others) {
    int64_t count = min64((int64_t)(2 * sqrt((double)rows)), rows / (2 * (others + 1)));
    return min64(MOST_IVF_LISTS, count / PANEL_ROWS * PANEL_ROWS);
}

static int64_t count_sampled(int64_t queries, double recall) {
    int64_t usual = max64(FEWEST_SAMPLED, min64(MOST_SAMPLED, queries / QUERIES_PER_SAMPLED));
    return max64(usual, (int64_t)fmin(MISSED_LISTS / (1 - recall), (double)queries));
}

/* Dot is excluded because its best matches are the longest rows, and not those of nearby lists.
 * Places have so few dimensions that the exact search is the cheaper one. */
static bool can_probe(const calibration *state) {
    const search *job = &state->job;
    return !job->how.sparse && has_transform(&job->how) && job->how.metric != GRAPH_METRIC_DOT &&
           !measures_arcs(job->how.metric) && job->rows->cols > 0 &&
           job->rows->cols <= MOST_LATTICE_COLUMNS && job->query_count > 0 && state->others > 0 &&
           state->ivf.count > 0;
}

/* The index and the sample may be wasted, so they may cost at most half of the exact search. */
static bool worth_calibrating(const graph_context *context, const calibration *state) {
    const search *job = &state->job;
    int64_t rows = job->rows->rows;
    double points = (double)(ivf_build_points(rows, state->ivf.count) + job->query_count);
    double cost = CENTRE_COST * points * (double)state->ivf.count +
                  (double)state->sample.count * (double)rows;
    return THRESHOLD(context, recall_at_any_cost) ||
           2 * cost < (double)job->query_count * (double)rows;
}

/* Solves part of the sample exactly, and notes which probe finds each true neighbour. In a
 * self-join a sampled row also finds itself, so its list is one longer. */
static graph_status calibrate_queries(scope *scratch, const calibration *state, int64_t first,
                                      int64_t count) {
    graph_context *context = scratch->context;
    const search_ops *steps = context->backend->search;
    recall_job rules = state->rules;
    graph_matrix sampled;
    TRY(sample_copy_rows(scratch, state->job.queries, &state->sample, first, count, &sampled));
    search exact = state->job;
    exact.how.self_join = exact.include_self = false;
    exact.queries = &sampled;
    exact.query_count = count;
    exact.top = rules.top;
    exact.silent = true;
    TRY(search_lists(scratch, &exact, &rules.truth));
    row_block block;
    TRY(block_load(scratch, &exact.how, &sampled, 0, count, &block));
    TRY(probes_choose(scratch, &state->ivf, &block, state->others, &rules.probes));
    TRY(NEW(scratch, &rules.ranks, count * rules.top));
    rules.radii = state->radii + first;
    TRY(steps->rank_neighbor(context, &rules, count * rules.top));
    TRY(steps->price_probe(context, &rules, count * rules.probes.count));
    return context->backend->device->copy(context, state->ranks + first * rules.top, rules.ranks,
                                          (size_t)(count * rules.top) * sizeof *rules.ranks);
}

static graph_status calibrate(scope *keep, calibration *state) {
    graph_context *context = keep->context;
    const ivf_index *ivf = &state->ivf;
    int64_t sampled = state->sample.count;
    recall_job *rules = &state->rules;
    *rules = (recall_job){.top = state->others + state->job.how.self_join,
                          .probes.count = min64(MOST_PROBES, ivf->count / 2),
                          .assignments = ivf->assignments,
                          .sizes = ivf->sizes,
                          .crowded = CROWDING * state->job.rows->rows / ivf->count};
    TRY(NEW_ZEROED(keep, &rules->costs, rules->probes.count));
    TRY(NEW(keep, &state->radii, sampled));
    TRY(NEW_HOST(keep, &state->ranks, sampled * rules->top));
    int64_t row_words = state->job.rows->cols * (state->job.queries->needs_float64 ? 2 : 1);
    int64_t words = row_words + rules->probes.count + 8 * rules->top;
    int64_t step = items_at_once(context, sampled, words * (int64_t)sizeof(float));
    for (int64_t first = 0; first < sampled; first += step) {
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         calibrate_queries(&scratch, state, first, min64(step, sampled - first))));
    }
    return GRAPH_OK;
}

/* Whether this many probes reach the recall on the sample, with the margin. The estimate is low if
 * anything, since a row that ties with a true neighbour is as good as that neighbour. */
static bool recall_holds(const calibration *state, int64_t probes) {
    double sum = 0;
    double squares = 0;
    const int32_t *ranks = state->ranks;
    for (int64_t query = 0; query < state->sample.count; query++) {
        int64_t missed = 0;
        for (int64_t at = 0; at < state->rules.top; at++) {
            missed += *ranks++ >= probes;
        }
        double fraction = (double)missed / (double)state->others;
        sum += fraction;
        squares += fraction * fraction;
    }
    double count = (double)state->sample.count;
    double error = sqrt(fmax(0, squares - sum * sum / count));
    return sum + MARGIN * (error + 1) <= (1 - state->recall) * count;
}

/* Bisects for the fewest probes. Leaves `*probes` 0 if the exact search is needed or cheaper. */
static graph_status choose_probes(graph_context *context, const calibration *state,
                                  int64_t *probes) {
    int64_t enough = state->rules.probes.count;
    if (!recall_holds(state, enough)) {
        return GRAPH_OK;
    }
    for (int64_t too_few = 0; enough - too_few > 1;) {
        int64_t middle = (too_few + enough) / 2;
        *(recall_holds(state, middle) ? &enough : &too_few) = middle;
    }
    int64_t costs[MOST_PROBES];
    TRY(context->backend->device->copy(context, costs, state->rules.costs,
                                       (size_t)enough * sizeof *costs));
    double cost = (double)(CENTRE_COST * state->ivf.count);
    for (int64_t rank = 0; rank < enough; rank++) {
        cost += (double)costs[rank] / (double)state->sample.count;
    }
    if (THRESHOLD(context, recall_at_any_cost) || cost < (double)state->job.rows->rows) {
        *probes = enough;
    }
    return GRAPH_OK;
}

static graph_status measure_recall(scope *scratch, const calibration *state, graph_lists *lists) {
    graph_context *context = scratch->context;
    misses_job job = {state->sample, state->radii, .lists = lists->view};
    int64_t misses = 0;
    TRY(NEW_ZEROED(scratch, &job.misses, 1));
    TRY(context->backend->search->count_misses(context, &job, job.sample.count));
    TRY(context->backend->device->copy(context, &misses, job.misses, sizeof misses));
    lists->missed = (double)misses / (double)(job.sample.count * state->job.top);
    return GRAPH_OK;
}

graph_status recall_run(call *frame, const search *job, double recall, uint64_t seed,
                        graph_lists **out) {
    if (recall == 0 || recall == 1) {
        return search_run(frame, job, out);
    }
    scope *scratch = &frame->scratch;
    calibration state = {*job, recall, .others = job->top - job->include_self};
    state.ivf = (ivf_index){job->how, .count = count_ivf_lists(job->rows->rows, state.others)};
    state.sample =
        sample_begin(job->queries, count_sampled(job->query_count, recall), seed, SAMPLE_PURPOSE);
    if (!can_probe(&state) || !worth_calibrating(frame->context, &state)) {
        return search_run(frame, job, out);
    }
    graph_matrix rows;
    TRY(matrix_make_resident(scratch, job->rows, &rows));
    state.job.rows = &rows;
    state.job.queries = job->queries == job->rows ? &rows : job->queries;
    TRY(ivf_build(scratch, &rows, seed, &state.ivf));
    TRY(calibrate(scratch, &state));
    TRY(choose_probes(frame->context, &state, &state.job.probes));
    if (state.job.probes == 0) {
        return search_run(frame, &state.job, out);
    }
    state.job.ivf = &state.ivf;
    state.job.prepared = NULL;
    TRY(search_run(frame, &state.job, out));
    return measure_recall(scratch, &state, *out);
}
