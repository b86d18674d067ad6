/* Turns each community's sums into scores and adjusted p-values, and lists its features by score.
 * One host thread takes a community at a time, and sorts its features twice. */
#include "graph/preprocess/markers_state.h"
#include "graph/preprocess/significance.h"
#include "graph/primitives/host_sort.h"

/* scanpy adds this to both sides of a fold change, so that a mean of 0 gives a finite one. */
static const double PSEUDOCOUNT = 1e-9;

/* One thread's work on one community. Each array has an element for each feature. */
typedef struct ranking {
    const marker_batch *batch;
    graph_markers *markers;
    int64_t community;
    double *scores;
    double *p_values;
    sort_buffer order;
    sort_buffer spare;
} ranking;

/* One side of a test. */
typedef struct side {
    int64_t rows;
    marker_sums sums;
} side;

static side inside_of(const ranking *work, int64_t col) {
    const marker_batch *batch = work->batch;
    int64_t group = work->community - batch->first_community;
    return (side){batch->sizes[work->community],
                  batch->sums[group * work->markers->feature_count + col]};
}

static side outside_of(const ranking *work, int64_t col) {
    const marker_batch *batch = work->batch;
    marker_sums all = batch->sums[batch->groups * work->markers->feature_count + col];
    side in = inside_of(work, col);
    return (side){batch->rows - in.rows,
                  {all.count - in.sums.count, all.values - in.sums.values,
                   all.statistic - in.sums.statistic}};
}

static double mean_of(const ranking *work, side of, int64_t col) {
    return (double)of.sums.values / work->batch->one * work->batch->peaks[col] / (double)of.rows;
}

/* The sums in units of the column's largest value, on which t does not depend. */
static sample_sums sample_of(const ranking *work, side of) {
    return (sample_sums){(double)of.rows, (double)of.sums.values / work->batch->one,
                         (double)of.sums.statistic / work->batch->one};
}

static double wilcoxon_score(side in, side out) {
    int64_t rows = in.rows + out.rows;
    int64_t zeros = rows - in.sums.count - out.sums.count;
    int64_t doubled_ranks =
        in.sums.statistic + 2 * zeros * in.sums.count + (in.rows - in.sums.count) * (zeros + 1);
    double variance = (double)in.rows * (double)out.rows * (double)(rows + 1) / 12;
    return (double)(doubled_ranks - in.rows * (rows + 1)) / 2 / sqrt(variance);
}

static void test_feature(const ranking *work, int64_t col) {
    side in = inside_of(work, col);
    side out = outside_of(work, col);
    if (work->markers->test == GRAPH_MARKERS_WILCOXON) {
        work->scores[col] = wilcoxon_score(in, out);
        work->p_values[col] = normal_p_value(work->scores[col]);
        return;
    }
    work->scores[col] = welch_score(sample_of(work, in), sample_of(work, out));
    work->p_values[col] =
        welch_p_value(sample_of(work, in), sample_of(work, out), work->scores[col]);
}

/* Lists the features in `order` by falling value, and equal ones by their numbers. */
static void sort_falling(const ranking *work, const double *values) {
    for (int64_t col = 0; col < work->markers->feature_count; col++) {
        uint64_t bits = double_bits(values[col]);
        work->order.keys[col] = bits >> 63 ? bits : bits ^ (uint64_t)INT64_MAX;
        work->order.values[col] = (uint32_t)col;
    }
    host_sort(work->order, work->spare, work->markers->feature_count);
}

/* Benjamini and Hochberg's adjustment, in place. */
static void adjust_p_values(const ranking *work) {
    int64_t count = work->markers->feature_count;
    sort_falling(work, work->p_values);
    double least = 1;
    for (int64_t at = 0; at < count; at++) {
        double *p = &work->p_values[work->order.values[at]];
        least = fmin(least, *p * (double)count / (double)(count - at));
        *p = least;
    }
}

