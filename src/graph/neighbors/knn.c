/* The k-nearest-neighbour calls, with and without a prepared index. search/search.c does the
 * work. */
#include "graph/search/ivf/kept.h"
#include "graph/search/tree/tree.h"

#include <graph/knn.h>
#include <graph/team.h>

struct graph_index {
    scope memory;
    const graph_matrix *rows;
    graph_metric metric;
    bool include_self;
    double recall;
    uint64_t seed;
    const graph_share *share; /* set only in the temporary index of graph_knn */
    comparison how;
    segment whole;        /* all the rows, or none if they do not fit the memory */
    const kept_ivf *kept; /* NULL unless searches at its recall can use IVF lists */
};

static const graph_knn_options DEFAULTS = {
    .size = sizeof DEFAULTS, .metric = GRAPH_METRIC_EUCLIDEAN, .p = 2, .initialized = 1};

void graph_knn_options_init(graph_knn_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

/* Checks the options, and fills all of an index except its segment. */
static graph_status describe_index(scope *keep, const graph_matrix *rows,
                                   const graph_knn_options *given, graph_index *index) {
    graph_context *context = keep->context;
    graph_knn_options options = DEFAULTS;
    TRY(sized_struct_read(context, given, &options, sizeof options));
    REQUIRE_CHOSEN(context, options, metric, graph_knn_options_init);
    if (options.metric == GRAPH_METRIC_MINKOWSKI) {
        REQUIRE_CHOSEN(context, options, p, graph_knn_options_init);
    }
    TRY(matrix_check(context, rows, "rows"));
    if (!(options.recall >= 0 && options.recall <= 1)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the recall is %g; give a share from 0 to 1, such as 0.95", options.recall);
    }
    index->share = options.share;
    index->recall = options.share ? 0 : options.recall;
    index->seed = options.seed;
    index->rows = rows;
    index->metric = (graph_metric)options.metric;
    index->include_self = options.include_self != 0;
    TRY(comparison_begin(keep, index->metric, options.p, options.feature_weights, rows->cols,
                         &index->how));
    TRY(comparison_fit(context, &index->how, rows, NULL));
    return comparison_check_rows(context, &index->how, rows, "rows");
}

/* Uses the index's segment if it suits this search. It does not if sparse queries need postings of
 * dense rows, or if this context has smaller tiles than the one that made the index. */
static graph_status choose_prepared(graph_context *context, const graph_index *index, search *job) {
    search_shape shape;
    TRY(segment_shape(context, &shape));
    if (index->whole.rows.rows > 0 && job->how.sparse == index->how.sparse &&
        index->whole.index.tile_rows <= shape.tile_rows) {
        job->prepared = &index->whole;
    }
    return GRAPH_OK;
}

static graph_status check_radius(graph_context *context, const search *job) {
    bool is_dot = job->metric == GRAPH_METRIC_DOT;
    if (isnan(job->threshold) || (job->threshold < 0 && !is_dot)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "the radius is %g; give a distance from 0 up",
                    job->threshold);
    }
    if (job->top < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "k is %lld; give the most neighbours to keep, or 0 for all",
                    (long long)job->top);
    }
    if (is_dot && job->include_self) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "by dot, a row need not lie within a radius of itself; give the rows as the "
                    "queries too, instead of including each row itself");
    }
    return GRAPH_OK;
}

/* Without a `radius`, each list has exactly k rows. */
static graph_status search_index(call *frame, const graph_index *index, const graph_matrix *queries,
                                 int64_t k, const double *radius) {
    graph_context *context = frame->context;
    REQUIRE(context, index);
    TRY(matrix_check(context, index->rows, "rows"));
    TRY(queries ? matrix_check(context, queries, "queries") : GRAPH_OK);
    search job = {index->how,
                  index->metric,
                  index->rows,
                  .queries = queries ? queries : index->rows,
                  .top = k,
                  .threshold = radius ? *radius : NAN,
                  .include_self = index->include_self && !queries,
                  .kept = index->kept};
    job.query_count = job.queries->rows;
    TRY(comparison_fit(context, &job.how, index->rows, queries));
    TRY(shard_take(context, index->share, &job));
    bool without_self = !queries && !job.include_self;
    int64_t available = max64(0, search_all_rows(&job) - without_self);
    TRY(radius ? check_radius(context, &job) : GRAPH_OK);
    if (!radius && (k < 1 || k > available)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "k is %lld, and there are %lld %srows to choose from; give a k from 1 to that",
                    (long long)k, (long long)available, without_self ? "other " : "");
    }
    TRY(comparison_check_rows(context, &job.how, queries, "queries"));
    TRY(choose_prepared(context, index, &job));
    graph_lists *lists = NULL;
    if (radius) {
        return search_run(frame, &job, &lists);
    }
    TRY(recall_run(frame, &job, index->recall, index->seed, &lists));
    lists->k = lists->view.entries == k * lists->view.rows ? k : 0;
    return GRAPH_OK;
}

