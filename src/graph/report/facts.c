#include "graphtool/report/report_facts.h"

#include <math.h>
#include <stdlib.h>

enum {
    FETCHED_ROWS = 1 << 16 /* of the scores at a time */
};

/* Points `*pointer` at a copy of a vector's first `count` elements, which the caller frees. */
#define FETCH(run, pointer, vector, count, type) fetch(run, (void **)(pointer), vector, count, type)
static graph_status fetch(job *run, void **pointer, graph_array vector, int64_t count,
                          graph_type type) {
    TRY(job_new(run, (void *)pointer, count, graph_type_size(type)));
    graph_array to = graph_array_vector(*pointer, count, type, GRAPH_HOST);
    vector.rows = count;
    return count > 0 ? graph_array_copy(run->context, &vector, &to) : GRAPH_OK;
}

/* Of equal weights, the earlier offer stays ahead. */
static void keep_heaviest(community_link *list, int length, community_link offered) {
    double weight = offered.weight;
    for (int at = 0; at < length; at++) {
        if (weight > list[at].weight) {
            community_link displaced = list[at];
            list[at] = offered;
            offered = displaced;
        }
    }
}

/* The rows of the communities that are shown. */
typedef struct contraction {
    graph_csr *whole;
    int64_t *offsets;
    int32_t *indices;
    float *weights;
} contraction;

static graph_status read_links(job *run, report_facts *facts, contraction *coarse) {
    graph_array labels = graph_partition_labels(facts->subject->communities);
    TRY(graph_contract(run->context, facts->subject->graph, &labels, facts->count, &coarse->whole));
    TRY(FETCH(run, &coarse->offsets, graph_csr_offsets(coarse->whole), facts->shown + 1,
              GRAPH_INT64));
    int64_t entries = coarse->offsets[facts->shown];
    TRY(FETCH(run, &coarse->indices, graph_csr_indices(coarse->whole), entries, GRAPH_INT32));
    TRY(FETCH(run, &coarse->weights, graph_csr_values(coarse->whole), entries, GRAPH_FLOAT32));
    for (int32_t index = 0; index < facts->shown; index++) {
        community_facts *community = &facts->communities[index];
        for (int64_t at = coarse->offsets[index]; at < coarse->offsets[index + 1]; at++) {
            community_link link = {coarse->indices[at], coarse->weights[at]};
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

static graph_status gather_links(job *run, report_facts *facts) {
    contraction coarse = {0};
    graph_status status = read_links(run, facts, &coarse);
    graph_csr_destroy(coarse.whole);
    free(coarse.offsets);
    free(coarse.indices);
    free(coarse.weights);
    return status;
}

static graph_status gather_members(job *run, report_facts *facts) {
    double *degrees = NULL;
    TRY(JOB_NEW(run, &degrees, facts->rows));
    graph_array weights = graph_array_vector(degrees, facts->rows, GRAPH_FLOAT64, GRAPH_HOST);
    graph_status status = graph_csr_degrees(run->context, facts->subject->graph, NULL, &weights);
    for (int32_t row = 0; row < facts->rows; row++) {
        /* A vertex without edges is a member too. */
        community_link member = {row, fmax(degrees[row], 1e-300)};
        if (facts->labels[row] < facts->shown) {
            keep_heaviest(facts->communities[facts->labels[row]].members, LISTED_NAMES, member);
        }
    }
    free(degrees);
    return status;
}

static int by_rising_key(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* By sorting, since there may be as many classes as rows. */
static graph_status gather_classes(job *run, report_facts *facts, const int32_t *classes) {
    int64_t *keys = NULL;
    TRY(JOB_NEW(run, &keys, facts->rows));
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
    free(keys);
    return GRAPH_OK;
}

static graph_status gather_columns(job *run, report_facts *facts) {
    graph_array labels = graph_array_vector(facts->labels, facts->rows, GRAPH_INT32, GRAPH_HOST);
    TRY(JOB_NEW(run, &facts->higher, (int64_t)facts->shown * LISTED_NAMES));
    TRY(JOB_NEW(run, &facts->lower, (int64_t)facts->shown * LISTED_NAMES));
    return graph_contrast_groups(run->context, facts->subject->features, &labels, facts->shown,
                                 LISTED_NAMES, facts->higher, facts->lower);
}

/* A community's points are evenly spaced among its rows. */
typedef struct point_quota {
    int64_t first;
    int64_t points;
    int64_t rows;
    int64_t seen;
} point_quota;

static void share_out_points(report_facts *facts, point_quota *quotas) {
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

static graph_status gather_points(job *run, report_facts *facts) {
    graph_array scores = graph_matrix_array(facts->subject->scores);
    point_quota quotas[MOST_SHOWN + 1];
    facts->axes = scores.cols < SCATTER_AXES ? (int)scores.cols : SCATTER_AXES;
    share_out_points(facts, quotas);
    TRY(JOB_NEW(run, &facts->points, facts->point_count));
    float *piece = NULL;
    TRY(JOB_NEW(run, &piece, (int64_t)FETCHED_ROWS * SCATTER_AXES));
    graph_status status = GRAPH_OK;
    for (int64_t first = 0; first < facts->rows && status == GRAPH_OK; first += FETCHED_ROWS) {
        graph_array from = scores;
        from.data = (float *)scores.data + first * scores.row_stride;
        from.rows = facts->rows - first < FETCHED_ROWS ? facts->rows - first : FETCHED_ROWS;
        from.cols = facts->axes;
        graph_array to = graph_array_matrix(piece, from.rows, from.cols, GRAPH_FLOAT32, GRAPH_HOST);
        status = graph_array_copy(run->context, &from, &to);
        for (int64_t row = 0; row < from.rows; row++) {
            sample_row(facts, quotas, first + row, piece + row * facts->axes);
        }
    }
    free(piece);
    return status;
}

graph_status report_gather(job *run, const report_subject *subject, report_facts *facts) {
    int64_t count = graph_partition_count(subject->communities);
    *facts = (report_facts){subject, subject->features ? "rows" : "vertices",
                            graph_csr_rows(subject->graph), count,
                            .shown = count < MOST_SHOWN ? (int32_t)count : MOST_SHOWN};
    TRY(FETCH(run, &facts->labels, graph_partition_labels(subject->communities), facts->rows,
              GRAPH_INT32));
    TRY(JOB_NEW(run, &facts->communities, facts->shown));
    for (int64_t row = 0; row < facts->rows; row++) {
        if (facts->labels[row] < facts->shown) {
            facts->communities[facts->labels[row]].size++;
            facts->rows_shown++;
        }
    }
    if (facts->rows == 0) {
        return GRAPH_OK;
    }
    const int32_t *classes = graph_table_labels(subject->table).data;
    TRY(gather_links(run, facts));
    TRY(classes ? gather_classes(run, facts, classes) : GRAPH_OK);
    TRY(subject->scores ? gather_points(run, facts) : GRAPH_OK);
    return subject->features ? gather_columns(run, facts) : gather_members(run, facts);
}

void report_facts_free(report_facts *facts) {
    free(facts->labels);
    free(facts->communities);
    free(facts->higher);
    free(facts->lower);
    free(facts->points);
}
