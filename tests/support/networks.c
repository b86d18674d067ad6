#include "support/networks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

graph_network_options network_options(graph_direction direction, graph_weighting meaning) {
    graph_network_options options;
    graph_network_options_init(&options, sizeof options);
    options.direction = direction;
    options.weighting = meaning;
    return options;
}

graph_status network_try(graph_context *context, const edge_list *list, const double *weights,
                         graph_network_options options, graph_network **out) {
    graph_array from = graph_array_vector(list->from, list->count, GRAPH_INT32, GRAPH_HOST);
    graph_array to = graph_array_vector(list->to, list->count, GRAPH_INT32, GRAPH_HOST);
    graph_array values =
        weights ? reals_of(weights, list->count)
                : graph_array_vector(list->weights, list->count, GRAPH_FLOAT32, GRAPH_HOST);
    return graph_network_create(context, list->rows, &from, &to,
                                weights || list->weighted ? &values : NULL, &options, out);
}

graph_network *network_of(graph_context *context, const edge_list *list, graph_direction direction,
                          graph_weighting meaning) {
    graph_network *network = NULL;
    ASSERT_OK(context,
              network_try(context, list, NULL, network_options(direction, meaning), &network));
    return network;
}

graph_network *network_consume(graph_context *context, edge_list list, graph_direction direction,
                               graph_weighting meaning) {
    graph_network *network = network_of(context, &list, direction, meaning);
    edges_free(&list);
    return network;
}

/* fmin and fmax ignore NaN, which stands for no edge. */
double *dense_network(const edge_list *list, graph_direction direction, graph_weighting meaning) {
    int64_t n = list->rows;
    double *dense = host_new(n * n, sizeof *dense);
    for (int64_t at = 0; at < n * n; at++) {
        dense[at] = NAN;
    }
    for (int64_t at = 0; at < list->count; at++) {
        double *weight = &dense[list->from[at] * n + list->to[at]];
        if (!list->weighted || meaning == GRAPH_UNWEIGHTED) {
            *weight = 1;
        } else if (meaning == GRAPH_LENGTHS) {
            *weight = fmin(*weight, list->weights[at]);
        } else if (list->weights[at] > 0) {
            *weight = fmax(*weight, 0) + list->weights[at];
        }
    }
    for (int64_t at = 0; direction == GRAPH_UNDIRECTED && at < n * n; at++) {
        double reverse = dense[at % n * n + at / n];
        dense[at] = meaning == GRAPH_LENGTHS ? fmin(dense[at], reverse) : fmax(dense[at], reverse);
    }
    return dense;
}

/* A recipe's hubs have only edges out. This turns some of those round, among a few other edges. */
static void reverse_some_edges(edge_list *list) {
    for (int64_t at = 0; at < list->count; at++) {
        int32_t from = list->from[at];
        if (at % 2 == 0 && from < 2) {
            list->from[at] = list->to[at];
            list->to[at] = from;
        }
    }
}

static void check_recipe(graph_context *context, const recipe *plan, graph_weighting meaning,
                         bool is_small, specimen_check *check) {
    edge_list list = edges_generate(plan);
    reverse_some_edges(&list);
    for (int directed = 0; directed <= 1; directed++) {
        graph_direction direction = directed ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
        graph_network *network = network_of(context, &list, direction, meaning);
        double *dense = is_small ? dense_network(&list, direction, meaning) : NULL;
        specimen given = {"", plan->vertices, directed, network, dense};
        snprintf(given.name, sizeof given.name, "%s, %s", plan->name,
                 directed ? "directed" : "undirected");
        check(context, &given);
        free(dense);
        graph_network_destroy(network);
    }
    edges_free(&list);
}

void check_small_networks(graph_context *context, graph_weighting meaning, specimen_check *check) {
    static const recipe plans[] = {
        {"one vertex", 1, 0, UNWEIGHTED, {0}},
        {"one vertex with loops", 1, 3, EIGHTHS, {0}},
        {"two vertices", 2, 5, REALS, {0}},
        {"no edges", 5, 0, REALS, {0}},
        {"scattered", 70, 75, UNWEIGHTED, {0}},
        {"small integers and zeros", 60, 260, SMALL_INTEGERS, {30}},
        {"eighths", 65, 150, EIGHTHS, {40, 9}},
        {"dense", 33, 700, REALS, {0}},
        {"extremes", 50, 200, EXTREMES, {20}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        check_recipe(context, &plans[at], meaning, true, check);
    }
}

void check_large_networks(graph_context *context, graph_weighting meaning, specimen_check *check) {
    static const recipe plans[] = {
        {"sparse", 9000, 14000, UNWEIGHTED, {0}},
        {"hubs of small integers", 7000, 30000, SMALL_INTEGERS, {6000, 2500, 1025, 257, 33}},
        {"hubs of extremes", 5000, 40000, EXTREMES, {4500, 300}},
        {"reals", 3000, 60000, REALS, {2200}},
    };
    for (int64_t at = 0; at < COUNT(plans); at++) {
        check_recipe(context, &plans[at], meaning, false, check);
    }
}

void assert_all_near(const char *name, const double *actual, const double *expected, int64_t count,
                     double tolerance) {
    for (int64_t at = 0; at < count; at++) {
        if (!(fabs(actual[at] - expected[at]) <= tolerance * fmax(1, fabs(expected[at])))) {
            cr_assert_fail("%s: element %lld is %.17g, not %.17g", name, (long long)at, actual[at],
                           expected[at]);
        }
    }
}