static graph_status search_once(call *frame, const graph_matrix *rows, const graph_matrix *queries,
                                int64_t k, const double *radius, const graph_knn_options *options) {
    graph_index index = {0};
    TRY(describe_index(&frame->scratch, rows, options, &index));
    return search_index(frame, &index, queries, k, radius);
}

graph_status graph_knn(graph_context *context, const graph_matrix *rows,
                       const graph_matrix *queries, int64_t k, const graph_knn_options *options,
                       graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, search_once(&frame, rows, queries, k, NULL, options));
}

graph_status graph_radius_search(graph_context *context, const graph_matrix *rows,
                                 const graph_matrix *queries, double radius, int64_t k,
                                 const graph_knn_options *options, graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, search_once(&frame, rows, queries, k, &radius, options));
}

static graph_status search_as_team(call *frame, const graph_matrix *rows,
                                   const graph_matrix *queries, int64_t k,
                                   const graph_knn_options *options, const graph_team *team) {
    scope *scratch = &frame->scratch;
    graph_index index = {0};
    TRY(describe_index(scratch, rows, options, &index));
    if (index.share) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "a team takes no `share`, since it places its own shards; leave it out");
    }
    graph_matrix shards[2];
    TRY(team_divide_rows(scratch, team, rows, "rows", &shards[0]));
    TRY(queries ? team_divide_rows(scratch, team, queries, "queries", &shards[1]) : GRAPH_OK);
    index.rows = &shards[0];
    return search_index(frame, &index, queries ? &shards[1] : NULL, k, NULL);
}

graph_status graph_team_knn(graph_context *context, const graph_matrix *rows,
                            const graph_matrix *queries, int64_t k,
                            const graph_knn_options *options, const graph_team *team,
                            graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, search_as_team(&frame, rows, queries, k, options, team));
}

/* An index takes up to half of the memory that is left, so that its searches have the rest. */
static graph_status prepare_whole(graph_context *context, graph_index *index) {
    int64_t count = 0;
    int64_t bytes = memory_room(context, INT64_MAX) / 2;
    TRY(segment_fit(context, &index->how, index->rows, 0, bytes, false, &count));
    if (count == 0 || count < index->rows->rows) {
        return GRAPH_OK;
    }
    TRY(segment_load(context, &index->how, index->rows, 0, count, &index->whole));
    TRY(tree_build(&index->whole));
    return segment_prepare(&index->whole, list_filters(context, &index->how).kinds[0]);
}

static graph_status create_index(call *frame, const graph_matrix *rows,
                                 const graph_knn_options *options) {
    graph_index *index = NULL;
    TRY(NEW_RESULT(frame, &index));
    TRY(describe_index(&frame->result, rows, options, index));
    if (index->share) {
        return FAIL(frame->context, GRAPH_ERROR_ARGUMENT,
                    "an index takes no `share`; leave it out, or search with graph_knn");
    }
    graph_status status = prepare_whole(frame->context, index);
    scope_move_all(&index->whole.memory, &frame->result);
    TRY(status);
    search job = {index->how,      index->metric, rows, .queries = rows, .query_count = rows->rows,
                  .threshold = NAN};
    TRY(choose_prepared(frame->context, index, &job));
    return kept_build(&frame->result, job, index->recall, index->seed, &index->kept);
}

graph_status graph_index_create(graph_context *context, const graph_matrix *rows,
                                const graph_knn_options *options, graph_index **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, create_index(&frame, rows, options));
}

void graph_index_destroy(graph_index *index) {
    if (index) {
        scope_close(&index->memory);
    }
}

graph_status graph_index_search(graph_context *context, const graph_index *index,
                                const graph_matrix *queries, int64_t k, graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, search_index(&frame, index, queries, k, NULL));
}

graph_status graph_index_radius_search(graph_context *context, const graph_index *index,
                                       const graph_matrix *queries, double radius, int64_t k,
                                       graph_lists **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, search_index(&frame, index, queries, k, &radius));
}
