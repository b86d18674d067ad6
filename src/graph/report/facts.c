/* graph_report_write: gathers what the page shows on the host, builds the page in memory, and
 * writes it. The facts come from other public calls. Calls on a device do not nest, so this call's
 * own frame is on the host. */
#include "graph/report/facts.h"

#include "graph/runtime/array_transfer.h"

#include <graph/text_file.h>

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_POINTS = 20000,   /* A scatter plot samples about this many rows. */
    LEAST_POINTS = 10,     /* A small community still gets this many points, if it has them. */
    FETCHED_ROWS = 1 << 16 /* The scores come to the host in chunks of this many rows. */
};

static const graph_report_options DEFAULTS = {.size = sizeof DEFAULTS};

#define NEW_HOST_ZEROED(owner, pointer, count)                                                     \
    new_zeroed(owner, (void **)(pointer), count, sizeof **(pointer))
static graph_status new_zeroed(scope *keep, void **pointer, int64_t count, size_t size) {
    TRY(scope_new_host(keep, (void *)pointer, count, size));
    memset(*pointer, 0, (size_t)count * size);
    return GRAPH_OK;
}

/* Points `*pointer` at a copy on the host of a vector's first `count` elements. */
static graph_status fetch(scope *keep, void *pointer, graph_array vector, int64_t count,
                          graph_type type) {
    TRY(scope_new_host(keep, pointer, count, graph_type_size(type)));
    graph_array to = graph_array_vector(*(void **)pointer, count, type, GRAPH_HOST);
    vector.rows = count;
    return count > 0 ? graph_array_copy(keep->context, &vector, &to) : GRAPH_OK;
}

/* Inserts a candidate into a list of the heaviest. Of equal weights, the earlier stays ahead. */
static void keep_heaviest(community_link *list, int length, community_link candidate) {
    double weight = candidate.weight;
    for (int at = 0; at < length; at++) {
        if (weight > list[at].weight) {
            community_link displaced = list[at];
            list[at] = candidate;
            candidate = displaced;
        }
    }
}

/* `coarse` has a vertex for each community, whose loop is the weight inside it. */
static graph_status read_links(scope *keep, report_facts *facts, const graph_csr *coarse) {
    int64_t *offsets = NULL;
    int32_t *indices = NULL;
    float *weights = NULL;
    TRY(fetch(keep, &offsets, graph_csr_offsets(coarse), facts->shown + 1, GRAPH_INT64));
    TRY(fetch(keep, &indices, graph_csr_indices(coarse), offsets[facts->shown], GRAPH_INT32));
    TRY(fetch(keep, &weights, graph_csr_values(coarse), offsets[facts->shown], GRAPH_FLOAT32));
    for (int32_t index = 0; index < facts->shown; index++) {
        community_facts *community = &facts->communities[index];
        for (int64_t at = offsets[index]; at < offsets[index + 1]; at++) {
            community_link link = {indices[at], weights[at]};
            if (link.other == index) {
                community->inside = 2 * link.weight;
                continue;
            }
            community->leaving += link.weight;
            keep_heaviest(community->links, link.other < facts->shown ? LINKS_KEPT : 0, link);
        }
    }
    return GRAPH_OK;
}

static graph_status gather_links(graph_context *context, report_facts *facts) {
    graph_array labels = graph_partition_labels(facts->partition);
    graph_csr *coarse = NULL;
    TRY(graph_contract(context, facts->graph, &labels, facts->count, &coarse));
    scope scratch = scope_open(context);
    graph_status status = read_links(&scratch, facts, coarse);
    graph_csr_destroy(coarse);
    return scope_finish(&scratch, status);
}

static graph_status gather_members(scope *keep, report_facts *facts) {
    double *degrees = NULL;
    TRY(NEW_HOST(keep, &degrees, facts->rows));
    graph_array weights = graph_array_vector(degrees, facts->rows, GRAPH_FLOAT64, GRAPH_HOST);
    TRY(graph_csr_degrees(keep->context, facts->graph, NULL, &weights));
    for (int32_t row = 0; row < facts->rows; row++) {
        /* A weight of 0 would end the list, and a vertex without edges is a member too. */
        community_link member = {row, fmax(degrees[row], 1e-300)};
        if (facts->labels[row] < facts->shown) {
            keep_heaviest(facts->communities[facts->labels[row]].members, LISTED_NAMES, member);
        }
    }
    return GRAPH_OK;
}

