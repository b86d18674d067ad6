/* Sizes at which other libraries fail. The rows are made so that plain loops know the answers. */
#include "support/full_size.h"
#include "search/question.h"

#include <math.h>

enum {
    RATED_COLUMNS = 1632,
    RATINGS_IN_ROW = 16,
    /* The rows of a dense result that are checked are this far apart, counted from the last. */
    CHECKED_EVERY = 2003
};

static const int64_t TWO_GIGABYTES = INT64_C(2) << 30;

static held_rows hold_entries(graph_context *context, const edge_list *entries) {
    held_rows held = {.store = edges_to_csr(context, entries)};
    ASSERT_OK(context, graph_matrix_wrap_csr(context, held.store, &held.matrix));
    return held;
}

/* Each row has one entry in each of 16 runs of columns. */
static edge_list make_ratings(int64_t rows) {
    const int64_t run = RATED_COLUMNS / RATINGS_IN_ROW;
    edge_list ratings = edges_new(rows, true);
    ratings.cols = RATED_COLUMNS;
    uint64_t state = 22;
    for (int64_t at = 0; at < rows * RATINGS_IN_ROW; at++) {
        int64_t col = at % RATINGS_IN_ROW * run + random_below(&state, run);
        edges_add(&ratings, at / RATINGS_IN_ROW, col,
                  (float)(1 + random_below(&state, 1000)) / 999);
    }
    return ratings;
}

static double product_of(const edge_list *ratings, int64_t a, int64_t b) {
    double sum = 0;
    for (int64_t at = 0; at < RATINGS_IN_ROW; at++) {
        int64_t left = a * RATINGS_IN_ROW + at;
        int64_t right = b * RATINGS_IN_ROW + at;
        sum += ratings->to[left] == ratings->to[right]
                   ? (double)ratings->weights[left] * ratings->weights[right]
                   : 0;
    }
    return sum;
}

static bool is_checked(const edge_list *ratings, int64_t row) {
    return row == 0 || (ratings->rows - 1 - row) % CHECKED_EVERY == 0;
}

static void assert_cosines(const edge_list *ratings, int64_t row, const float *found) {
    double square = product_of(ratings, row, row);
    for (int64_t other = 0; other < ratings->rows; other++) {
        double right =
            1 - product_of(ratings, row, other) / sqrt(square * product_of(ratings, other, other));
        if (!(fabs(found[other] - right) <= 1e-5)) {
            cr_assert_fail("of %lld rows, %lld and %lld are at %.9g, not %.9g",
                           (long long)ratings->rows, (long long)row, (long long)other, found[other],
                           right);
        }
    }
}

static graph_similarity_options options_for(graph_metric metric, bool distance) {
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.metric = (int32_t)metric;
    options.distance = distance;
    return options;
}

/* Just past 2^31 elements, the size of a public report, and just past 2^32. */
static const int64_t RATED_ROWS[] = {46341, 53569, 65537};

static void fill_device_array(graph_context *context) {
    graph_similarity_options options = options_for(GRAPH_METRIC_COSINE, true);
    int64_t most = RATED_ROWS[COUNT(RATED_ROWS) - 1];
    device_buffer buffer = device_buffer_new(context, most * most * 4);
    for (int64_t at = 0; at < COUNT(RATED_ROWS); at++) {
        int64_t count = RATED_ROWS[at];
        edge_list ratings = make_ratings(count);
        held_rows rows = hold_entries(context, &ratings);
        graph_array out =
            graph_array_matrix(buffer.data, count, count, GRAPH_FLOAT32, buffer.device);
        ASSERT_OK(context, graph_similarity_dense(context, rows.matrix, NULL, &options, &out));
        for (int64_t row = 0; row < count; row++) {
            if (is_checked(&ratings, row)) {
                graph_array part = graph_array_vector((float *)buffer.data + row * count, count,
                                                      GRAPH_FLOAT32, buffer.device);
                float *found = host_copy(context, part, GRAPH_FLOAT32);
                assert_cosines(&ratings, row, found);
                free(found);
            }
        }
        rows_release(&rows);
        edges_free(&ratings);
    }
    graph_coo_destroy(buffer.owner);
}

FULL_SIZE_TEST(cuda, large_search, cosine_distances_fill_a_device_array_to_the_last_row,
               fill_device_array)

typedef struct stream_check {
    const edge_list *ratings;
    int64_t rows;
} stream_check;

static graph_status check_tile(void *user, int64_t first_row, const graph_array *tile) {
    stream_check *check = user;
    cr_assert(first_row == check->rows && tile->cols == check->ratings->rows);
    for (int64_t row = first_row; row < first_row + tile->rows; row++) {
        const float *found = (const float *)tile->data + (row - first_row) * tile->cols;
        if (found[row] != 0) {
            cr_assert_fail("row %lld is at %g from itself", (long long)row, found[row]);
        }
        if (is_checked(check->ratings, row)) {
            assert_cosines(check->ratings, row, found);
        }
    }
    check->rows += tile->rows;
    return GRAPH_OK;
}

static void stream_under_limit(graph_context *context) {
    graph_similarity_options options = options_for(GRAPH_METRIC_COSINE, true);
    ASSERT_OK(context, graph_context_set_memory_limit(context, TWO_GIGABYTES));
    for (int64_t at = 0; at < COUNT(RATED_ROWS); at++) {
        edge_list ratings = make_ratings(RATED_ROWS[at]);
        held_rows rows = hold_entries(context, &ratings);
        stream_check check = {.ratings = &ratings};
        ASSERT_OK(context,
                  graph_similarity_tiles(context, rows.matrix, NULL, &options, check_tile, &check));
        cr_assert_eq(check.rows, ratings.rows);
        rows_release(&rows);
        edges_free(&ratings);
    }
}

