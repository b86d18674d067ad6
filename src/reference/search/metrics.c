/* Computes the metrics in float64, with a bound on the rounding. With column weights w, a
 * similarity comes from (X .* Y) w and the rows' own sums, and a distance from term(X, Y) w over
 * the union of the entries. No sum is subtracted from another, so there is no cancellation. */
#include "search/metrics.h"

#include "sparse/matrix.h"

#include <float.h>
#include <math.h>

/* Allows for the roundings outside the sums, and for tiny cosine distances that count as 0. */
static const double FIXED_ROUNDINGS = 32;

#define TERM(name, formula)                                                                        \
    static void name(void *term, const void *left, const void *right) {                            \
        double x = *(const double *)left;                                                          \
        double y = *(const double *)right;                                                         \
        *(double *)term = (formula);                                                               \
    }

static double relative_entropy(double share, double mean) {
    return share > 0 ? share * log(share / mean) : 0;
}

TERM(gap, fabs(x - y))
TERM(squared_gap, (x - y) * (x - y))
TERM(relative_gap, fabs(x - y) / (fabs(x) + fabs(y)))
TERM(inequality, x != y)
TERM(hellinger_term, (sqrt(x) - sqrt(y)) * (sqrt(x) - sqrt(y)) / 2)
TERM(jensenshannon_term, (relative_entropy(x, (x + y) / 2) + relative_entropy(y, (x + y) / 2)) / 2)

static const GxB_binary_function TERMS[] = {
    [REFERENCE_EUCLIDEAN] = squared_gap,
    [REFERENCE_SQEUCLIDEAN] = squared_gap,
    [REFERENCE_MANHATTAN] = gap,
    [REFERENCE_CHEBYSHEV] = gap,
    [REFERENCE_MINKOWSKI] = gap,
    [REFERENCE_CANBERRA] = relative_gap,
    [REFERENCE_BRAYCURTIS] = gap,
    [REFERENCE_HAMMING] = inequality,
    [REFERENCE_HELLINGER] = hellinger_term,
    [REFERENCE_JENSENSHANNON] = jensenshannon_term,
    [REFERENCE_HAVERSINE_RADIANS] = NULL, /* places are measured in haversine.c */
};

static bool counts_columns(reference_metric metric) {
    return metric == REFERENCE_JACCARD || metric == REFERENCE_DICE || metric == REFERENCE_OVERLAP;
}

GrB_Info measure_new(workspace *work, const reference_search *search, measure *out) {
    int64_t cols = search->a.cols;
    *out = (measure){search, .total_weight = (double)cols, .columns = (double)cols};
    if (search->weights) {
        GrB_Index columns = 0;
        TRY(vector_import(work, search->weights, cols, &out->weights));
        TRY(GrB_Vector_select_FP64(out->weights, NULL, NULL, GrB_VALUENE_FP64, out->weights, 0,
                                   NULL));
        TRY(GrB_Vector_reduce_FP64(&out->total_weight, NULL, GrB_PLUS_MONOID_FP64, out->weights,
                                   NULL));
        TRY(GrB_Vector_nvals(&columns, out->weights));
        out->columns = (double)columns;
    }
    return TERMS[search->metric] ? new_operation(work, TERMS[search->metric], &out->term)
                                 : GrB_SUCCESS;
}

/* Reduces each row by `monoid`, or if that is NULL, sums it with the columns' weights. */
static GrB_Info reduce_rows(workspace *work, const measure *how, GrB_Monoid monoid,
                            GrB_Matrix terms, int64_t rows, double **out) {
    GrB_Vector totals = NULL;
    TRY(new_vector(work, rows, &totals));
    if (!monoid && how->weights) {
        TRY(GrB_mxv(totals, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, terms, how->weights, NULL));
    } else {
        TRY(GrB_Matrix_reduce_Monoid(totals, NULL, NULL, monoid ? monoid : GrB_PLUS_MONOID_FP64,
                                     terms, NULL));
    }
    return vector_export(work, totals, rows, out);
}

/* Combines each entry with its row's number by the semiring's product: M = diag(numbers) M. */
static GrB_Info apply_by_row(workspace *work, GrB_Semiring semiring, const double *numbers,
                             int64_t rows, GrB_Matrix matrix) {
    GrB_Vector vector = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(vector_import(work, numbers, rows, &vector));
    TRY(new_diagonal(work, vector, &diagonal));
    return GrB_mxm(matrix, NULL, NULL, semiring, diagonal, matrix, NULL);
}

