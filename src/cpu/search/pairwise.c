/* A dense matrix of dense rows on the CPU. Each thread has OpenBLAS multiply one square of the
 * result at a time, or sums one patch with a pair in each SIMD lane. */
#include "cpu/search/product.h"

#include <omp.h>

enum {
    /* OpenBLAS copies both operands, which costs little beside a square with this side. */
    LARGE_SIDE = 12 * PATCH_ROWS,
    SMALL_SIDE = 2 * PATCH_ROWS,
    /* The sums of this many queries and rows stay in registers. */
    HELD_QUERIES = 2,
    HELD_ROWS = 2 * SIMD_DOUBLES,
    /* This many columns of two panels stay in the L1 cache. */
    CHUNK_COLUMNS = 48,
    /* A thread sums this many patches that share their rows, which stay in the L2 cache. */
    RUN_PATCHES = 8
};

typedef struct patch {
    int64_t query;
    int64_t row;
    float values[PATCH_ROWS][PATCH_ROWS];
} patch;

static void write_patch(const pairwise_job *job, const patch *done) {
    bool whole = element_is_wanted(job, done->query + PATCH_ROWS - 1, done->row) &&
                 done->row + PATCH_ROWS <= job->rows.rows;
    for (int query = 0; query < PATCH_ROWS && !whole; query++) {
        for (int row = 0; row < PATCH_ROWS; row++) {
            if (element_is_wanted(job, done->query + query, done->row + row)) {
                write_element(job, done->query + query, done->row + row, done->values[query][row]);
            }
        }
    }
    for (int query = 0; query < PATCH_ROWS && whole; query++) {
        memcpy(job->out.values + (done->query + query) * job->out.pitch + done->row,
               done->values[query], sizeof done->values[query]);
    }
    for (int row = 0; row < PATCH_ROWS && whole && job->mirror; row++) {
        float *mirrored = job->mirror + (done->row + row) * job->out.pitch + done->query;
        for (int query = 0; query < PATCH_ROWS; query++) {
            mirrored[query] = done->values[query][row];
        }
    }
}

FOLDED_RULE bool finish_products_as(graph_metric metric, const pairwise_job *job,
                                    const double *products, int64_t pitch, patch *restrict out) {
    bool similarities = job->how.similarities;
    double unit = product_error(job->rows.cols);
    const double *sizes = job->row_points.sizes + out->row;
    int doubted = 0;
    for (int query = 0; query < PATCH_ROWS; query++, products += pitch) {
        double size = job->query_points.sizes[out->query + query];
        for (int row = 0; row < PATCH_ROWS; row++) {
            float value =
                certain_value(metric, similarities, unit, products[row], size, sizes[row]);
            out->values[query][row] = value;
            doubted |= isnan(value);
        }
    }
    return doubted;
}

/* Turns a patch's products into values, with NaN for those in doubt. True if there is any. */
VECTORISED static bool finish_products(const pairwise_job *job, const double *products,
                                       int64_t pitch, patch *out) {
    switch (product_metric(&job->how)) {
#define X(metric)                                                                                  \
    case metric:                                                                                   \
        return finish_products_as(metric, job, products, pitch, out);
        PRODUCT_METRICS(X)
#undef X
    default:
        return false;
    }
}

static void list_doubts(const pairwise_job *job, const patch *done) {
    int places[MOST_PATCH_DOUBTS + 1];
    int count = 0;
    for (int at = 0; at < PATCH_ROWS * PATCH_ROWS && count <= MOST_PATCH_DOUBTS; at++) {
        if (isnan(done->values[at / PATCH_ROWS][at % PATCH_ROWS]) &&
            element_is_wanted(job, done->query + at / PATCH_ROWS, done->row + at % PATCH_ROWS)) {
            places[count++] = at;
        }
    }
    int64_t first = count > 0 ? reserve_doubts(job, done->query, done->row, count) : 0;
    for (int at = 0; at < count; at++) {
        list_doubt(job, first + at, done->query + places[at] / PATCH_ROWS,
                   done->row + places[at] % PATCH_ROWS);
    }
}

