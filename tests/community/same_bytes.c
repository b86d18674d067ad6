/* Every path of either back end gives the bytes of one CPU thread. */
#include "support/arrays.h"
#include "support/paths.h"

static const path GPU_PATHS[] = {
    {"by class", 0, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    {"mixed, and small levels on the host", 0, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 500, UNCAPPED},
    {"lanes from 1", 0, {0, UNCAPPED, UNCAPPED, UNCAPPED, UNCAPPED}, UNCAPPED, UNCAPPED, 0, 0},
    {"warps from 1", 0, {0, 0, UNCAPPED, UNCAPPED, UNCAPPED}, UNCAPPED, UNCAPPED, 0, 0},
    {"blocks from 1", 0, {0, 0, 0, UNCAPPED, UNCAPPED}, UNCAPPED, UNCAPPED, 0, 0},
    {"large blocks from 1", 0, {0, 0, 0, 0, UNCAPPED}, UNCAPPED, UNCAPPED, 0, 0},
    {"hubs from 1, in chunks of 64", 0, {0, 0, 0, 0, 0}, 64, 0, 0, 0},
    {"every class mixed, hubs in chunks of 7", 0, {2, 4, 7, 12, 20}, 7, 0, 0, UNCAPPED},
};

static const path CPU_PATHS[] = {
    {"3 threads", 3, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, UNCAPPED},
    {"2 threads, hashed", 2, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    {"1 thread, hashed", 1, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, 0},
    {"7 threads", 7, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, UNCAPPED},
    {"16 threads", 16, UNCAPPED_ROWS, UNCAPPED, UNCAPPED, 0, UNCAPPED},
};

static void follow_every_path(graph_context *context, const recipe *plans, int64_t count) {
    bool cpu = is_on_cpu(context);
    for (int64_t at = 0; at < count; at++) {
        expect_cpu_bytes(context, &plans[at], COMMUNITY_OPERATIONS, cpu ? CPU_PATHS : GPU_PATHS,
                         cpu ? COUNT(CPU_PATHS) : COUNT(GPU_PATHS));
    }
}

BACKEND_TEST(same_bytes, on_every_path_with_32_bit_sums) {
    static const recipe plans[] = {
        {"unweighted", 420, 1100, UNWEIGHTED, {300, 129, 64, 33}},
        {"small integers", 300, 900, SMALL_INTEGERS, {260, 65, 21}},
        {"eighths", 200, 700, EIGHTHS, {140, 70}},
    };
    follow_every_path(context, plans, COUNT(plans));
}

BACKEND_TEST(same_bytes, on_every_path_with_64_bit_sums) {
    static const recipe plans[] = {
        {"reals", 420, 1100, REALS, {300, 129, 64, 33}},
        {"extremes", 200, 600, EXTREMES, {140, 70}},
    };
    follow_every_path(context, plans, COUNT(plans));
}

BACKEND_TEST(same_bytes, on_empty_tiny_sparse_and_dense_graphs) {
    static const recipe plans[] = {
        {"no vertices", 0, 0, UNWEIGHTED, {0}},    {"no edges", 5, 0, REALS, {0}},
        {"one self-loop", 1, 1, REALS, {0}},       {"two vertices", 2, 9, EIGHTHS, {0}},
        {"a star", 70, 0, UNWEIGHTED, {60}},       {"many components", 3000, 1300, UNWEIGHTED, {0}},
        {"nearly complete", 65, 9000, REALS, {0}},
    };
    const path *ways = is_on_cpu(context) ? CPU_PATHS : GPU_PATHS;
    for (int64_t at = 0; at < COUNT(plans); at++) {
        expect_cpu_bytes(context, &plans[at], COMMUNITY_OPERATIONS, ways, 2);
    }
}

static graph_status leiden_from_components(graph_context *context, const operands *given,
                                           int variant, outcome *made) {
    static const int32_t undivided[8] = {0};
    graph_array initial = HOST_VECTOR(undivided, GRAPH_INT32);
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.effort = GRAPH_EFFORT_FAST;
    options.resolution = 1.68;
    options.initial = &initial;
    options.seed = (uint64_t)variant;
    return graph_leiden(context, given->csr, &options, &made->partition);
}

/* Vertices of two components can leave for the same spare label. With this seed a whole component
 * follows, and is contracted to a vertex that has no edges and is not alone in its community. */
BACKEND_TEST(same_bytes, when_a_contracted_component_shares_a_community) {
    static const edge two_paths[] = {{2, 0, 1}, {0, 1, 1}, {1, 1, 1}, {1, 3, 1},
                                     {4, 6, 1}, {6, 5, 1}, {5, 7, 1}};
    static const operation calls[] = {{"graph_leiden", leiden_from_components, 6}, {0}};
    edge_list edges = edges_listed(8, false, two_paths, COUNT(two_paths));
    expect_cpu_bytes_on(context, "two paths", &edges, calls,
                        is_on_cpu(context) ? CPU_PATHS : GPU_PATHS, 2);
    edges_free(&edges);
}

static graph_status louvain_at_its_best(graph_context *context, const operands *given, int variant,
                                        outcome *made) {
    (void)variant;
    graph_community_options options;
    graph_community_options_init(&options, sizeof options);
    options.effort = GRAPH_EFFORT_BEST;
    return graph_louvain(context, given->csr, &options, &made->partition);
}

/* The graph has several regions, so that threads solve them side by side. */
BACKEND_TEST(large_same_bytes, when_regions_are_solved_again) {
    static const recipe plan = {"reals", 400, 600, REALS, {0}};
    static const operation calls[] = {{"graph_louvain, best", louvain_at_its_best, 0}, {0}};
    expect_cpu_bytes(context, &plan, calls, (is_on_cpu(context) ? CPU_PATHS : GPU_PATHS) + 1, 1);
}

/* A row at and just past the limit of each kernel, and one that no shared memory holds. */
#define EVERY_CLASS                                                                                \
    { 41000, 16385, 12289, 12288, 10241, 10240, 2049, 2048, 257, 256, 33, 32, 9, 8 }

BACKEND_TEST(large_same_bytes, with_rows_in_every_degree_class) {
    static const recipe plans[] = {
        {"unweighted hubs", 44000, 50000, UNWEIGHTED, EVERY_CLASS},
        {"hubs with small integers", 52000, 50000, SMALL_INTEGERS, {50000, 19000, 2400, 300, 36}},
        {"hubs with eighths", 44000, 50000, EIGHTHS, EVERY_CLASS},
        {"hubs with reals", 44000, 50000, REALS, EVERY_CLASS},
    };
    const path *ways = is_on_cpu(context) ? CPU_PATHS : GPU_PATHS;
    for (int64_t at = 0; at < COUNT(plans); at++) {
        expect_cpu_bytes(context, &plans[at], COMMUNITY_OPERATIONS, ways, 2);
    }
}
