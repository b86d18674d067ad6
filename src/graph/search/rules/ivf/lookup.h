/* The rules of a lookup, which scans scalar-quantised rows for each query by itself.
 *
 * A point of the product filter is coded as a step times whole numbers: int8 for a row, and int16
 * for a query. Their dot product is exact, and gives the distance of the coded points. By the
 * triangle inequality, that differs from the points' own distance by at most the two coding errors,
 * which are measured. So each pair has an upper and a lower estimate, in the sense of estimates.h.
 *
 * The upper estimates are stored. The rows are dealt into groups, and the kth largest of the
 * groups' best lower estimates gives the guess of the limit. */
#pragma once

#include "graph/search/rules/ivf/estimates.h"

enum {
    /* Codes are padded with zeros to a multiple of this, for the widest loads. */
    CODE_GROUP = 16,
    /* So many groups seldom put two of a query's best rows together. It is above any k here. */
    ESTIMATE_GROUPS = 256
};

/* The counts that the host reads after a lookup. */
enum {
    SATURATED_COUNT,
    FAILED_COUNT,
    LOOKUP_COUNTS
};

typedef struct code_terms {
    double square; /* the coded point's squared length */
    float step;
    float error; /* at least its distance from the point */
} code_terms;

typedef struct coded_points {
    int64_t width; /* with the padding */
    void *codes;   /* row-major */
    code_terms *terms;
} coded_points;

/* Encodes the job's `positions` points. Several lanes may share one, by columns. */
typedef struct encoding_job {
    pack_job points;
    coded_points out;
    /* The rest is for queries only, which are also placed on the lattice, row-major in float32. */
    float *biases;
    pack_job lattice;
} encoding_job;

typedef struct code_sums {
    double point; /* the squared lengths of the point, its code and their difference */
    double coded;
    double error;
} code_sums;

/* A query's codes are so small that a dot product fits 32 bits. */
RULE float largest_code(const encoding_job *job) {
    int64_t fitting = INT32_MAX / (INT8_MAX * job->out.width);
    return (float)(job->points.of_queries ? min64(INT16_MAX, fitting) : INT8_MAX);
}

RULE float largest_coordinate(const pack_job *points, const transformed_row *row, int lane,
                              int lanes) {
    double scale = transform_scale(&points->space);
    float largest = 0;
    for (int64_t col = lane; col < points->space.width; col += lanes) {
        float size = fabsf(product_value(points, row, scale, col, given_value(row, col)));
        largest = size > largest ? size : largest;
    }
    return largest;
}

RULE code_sums encode_coordinates(const encoding_job *job, const transformed_row *row,
                                  int64_t position, float step, int lane, int lanes) {
    double scale = transform_scale(&job->points.space);
    float most = largest_code(job);
    code_sums sums = {0, 0, 0};
    for (int64_t col = lane; col < job->out.width; col += lanes) {
        float value = product_value(&job->points, row, scale, col, given_value(row, col));
        float code = step > 0 ? rintf(clamped(value / step, most)) : 0;
        if (job->points.of_queries) {
            ((int16_t *)job->out.codes)[position * job->out.width + col] = (int16_t)code;
        } else {
            ((int8_t *)job->out.codes)[position * job->out.width + col] = (int8_t)code;
        }
        double coded = (double)code * step;
        sums.point += (double)value * value;
        sums.coded += coded * coded;
        sums.error += (value - coded) * (value - coded);
    }
    return sums;
}

RULE void finish_code(const encoding_job *job, int64_t position, float step, code_sums sums) {
    code_terms terms = {sums.coded, step, (float)(sqrt(sums.error) * (1 + 0x1p-20)) + FLT_MIN};
    job->out.terms[position] = terms;
    if (job->points.of_queries) {
        job->biases[position] = (float)(-sums.point / 2);
    }
}

/* Returns these columns' part of the point's bias, which is exact. */
RULE float place_on_lattice(const encoding_job *job, int64_t query, int lane, int lanes) {
    const pack_job *points = &job->lattice;
    bool present = false;
    transformed_row row = packed_row(points, query, &present);
    double scale = transform_scale(&points->space);
    float square = 0;
    for (int64_t col = lane; col < points->space.width; col += lanes) {
        float value = product_value(points, &row, scale, col, given_value(&row, col));
        ((float *)points->out.values)[query * points->space.width + col] = value;
        square += value * value;
    }
    return -square / 2;
}

