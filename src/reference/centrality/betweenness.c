/* Checks betweenness by Brandes's algorithm on batches of sources, with a row for each source.
 *
 * Going out, level k holds the numbers S(k) of shortest paths to the vertices that are k edges from
 * each source: S(k + 1)<not seen> = S(k) A. Coming back, T(k)<S(k)> = (1 / S(k + 1) + T(k + 1)) A',
 * and the dependency of a source on a vertex is S T, element by element. A source costs two passes
 * over the entries. A batch whose counts grow too large for float64 starts again in a wider type.
 */
#include "centrality/path_counts.h"
#include "network/network.h"

#include <math.h>

static const double TOLERANCE = 1e-9;

/* Up to this count, a reciprocal keeps all its digits, and the next level cannot overflow. */
static const double LARGEST_PLAIN_COUNT = 1e290;

enum {
    BATCH_ELEMENTS = 1 << 22 /* sources times vertices; each takes about 40 bytes */
};

typedef struct batch {
    int64_t vertices;
    GrB_Matrix forward;  /* A */
    GrB_Matrix backward; /* A' */
    const GrB_Index *sources;
    int64_t size;
    arithmetic numbers;
    GrB_Matrix *levels;
    int64_t depth; /* the last level that is not empty */
    bool overflowed;
} batch;

/* A sparse matrix is asked for, since a bitmap would make every level cost as much as the batch. */
static GrB_Info new_rows(workspace *work, const batch *run, GrB_Type type, GrB_Matrix *out) {
    handles *made = NULL;
    TRY(new_handles(work, &made));
    TRY(GrB_Matrix_new(&made->matrix, type, (GrB_Index)run->size, (GrB_Index)run->vertices));
    *out = made->matrix;
    TRY(GxB_Matrix_Option_set_INT32(*out, GxB_FORMAT, GxB_BY_ROW));
    return GxB_Matrix_Option_set_INT32(*out, GxB_SPARSITY_CONTROL, GxB_SPARSE);
}

static GrB_Info start_levels(workspace *work, batch *run) {
    GrB_Matrix ones = NULL;
    TRY(new_rows(work, run, GrB_FP64, &ones));
    for (int64_t row = 0; row < run->size; row++) {
        TRY(GrB_Matrix_setElement_FP64(ones, 1, (GrB_Index)row, run->sources[row]));
    }
    TRY(new_array(work, &run->levels, run->vertices + 1, sizeof(GrB_Matrix)));
    TRY(new_rows(work, run, run->numbers.type, &run->levels[0]));
    return GrB_Matrix_apply(run->levels[0], NULL, NULL, run->numbers.from_float64, ones, NULL);
}

static GrB_Info count_paths(workspace *work, batch *run) {
    GrB_Matrix seen = NULL;
    TRY(start_levels(work, run));
    TRY(new_rows(work, run, GrB_BOOL, &seen));
    /* Only a full matrix is updated in place. Any other would be rebuilt at every level. */
    TRY(GxB_Matrix_Option_set_INT32(seen, GxB_SPARSITY_CONTROL, GxB_FULL | GxB_BITMAP));
    TRY(GrB_Matrix_assign_BOOL(seen, NULL, NULL, false, GrB_ALL, (GrB_Index)run->size, GrB_ALL,
                               (GrB_Index)run->vertices, NULL));
    for (run->depth = 0;; run->depth++) {
        GrB_Matrix level = run->levels[run->depth];
        GrB_Matrix *next = &run->levels[run->depth + 1];
        TRY(GrB_Matrix_assign_BOOL(seen, level, NULL, true, GrB_ALL, (GrB_Index)run->size, GrB_ALL,
                                   (GrB_Index)run->vertices, GrB_DESC_S));
        TRY(new_rows(work, run, run->numbers.type, next));
        TRY(GrB_mxm(*next, seen, NULL, run->numbers.plus_first, level, run->forward, GrB_DESC_RC));
        GrB_Index found = 0;
        double largest = 0;
        TRY(GrB_Matrix_nvals(&found, *next));
        if (run->numbers.type == GrB_FP64) {
            TRY(GrB_Matrix_reduce_FP64(&largest, NULL, GrB_MAX_MONOID_FP64, *next, NULL));
        }
        run->overflowed = largest > LARGEST_PLAIN_COUNT;
        if (found == 0 || run->overflowed) {
            return GrB_SUCCESS;
        }
    }
}

