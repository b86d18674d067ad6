/* Connected components, and the partitions that request to be made of them.
 *
 * Each vertex points to a smaller one of its component. A round hooks every tree under the smallest
 * grandparent among its neighbours and halves the paths, as in FastSV (Zhang, Azad and Hu, 2020),
 * until each vertex points to its component's smallest member. */
#include "topics.h"

typedef struct forest {
    int64_t vertices;
    GrB_Index *all_vertices;
    GrB_Vector parents;
    GrB_Vector grandparents;
} forest;

static GrB_Info list_parents(workspace *scratch, const forest *trees, GrB_Index **out) {
    double *parents = NULL;
    TRY(vector_export(scratch, trees->parents, trees->vertices, &parents));
    TRY(NEW_ARRAY(scratch, out, trees->vertices));
    for (int64_t vertex = 0; vertex < trees->vertices; vertex++) {
        (*out)[vertex] = (GrB_Index)parents[vertex];
    }
    return GrB_SUCCESS;
}

static GrB_Info lower_to(GrB_Vector values, GrB_Vector bounds) {
    return GrB_Vector_eWiseAdd_BinaryOp(values, NULL, NULL, GrB_MIN_FP64, values, bounds, NULL);
}

/* `drop` is the most by which a parent fell. */
static GrB_Info hook(workspace *scratch, GrB_Matrix graph, const forest *trees, double *drop) {
    int64_t vertices = trees->vertices;
    GrB_Vector lowest = NULL;
    GrB_Vector hooks = NULL;
    TRY(new_vector(scratch, vertices, &lowest));
    TRY(new_vector(scratch, vertices, &hooks));
    TRY(GrB_mxv(lowest, NULL, NULL, GrB_MIN_SECOND_SEMIRING_FP64, graph, trees->grandparents,
                NULL));
    TRY(lower_to(lowest, trees->grandparents));

    GrB_Index *parents = NULL;
    double *targets = NULL;
    TRY(list_parents(scratch, trees, &parents));
    TRY(vector_export(scratch, lowest, vertices, &targets));
    TRY(GrB_Vector_build_FP64(hooks, parents, targets, (GrB_Index)vertices, GrB_MIN_FP64));
    TRY(lower_to(lowest, hooks));

    TRY(GrB_Vector_eWiseMult_BinaryOp(hooks, NULL, NULL, GrB_MINUS_FP64, trees->parents, lowest,
                                      NULL));
    TRY(GrB_Vector_reduce_FP64(drop, NULL, GrB_MAX_MONOID_FP64, hooks, NULL));
    TRY(lower_to(trees->parents, lowest));
    TRY(list_parents(scratch, trees, &parents));
    return GrB_Vector_extract(trees->grandparents, NULL, NULL, trees->parents, parents,
                              (GrB_Index)vertices, NULL);
}

static GrB_Info new_full_vector(workspace *work, const GrB_Index *all_vertices,
                                const int64_t *values, int64_t count, GrB_Vector *out) {
    double *reals = NULL;
    TRY(NEW_ARRAY(work, &reals, count));
    for (int64_t at = 0; at < count; at++) {
        reals[at] = (double)values[at];
    }
    TRY(new_vector(work, count, out));
    return GrB_Vector_build_FP64(*out, all_vertices, reals, (GrB_Index)count, GrB_FIRST_FP64);
}

/* The smallest member of each vertex's component. */
static GrB_Info find_roots(workspace *work, GrB_Matrix graph, int64_t vertices, double **roots) {
    forest trees = {.vertices = vertices};
    TRY(new_sequence(work, vertices, &trees.all_vertices));
    const int64_t *themselves = (const int64_t *)trees.all_vertices;
    TRY(new_full_vector(work, trees.all_vertices, themselves, vertices, &trees.parents));
    TRY(new_full_vector(work, trees.all_vertices, themselves, vertices, &trees.grandparents));
    for (bool changed = vertices > 0; changed;) {
        workspace scratch = {0};
        double drop = 0;
        GrB_Info info = hook(&scratch, graph, &trees, &drop);
        workspace_close(&scratch);
        TRY(info);
        changed = drop > 0;
    }
    return vector_export(work, trees.parents, vertices, roots);
}