/* `operation` of X and Y wherever either has an entry, with 0 for the other's. */
static GrB_Info apply_to_union(workspace *work, const measure *how, const pair_batch *pairs,
                               GrB_BinaryOp operation, GrB_Matrix *out) {
    TRY(new_matrix(work, pairs->count, how->search->a.cols, out));
    GrB_Scalar zero = NULL;
    TRY(new_scalar(work, 0, &zero));
    return GxB_Matrix_eWiseUnion(*out, NULL, NULL, operation, pairs->x, zero, pairs->y, zero, NULL);
}

static GrB_Info centre(workspace *work, const row_set *set, const GrB_Index *rows, int64_t count,
                       GrB_Matrix matrix) {
    double *means = NULL;
    TRY(NEW_ARRAY(work, &means, count));
    for (int64_t at = 0; at < count; at++) {
        means[at] = set->means[rows[at]];
    }
    return apply_by_row(work, GxB_PLUS_RMINUS_FP64, means, count, matrix);
}

/* The sums of products about the means. Columns in neither row add the product of the means. */
static GrB_Info sum_centred(workspace *work, const measure *how, const pair_batch *pairs,
                            double **sums) {
    GrB_Matrix x = NULL;
    GrB_Matrix y = NULL;
    double *columns = NULL;
    double *weights = NULL;
    TRY(apply_to_union(work, how, pairs, GrB_FIRST_FP64, &x));
    TRY(apply_to_union(work, how, pairs, GrB_SECOND_FP64, &y));
    TRY(centre(work, pairs->a, pairs->a_rows, pairs->count, x));
    TRY(centre(work, pairs->b, pairs->b_rows, pairs->count, y));
    TRY(GrB_Matrix_eWiseMult_BinaryOp(x, NULL, NULL, GrB_TIMES_FP64, x, y, NULL));
    TRY(reduce_rows(work, how, NULL, x, pairs->count, sums));
    TRY(GrB_Matrix_apply(x, NULL, NULL, GxB_ONE_FP64, x, NULL));
    TRY(reduce_rows(work, how, GrB_PLUS_MONOID_FP64, x, pairs->count, &columns));
    TRY(reduce_rows(work, how, NULL, x, pairs->count, &weights));
    for (int64_t at = 0; at < pairs->count; at++) {
        double rest = columns[at] < how->columns ? how->total_weight - weights[at] : 0;
        (*sums)[at] +=
            rest * pairs->a->means[pairs->a_rows[at]] * pairs->b->means[pairs->b_rows[at]];
    }
    return GrB_SUCCESS;
}

static GrB_Info find_means(workspace *work, const measure *how, int64_t rows, row_set *set) {
    double *least = NULL;
    double *most = NULL;
    TRY(reduce_rows(work, how, NULL, set->matrix, rows, &set->means));
    TRY(reduce_rows(work, how, GrB_MIN_MONOID_FP64, set->matrix, rows, &least));
    TRY(reduce_rows(work, how, GrB_MAX_MONOID_FP64, set->matrix, rows, &most));
    for (int64_t row = 0; row < rows; row++) {
        /* A rounded mean would give a constant row a variance. */
        bool constant = set->lengths[row] == how->columns && least[row] == most[row];
        set->means[row] = constant ? least[row] : set->means[row] / how->total_weight;
    }
    return GrB_SUCCESS;
}

static GrB_Info find_squares(workspace *work, const measure *how, int64_t rows, row_set *set) {
    if (how->search->metric == REFERENCE_CORRELATION) {
        GrB_Index *each = NULL;
        TRY(new_sequence(work, rows, &each));
        TRY(find_means(work, how, rows, set));
        pair_batch selves = {rows, set, set, each, each, set->matrix, set->matrix};
        return sum_centred(work, how, &selves, &set->squares);
    }
    GrB_Matrix squares = NULL;
    TRY(new_matrix(work, rows, how->search->a.cols, &squares));
    TRY(GrB_Matrix_eWiseMult_BinaryOp(squares, NULL, NULL, GrB_TIMES_FP64, set->matrix, set->matrix,
                                      NULL));
    TRY(reduce_rows(work, how, NULL, squares, rows, &set->squares));
    return GrB_Matrix_clear(squares);
}

