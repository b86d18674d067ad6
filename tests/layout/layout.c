/* What a layout must look like, on shapes whose right picture is known. */
#include "support/arrays.h"
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>

typedef struct point {
    double x;
    double y;
} point;

static graph_layout_options default_options(void) {
    graph_layout_options options;
    graph_layout_options_init(&options, sizeof options);
    return options;
}

/* Frees the list. The caller frees the points, which are all finite. */
static point *laid_out(graph_context *context, edge_list list,
                       const graph_layout_options *options) {
    int64_t vertices = list.rows;
    graph_csr *graph = edges_consume(context, list);
    point *points = host_new(vertices, sizeof *points);
    graph_array positions = graph_array_matrix(points, vertices, 2, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_OK(context, graph_layout(context, graph, options, &positions));
    graph_csr_destroy(graph);
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        cr_assert(isfinite(points[vertex].x) && isfinite(points[vertex].y));
    }
    return points;
}

static double distance(point a, point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static double turn(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Where a grid is folded or twisted, its squares turn the other way. */
BACKEND_TEST(layout, leaves_a_grid_flat) {
    enum {
        SIDE = 30
    };
    graph_layout_options options = default_options();
    for (options.seed = 0; options.seed < 3; options.seed++) {
        point *points = laid_out(context, edges_grid(SIDE), &options);
        int64_t left_turns = 0;
        for (int64_t row = 0; row < SIDE - 1; row++) {
            for (const point *at = &points[row * SIDE]; at < &points[(row + 1) * SIDE - 1]; at++) {
                left_turns += turn(at[0], at[1], at[SIDE]) > 0;
            }
        }
        cr_assert(left_turns == 0 || left_turns == (int64_t)(SIDE - 1) * (SIDE - 1), "%lld",
                  (long long)left_turns);
        free(points);
    }
}

/* A pair feels 2 attractions of 2ab d^(2b - 1) / (1 + a d^2b), and 5 repulsions of
 * 2b / (d (1 + a d^2b)). They balance where a d^2b = 5 / 2. The values of a and b are those of
 * umap-learn's find_ab_params. */
BACKEND_TEST(layout, puts_a_pair_where_the_forces_of_umap_balance) {
    static const struct {
        double min_dist, spread, a, b;
    } curves[] = {{0.5, 1, 0.58303, 1.33417},
                  {0.1, 1, 1.57694, 0.89506},
                  {0, 1, 1.93281, 0.79049},
                  {1, 1, 0.11498, 1.92924},
                  {0.5, 2, 0.25888, 1.05750}};
    for (int64_t at = 0; at < COUNT(curves); at++) {
        graph_layout_options options = default_options();
        options.min_dist = curves[at].min_dist;
        options.spread = curves[at].spread;
        point *points = laid_out(context, edges_path(2), &options);
        double expected = pow(2.5 / curves[at].a, 0.5 / curves[at].b);
        cr_assert_float_eq(distance(points[0], points[1]), expected, 0.002 * expected,
                           "curve %lld: %g, not %g", (long long)at, distance(points[0], points[1]),
                           expected);
        free(points);
    }
}

BACKEND_TEST(layout, draws_heavy_edges_shorter) {
    static const edge ring[] = {
        {0, 1, 1e30F}, {1, 2, 1e28F}, {2, 3, 1e30F}, {3, 0, 1e28F}, {2, 2, 3e38F}};
    point *points = laid_out(context, edges_listed(4, true, ring, COUNT(ring)), NULL);
    cr_assert_lt(2 * distance(points[0], points[1]), distance(points[1], points[2]));
    cr_assert_lt(2 * distance(points[2], points[3]), distance(points[3], points[0]));
    free(points);
}

BACKEND_TEST(layout, keeps_planted_groups_together) {
    enum {
        VERTICES = 600,
        GROUPS = 6
    };
    point *points = laid_out(context, edges_planted(VERTICES, GROUPS), NULL);
    for (int64_t vertex = 0; vertex < VERTICES; vertex++) {
        int64_t nearest = vertex == 0;
        for (int64_t other = 0; other < VERTICES; other++) {
            bool nearer =
                distance(points[vertex], points[other]) < distance(points[vertex], points[nearest]);
            nearest = other != vertex && nearer ? other : nearest;
        }
        cr_assert_eq(nearest % GROUPS, vertex % GROUPS);
    }
    free(points);
}

typedef struct bounds {
    point low;
    point high;
} bounds;

static bounds bounds_of(const point *points, int64_t count) {
    bounds box = {points[0], points[0]};
    for (const point *at = points; at < points + count; at++) {
        box.low = (point){fmin(box.low.x, at->x), fmin(box.low.y, at->y)};
        box.high = (point){fmax(box.high.x, at->x), fmax(box.high.y, at->y)};
    }
    return box;
}

BACKEND_TEST(layout, packs_components_into_a_square_without_overlap) {
    enum {
        COMPONENTS = 200
    };
    int64_t starts[COMPONENTS + 1] = {0};
    for (int64_t index = 0; index < COMPONENTS; index++) {
        starts[index + 1] = starts[index] + (index % 70 == 9 ? 150 : 1 + index % 7);
    }
    edge_list list = edges_new(starts[COMPONENTS], false);
    uint64_t random = 1;
    for (int64_t index = 0; index < COMPONENTS; index++) {
        for (int64_t vertex = starts[index] + 1; vertex < starts[index + 1]; vertex++) {
            edges_add(&list, vertex, starts[index] + random_below(&random, vertex - starts[index]),
                      1);
        }
    }
    point *points = laid_out(context, list, NULL);
    for (int64_t first = 0; first < COMPONENTS; first++) {
        bounds a = bounds_of(&points[starts[first]], starts[first + 1] - starts[first]);
        for (int64_t second = 0; second < first; second++) {
            bounds b = bounds_of(&points[starts[second]], starts[second + 1] - starts[second]);
            cr_assert(a.high.x < b.low.x || b.high.x < a.low.x || a.high.y < b.low.y ||
                      b.high.y < a.low.y);
        }
    }
    bounds all = bounds_of(points, starts[COMPONENTS]);
    cr_assert_float_eq((all.high.x - all.low.x) / (all.high.y - all.low.y), 1, 0.3);
    free(points);
}

/* Each clique is tied to the rest by one of its 191 edges, and has leaves that follow it. */
BACKEND_TEST(layout, throws_no_clique_far_from_the_rest) {
    enum {
        CORE = 600,
        CLIQUE = 20,
        CLIQUES = 5
    };
    edge_list list = edges_planted(CORE, 1);
    list.rows = list.cols = CORE + 2 * CLIQUE * CLIQUES;
    for (int64_t first = CORE; first < list.rows; first += (int64_t)2 * CLIQUE) {
        edges_add(&list, first, first % CORE, 1);
        for (int64_t member = first; member < first + CLIQUE; member++) {
            for (int64_t other = first; other < member; other++) {
                edges_add(&list, member, other, 1);
            }
            edges_add(&list, member, member + CLIQUE, 1);
            edges_add(&list, member + CLIQUE, member % CORE, 1);
        }
    }
    int64_t vertices = list.rows;
    point *points = laid_out(context, list, NULL);
    bounds core = bounds_of(points, CORE);
    bounds all = bounds_of(points, vertices);
    cr_assert_lt(distance(all.low, all.high), 3 * distance(core.low, core.high), "%g, %g",
                 distance(all.low, all.high), distance(core.low, core.high));
    free(points);
}

BACKEND_TEST(layout, takes_graphs_without_edges) {
    free(laid_out(context, edges_path(0), NULL));
    point *points = laid_out(context, edges_cycle(1), NULL);
    cr_assert(points[0].x == 0 && points[0].y == 0);
    free(points);
    points = laid_out(context, edges_new(3, false), NULL);
    for (int vertex = 0; vertex < 3; vertex++) {
        cr_assert_gt(distance(points[vertex], points[(vertex + 1) % 3]), 0.1);
    }
    free(points);
}

BACKEND_TEST(layout, follows_its_seed) {
    graph_layout_options options = default_options();
    point *usual = laid_out(context, edges_karate_club(), NULL);
    point *same = laid_out(context, edges_karate_club(), &options);
    options.seed = 1;
    point *other = laid_out(context, edges_karate_club(), &options);
    cr_assert_eq(distance(usual[5], same[5]), 0);
    cr_assert_gt(distance(usual[5], other[5]), 0);
    free(usual);
    free(same);
    free(other);
}

BACKEND_TEST(layout, refuses_what_it_cannot_lay_out) {
    static const edge signed_edges[] = {{0, 1, 1}, {1, 2, -1}};
    graph_csr *graph = edges_consume(context, edges_listed(3, true, signed_edges, 2));
    float values[12];
    graph_array positions = graph_array_matrix(values, 3, 2, GRAPH_FLOAT32, GRAPH_HOST);
    ASSERT_FAILS(context, graph_layout(context, graph, NULL, &positions), GRAPH_ERROR_DATA,
                 "negative weight");
    graph_layout_options options = default_options();
    options.min_dist = 2;
    ASSERT_FAILS(context, graph_layout(context, graph, &options, &positions), GRAPH_ERROR_ARGUMENT,
                 "up to the spread");
    options = (graph_layout_options){.size = sizeof options, .spread = 1};
    ASSERT_FAILS(context, graph_layout(context, graph, &options, &positions), GRAPH_ERROR_ARGUMENT,
                 "graph_layout_options_init");
    positions = graph_array_matrix(values, 3, 4, GRAPH_FLOAT32, GRAPH_HOST);
    ASSERT_FAILS(context, graph_layout(context, graph, NULL, &positions), GRAPH_ERROR_ARGUMENT,
                 "2 or 3 dimensions");
    positions = graph_array_matrix(values, 3, 2, GRAPH_INT32, GRAPH_HOST);
    ASSERT_FAILS(context, graph_layout(context, graph, NULL, &positions), GRAPH_ERROR_ARGUMENT,
                 "float32");
    graph_csr_destroy(graph);
}

/* The median of a square's corners is its middle. A neighbour that outweighs all the others is the
 * median itself, where a mean would lie between them. */
BACKEND_TEST(layout, places_new_points_at_the_median_of_their_neighbours) {
    const point corners[] = {{0, 0}, {4, 0}, {0, 4}, {4, 4}};
    int32_t lists[3][4] = {{0, 1, 2, 3}, {1, 0, 2, 3}, {0, 3, 1, 2}};
    const double lengths[3][4] = {{2, 2, 2, 2}, {1, 3, 3, 3}, {1, 0, 0, 1}};
    point placed[3] = {0};
    graph_array positions = graph_array_matrix(corners, 4, 2, GRAPH_FLOAT64, GRAPH_HOST);
    graph_array neighbors = graph_array_matrix(lists, 3, 4, GRAPH_INT32, GRAPH_HOST);
    graph_array distances = graph_array_matrix(lengths, 3, 4, GRAPH_FLOAT64, GRAPH_HOST);
    graph_array out = graph_array_matrix(placed, 3, 2, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_OK(context, graph_layout_place(context, &positions, &neighbors, &distances, &out));
    cr_assert_lt(distance(placed[0], (point){2, 2}), 1e-6);
    cr_assert_lt(distance(placed[1], corners[1]), 1e-6);
    cr_assert_eq(distance(placed[2], corners[3]), 0);
    lists[2][1] = 4;
    ASSERT_FAILS(context, graph_layout_place(context, &positions, &neighbors, &distances, &out),
                 GRAPH_ERROR_DATA, "point 2 has the neighbour 4");
}
