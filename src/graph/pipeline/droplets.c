/* Finds empty droplets by their counts. Cell Ranger's order-of-magnitude rule and DropletUtils'
 * inflection both assume a raw matrix, and would cut a filtered one too. So a cut is made here only
 * at a valley in the histogram of the logarithms of the counts, which is a cliff in the barcode
 * rank plot, and only if the rows below it look like empty droplets. A raw matrix often has two
 * such valleys: above the barcodes with sequencing errors, and above the droplets of ambient RNA.
 * The cost is a sort of the rows' counts, and for a gene panel a few passes over the entries. */
#include "graph/pipeline/droplets.h"

#include "graph/primitives/host_sort.h"
#include "graph/runtime/array_transfer.h"

enum {
    WINDOWS = 64,             /* Each spans a factor of 2, and overlaps half of the next. */
    LEAST_DEPTH_RATIO = 5,    /* of the cells' median counts to the empty droplets' */
    AMBIENT_COUNTS = 100,     /* DropletUtils takes droplets up to this for empty. */
    CANDIDATE_COUNTS = 500,   /* Cell Ranger considers droplets from this up as cells. */
    TOP_RANK = 30,            /* the 99th percentile of STARsolo's 3,000 expected cells */
    MOST_PANEL_GENES = 10000, /* Whole transcriptomes have 18,000 genes or more. */
    VALLEY_DEVIATIONS = 4     /* A shallower dip in the histogram could be chance. */
};

/* Counts drawn from one profile give a ratio of 1, and the rest allows for noise. */
static const double MOST_AMBIENT_RATIO = 1.2;
/* Ambient RNA leaks from the cells, though from some types more than from others. */
static const double LEAST_AMBIENT_COSINE = 0.8;

typedef struct barcode_ranks {
    const graph_matrix *matrix;
    const cell_measures *measures;
    double *counts; /* in ascending order */
    int64_t rows;
    int64_t empty; /* So many of the first are known to be empty. */
} barcode_ranks;

/* The counts are not negative, so their bits sort as they do. */
static graph_status sort_counts(scope *scratch, barcode_ranks *ranks) {
    uint64_t *keys = NULL;
    TRY(NEW_HOST(scratch, &keys, 2 * ranks->rows));
    TRY(NEW_HOST(scratch, &ranks->counts, ranks->rows));
    for (int64_t row = 0; row < ranks->rows; row++) {
        keys[row] = double_bits(ranks->measures[row].counts);
    }
    host_sort((sort_buffer){keys, NULL}, (sort_buffer){keys + ranks->rows, NULL}, ranks->rows);
    memcpy(ranks->counts, keys, (size_t)ranks->rows * sizeof *keys);
    return GRAPH_OK;
}