GrB_Info measure_rows(workspace *work, const measure *how, const reference_matrix *given,
                      row_set *out) {
    reference_metric metric = how->search->metric;
    *out = (row_set){0};
    TRY(matrix_import(work, given, &out->matrix));
    GrB_Matrix matrix = out->matrix;
    TRY(GrB_Matrix_select_FP64(matrix, NULL, NULL, GrB_VALUENE_FP64, matrix, 0, NULL));
    if (how->weights) {
        GrB_Matrix kept = NULL;
        TRY(new_diagonal(work, how->weights, &kept));
        TRY(GrB_mxm(matrix, NULL, NULL, GxB_PLUS_FIRST_FP64, matrix, kept, NULL));
    }
    TRY(matrix_sum_rows(work, matrix, given->rows, GxB_ONE_FP64, &out->lengths));
    if (counts_columns(metric)) {
        TRY(GrB_Matrix_apply(matrix, NULL, NULL, GxB_ONE_FP64, matrix, NULL));
    }
    if (metric == REFERENCE_HELLINGER || metric == REFERENCE_JENSENSHANNON) {
        double *totals = NULL;
        TRY(reduce_rows(work, how, NULL, matrix, given->rows, &totals));
        TRY(apply_by_row(work, GxB_PLUS_RDIV_FP64, totals, given->rows, matrix));
    }
    return metric_is_similarity(metric) ? find_squares(work, how, given->rows, out) : GrB_SUCCESS;
}

/* Each pair's main sum, and one more number where the metric needs it. */
typedef struct pair_sums {
    double *main;
    double *other;
    double *shared; /* for a similarity, the number of products */
} pair_sums;

/* Sums for a similarity. `other` sums the products' magnitudes, which bounds the error of
 * `main`. */
static GrB_Info sum_products(workspace *work, const measure *how, const pair_batch *pairs,
                             pair_sums *out) {
    GrB_Matrix products = NULL;
    TRY(new_matrix(work, pairs->count, how->search->a.cols, &products));
    TRY(GrB_Matrix_eWiseMult_BinaryOp(products, NULL, NULL, GrB_TIMES_FP64, pairs->x, pairs->y,
                                      NULL));
    TRY(how->search->metric == REFERENCE_CORRELATION
            ? sum_centred(work, how, pairs, &out->main)
            : reduce_rows(work, how, NULL, products, pairs->count, &out->main));
    TRY(matrix_sum_rows(work, products, pairs->count, GxB_ONE_FP64, &out->shared));
    TRY(GrB_Matrix_apply(products, NULL, NULL, GrB_ABS_FP64, products, NULL));
    return reduce_rows(work, how, NULL, products, pairs->count, &out->other);
}

/* Sums for a distance. `other` is the denominator of braycurtis, or for minkowski the largest
 * difference, by which the terms are divided so that no power overflows. */
static GrB_Info sum_terms(workspace *work, const measure *how, const pair_batch *pairs,
                          pair_sums *out) {
    reference_metric metric = how->search->metric;
    GrB_Matrix terms = NULL;
    TRY(apply_to_union(work, how, pairs, how->term, &terms));
    if (metric == REFERENCE_MINKOWSKI) {
        TRY(GrB_Matrix_select_FP64(terms, NULL, NULL, GrB_VALUENE_FP64, terms, 0, NULL));
        TRY(reduce_rows(work, how, GrB_MAX_MONOID_FP64, terms, pairs->count, &out->other));
        TRY(apply_by_row(work, GxB_PLUS_RDIV_FP64, out->other, pairs->count, terms));
        TRY(GrB_Matrix_apply_BinaryOp2nd_FP64(terms, NULL, NULL, GxB_POW_FP64, terms,
                                              how->search->p, NULL));
    } else if (metric == REFERENCE_BRAYCURTIS) {
        GrB_Matrix totals = NULL;
        TRY(apply_to_union(work, how, pairs, GrB_PLUS_FP64, &totals));
        TRY(GrB_Matrix_apply(totals, NULL, NULL, GrB_ABS_FP64, totals, NULL));
        TRY(reduce_rows(work, how, NULL, totals, pairs->count, &out->other));
    }
    return reduce_rows(work, how, metric == REFERENCE_CHEBYSHEV ? GrB_MAX_MONOID_FP64 : NULL, terms,
                       pairs->count, &out->main);
}

/* The factor by which a row's mean magnifies the rounding of its centred sums. In a full row the
 * mean's own error enters only squared. */
static double mean_leverage(const measure *how, const row_set *set, GrB_Index row,
                            double rounding) {
    double ratio = how->total_weight * set->means[row] * set->means[row] / set->squares[row];
    return set->lengths[row] < how->columns ? ratio : ratio * rounding;
}

static double similarity_divisor(reference_metric metric, double product, double xx, double yy) {
    switch (metric) {
    case REFERENCE_DOT:
        return 1;
    case REFERENCE_JACCARD:
    case REFERENCE_TANIMOTO:
        return xx + yy - product;
    case REFERENCE_DICE:
        return (xx + yy) / 2;
    case REFERENCE_OVERLAP:
        return fmin(xx, yy);
    default:
        return sqrt(xx) * sqrt(yy);
    }
}