static void multiply_square(const pairwise_job *job, int64_t query, int64_t row, int side,
                            double *products) {
    int width = (int)job->row_points.width;
    int queries = (int)min64(side, round_up(job->queries.rows - query, PATCH_ROWS));
    int rows = (int)min64(side, round_up(job->rows.rows - row, PATCH_ROWS));
    blas.cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, queries, rows, width, 1,
                     job->query_points.values + query * width, width,
                     job->row_points.values + row * width, width, 0, products, rows);
    patch done = {0};
    for (done.query = query; done.query < query + queries; done.query += PATCH_ROWS) {
        for (done.row = row; done.row < row + rows; done.row += PATCH_ROWS) {
            if (!rectangle_is_wanted(job, done.query, done.row, PATCH_ROWS)) {
                continue;
            }
            const double *own = products + (done.query - query) * rows + (done.row - row);
            if (finish_products(job, own, rows, &done)) {
                list_doubts(job, &done);
            }
            write_patch(job, &done);
        }
    }
}

static graph_status multiply(scope *scratch, const pairwise_job *job) {
    graph_context *context = scratch->context;
    int64_t elements = job->queries.rows * job->rows.rows;
    int threads = context_threads(context, elements);
    int64_t large = (int64_t)threads * LARGE_SIDE * LARGE_SIDE;
    int64_t bytes = 2 * large * (int64_t)sizeof(double);
    bool roomy = elements >= 4 * large && memory_room(context, bytes) >= bytes;
    int64_t side = roomy ? LARGE_SIDE : SMALL_SIDE;
    int64_t across = divide_up(job->rows.rows, side);
    int64_t squares = divide_up(job->queries.rows, side) * across;
    double *products = NULL;
    TRY(NEW_HOST(scratch, &products, threads * side * side));
    threads = cpu_multiply_begin(threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int64_t square = 0; square < squares; square++) {
        int64_t query = square / across * side;
        int64_t row = square % across * side;
        if (rectangle_is_wanted(job, query, row, side) && !context_cancelled(context)) {
            multiply_square(job, query, row, (int)side,
                            products + omp_get_thread_num() * side * side);
        }
    }
    cpu_multiply_end();
    return context_poll(context);
}

typedef struct patch_sums {
    double first[PATCH_ROWS][PATCH_ROWS];
    double second[PATCH_ROWS][PATCH_ROWS];
    double query_totals[PATCH_ROWS];
    double row_totals[PATCH_ROWS];
} patch_sums;

/* A chunk of columns of two panels. */
typedef struct panel_chunk {
    const double *queries;
    const double *rows;
    const double *weights;
    int64_t columns;
    double p;
} panel_chunk;

FOLDED_RULE void add_held(term_kind term, int whole, bool weighted, const panel_chunk *part,
                          int query, int row, patch_sums *all) {
    bool has_second = HAS_TWO_SUMS(term);
    double first[HELD_QUERIES][HELD_ROWS];
    double second[HELD_QUERIES][HELD_ROWS] = {{0}};
    for (int own = 0; own < HELD_QUERIES; own++) {
        for (int lane = 0; lane < HELD_ROWS; lane++) {
            first[own][lane] = all->first[query + own][row + lane];
            second[own][lane] = has_second ? all->second[query + own][row + lane] : 0;
        }
    }
    for (int64_t col = 0; col < part->columns; col++) {
        column_rule rule = {term, whole, part->p, weighted ? part->weights[col] : 1};
        const double *x = part->queries + col * PATCH_ROWS + query;
        const double *y = part->rows + col * PATCH_ROWS + row;
#pragma GCC unroll 2
        for (int own = 0; own < HELD_QUERIES; own++) {
#pragma GCC unroll 4
            for (int lane = 0; lane < HELD_ROWS; lane++) {
                pair_sums sums = {first[own][lane], second[own][lane], false};
                add_point_term(rule, &sums, x[own], y[lane], all->query_totals[query + own],
                               all->row_totals[row + lane]);
                first[own][lane] = sums.first;
                second[own][lane] = sums.second;
            }
        }
    }
    for (int own = 0; own < HELD_QUERIES; own++) {
        for (int lane = 0; lane < HELD_ROWS; lane++) {
            all->first[query + own][row + lane] = first[own][lane];
            if (has_second) {
                all->second[query + own][row + lane] = second[own][lane];
            }
        }
    }
}