static void list_feature(const ranking *work, int64_t col, int64_t row) {
    graph_markers *markers = work->markers;
    side in = inside_of(work, col);
    side out = outside_of(work, col);
    double ratio = (rule_exp(mean_of(work, in, col)) - 1 + PSEUDOCOUNT) /
                   (rule_exp(mean_of(work, out, col)) - 1 + PSEUDOCOUNT);
    markers->communities[row] = (int32_t)work->community;
    markers->features[row] = (int32_t)col;
    markers->figures[MARKER_SCORE][row] = work->scores[col];
    markers->figures[MARKER_FOLD_CHANGE][row] = rule_log(ratio) * M_LOG2E;
    markers->figures[MARKER_SHARE_IN][row] = (double)in.sums.count / (double)in.rows;
    markers->figures[MARKER_SHARE_OUT][row] = (double)out.sums.count / (double)out.rows;
    markers->figures[MARKER_P_ADJUSTED][row] = work->p_values[col];
}

/* Lists the features at one end of `order`, as long as their scores have that end's sign. */
static void list_extremes(const ranking *work, int sign, graph_contrast *list) {
    int64_t count = work->markers->feature_count;
    for (int64_t at = 0; at < min64(MARKER_EXTREMES, count); at++) {
        int64_t col = work->order.values[sign > 0 ? at : count - 1 - at];
        if (sign * work->scores[col] > 0) {
            list[at] =
                (graph_contrast){col, work->scores[col], mean_of(work, inside_of(work, col), col),
                                 mean_of(work, outside_of(work, col), col)};
        }
    }
}

static void rank_community(const ranking *work) {
    graph_markers *markers = work->markers;
    int64_t first_row = markers->offsets[work->community];
    if (first_row == markers->offsets[work->community + 1]) {
        return;
    }
    for (int64_t col = 0; col < markers->feature_count; col++) {
        test_feature(work, col);
    }
    adjust_p_values(work);
    sort_falling(work, work->scores);
    for (int64_t at = 0; at < markers->listed; at++) {
        list_feature(work, work->order.values[at], first_row + at);
    }
    list_extremes(work, 1, markers->higher + work->community * MARKER_EXTREMES);
    list_extremes(work, -1, markers->lower + work->community * MARKER_EXTREMES);
}

/* Makes the last group's sums those of all the rows. */
static void total_groups(const marker_batch *batch, int64_t cols) {
    marker_sums *all = batch->sums + batch->groups * cols;
    for (const marker_sums *group = batch->sums; group < all; group += cols) {
        for (int64_t col = 0; col < cols; col++) {
            all[col].count += group[col].count;
            all[col].values += group[col].values;
            all[col].statistic += group[col].statistic;
        }
    }
}

static graph_status allocate_ranking(scope *scratch, int64_t cols, ranking *work) {
    TRY(NEW_HOST(scratch, &work->scores, 2 * cols));
    TRY(NEW_HOST(scratch, &work->order.keys, 2 * cols));
    TRY(NEW_HOST(scratch, &work->order.values, 2 * cols));
    work->p_values = work->scores + cols;
    work->spare = (sort_buffer){work->order.keys + cols, work->order.values + cols};
    return GRAPH_OK;
}

graph_status rank_markers(scope *scratch, const marker_batch *batch, graph_markers *markers) {
    graph_context *context = scratch->context;
    int64_t cols = markers->feature_count;
    total_groups(batch, cols);
    int threads =
        (int)min64(batch->groups, context_threads(context, batch->groups * cols * ROW_WORK));
    ranking *works = NULL;
    TRY(NEW_HOST(scratch, &works, threads));
    for (int thread = 0; thread < threads; thread++) {
        works[thread] = (ranking){.batch = batch, .markers = markers};
        TRY(allocate_ranking(scratch, cols, &works[thread]));
    }
#pragma omp parallel for num_threads(threads)
    for (int thread = 0; thread < threads; thread++) {
        for (int64_t group = thread; group < batch->groups && !context_cancelled(context);
             group += threads) {
            works[thread].community = batch->first_community + group;
            rank_community(&works[thread]);
        }
    }
    return context_poll(context);
}