static int64_t rows_below(const barcode_ranks *ranks, double counts) {
    int64_t low = 0;
    for (int64_t high = ranks->rows; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (ranks->counts[middle] < counts) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A window runs from its own edge to the next edge but one. */
static double window_edge(int window) {
    return ceil(ldexp(window % 2 ? M_SQRT2 : 1, window / 2)) - 1;
}

static bool is_valley(const int64_t *heights, int window) {
    int64_t height = heights[window];
    int64_t peak = 0;
    for (int above = window + 1; above < WINDOWS; above++) {
        peak = max64(peak, heights[above]);
    }
    return height < heights[window - 1] && height <= heights[window + 1] && 2 * height <= peak &&
           (double)(peak - height) > VALLEY_DEVIATIONS * sqrt((double)(peak + height));
}

/* Empty droplets are the great majority of a raw matrix. Once a cut has shown the matrix to be raw,
 * a simple majority of the remaining rows is enough. */
static bool are_many_and_shallow(const barcode_ranks *ranks, int64_t cut) {
    int64_t below = cut - ranks->empty;
    int64_t above = ranks->rows - cut;
    if (below < (ranks->empty > 0 ? 1 : 2) * above) {
        return false;
    }
    double low = ranks->counts[ranks->empty + below / 2];
    double high = ranks->counts[cut + above / 2];
    return low < CANDIDATE_COUNTS && high >= LEAST_DEPTH_RATIO * fmax(low, 1);
}

/* Gives each gene's sum, on the host, over the rows with counts from `least` to below `limit`. */
static graph_status sum_genes(scope *scratch, const barcode_ranks *ranks, double least,
                              double limit, double **sums) {
    double *chosen = NULL;
    TRY(NEW_HOST(scratch, &chosen, ranks->rows));
    for (int64_t row = 0; row < ranks->rows; row++) {
        chosen[row] = ranks->measures[row].counts >= least && ranks->measures[row].counts < limit;
    }
    graph_array on_host = graph_array_vector(chosen, ranks->rows, GRAPH_FLOAT64, GRAPH_HOST);
    training_data all = training_matrix(ranks->matrix);
    double *factors = NULL;
    column_moments moments;
    TRY(array_import(scratch, &on_host, GRAPH_FLOAT64, true, "counts", &factors));
    TRY(measure_columns(scratch, &all, factors, &moments));
    TRY(NEW_HOST_COPY(scratch, sums, moments.means, all.cols));
    for (int64_t col = 0; col < all.cols; col++) {
        (*sums)[col] *= (double)ranks->rows;
    }
    return GRAPH_OK;
}

static double dot_product(const double *left, const double *right, int64_t count) {
    double sum = 0;
    for (int64_t at = 0; at < count; at++) {
        sum += left[at] * right[at];
    }
    return sum;
}

/* In a gene panel, real cells may have few counts. But empty droplets all sample the same ambient
 * RNA, so two counts of one droplet are no likelier to be of one gene than two counts of different
 * droplets. In cells of several types they are. Small cells of a single type pass that test, but
 * unlike ambient RNA they do not resemble the sum of the larger cells. */
static graph_status hold_ambient_rna(scope *scratch, const barcode_ranks *ranks, double limit,
                                     bool *ambient) {
    double total = 0;
    double within = 0;
    for (int64_t row = 0; row < ranks->rows; row++) {
        const cell_measures *cell = &ranks->measures[row];
        if (cell->counts >= 2 && cell->counts < limit) {
            total += cell->counts;
            within += cell->same_gene_pairs / (cell->counts - 1);
        }
    }
    int64_t cols = ranks->matrix->cols;
    double *low = NULL;
    double *high = NULL;
    TRY(sum_genes(scratch, ranks, 2, limit, &low));
    TRY(sum_genes(scratch, ranks, limit, INFINITY, &high));
    double between = dot_product(low, low, cols);
    /* Sampling noise adds the total to the squared length of the sums. */
    double lengths = sqrt(fmax(between - total, 0) * dot_product(high, high, cols));
    *ambient = within * total <= MOST_AMBIENT_RATIO * between &&
               dot_product(low, high, cols) >= LEAST_AMBIENT_COSINE * lengths;
    return GRAPH_OK;
}

static graph_status cut_at_valleys(scope *scratch, barcode_ranks *ranks, double *limit) {
    int64_t heights[WINDOWS];
    for (int window = 0; window < WINDOWS; window++) {
        heights[window] =
            rows_below(ranks, window_edge(window + 2)) - rows_below(ranks, window_edge(window));
    }
    for (int window = 1; window < WINDOWS - 1; window++) {
        double middle = window_edge(window + 1);
        int64_t cut = rows_below(ranks, middle);
        bool are_empty = is_valley(heights, window) && are_many_and_shallow(ranks, cut);
        if (are_empty && ranks->matrix->cols <= MOST_PANEL_GENES) {
            TRY(hold_ambient_rna(scratch, ranks, middle, &are_empty));
        }
        if (are_empty) {
            ranks->empty = cut;
            *limit = middle;
        }
    }
    return GRAPH_OK;
}

/* Debris can fill the valley. A whole transcriptome in which two thirds of the rows still have only
 * ambient counts is raw all the same, and is cut by the order-of-magnitude rule. */
static double cut_without_valley(const barcode_ranks *ranks) {
    int64_t ambient = rows_below(ranks, AMBIENT_COUNTS);
    int64_t others = ranks->rows - ambient;
    if (ranks->matrix->cols <= MOST_PANEL_GENES || others < TOP_RANK ||
        ambient - ranks->empty < 2 * others) {
        return 0;
    }
    double tenth = ceil(ranks->counts[ranks->rows - TOP_RANK] / 10);
    return tenth < AMBIENT_COUNTS ? 0 : fmin(tenth, CANDIDATE_COUNTS);
}

graph_status find_empty_limit(scope *scratch, const graph_matrix *counts,
                              const cell_measures *measures, double *limit) {
    barcode_ranks ranks = {counts, measures, .rows = counts->rows};
    TRY(sort_counts(scratch, &ranks));
    *limit = 0;
    TRY(cut_at_valleys(scratch, &ranks, limit));
    *limit = fmax(*limit, cut_without_valley(&ranks));
    return GRAPH_OK;
}