static int by_rising_key(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Finds each community's commonest class. It sorts the pairs of community and class, since there
 * may be too many classes for a table of counts. */
static graph_status gather_classes(scope *keep, report_facts *facts, const int32_t *classes) {
    int64_t *keys = NULL;
    TRY(NEW_HOST(keep, &keys, facts->rows));
    for (int64_t row = 0; row < facts->rows; row++) {
        keys[row] = (int64_t)facts->labels[row] << 32 | classes[row];
    }
    qsort(keys, (size_t)facts->rows, sizeof *keys, by_rising_key);
    for (int64_t at = 0, equal = 0; at < facts->rows_shown; at++) {
        community_facts *community = &facts->communities[keys[at] >> 32];
        equal = at > 0 && keys[at] == keys[at - 1] ? equal + 1 : 1;
        if (equal > community->in_commonest) {
            community->in_commonest = equal;
            community->commonest_class = (int32_t)(keys[at] & INT32_MAX);
        }
    }
    scope_free(keep, keys);
    return GRAPH_OK;
}

static graph_status gather_columns(scope *keep, report_facts *facts, const graph_matrix *features) {
    graph_array labels = graph_array_vector(facts->labels, facts->rows, GRAPH_INT32, GRAPH_HOST);
    TRY(NEW_HOST(keep, &facts->higher, (int64_t)facts->shown * LISTED_NAMES));
    TRY(NEW_HOST(keep, &facts->lower, (int64_t)facts->shown * LISTED_NAMES));
    return graph_contrast_groups(keep->context, features, &labels, facts->shown, LISTED_NAMES,
                                 facts->higher, facts->lower);
}

/* A community's part of the scatter plot: `points` points from index `first`, evenly spaced among
 * its `rows` rows, of which `seen` have been passed. */
typedef struct point_quota {
    int64_t first;
    int64_t points;
    int64_t rows;
    int64_t seen;
} point_quota;

static void assign_quotas(report_facts *facts, point_quota *quotas) {
    for (int32_t index = 0; index <= facts->shown; index++) {
        int64_t rows =
            index < facts->shown ? facts->communities[index].size : facts->rows - facts->rows_shown;
        int64_t points = rows * MOST_POINTS / facts->rows;
        points = points > LEAST_POINTS ? points : LEAST_POINTS;
        quotas[index] = (point_quota){facts->point_count, points < rows ? points : rows, rows, 0};
        facts->point_count += quotas[index].points;
    }
}

static void sample_row(report_facts *facts, point_quota *quotas, int64_t row, const float *scores) {
    int32_t community = facts->labels[row] < facts->shown ? facts->labels[row] : facts->shown;
    point_quota *quota = &quotas[community];
    scatter_point *point =
        &facts->points[quota->first + quota->seen++ * quota->points / quota->rows];
    point->community = community;
    for (int axis = 0; axis < facts->axes; axis++) {
        point->at[axis] = scores[axis];
    }
}

static graph_status gather_points(scope *keep, report_facts *facts, graph_array scores) {
    point_quota quotas[MOST_SHOWN + 1];
    facts->axes = scores.cols < SCATTER_AXES ? (int)scores.cols : SCATTER_AXES;
    scores.cols = facts->axes;
    assign_quotas(facts, quotas);
    float *chunk = NULL;
    TRY(NEW_HOST(keep, &chunk, (int64_t)FETCHED_ROWS * SCATTER_AXES));
    TRY(NEW_HOST(keep, &facts->sorted, facts->point_count));
    TRY(NEW_HOST_ZEROED(keep, &facts->points, facts->point_count));
    for (int64_t first = 0; first < facts->rows; first += FETCHED_ROWS) {
        int64_t count = facts->rows - first < FETCHED_ROWS ? facts->rows - first : FETCHED_ROWS;
        graph_array from = array_rows(&scores, first, count);
        graph_array to = graph_array_matrix(chunk, count, from.cols, GRAPH_FLOAT32, GRAPH_HOST);
        TRY(graph_array_copy(keep->context, &from, &to));
        for (int64_t row = 0; row < count; row++) {
            sample_row(facts, quotas, first + row, chunk + row * facts->axes);
        }
    }
    return GRAPH_OK;
}

static graph_status gather_sizes(scope *keep, report_facts *facts) {
    facts->count = graph_partition_count(facts->partition);
    facts->shown = facts->count < MOST_SHOWN ? (int32_t)facts->count : MOST_SHOWN;
    TRY(fetch(keep, &facts->labels, graph_partition_labels(facts->partition), facts->rows,
              GRAPH_INT32));
    TRY(NEW_HOST_ZEROED(keep, &facts->communities, facts->shown));
    for (int64_t row = 0; row < facts->rows; row++) {
        if (facts->labels[row] < facts->shown) {
            facts->communities[facts->labels[row]].size++;
            facts->rows_shown++;
        }
    }
    return GRAPH_OK;
}

/* Standardising changes no column's rank, and the input's means are in the user's own units. */
static const graph_matrix *features_to_rank(const graph_report_options *options) {
    const graph_matrix *prepared = graph_pipeline_prepared(options->pipeline);
    bool standardized = graph_pipeline_preparation(options->pipeline) == GRAPH_PREPARE_STANDARDIZE;
    return !prepared || (standardized && options->features) ? options->features : prepared;
}

static graph_status gather(scope *keep, report_facts *facts) {
    const graph_report_options *options = &facts->options;
    facts->model = graph_pipeline_model(options->pipeline);
    facts->columns = graph_pipeline_columns(options->pipeline).data;
    facts->has_features = options->features || options->pipeline;
    int64_t self_loops = 0;
    TRY(graph_csr_count_edges(keep->context, facts->graph, &facts->edges, &self_loops));
    TRY(gather_sizes(keep, facts));
    if (facts->rows == 0) {
        return GRAPH_OK;
    }
    graph_array classes = graph_table_labels(options->table);
    const graph_matrix *scores = graph_pipeline_scores(options->pipeline);
    const graph_matrix *features = features_to_rank(options);
    TRY(gather_links(keep->context, facts));
    TRY(classes.data && classes.rows > 0 ? gather_classes(keep, facts, classes.data) : GRAPH_OK);
    TRY(scores ? gather_points(keep, facts, graph_matrix_array(scores)) : GRAPH_OK);
    return features ? gather_columns(keep, facts, features) : gather_members(keep, facts);
}

/* SVG needs a decimal point whatever the program's locale is. The caller frees `text`. */
static bool print_page(const report_facts *facts, char **text) {
    size_t size = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    locale_t before = uselocale(plain);
    FILE *page = open_memstream(text, &size);
    bool printed = false;
    if (page) {
        write_page(page, facts);
        printed = !ferror(page);
        printed = fclose(page) == 0 && printed;
    }
    uselocale(before);
    freelocale(plain);
    return printed;
}

static graph_status check_rows(graph_context *context, const report_facts *facts, bool is_given,
                               int64_t rows, const char *name) {
    if (is_given && rows != facts->rows) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` has %lld rows and the graph has %lld vertices; give a row for each", name,
                    (long long)rows, (long long)facts->rows);
    }
    return GRAPH_OK;
}

static graph_status write_report(call *frame, const char *path, const graph_csr *graph,
                                 const graph_partition *communities,
                                 const graph_report_options *options) {
    graph_context *context = frame->context;
    REQUIRE(context, path);
    REQUIRE(context, graph);
    REQUIRE(context, communities);
    report_facts facts = {DEFAULTS, graph, communities, .rows = graph_csr_rows(graph)};
    TRY(sized_struct_read(context, options, &facts.options, sizeof facts.options));
    const graph_matrix *features = facts.options.features;
    const graph_csr *piped = graph_pipeline_graph(facts.options.pipeline);
    int64_t named = graph_table_rows(facts.options.table);
    TRY(check_rows(context, &facts, true, graph_partition_labels(communities).rows, "communities"));
    TRY(check_rows(context, &facts, named > 0, named, "table"));
    TRY(check_rows(context, &facts, features, graph_matrix_rows(features), "features"));
    TRY(check_rows(context, &facts, piped, graph_csr_rows(piped), "pipeline"));
    TRY(gather(&frame->scratch, &facts));
    facts.decoder = iconv_open("UCS-4LE", "UTF-8");
    if ((intptr_t)facts.decoder == -1) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "iconv cannot start; free some memory");
    }
    char *text = NULL;
    graph_status status = print_page(&facts, &text)
                              ? graph_text_write(context, path, text)
                              : FAIL(context, GRAPH_ERROR_MEMORY, "out of memory; free some");
    free(text);
    iconv_close(facts.decoder);
    return status;
}

void graph_report_options_init(graph_report_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status graph_report_write(graph_context *context, const char *path, const graph_csr *graph,
                                const graph_partition *communities,
                                const graph_report_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_report(&frame, path, graph, communities, options));
}
