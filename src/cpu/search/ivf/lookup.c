/* A lookup on the CPU: encodes points, and multiplies one query at a time by centres or codes. */
#include "cpu/search/ivf/ops.h"

enum {
    /* This many terms of a dot product take as long as one item of work for context_threads. */
    TERMS_PER_ITEM = 64,
    /* A core reads several streams from memory about 1.6 times as fast as it reads one. */
    STREAMS = 4
};

VECTORISED static void encode_point(const encoding_job *job, int64_t position) {
    bool present = false;
    transformed_row row = packed_row(&job->points, position, &present);
    float step = largest_coordinate(&job->points, &row, 0, 1) / largest_code(job);
    finish_code(job, position, step, encode_coordinates(job, &row, position, step, 0, 1));
    if (job->points.of_queries) {
        job->lattice.out.biases[position] = place_on_lattice(job, position, 0, 1);
    }
}

graph_status cpu_encode(graph_context *context, const encoding_job *job) {
    int64_t count = job->points.positions;
#pragma omp parallel for num_threads(context_threads(context, count * job->out.width))
    for (int64_t position = 0; position < count; position++) {
        if (!context_cancelled(context)) {
            encode_point(job, position);
        }
    }
    return context_poll(context);
}

/* On the lattice, the order of a sum does not matter. Several sums keep the adders busy. */
VECTORISED static void key_centres(const nearest_job *job, int64_t buffer, uint32_t *keys) {
    int64_t width = job->points.width;
    const float *point = (const float *)job->points.values + buffer * width;
    for (int32_t first = 0; first < job->ivf_lists; first += 4) {
        const float *centres = (const float *)job->centres.values + first * width;
        float a = 0;
        float b = 0;
        float c = 0;
        float d = 0;
#pragma omp simd reduction(+ : a, b, c, d)
        for (int64_t col = 0; col < width; col++) {
            a += point[col] * centres[col];
            b += point[col] * centres[width + col];
            c += point[col] * centres[2 * width + col];
            d += point[col] * centres[3 * width + col];
        }
        const float sums[] = {a, b, c, d};
        for (int32_t at = first; at < first + 4; at++) {
            keys[at] = ivf_list_key(
                sums[at - first] + job->centres.biases[at] + job->points.biases[buffer], at);
        }
    }
}

graph_status cpu_find_nearest_to_few(scope *scratch, const nearest_job *job) {
    int64_t work = (job->buffers - 1) * job->ivf_lists * job->points.width / TERMS_PER_ITEM;
#pragma omp parallel for num_threads(context_threads(scratch->context, work))
    for (int64_t buffer = 0; buffer < job->buffers; buffer++) {
        uint32_t keys[MOST_IVF_LISTS];
        key_centres(job, buffer, keys);
        cpu_select_ivf_lists(job, keys, buffer);
    }
    return context_poll(scratch->context);
}

/* Replaces the products that a scan has stored by their upper estimates. */
FOLDED_RULE void turn_into_estimates(const lookup_job *job, const scanned_list *list) {
    code_terms query = job->queries.terms[list->query];
    float bias = job->dense.queries.biases[list->query];
    for (int64_t first = list->range.begin; first < list->range.end; first += PANEL_ROWS) {
        int64_t count = min64(PANEL_ROWS, list->range.end - first);
        const code_terms *rows = job->rows.terms + first;
        float *estimates = list->estimates + (first - list->range.begin);
        float lower[PANEL_ROWS];
        for (int64_t at = 0; at < count; at++) {
            estimate_range range = estimate_pair_of_codes(query, bias, rows[at], estimates[at]);
            estimates[at] = range.upper;
            lower[at] = range.lower;
        }
        for (int64_t at = 0; at < count; at++) {
            raise_maximum(job, list->query, first + at, lower[at]);
        }
    }
}

/* Takes a row from each of STREAMS parts of the list at once. The last part repeats its last row.
 */
VECTORISED static void scan_list(const lookup_job *given, int64_t place) {
    const lookup_job job = *given;
    scanned_list list = list_at_place(&job, place);
    int64_t width = job.rows.width;
    const int16_t *query = (const int16_t *)job.queries.codes + list.query * width;
    const int8_t *codes = job.rows.codes;
    int64_t part_rows = divide_up(list.range.end - list.range.begin, STREAMS);
    for (int64_t first = list.range.begin; first < list.range.begin + part_rows; first++) {
        int64_t positions[STREAMS];
        const int8_t *rows[STREAMS];
        for (int part = 0; part < STREAMS; part++) {
            positions[part] = min64(first + part * part_rows, list.range.end - 1);
            rows[part] = codes + positions[part] * width;
        }
        __builtin_prefetch(job.rows.terms + list.range.begin +
                           (first - list.range.begin) * STREAMS);
        int32_t products[STREAMS] = {0};
        for (int64_t col = 0; col < width; col++) {
            for (int part = 0; part < STREAMS; part++) {
                products[part] += query[col] * (int16_t)rows[part][col];
            }
        }
        for (int part = 0; part < STREAMS; part++) {
            list.estimates[positions[part] - list.range.begin] = (float)products[part];
        }
    }
    turn_into_estimates(&job, &list);
}

graph_status cpu_scan_codes(graph_context *context, const lookup_job *job) {
    int64_t places = job->dense.held.buffers * (job->probes.count + 1);
    int64_t rows = 0;
    for (int64_t place = 0; place < places; place++) {
        position_range range = list_at_place(job, place).range;
        rows += range.end - range.begin;
    }
    int threads = context_threads(context, rows + rows * job->rows.width / TERMS_PER_ITEM);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t place = 0; place < places; place++) {
        scan_list(job, place);
    }
    return context_poll(context);
}
