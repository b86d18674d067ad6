/* Measures what IVF probes would find, on a sample of the queries.
 *
 * A query finds a true neighbour exactly if it probes that row's list. So an exact search for the
 * sample gives the recall and the cost of every choice of probes at once. */
#include "graph/search/ivf/calibration.h"

#include "graph/search/thresholds.h"

enum {
    /* Up to this many columns, the exact search through a spatial tree is cheaper than probing. */
    MOST_TREE_COLUMNS = 5,
    /* The sample grows with the queries, since a narrower margin saves each of them probes. */
    MOST_SAMPLED = 4096,
    QUERIES_PER_SAMPLED = 128,
    /* A high recall needs a sample so large that it may miss this many whole lists. */
    MISSED_LISTS = 40,
    /* The safety margin: this many standard errors, plus this many wholly wrong lists. */
    MARGIN = 3,
    /* The `purpose` of the queries' sample. k-means uses the numbers of its rounds. */
    SAMPLE_PURPOSE = 1000
};

/* 2 sqrt(rows) lists balance the cost of the centres against that of the probes. The mean list, and
 * so the largest, must also hold twice the neighbours wanted. */
int64_t count_ivf_lists(int64_t rows, int64_t others) {
    int64_t count = min64((int64_t)(2 * sqrt((double)rows)), rows / (2 * (others + 1)));
    return min64(MOST_IVF_LISTS, count / PANEL_ROWS * PANEL_ROWS);
}

static int64_t count_sampled(int64_t queries, double recall) {
    int64_t usual = max64(FEWEST_SAMPLED, min64(MOST_SAMPLED, queries / QUERIES_PER_SAMPLED));
    return max64(usual, (int64_t)fmin(MISSED_LISTS / (1 - recall), (double)queries));
}

calibration calibration_begin(const search *job, double recall, uint64_t seed, int64_t fewest) {
    calibration state = {*job, recall, .others = job->top - job->include_self};
    state.ivf = (ivf_index){job->how, .count = count_ivf_lists(search_all_rows(job), state.others)};
    int64_t sampled = max64(fewest, count_sampled(search_all_queries(job), recall));
    state.sample = sample_begin(job->queries, sampled, seed, SAMPLE_PURPOSE);
    return state;
}

/* Dot is excluded because its best matches are the longest rows, and not those of nearby lists.
 * Places have so few dimensions that the exact search is the cheaper one. */
bool can_probe(const graph_context *context, const calibration *state) {
    const search *job = &state->job;
    bool has_tree = job->how.term == TERM_SQUARE ||
                    (job->how.metric == GRAPH_METRIC_COSINE && !job->how.weights);
    if (has_tree && job->rows->cols <= MOST_TREE_COLUMNS &&
        !THRESHOLD(context, recall_at_any_cost)) {
        return false;
    }
    return !job->how.sparse && has_transform(&job->how) && job->how.metric != GRAPH_METRIC_DOT &&
           !measures_arcs(job->how.metric) && job->rows->cols > 0 &&
           job->rows->cols <= MOST_LATTICE_COLUMNS && search_all_queries(job) > 0 &&
           state->others > 0 && state->ivf.count > 0;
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
    /* A rank that has no queries must still take part, since the others need its rows. */
    TRY(search_lists(scratch, &exact, &rules.truth));
    if (count == 0) {
        return GRAPH_OK;
    }
    row_block block;
    TRY(block_load(scratch, &exact.how, &sampled, 0, count, &block));
    int64_t pitch = rules.probes.count + 1;
    TRY(state->keys ? NEW_ZEROED(scratch, &rules.probes.keys, count * pitch) : GRAPH_OK);
    TRY(probes_choose(scratch, &state->ivf, &block, state->others, &rules.probes));
    TRY(NEW(scratch, &rules.ranks, count * rules.top));
    rules.radii = state->radii + first;
    TRY(steps->rank_neighbor(context, &rules, count * rules.top));
    TRY(steps->price_probe(context, &rules, count * rules.probes.count));
    if (state->keys) {
        TRY(context->backend->device->copy(context, state->keys + first * pitch, rules.probes.keys,
                                           (size_t)(count * pitch) * sizeof *state->keys));
    }
    return context->backend->device->copy(context, state->ranks + first * rules.top, rules.ranks,
                                          (size_t)(count * rules.top) * sizeof *rules.ranks);
}

