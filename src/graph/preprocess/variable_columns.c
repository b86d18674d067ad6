/* Chooses the highly variable columns of counts, on the host, by the method that scanpy calls
 * "seurat" (Satija and others, 2015). Dispersion, the variance over the mean, rises with the mean,
 * so columns are binned by their means and compared within a bin. Costs a sort of the columns. */
#include "graph/preprocess/prepare.h"

#include <stdlib.h>

enum {
    BINS = 20
};

/* A variance below this fraction of the squared mean comes only from rounding the rows' factors. */
static const double MIN_VARIATION = 1e-24;

typedef struct candidate {
    double score; /* the logarithm of the dispersion, until it is standardised */
    int32_t col;
    int32_t bin;
} candidate;

typedef struct bin_sums {
    int64_t count;
    double sum;
    double squares; /* about the mean */
} bin_sums;

/* Lists the columns that vary. Bins are even in log1p(mean), and include their upper edges. */
static int64_t list_candidates(column_moments moments, int64_t cols, candidate *list) {
    double least = INFINITY;
    double most = 0;
    for (int64_t col = 0; col < cols; col++) {
        least = fmin(least, log1p(moments.means[col]));
        most = fmax(most, log1p(moments.means[col]));
    }
    int64_t count = 0;
    for (int64_t col = 0; col < cols; col++) {
        double mean = moments.means[col];
        if (moments.variances[col] > MIN_VARIATION * mean * mean) {
            double bin = most > least ? ceil((log1p(mean) - least) / (most - least) * BINS) - 1 : 0;
            list[count++] = (candidate){log(moments.variances[col] / mean), (int32_t)col,
                                        (int32_t)fmin(fmax(bin, 0), BINS - 1)};
        }
    }
    return count;
}

/* A column that is alone in its bin scores 1, as in scanpy. */
static void standardize_in_bins(candidate *list, int64_t count) {
    bin_sums bins[BINS] = {{0}};
    for (int64_t at = 0; at < count; at++) {
        bins[list[at].bin].count++;
        bins[list[at].bin].sum += list[at].score;
    }
    for (int64_t at = 0; at < count; at++) {
        bin_sums *bin = &bins[list[at].bin];
        list[at].score -= bin->sum / (double)bin->count;
        bin->squares += list[at].score * list[at].score;
    }
    for (int64_t at = 0; at < count; at++) {
        const bin_sums *bin = &bins[list[at].bin];
        if (bin->count == 1) {
            list[at].score = 1;
        } else if (bin->squares > 0) {
            list[at].score /= sqrt(bin->squares / (double)(bin->count - 1));
        }
    }
}

static int by_descending_score(const void *first, const void *second) {
    const candidate *a = first;
    const candidate *b = second;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score) : a->col - b->col;
}

graph_status choose_variable_columns(scope *scratch, column_moments moments, int64_t cols,
                                     int64_t wanted, int32_t *new_columns, int64_t *chosen) {
    candidate *list = NULL;
    TRY(NEW_HOST(scratch, &list, cols));
    int64_t count = list_candidates(moments, cols, list);
    standardize_in_bins(list, count);
    qsort(list, (size_t)count, sizeof *list, by_descending_score);
    memset(new_columns, 0, (size_t)cols * sizeof *new_columns);
    for (int64_t at = 0; at < min64(wanted, count); at++) {
        new_columns[list[at].col] = 1;
    }
    *chosen = 0;
    for (int64_t col = 0; col < cols; col++) {
        new_columns[col] = new_columns[col] ? (int32_t)(*chosen)++ : -1;
    }
    return GRAPH_OK;
}
