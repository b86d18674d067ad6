#include "support/snapshot.h"

#include "support/arrays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PARTS = 80
};

typedef struct snapshot_part {
    char name[48];
    graph_array array;
} snapshot_part;

static void add(graph_context *context, snapshot *taken, const char *name, graph_array array) {
    cr_assert_lt(taken->count, MAX_PARTS);
    snapshot_part *part = &taken->parts[taken->count++];
    snprintf(part->name, sizeof part->name, "%s", name);
    part->array = graph_array_vector(host_copy(context, array, array.type), array.rows, array.type,
                                     GRAPH_HOST);
}

static void add_partition(graph_context *context, snapshot *taken,
                          const graph_partition *partition) {
    int32_t levels = graph_partition_level_count(partition);
    double counts[MAX_PARTS] = {0};
    for (int32_t level = 0; level < levels; level++) {
        char name[48];
        snprintf(name, sizeof name, "labels of level %d of %d", level, levels);
        add(context, taken, name, graph_partition_labels_at_level(partition, level));
        counts[level] = (double)graph_partition_count_at_level(partition, level);
    }
    add(context, taken, "levels' counts",
        graph_array_vector(counts, levels, GRAPH_FLOAT64, GRAPH_HOST));
    add(context, taken, "modularity", NUMBERS(graph_partition_modularity(partition)));
}

static void add_members(graph_context *context, snapshot *taken, const graph_members *members) {
    add(context, taken, "degrees", graph_members_degrees(members));
    add(context, taken, "inside degrees", graph_members_inside_degrees(members));
    add(context, taken, "PageRanks", graph_members_pageranks(members));
    add(context, taken, "participations", graph_members_participations(members));
    add(context, taken, "ranks", graph_members_ranks(members));
}

static void add_bridges(graph_context *context, snapshot *taken, const graph_bridges *bridges) {
    add(context, taken, "bridges' weights", graph_bridges_weights(bridges));
    add(context, taken, "sides", graph_bridges_communities(bridges));
    add(context, taken, "carriers", graph_bridges_carriers(bridges));
    add(context, taken, "shares", graph_bridges_shares(bridges));
}

snapshot snapshot_take(graph_context *context, outcome *made) {
    snapshot taken = {.parts = host_new(MAX_PARTS, sizeof *taken.parts)};
    if (made->csr) {
        add(context, &taken, "offsets", graph_csr_offsets(made->csr));
        add(context, &taken, "indices", graph_csr_indices(made->csr));
        add(context, &taken, "values", graph_csr_values(made->csr));
        add(context, &taken, "columns", NUMBERS((double)graph_csr_cols(made->csr)));
    }
    if (made->coo) {
        add(context, &taken, "row indices", graph_coo_row_indices(made->coo));
        add(context, &taken, "column indices", graph_coo_col_indices(made->coo));
        add(context, &taken, "values", graph_coo_values(made->coo));
    }
    if (made->network) {
        add(context, &taken, "offsets", graph_network_offsets(made->network));
        add(context, &taken, "indices", graph_network_indices(made->network));
        add(context, &taken, "weights", graph_network_weights(made->network));
        add(context, &taken, "direction, edges and loops",
            NUMBERS(graph_network_is_directed(made->network),
                    (double)graph_network_edges(made->network),
                    (double)graph_network_self_loops(made->network)));
    }
    if (made->numbering) {
        add(context, &taken, "ids", graph_numbering_ids(made->numbering));
        add(context, &taken, "sources", graph_numbering_sources(made->numbering));
        add(context, &taken, "targets", graph_numbering_targets(made->numbering));
    }
    if (made->members) {
        add_members(context, &taken, made->members);
    }
    if (made->bridges) {
        add_bridges(context, &taken, made->bridges);
    }
    if (made->partition) {
        add_partition(context, &taken, made->partition);
    }
    add(context, &taken, "counts",
        graph_array_vector(made->counts, made->rows, GRAPH_INT64, GRAPH_HOST));
    add(context, &taken, "weights",
        graph_array_vector(made->weights, made->rows, GRAPH_FLOAT64, GRAPH_HOST));
    add(context, &taken, "numbers", HOST_VECTOR(made->numbers, GRAPH_FLOAT64));
    outcome_free(made);
    return taken;
}

snapshot snapshot_of(graph_context *context, const operation *call, const operands *given,
                     const char *circumstance) {
    outcome made = {0};
    graph_status status = call->run(context, given, call->variant, &made);
    cr_assert_eq(status, GRAPH_OK, "%s, %s: %s", call->name, circumstance,
                 graph_context_error(context));
    return snapshot_take(context, &made);
}

static double element(const graph_array *array, int64_t at) {
    switch (array->type) {
    case GRAPH_INT32:
        return ((const int32_t *)array->data)[at];
    case GRAPH_INT64:
        return (double)((const int64_t *)array->data)[at];
    case GRAPH_FLOAT32:
        return ((const float *)array->data)[at];
    default:
        return ((const double *)array->data)[at];
    }
}

static bool describe_difference(const snapshot_part *expected, const snapshot_part *actual,
                                char *words, size_t room) {
    const graph_array *wanted = &expected->array;
    const graph_array *found = &actual->array;
    if (found->rows != wanted->rows || found->type != wanted->type) {
        snprintf(words, room, "there are %lld %s, not %lld %s", (long long)found->rows,
                 actual->name, (long long)wanted->rows, expected->name);
        return true;
    }
    size_t size = graph_type_size(wanted->type);
    int64_t differing = 0;
    int64_t first = 0;
    for (int64_t at = wanted->rows - 1; at >= 0; at--) {
        if (memcmp((char *)found->data + at * size, (char *)wanted->data + at * size, size) != 0) {
            differing++;
            first = at;
        }
    }
    if (differing > 0) {
        snprintf(words, room, "%lld of %lld %s differ, first at %lld: %.17g, not %.17g",
                 (long long)differing, (long long)wanted->rows, actual->name, (long long)first,
                 element(found, first), element(wanted, first));
    }
    return differing > 0;
}

void expect_same_bytes(const snapshot *expected, snapshot actual, const char *call,
                       const char *circumstance) {
    char words[256] = "the results have different numbers of parts";
    bool differ = false;
    for (int64_t at = 0; !differ && at < expected->count && at < actual.count; at++) {
        differ = describe_difference(&expected->parts[at], &actual.parts[at], words, sizeof words);
    }
    cr_expect(!differ && actual.count == expected->count, "%s, %s: %s", call, circumstance, words);
    snapshot_free(&actual);
}

void snapshot_free(snapshot *taken) {
    for (int64_t at = 0; at < taken->count; at++) {
        free(taken->parts[at].array.data);
    }
    free(taken->parts);
}