static GrB_Info add_columns(workspace *scratch, GrB_Matrix matrix, double *sums) {
    GrB_Index count = 0;
    GrB_Index *cols = NULL;
    double *values = NULL;
    TRY(GrB_Matrix_nvals(&count, matrix));
    TRY(NEW_ARRAY(scratch, &cols, (int64_t)count));
    TRY(NEW_ARRAY(scratch, &values, (int64_t)count));
    TRY(GrB_Matrix_extractTuples_FP64(NULL, cols, values, &count, matrix));
    for (GrB_Index at = 0; at < count; at++) {
        sums[cols[at]] += values[at];
    }
    return GrB_SUCCESS;
}

static GrB_Info add_dependencies(workspace *work, const batch *run, double *sums) {
    const arithmetic *numbers = &run->numbers;
    GrB_Matrix shares = NULL; /* 1 / S + T */
    GrB_Matrix onward = NULL; /* T */
    GrB_Matrix dependencies = NULL;
    TRY(new_rows(work, run, numbers->type, &shares));
    TRY(new_rows(work, run, numbers->type, &onward));
    TRY(new_rows(work, run, GrB_FP64, &dependencies));
    for (int64_t depth = run->depth - 1; depth > 0; depth--) {
        GrB_Matrix level = run->levels[depth];
        TRY(GrB_Matrix_apply(shares, NULL, NULL, numbers->reciprocal, run->levels[depth + 1],
                             NULL));
        TRY(GrB_Matrix_eWiseAdd_BinaryOp(shares, NULL, NULL, numbers->plus, shares, onward, NULL));
        TRY(GrB_mxm(onward, level, NULL, numbers->plus_first, shares, run->backward, GrB_DESC_RS));
        TRY(GrB_Matrix_eWiseMult_BinaryOp(dependencies, NULL, NULL, numbers->times, level, onward,
                                          NULL));
        workspace scratch = {0};
        TRY(workspace_finish(&scratch, add_columns(&scratch, dependencies, sums)));
    }
    return GrB_SUCCESS;
}

static GrB_Info run_batch(workspace *scratch, batch *run, double *sums) {
    TRY(count_paths(scratch, run));
    return run->overflowed ? GrB_SUCCESS : add_dependencies(scratch, run, sums);
}

/* Sums, for each vertex, the dependencies of the sources on it. */
static GrB_Info sum_dependencies(workspace *work, const reference_request *request,
                                 const GrB_Index *sources, int64_t count, double **sums) {
    batch run = {.vertices = request->input.rows, .numbers = float64_arithmetic()};
    TRY(NEW_ARRAY(work, sums, run.vertices));
    TRY(network_import(work, request, false, &run.forward));
    TRY(reverse_edges(work, run.forward, &run.backward));
    for (int64_t done = 0; done < count;) {
        int64_t most = BATCH_ELEMENTS / run.vertices + 1;
        run.sources = sources + done;
        run.size = count - done < most ? count - done : most;
        workspace scratch = {0};
        TRY(workspace_finish(&scratch, run_batch(&scratch, &run, *sums)));
        if (run.overflowed) {
            TRY(wide_arithmetic(work, &run.numbers));
        } else {
            done += run.size;
        }
    }
    return GrB_SUCCESS;
}

GrB_Info judge_betweenness(workspace *work, const reference_request *request,
                           reference_verdict *verdict) {
    GrB_Index *sources = NULL;
    int64_t count = 0;
    double *sums = NULL;
    TRY(list_chosen(work, request, &sources, &count));
    TRY(sum_dependencies(work, request, sources, count, &sums));

    /* A score is the mean dependency of the sources other than the vertex itself, in this unit. */
    double others = (double)request->input.rows - 1;
    double unit = 1 / fmax(others - 1, 1);
    if (request->analytics.count_pairs) {
        unit = request->input.undirected ? others / 2 : others;
    }
    int64_t passed = 0;
    for (int64_t vertex = 0; vertex < request->input.rows; vertex++) {
        bool is_source = passed < count && sources[passed] == (GrB_Index)vertex;
        passed += is_source;
        double right = sums[vertex] / fmax((double)(count - is_source), 1) * unit;
        double claimed = request->analytics.reals[vertex];
        verdict_expect(verdict,
                       verdict_is_close(verdict, claimed, right, TOLERANCE * (right + unit)),
                       "the betweenness of vertex %lld is %.12g, not %.12g", (long long)vertex,
                       claimed, right);
    }
    return GrB_SUCCESS;
}