FULL_SIZE_TEST(cpu, large_search, cosine_distances_stream_under_a_limit, stream_under_limit)
FULL_SIZE_TEST(cuda, large_search, cosine_distances_stream_under_a_limit, stream_under_limit)

/* Row r has the columns r to r + 9, so its Jaccard similarity to row r + d is (10 - d) / (10 + d).
 */
static void join_a_million_rows(graph_context *context) {
    const int64_t count = 1000000;
    edge_list entries = edges_new(count, false);
    entries.cols = count + 9;
    for (int64_t at = 0; at < 10 * count; at++) {
        edges_add(&entries, at / 10, at / 10 + at % 10, 1);
    }
    held_rows rows = hold_entries(context, &entries);
    edges_free(&entries);
    ASSERT_OK(context, graph_context_set_memory_limit(context, TWO_GIGABYTES / 2));
    question asked = {LISTS, .metric = GRAPH_METRIC_JACCARD, .limited = true, .threshold = 8.0 / 12,
                      .upper = true};
    answer found = question_ask(context, &asked, rows.matrix, NULL);
    cr_assert_eq(found.entries, 2 * count - 3);
    int64_t wrong = 0;
    for (int64_t at = 0; at < found.entries; at++) {
        wrong += found.offsets[at / 2] != at / 2 * 2 || found.indices[at] != at / 2 + 1 + at % 2 ||
                 found.values[at] != (float)(at % 2 ? 8.0 / 12 : 9.0 / 11);
    }
    cr_assert_eq(wrong, 0);
    answer_free(&found);
    rows_release(&rows);
}

FULL_SIZE_TEST(cpu, large_search, a_threshold_joins_a_million_rows, join_a_million_rows)
FULL_SIZE_TEST(cuda, large_search, a_threshold_joins_a_million_rows, join_a_million_rows)

/* The first vertices are hubs, joined to all that are not, and those form a ring. So every two of
 * the ring share the hubs, and a hub shares with one of the ring its two neighbours there. */
enum {
    HUBS = 4
};

static held_rows hold_wheel(graph_context *context, int64_t ring) {
    edge_list entries = edges_new(HUBS + ring, false);
    for (int64_t at = 0; at < ring; at++) {
        edges_add(&entries, HUBS + at, HUBS + (at + 1) % ring, 1);
        edges_add(&entries, HUBS + (at + 1) % ring, HUBS + at, 1);
        for (int64_t hub = 0; hub < HUBS; hub++) {
            edges_add(&entries, hub, HUBS + at, 1);
            edges_add(&entries, HUBS + at, hub, 1);
        }
    }
    held_rows held = hold_entries(context, &entries);
    edges_free(&entries);
    return held;
}

static void weigh_edges_of_hubs(graph_context *context) {
    const int64_t ring = 1000000;
    held_rows wheel = hold_wheel(context, ring);
    ASSERT_OK(context, graph_context_set_memory_limit(context, TWO_GIGABYTES / 2));
    graph_similarity_options options = options_for(GRAPH_METRIC_JACCARD, false);
    graph_csr *weighted = NULL;
    ASSERT_OK(context, graph_similarity_edges(context, wheel.store, NULL, &options, &weighted));
    cr_assert_eq(graph_csr_entries(weighted), (2 * HUBS + 2) * ring);
    int32_t *targets = host_copy(context, graph_csr_indices(weighted), GRAPH_INT32);
    float *values = host_copy(context, graph_csr_values(weighted), GRAPH_FLOAT32);
    int64_t wrong = 0;
    for (int64_t at = 0; at < graph_csr_entries(weighted); at++) {
        bool is_spoke = at < HUBS * ring || targets[at] < HUBS;
        wrong +=
            values[at] != (float)(is_spoke ? 2.0 / (double)(ring + HUBS) : HUBS / (HUBS + 4.0));
    }
    cr_assert_eq(wrong, 0);
    free(targets);
    free(values);
    graph_csr_destroy(weighted);
    rows_release(&wheel);
}

/* Over 2^31 pairs share a column, and all but a few of a row's tie. */
static void rank_neighbors_of_hubs(graph_context *context) {
    const int64_t ring = 50000;
    held_rows wheel = hold_wheel(context, ring);
    question asked = {LISTS, 3, .metric = GRAPH_METRIC_JACCARD};
    answer found = question_ask(context, &asked, wheel.matrix, NULL);
    cr_assert_eq(found.entries, 3 * (HUBS + ring));
    int64_t wrong = 0;
    for (int64_t row = HUBS + 3; row < HUBS + ring - 2; row++) {
        const int32_t *listed = found.indices + 3 * row;
        wrong += listed[0] != row - 2 || listed[1] != row + 2 || listed[2] != HUBS ||
                 found.values[3 * row] != (float)((HUBS + 1.0) / (HUBS + 3));
    }
    cr_assert_eq(wrong, 0);
    answer_free(&found);
    rows_release(&wheel);
}

static void compare_around_hubs(graph_context *context) {
    weigh_edges_of_hubs(context);
    rank_neighbors_of_hubs(context);
}

FULL_SIZE_TEST(cpu, large_search, jaccard_with_hubs_stays_in_bounded_memory, compare_around_hubs)
FULL_SIZE_TEST(cuda, large_search, jaccard_with_hubs_stays_in_bounded_memory, compare_around_hubs)
