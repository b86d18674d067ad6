/* The product filter on the CPU. Each thread has OpenBLAS multiply a few queries by a panel of
 * rows, so the sums stay in the L1 cache. Queries are packed row-major, and panels column-major. A
 * row has its bias -|x|^2 / 2 as an extra column and a query has 1, so the product includes it. */
#include "cpu/search/product.h"

#include "graph/search/thresholds.h"

enum {
    /* The queries and the rows of one task. */
    TILE_QUERIES = 384,
    TILE_ROWS = 16 * PANEL_ROWS,
    /* With AVX-512, OpenBLAS does a product of up to this many terms without copying the operands,
     * which is 1.5 times as fast. That kernel takes 6 queries at a time. */
    SMALL_PRODUCT = 1000000,
    KERNEL_QUERIES = 6,
    GROUP_QUERIES = 16 * KERNEL_QUERIES
};

/* A serial OpenBLAS allows only one caller, which is slower than our own loops on all threads. */
bool cpu_has_product(void) {
    return blas_load() && blas_most_callers() > 1;
}

int cpu_multiply_begin(int64_t threads) {
    if (!cpu_has_product()) {
        return (int)threads;
    }
    blas_enter();
    return (int)min64(threads, blas_most_callers());
}

void cpu_multiply_end(void) {
    if (cpu_has_product()) {
        blas_leave();
    }
}

VECTORISED static void multiply_plainly(const float *query, const float *panel, int64_t width,
                                        float *sums) {
    float own[PANEL_ROWS] = {0};
    for (int64_t col = 0; col < width; col++) {
#pragma omp simd
        for (int row = 0; row < PANEL_ROWS; row++) {
            own[row] += query[col] * panel[col * PANEL_ROWS + row];
        }
    }
    memcpy(sums, own, sizeof own);
}

void cpu_multiply(const graph_context *context, const float *queries, int64_t count,
                  const packed_rows *rows, int64_t position, float *sums) {
    int width = (int)rows->width;
    const float *panel = (const float *)rows->values + position * width;
    if (cpu_has_product() && THRESHOLD(context, search_skipped_filters) == 0) {
        blas.cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, PANEL_ROWS, width,
                         1, queries, width, panel, PANEL_ROWS, 0, sums, PANEL_ROWS);
        return;
    }
    for (int64_t query = 0; query < count; query++) {
        multiply_plainly(queries + query * width, panel, width, sums + query * PANEL_ROWS);
    }
}

static void pack_point(const pack_job *job, int64_t position) {
    int64_t step = job->of_queries ? 1 : PANEL_ROWS;
    float *values =
        (float *)job->out.values + (position - position % step) * job->out.width + position % step;
    bool present = false;
    transformed_row row = packed_row(job, position, &present);
    double scale = transform_scale(&job->space);
    double square = 0;
    for (int64_t col = 0; col < job->space.width; col++) {
        float value = present ? product_value(job, &row, scale, col, given_value(&row, col)) : 0;
        values[col * step] = value;
        square += (double)value * value;
    }
    job->out.biases[position] = present ? (float)(-square / 2) : ABSENT_BIAS;
    values[job->space.width * step] = job->of_queries ? 1 : job->out.biases[position];
}

graph_status cpu_pack_product(scope *keep, pack_job *job) {
    job->out.width = job->space.width + 1;
    TRY(scope_new(keep, &job->out.values, job->positions * job->out.width, sizeof(float)));
    TRY(NEW(keep, &job->out.biases, job->positions));
#pragma omp parallel for num_threads(                                                              \
    context_threads(keep->context, job->positions * job->out.width))
    for (int64_t position = 0; position < job->positions; position++) {
        pack_point(job, position);
    }
    return context_poll(keep->context);
}

/* `sums` has PANEL_ROWS values for each of `count` buffers. */
VECTORISED static void emit_sums(const dense_stage *stage, const float *sums, int64_t first_buffer,
                                 int64_t count, int64_t position) {
    for (int64_t buffer = first_buffer; buffer < first_buffer + count;
         buffer++, sums += PANEL_ROWS) {
        cpu_emit_panel(stage, buffer, position, cpu_passing_sums(sums, stage->limits[buffer]));
    }
}