typedef struct lookup_job {
    dense_stage dense; /* of its packed points, it has only the queries' biases */
    probe_table probes;
    const int64_t *starts; /* `starts` and `order` are those of probe_stage */
    const int32_t *order;
    int64_t longest_list;
    coded_points rows;
    coded_points queries;
    float *estimates; /* `longest_list` for each place of the table of probes */
    int64_t *maxima;  /* each group's best lower estimate as ordered bits, or 0 if it is empty */
    int64_t *counts;
    int lanes;
    csr_view lists;
} lookup_job;

RULE int64_t estimates_of_query(const lookup_job *job) {
    return (job->probes.count + 1) * job->longest_list;
}

/* One place of the table of probes, with the rows of its list. */
typedef struct scanned_list {
    int64_t query;
    position_range range;
    float *estimates;
} scanned_list;

RULE scanned_list list_at_place(const lookup_job *job, int64_t place) {
    int32_t ivf_list = job->probes.ivf_lists[place];
    scanned_list list = {
        place / (job->probes.count + 1), {0, 0}, job->estimates + place * job->longest_list};
    if (ivf_list != NO_IVF_LIST) {
        list.range.begin = job->starts[ivf_list];
        list.range.end = job->starts[ivf_list + 1];
    }
    return list;
}

typedef struct estimate_range {
    float lower;
    float upper;
} estimate_range;

/* A pair's estimates, from the dot product of its codes and the query's bias. product_limit expects
 * a whole sum in float32, so it allows for rounding the product and the estimates, and for the far
 * smaller errors of the float64 sums. */
RULE estimate_range estimate_pair_of_codes(code_terms query, double bias, code_terms row,
                                           float product) {
    double square = query.square + row.square - 2 * ((double)query.step * row.step) * product;
    double distance = sqrt(square > 0 ? square : 0);
    double error = (double)query.error + row.error;
    double nearest = distance > error ? distance - error : 0;
    double farthest = distance + error;
    estimate_range range = {(float)(-bias - farthest * farthest / 2),
                            (float)(-bias - nearest * nearest / 2)};
    return range;
}

RULE void raise_maximum(const lookup_job *job, int64_t query, int64_t position, float lower) {
    atomic_max64(job->maxima + query * ESTIMATE_GROUPS + (uint32_t)position % ESTIMATE_GROUPS,
                 float_to_ordered(lower));
}

/* The item of the group with the kth largest maximum opens the query's buffer and sets its limit.
 */
RULE void guess_from_maximum(const lookup_job *job, int64_t item) {
    int64_t query = item / ESTIMATE_GROUPS;
    int group = (int)(item % ESTIMATE_GROUPS);
    const int64_t *maxima = job->maxima + query * ESTIMATE_GROUPS;
    int64_t top = job->dense.held.wanted.top;
    int64_t own = maxima[group];
    int ahead = 0;
    for (int first = 0; first < ESTIMATE_GROUPS && ahead < top; first += PANEL_ROWS) {
        for (int other = first; other < first + PANEL_ROWS; other++) {
            ahead += maxima[other] + (other < group) > own;
        }
    }
    if (ahead == top - 1) {
        open_buffer(&job->dense.held, query);
        job->dense.limits[query] =
            own > 0 ? guess_limit(&job->dense, query, float_from_ordered((uint32_t)own))
                    : LOWEST_LIMIT;
    }
}

RULE void emit_scanned_rows(const lookup_job *job, int64_t item) {
    scanned_list list = list_at_place(job, item / job->lanes);
    float limit = job->dense.limits[list.query];
    int64_t rows = list.range.end - list.range.begin;
    for (int64_t at = item % job->lanes; at < rows; at += job->lanes) {
        if (list.estimates[at] >= limit) {
            emit_candidate(&job->dense.held, list.query, job->order[list.range.begin + at]);
        }
    }
}

/* Writes one of a query's refined keys at its rank. The first item of each also checks the guess.
 */
RULE void list_kept_key(const lookup_job *job, int64_t item) {
    const candidates *held = &job->dense.held;
    int64_t top = held->wanted.top;
    int64_t query = item / top;
    bool full = held->kept[query] == top;
    if (item % top == 0) {
        job->lists.offsets[query + 1] = item + top;
        if (query == 0) {
            job->lists.offsets[0] = 0;
        }
        if (!full || !guess_held(&job->dense, query)) {
            atomic_add64(job->counts + FAILED_COUNT, 1);
        }
    }
    if (!full) {
        return;
    }
    const uint64_t *keys = held->keys + query * held->capacity;
    uint64_t key = keys[item % top];
    int64_t to = query * top;
    for (int64_t other = 0; other < top; other++) {
        to += keys[other] < key;
    }
    job->lists.indices[to] = listed_row(key);
    job->lists.values[to] = orient(held->how.similarities, key_score(key));
}
