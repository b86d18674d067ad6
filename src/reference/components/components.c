/* Checks that labels number a graph's connected components, which it finds by FastSV (Zhang, Azad
 * and Hu, 2020).
 *
 * Each vertex points to itself or to a smaller vertex of its component. A round hooks every tree
 * under the smallest grandparent among its neighbours and halves the paths, at the cost of one
 * matrix-vector product. In the end each vertex points to its component's smallest member. */
#include "topics.h"

typedef struct forest {
    int64_t vertices;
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

/* Makes one round. `drop` gets the largest decrease of a parent, which is 0 once nothing
 * changes. */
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

/* The smallest member of each vertex's component. */
static GrB_Info find_roots(workspace *work, GrB_Matrix graph, int64_t vertices, double **roots) {
    forest trees = {.vertices = vertices};
    GrB_Index *themselves = NULL;
    TRY(new_sequence(work, vertices, &themselves));
    TRY(vector_import_integers(work, (const int64_t *)themselves, vertices, &trees.parents));
    TRY(vector_import_integers(work, (const int64_t *)themselves, vertices, &trees.grandparents));
    for (bool changed = vertices > 0; changed;) {
        workspace scratch = {0};
        double drop = 0;
        TRY(workspace_finish(&scratch, hook(&scratch, graph, &trees, &drop)));
        changed = drop > 0;
    }
    return vector_export(work, trees.parents, vertices, roots);
}

bool labels_are_in_range(const reference_request *request, reference_verdict *verdict) {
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

GrB_Info list_groups(workspace *work, const reference_request *request, group **out) {
    TRY(NEW_ARRAY(work, out, request->groups));
    for (int64_t vertex = 0; vertex < request->input.rows; vertex++) {
        group *own = &(*out)[request->labels[vertex]];
        if (own->size++ == 0) {
            own->smallest = vertex;
        }
    }
    return GrB_SUCCESS;
}

void compare_order(const group *groups, int64_t count, reference_verdict *verdict) {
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

GrB_Info compare_partition(workspace *work, GrB_Matrix graph, const reference_request *request,
                           reference_verdict *verdict) {
    int64_t vertices = request->input.rows;
    group *groups = NULL;
    double *roots = NULL;
    TRY(list_groups(work, request, &groups));
    TRY(find_roots(work, graph, vertices, &roots));
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        int64_t label = request->labels[vertex];
        int64_t root = (int64_t)roots[vertex];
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