/* Tests the same sums for the rows. A sum is q.x - |x|^2 / 2, and a row needs q.x - |q|^2 / 2. */
VECTORISED static void emit_mirrored_sums(const mirror_stage *stage, const float *sums,
                                          int64_t first_buffer, int64_t count, int64_t position) {
    float shifts[PANEL_ROWS];
    for (int row = 0; row < PANEL_ROWS; row++) {
        shifts[row] = stage->dense.rows.biases[position + row] + stage->row_limits[position + row];
    }
    for (int64_t buffer = first_buffer; buffer < first_buffer + count;
         buffer++, sums += PANEL_ROWS) {
        float excess[PANEL_ROWS];
#pragma omp simd
        for (int row = 0; row < PANEL_ROWS; row++) {
            excess[row] = sums[row] - shifts[row];
        }
        for (uint64_t bits = cpu_passing_sums(excess, -stage->dense.queries.biases[buffer]);
             bits != 0; bits &= bits - 1) {
            emit_mirrored(stage, buffer, position + __builtin_ctzll(bits));
        }
    }
}

/* How many queries to multiply at once. If under 12 fit SMALL_PRODUCT, copying is faster. */
static int64_t group_queries(int64_t width) {
    int64_t kernels = SMALL_PRODUCT / (width * PANEL_ROWS * KERNEL_QUERIES);
    return kernels < 2 ? GROUP_QUERIES : min64(GROUP_QUERIES, kernels * KERNEL_QUERIES);
}

static bool any_buffer_has_room(const candidates *held, int64_t first, int64_t count) {
    while (count > 0 && cpu_buffer_overflowed(held, first + count - 1)) {
        count--;
    }
    return count > 0;
}

/* `mirror` is NULL unless the stage is part of one. */
static void filter_tile(const graph_context *context, const dense_stage *stage,
                        const mirror_stage *mirror, int64_t first_buffer, int64_t begin) {
    _Alignas(64) float sums[GROUP_QUERIES * PANEL_ROWS];
    int width = (int)stage->rows.width;
    int64_t group = group_queries(width);
    int64_t end_buffer = min64(stage->held.buffers, first_buffer + TILE_QUERIES);
    int64_t end = min64(stage->end, begin + TILE_ROWS);
    for (int64_t position = begin; position < end; position += PANEL_ROWS) {
        for (int64_t buffer = first_buffer; buffer < end_buffer; buffer += group) {
            int count = (int)min64(group, end_buffer - buffer);
            if (!mirror && !any_buffer_has_room(&stage->held, buffer, count)) {
                continue;
            }
            cpu_multiply(context, (const float *)stage->queries.values + buffer * width, count,
                         &stage->rows, position, sums);
            emit_sums(stage, sums, buffer, count, position);
            if (mirror) {
                emit_mirrored_sums(mirror, sums, buffer, count, position);
            }
        }
    }
}

static graph_status filter_tiles(graph_context *context, const dense_stage *stage,
                                 const mirror_stage *mirror) {
    int64_t rows = stage->end - stage->begin;
    int64_t spans = divide_up(rows, TILE_ROWS);
    int64_t tiles = divide_up(stage->held.buffers, TILE_QUERIES) * spans;
    int threads =
        cpu_multiply_begin(min64(tiles, context_threads(context, stage->held.buffers * rows)));
#pragma omp parallel for num_threads(threads) ROW_SCHEDULE(tiles, threads)
    for (int64_t tile = 0; tile < tiles; tile++) {
        if (!context_cancelled(context)) {
            filter_tile(context, stage, mirror, tile / spans * TILE_QUERIES,
                        stage->begin + tile % spans * TILE_ROWS);
        }
    }
    cpu_multiply_end();
    return context_poll(context);
}

graph_status cpu_filter_product(graph_context *context, const dense_stage *stage) {
    return filter_tiles(context, stage, NULL);
}

graph_status cpu_filter_mirrored(graph_context *context, const mirror_stage *stage) {
    return filter_tiles(context, &stage->dense, stage);
}