/* Solves the queries that this process has. A team searches together, so all its ranks make as many
 * chunks as the one that needs the most. */
static graph_status calibrate_own_queries(graph_context *context, const calibration *state,
                                          sample_range own) {
    const recall_job *rules = &state->rules;
    int64_t row_words = state->job.rows->cols * (state->job.queries->needs_float64 ? 2 : 1);
    int64_t words = row_words + 2 * rules->probes.count + 8 * rules->top;
    int64_t chunks =
        divide_up(own.count, items_at_once(context, own.count, words * (int64_t)sizeof(float)));
    TRY(team_max(context, matrix_team(state->job.rows), &chunks));
    for (int64_t chunk = 0; chunk < chunks; chunk++) {
        int64_t begin = own.count * chunk / chunks;
        int64_t end = own.count * (chunk + 1) / chunks;
        scope scratch = scope_open(context);
        TRY(scope_finish(&scratch,
                         calibrate_queries(&scratch, state, own.first + begin, end - begin)));
    }
    return GRAPH_OK;
}

graph_status calibrate(scope *keep, calibration *state) {
    graph_context *context = keep->context;
    const ivf_index *ivf = &state->ivf;
    int64_t sampled = state->sample.count;
    recall_job *rules = &state->rules;
    *rules = (recall_job){.top = state->others + state->job.how.self_join,
                          .probes.count =
                              min64(MOST_PROBES, state->by_reach ? ivf->count - 1 : ivf->count / 2),
                          .assignments = ivf->assignments,
                          .sizes = ivf->sizes,
                          .crowded = crowded_size(state)};
    TRY(NEW_ZEROED(keep, &rules->costs, rules->probes.count));
    TRY(NEW(keep, &state->radii, sampled));
    TRY(NEW_HOST(keep, &state->ranks, sampled * rules->top));
    TRY(state->by_reach ? NEW_HOST(keep, &state->keys, sampled * (rules->probes.count + 1))
                        : GRAPH_OK);
    const graph_team *team = matrix_team(state->job.rows);
    sample_range own = sample_own_range(state->job.queries, &state->sample);
    int64_t *starts = NULL;
    TRY(calibrate_own_queries(context, state, own));
    TRY(team_starts(keep, team, own.count, &starts));
    TRY(team_complete(context, team, state->ranks, starts,
                      (size_t)rules->top * sizeof *state->ranks));
    return team_sum_on_device(context, team, rules->costs, rules->probes.count);
}

/* Whether this many probes reach the recall on the sample, with the margin. The estimate is low if
 * anything, since a row that ties with a true neighbour is as good as that neighbour. */
static bool recall_holds(const calibration *state, int64_t others, int64_t probes, double *missed) {
    int64_t sum = 0;
    int64_t squares = 0;
    int64_t top = others + state->job.how.self_join;
    for (int64_t query = 0; query < state->sample.count; query++) {
        const int32_t *ranks = state->ranks + query * state->rules.top;
        int32_t misses = 0;
        for (int64_t at = 0; at < top; at++) {
            misses += ranks[at] >= (int32_t)probes;
        }
        sum += misses;
        squares += (int64_t)misses * misses;
    }
    double count = (double)state->sample.count;
    double error = sqrt(fmax(0, (double)squares - (double)sum * (double)sum / count));
    *missed = (double)sum / (count * (double)others);
    return (double)sum + MARGIN * (error + (double)others) <=
           (1 - state->recall) * count * (double)others;
}

int64_t fewest_probes(const calibration *state, int64_t others, int64_t too_few, int64_t enough,
                      double *missed) {
    if (!recall_holds(state, others, enough, missed)) {
        return 0;
    }
    while (enough - too_few > 1) {
        int64_t middle = (too_few + enough) / 2;
        *(recall_holds(state, others, middle, missed) ? &enough : &too_few) = middle;
    }
    recall_holds(state, others, enough, missed);
    return enough;
}
