/* The part of the tour (runtime/tour.c) for networks and their analytics. */
#include "support/analytics.h"
#include "support/paths.h"
#include "support/shapes.h"

#include <stdlib.h>

static const path TWO_THREADS = {"two threads", 2, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0};

/* The hub's row has several chunks of a frontier, and a whole tile of a product. */
static const recipe WITH_A_HUB = {"a hub", 640, 900, REALS, {600, 40}};
static const recipe SMALL = {"reals", 80, 220, REALS, {50, 17}};

BACKEND_TEST(tour, of_networks) {
    expect_cpu_bytes(context, &WITH_A_HUB, NETWORK_OPERATIONS, &TWO_THREADS, 1);
}

/* The large levels of a search are pulled, and betweenness has several words of sources. */
BACKEND_TEST(tour, of_the_analytics) {
    expect_cpu_bytes(context, &WITH_A_HUB, ANALYTICS_OPERATIONS, &TWO_THREADS, 1);
}

/* Every level is pushed, shortest paths need many buckets, and the rest need several batches. */
BACKEND_TEST(tour, of_the_analytics_in_small_steps) {
    ASSERT_OK(context, graph_testing_set(context, "edge_map_rounds", 2));
    ASSERT_OK(context, graph_testing_set(context, "pull_ratio", 1));
    ASSERT_OK(context, graph_testing_set(context, "bucket_width_cpu", 1));
    ASSERT_OK(context, graph_testing_set(context, "bucket_width_gpu", 1));
    ASSERT_OK(context, graph_testing_set(context, "triangle_batch_gpu", 60));
    ASSERT_OK(context, graph_testing_set(context, "betweenness_batch_sources", 27));
    expect_cpu_bytes(context, &SMALL, ANALYTICS_OPERATIONS, &TWO_THREADS, 1);
}

/* The smaller side is a path, and each of its vertices is joined to all of the larger side. So a
 * vertex of the larger side has more neighbours of higher degree than the table of a 32-thread
 * block holds. A clique beside them has rows for a lane, a warp and a block. */
BACKEND_TEST(tour, of_triangles_in_long_rows) {
    enum {
        CLIQUE = 70,
        SMALLER = 260,
        LARGER = 264
    };
    edge_list list = edges_clique(CLIQUE);
    list.rows = list.cols = CLIQUE + SMALLER + LARGER;
    for (int64_t from = CLIQUE + SMALLER; from < list.rows; from++) {
        for (int64_t to = CLIQUE; to < CLIQUE + SMALLER; to++) {
            edges_add(&list, from, to, 1);
        }
    }
    for (int64_t from = CLIQUE; from + 1 < CLIQUE + SMALLER; from++) {
        edges_add(&list, from, from + 1, 1);
    }
    graph_network *network = network_consume(context, list, GRAPH_UNDIRECTED, GRAPH_UNWEIGHTED);
    triangle_census census = valid_triangles(context, "the tour", network);
    cr_assert_eq(census.totals.triangles,
                 CLIQUE * (CLIQUE - 1) * (CLIQUE - 2) / 6 + (SMALLER - 1) * LARGER);
    triangle_census_free(census);
    graph_network_destroy(network);
}

/* There are over 2^256 paths to the end of the diamonds, so counts need exponents. They then spread
 * over the rows of two hubs. */
BACKEND_TEST(tour, of_betweenness_with_exponents) {
    enum {
        DIAMONDS = 258,
        FAN = 300
    };
    edge_list list = edges_diamonds(DIAMONDS);
    int64_t end = list.rows - 1;
    list.rows = list.cols = end + FAN + 2;
    for (int64_t middle = end + 1; middle <= end + FAN; middle++) {
        edges_add(&list, end, middle, 1);
        edges_add(&list, middle, end + FAN + 1, 1);
    }
    graph_array sources = NUMBERS(0, 4, 700);
    graph_betweenness_options options = betweenness_defaults();
    options.sources = &sources;
    free(betweenness_of_edges(context, list, GRAPH_UNDIRECTED, &options));
}