FOLDED_RULE void add_held_as(term_kind term, const panel_chunk *part, int query, int row,
                             patch_sums *all) {
    int whole = term == TERM_POWER ? whole_power(part->p) : 0;
    bool weighted = !takes_distributions(term) && part->weights;
    if (whole == 3) {
        weighted ? add_held(term, 3, true, part, query, row, all)
                 : add_held(term, 3, false, part, query, row, all);
    } else if (whole == 4) {
        weighted ? add_held(term, 4, true, part, query, row, all)
                 : add_held(term, 4, false, part, query, row, all);
    } else {
        weighted ? add_held(term, 0, true, part, query, row, all)
                 : add_held(term, 0, false, part, query, row, all);
    }
}

VECTORISED static void add_patch_chunk(term_kind kind, const panel_chunk *part, patch_sums *all) {
    for (int query = 0; query < PATCH_ROWS; query += HELD_QUERIES) {
        for (int row = 0; row < PATCH_ROWS; row += HELD_ROWS) {
            switch (kind) {
#define X(term, name)                                                                              \
    case term:                                                                                     \
        add_held_as(term, part, query, row, all);                                                  \
        break;
                PATCH_TERMS(X)
#undef X
            default:
                break;
            }
        }
    }
}

FOLDED_RULE void finish_sums(term_kind term, const pairwise_job *job, const patch_sums *all,
                             patch *restrict out) {
    for (int query = 0; query < PATCH_ROWS; query++) {
        for (int row = 0; row < PATCH_ROWS; row++) {
            pair_sums sums = {all->first[query][row], all->second[query][row], false};
            float value = summed_value(term, job, out->query + query, out->row + row, sums);
            if (is_estimated(term) && isnan(value) &&
                element_is_wanted(job, out->query + query, out->row + row)) {
                value = exact_value(job, out->query + query, out->row + row);
            }
            out->values[query][row] = value;
        }
    }
}

static void sum_patch(const pairwise_job *job, int64_t query, int64_t row) {
    int64_t width = job->row_points.width;
    _Alignas(64) patch_sums all = {0};
    for (int at = 0; at < PATCH_ROWS; at++) {
        all.query_totals[at] = padded_stats(&job->queries, query + at).total;
        all.row_totals[at] = padded_stats(&job->rows, row + at).total;
    }
    for (int64_t col = 0; col < width; col += CHUNK_COLUMNS) {
        panel_chunk part = {job->query_points.values + query * width + col * PATCH_ROWS,
                            job->row_points.values + row * width + col * PATCH_ROWS,
                            job->how.weights ? job->how.weights + col : NULL,
                            min64(CHUNK_COLUMNS, width - col), job->how.p};
        add_patch_chunk(job->how.term, &part, &all);
    }
    patch done = {.query = query, .row = row};
    switch (job->how.term) {
#define X(term, name)                                                                              \
    case term:                                                                                     \
        finish_sums(term, job, &all, &done);                                                       \
        break;
        PATCH_TERMS(X)
#undef X
    default:
        break;
    }
    write_patch(job, &done);
}

static graph_status sum_patches(graph_context *context, const pairwise_job *job) {
    int64_t across = divide_up(job->rows.rows, PATCH_ROWS);
    int64_t down = divide_up(job->queries.rows, PATCH_ROWS);
    int threads = context_threads(context, job->queries.rows * job->rows.rows);
    int64_t run = min64(RUN_PATCHES, min64(down, cpu_chunk_rows(across * down, threads)));
#pragma omp parallel for num_threads(threads) schedule(dynamic, run)
    for (int64_t item = 0; item < across * round_up(down, run); item++) {
        int64_t query = (item / run / across * run + item % run) * PATCH_ROWS;
        int64_t row = item / run % across * PATCH_ROWS;
        if (patch_needs_sums(job, query, row) && !context_cancelled(context)) {
            sum_patch(job, query, row);
        }
    }
    return context_poll(context);
}

PAIRWISE_STEPS(CPU_STEP)

const pairwise_ops cpu_pairwise_ops = {.least_patches = 1,
                                       .layout = POINTS_BY_ROWS,
                                       .column_step = 1,
                                       .multiply = multiply,
                                       .sum_patches = sum_patches,
                                       PAIRWISE_STEPS(STEP_ENTRY)};