/* The similarity of two rows whose squares are 0. Two empty sets are equal, but an empty row has no
 * direction. A constant row has none about its mean, and correlates only with its equal. */
static bool flat_rows_match(reference_metric metric, const pair_batch *pairs, int64_t at) {
    if (metric != REFERENCE_CORRELATION) {
        return metric >= REFERENCE_JACCARD;
    }
    double mean = pairs->a->means[pairs->a_rows[at]];
    return mean != 0 && mean == pairs->b->means[pairs->b_rows[at]];
}

static estimate finish_similarity(const measure *how, const pair_batch *pairs,
                                  const pair_sums *sums, int64_t at, double rounding) {
    reference_metric metric = how->search->metric;
    double xx = pairs->a->squares[pairs->a_rows[at]];
    double yy = pairs->b->squares[pairs->b_rows[at]];
    double divisor = similarity_divisor(metric, sums->main[at], xx, yy);
    double value = xx == 0 && yy == 0 && flat_rows_match(metric, pairs, at);
    double error = 0;
    if (divisor > 0) {
        value = sums->main[at] / divisor;
        error = rounding * sums->other[at] / divisor;
    }
    if (divisor > 0 && metric == REFERENCE_CORRELATION) {
        error = rounding * (1 + mean_leverage(how, pairs->a, pairs->a_rows[at], rounding) +
                            mean_leverage(how, pairs->b, pairs->b_rows[at], rounding));
    }
    if (counts_columns(metric) && !how->weights) {
        /* Counts are exact, so only a quotient that is neither 0 nor 1 is rounded. */
        error = value == 0 || value == 1 ? 0 : DBL_EPSILON;
    }
    if (how->search->shrink > 0) {
        double factor = sums->shared[at] / (sums->shared[at] + how->search->shrink);
        value *= factor;
        error = error * factor + 4 * DBL_EPSILON * fabs(value);
    }
    if (how->search->distance) {
        value = metric == REFERENCE_DOT ? -value : 1 - value;
    }
    return (estimate){value, (float)(value - error), (float)(value + error),
                      metric == REFERENCE_DOT ? sqrt(xx) * sqrt(yy) : 1, sums->shared[at]};
}

static estimate finish_distance(const measure *how, const pair_sums *sums, int64_t at,
                                double rounding) {
    double value = sums->main[at];
    double least_scale = 0;
    switch (how->search->metric) {
    case REFERENCE_HELLINGER:
    case REFERENCE_JENSENSHANNON:
        /* Shares are rounded before they are compared, so the error under the root is absolute. */
        return (estimate){sqrt(fmax(value, 0)), (float)sqrt(fmax(value - rounding, 0)),
                          (float)sqrt(value + rounding), .scale = 1};
    case REFERENCE_EUCLIDEAN:
        value = sqrt(value);
        break;
    case REFERENCE_MINKOWSKI:
        value = sums->other[at] * pow(value, 1 / how->search->p);
        break;
    case REFERENCE_BRAYCURTIS:
        value = value == 0 ? 0 : value / sums->other[at];
        least_scale = 1;
        break;
    case REFERENCE_HAMMING:
        value = value == 0 ? 0 : value / how->total_weight;
        least_scale = 1;
        break;
    default:
        break;
    }
    return (estimate){value, (float)(value * (1 - rounding)), (float)(value * (1 + rounding)),
                      .scale = fmax(value, least_scale)};
}

GrB_Info measure_pairs(workspace *work, const measure *how, const pair_batch *pairs,
                       estimate *out) {
    const reference_search *search = how->search;
    if (metric_takes_places(search->metric)) {
        return measure_arcs(work, how, pairs, out);
    }
    bool similarity = metric_is_similarity(search->metric);
    pair_sums sums = {0};
    TRY(similarity ? sum_products(work, how, pairs, &sums) : sum_terms(work, how, pairs, &sums));
    for (int64_t at = 0; at < pairs->count; at++) {
        GrB_Index a_row = pairs->a_rows[at];
        GrB_Index b_row = pairs->b_rows[at];
        /* The library and the reference each round once for every term and every weight. */
        double terms =
            pairs->a->lengths[a_row] + pairs->b->lengths[b_row] + (how->weights ? how->columns : 0);
        double rounding = 2 * DBL_EPSILON * (terms + FIXED_ROUNDINGS);
        out[at] = similarity ? finish_similarity(how, pairs, &sums, at, rounding)
                             : finish_distance(how, &sums, at, rounding);
        if (search->self_join && a_row == b_row && search->metric != REFERENCE_DOT) {
            float own = similarity && !search->distance ? 1 : 0;
            out[at] = (estimate){own, own, own, .shared = out[at].shared};
        }
    }
    return GrB_SUCCESS;
}
