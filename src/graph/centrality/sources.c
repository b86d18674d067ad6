#include "graph/centrality/sources.h"

#include "graph/network/rules/weights.h"
#include "graph/primitives/host_sort.h"
#include "graph/runtime/array_transfer.h"

static graph_status sort_sources(scope *keep, int64_t vertices, const graph_array *sources,
                                 sort_buffer *out) {
    graph_context *context = keep->context;
    TRY(array_check_vector(context, sources, -1, "sources"));
    int64_t count = sources->rows;
    if (count == 0 || count > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`sources` has %lld vertices; give from 1 to 2^31 - 1", (long long)count);
    }
    TRY(array_export(keep, sources, GRAPH_INT64, "sources", &out->keys));
    TRY(NEW_HOST(keep, &out->values, count));
    for (int64_t at = 0; at < count; at++) {
        if (out->keys[at] >= (uint64_t)vertices) {
            return FAIL(context, GRAPH_ERROR_ARGUMENT,
                        "element %lld of `sources` is %lld, and the network has %lld vertices, "
                        "counted from 0; give some of them",
                        (long long)at, (long long)out->keys[at], (long long)vertices);
        }
        out->values[at] = (uint32_t)at;
    }
    sort_buffer spare;
    TRY(NEW_HOST(keep, &spare.keys, count));
    TRY(NEW_HOST(keep, &spare.values, count));
    host_sort(*out, spare, count);
    return GRAPH_OK;
}

static graph_status read_weights(scope *keep, const graph_array *weights, int64_t count,
                                 double **out) {
    TRY(array_check_vector(keep->context, weights, count, "source_weights"));
    TRY(array_export(keep, weights, GRAPH_FLOAT64, "source_weights", out));
    bool any = false;
    for (int64_t at = 0; at < count; at++) {
        double weight = (*out)[at];
        if (!(weight >= 0 && weight <= MAX_WEIGHT)) {
            return FAIL(keep->context, GRAPH_ERROR_DATA,
                        "element %lld of `source_weights` is %g; give weights from 0 to 1e290",
                        (long long)at, weight);
        }
        any = any || weight > 0;
    }
    return any ? GRAPH_OK
               : FAIL(keep->context, GRAPH_ERROR_DATA,
                      "every source has the weight 0; give one of them more");
}

graph_status sources_read(scope *keep, int64_t vertices, const graph_array *sources,
                          const graph_array *weights, source_list *out) {
    sort_buffer sorted;
    TRY(sort_sources(keep, vertices, sources, &sorted));
    double *given = NULL;
    TRY(weights ? read_weights(keep, weights, sources->rows, &given) : GRAPH_OK);
    *out = (source_list){0};
    TRY(NEW_HOST(keep, &out->vertices, sources->rows));
    TRY(NEW_HOST(keep, &out->shares, sources->rows));
    double total = 0;
    for (int64_t at = 0; at < sources->rows; at++) {
        bool is_new = begins_run(sorted.keys, at);
        if (is_new) {
            out->vertices[out->count] = (int32_t)sorted.keys[at];
            out->shares[out->count++] = 0;
        }
        double weight = given ? given[sorted.values[at]] : is_new;
        out->shares[out->count - 1] += weight;
        total += weight;
    }
    for (int64_t at = 0; at < out->count; at++) {
        out->shares[at] /= total;
    }
    return GRAPH_OK;
}

/* Floyd's algorithm, with which every set of `count` vertices is equally likely. */
static graph_status sample_sources(scope *keep, int64_t vertices, int64_t count, uint64_t seed,
                                   source_list *out) {
    uint32_t *chosen = NULL;
    int64_t words = divide_up(vertices, 32);
    TRY(NEW_HOST(keep, &chosen, words));
    memset(chosen, 0, (size_t)words * sizeof *chosen);
    for (int64_t last = vertices - count; last < vertices; last++) {
        int64_t vertex = (int64_t)(mix64(mix64(seed) + (uint64_t)last) % (uint64_t)(last + 1));
        vertex = chosen[vertex / 32] >> vertex % 32 & 1 ? last : vertex;
        chosen[vertex / 32] |= 1U << vertex % 32;
    }
    *out = (source_list){0};
    TRY(NEW_HOST(keep, &out->vertices, count));
    for (int64_t word = 0; word < words; word++) {
        for (uint32_t bits = chosen[word]; bits; bits &= bits - 1) {
            out->vertices[out->count++] = (int32_t)(32 * word + lowest_bit(bits));
        }
    }
    return GRAPH_OK;
}

graph_status betweenness_choose_sources(scope *keep, int64_t vertices,
                                        const graph_betweenness_options *options,
                                        source_list *out) {
    if (options->samples < 0 || (options->samples > 0 && options->sources)) {
        return FAIL(keep->context, GRAPH_ERROR_ARGUMENT,
                    "`samples` is %lld; give a number above 0, or `sources`, or neither",
                    (long long)options->samples);
    }
    if (options->sources) {
        return sources_read(keep, vertices, options->sources, NULL, out);
    }
    if (options->samples > 0 && options->samples < vertices) {
        return sample_sources(keep, vertices, options->samples, options->seed, out);
    }
    *out = (source_list){.count = vertices};
    return GRAPH_OK;
}