/* Removes the edges whose ends have different labels. */
static GrB_Info cut_between_labels(workspace *work, GrB_Matrix graph, const int64_t *labels,
                                   int64_t vertices) {
    GrB_Index *all_vertices = NULL;
    GrB_Vector column = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(new_sequence(work, vertices, &all_vertices));
    TRY(new_full_vector(work, all_vertices, labels, vertices, &column));
    TRY(new_diagonal(work, column, &diagonal));
    /* An entry becomes its row's label, and then that less its column's. */
    TRY(GrB_mxm(graph, NULL, NULL, GrB_MIN_FIRST_SEMIRING_FP64, diagonal, graph, NULL));
    TRY(GrB_mxm(graph, NULL, GrB_MINUS_FP64, GrB_MIN_SECOND_SEMIRING_FP64, graph, diagonal, NULL));
    return GrB_Matrix_select_FP64(graph, NULL, NULL, GrB_VALUEEQ_FP64, graph, 0, NULL);
}

static bool labels_are_in_range(const reference_request *request, reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    bool in_range = verdict_expect(verdict, request->groups >= 0 && request->groups <= vertices,
                                   "%lld vertices cannot form %lld groups", (long long)vertices,
                                   (long long)request->groups);
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        int64_t label = request->labels[vertex];
        in_range &= verdict_expect(verdict, label >= 0 && label < request->groups,
                                   "vertex %lld has the label %lld, but there are %lld groups",
                                   (long long)vertex, (long long)label, (long long)request->groups);
    }
    return in_range;
}

typedef struct group {
    int64_t size;
    int64_t smallest;
} group;

static void compare_order(const group *groups, int64_t count, reference_verdict *verdict) {
    for (int64_t label = 0; label < count; label++) {
        verdict_expect(verdict, groups[label].size > 0, "no vertex has the label %lld",
                       (long long)label);
    }
    for (int64_t label = 1; label < count; label++) {
        group before = groups[label - 1];
        group after = groups[label];
        verdict_expect(verdict,
                       before.size > after.size ||
                           (before.size == after.size && before.smallest <= after.smallest),
                       "the groups %lld and %lld are out of order", (long long)label - 1,
                       (long long)label);
    }
}

/* Expects the request's labels, which are in range, to number the components of `graph`. */
static GrB_Info compare_partition(workspace *work, GrB_Matrix graph,
                                  const reference_request *request, reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    group *groups = NULL;
    double *roots = NULL;
    TRY(NEW_ARRAY(work, &groups, request->groups));
    TRY(find_roots(work, graph, vertices, &roots));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        int64_t label = request->labels[vertex];
        int64_t root = (int64_t)roots[vertex];
        if (groups[label].size++ == 0) {
            groups[label].smallest = vertex;
        }
        verdict_expect(verdict, request->labels[root] == label,
                       "the vertices %lld and %lld are connected, but have different labels",
                       (long long)root, (long long)vertex);
        verdict_expect(verdict, roots[groups[label].smallest] == roots[vertex],
                       "group %lld is not connected: it has no path from vertex %lld to %lld",
                       (long long)label, (long long)groups[label].smallest, (long long)vertex);
    }
    compare_order(groups, request->groups, verdict);
    return GrB_SUCCESS;
}

GrB_Info judge_components(workspace *work, const reference_request *request,
                          reference_verdict *verdict) {
    if (!labels_are_in_range(request, verdict)) {
        return GrB_SUCCESS;
    }
    GrB_Matrix graph = NULL;
    TRY(undirected_graph(work, &request->input, &graph));
    return compare_partition(work, graph, request, verdict);
}

/* Connected communities are the components of the graph that is left of the edges inside them. */
GrB_Info judge_communities(workspace *work, const reference_request *request,
                           reference_verdict *verdict) {
    if (!labels_are_in_range(request, verdict)) {
        return GrB_SUCCESS;
    }
    GrB_Matrix graph = NULL;
    TRY(undirected_graph(work, &request->input, &graph));
    TRY(compare_quality(work, graph, request, verdict));
    TRY(cut_between_labels(work, graph, request->labels, request->input.rows));
    return compare_partition(work, graph, request, verdict);
}
