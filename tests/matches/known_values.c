#include "support/harness.h"

#include <math.h>

static graph_records *records_of(graph_context *context, const char *const *texts, int32_t count) {
    graph_records *records = NULL;
    cr_assert_eq(graph_records_create(context, texts, NULL, count, &records), GRAPH_OK);
    return records;
}

static graph_matches *match_words(graph_context *context, const graph_records *a,
                                  const graph_records *b) {
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.tokens = "word";
    options.threshold = 0.1;
    graph_matches *matches = NULL;
    cr_assert_eq(graph_matches_find(context, a, b, &options, &matches), GRAPH_OK, "%s",
                 graph_context_error(context));
    return matches;
}

static void expect_integers(graph_array found, const int32_t *expected, int64_t count) {
    cr_assert_eq(found.rows, count);
    cr_assert_arr_eq(found.data, expected, (size_t)count * sizeof *expected);
}

BACKEND_TEST(matches, count_document_frequencies_over_both_sets) {
    graph_records *a = records_of(context, (const char *[]){"Red red fox"}, 1);
    graph_records *b = records_of(context, (const char *[]){"hen", "RED"}, 2);
    graph_matches *matches = match_words(context, a, b);
    double red = 2 * (log(4.0 / 3) + 1);
    double fox = log(4.0 / 2) + 1;
    expect_integers(graph_matches_indices(matches), (int32_t[]){1}, 1);
    cr_assert_float_eq(*(const float *)graph_matches_similarities(matches).data,
                       red / hypot(red, fox), 1e-6);
    cr_assert_eq(graph_matches_token_count(matches), 3);
    expect_integers(graph_matches_groups(matches), (int32_t[]){0, 1, 0}, 3);
    expect_integers(graph_matches_representatives(matches), (int32_t[]){2, 1}, 2);
    graph_matches_destroy(matches);
    graph_records_destroy(a);
    graph_records_destroy(b);
}

BACKEND_TEST(matches, group_a_chain_around_its_middle_and_leave_empty_texts_alone) {
    const char *texts[] = {NULL, "xx", "aa bb", "", "cc dd", "bb cc", "XX", "a !"};
    graph_records *records = records_of(context, texts, 8);
    graph_matches *matches = match_words(context, records, NULL);
    expect_integers(graph_matches_groups(matches), (int32_t[]){2, 1, 0, 3, 0, 0, 1, 4}, 8);
    expect_integers(graph_matches_sizes(matches), (int32_t[]){3, 2, 1, 1, 1}, 5);
    expect_integers(graph_matches_representatives(matches), (int32_t[]){5, 1, 0, 3, 7}, 5);
    cr_assert_eq(graph_matches_without_tokens(matches), 3);
    graph_matches_destroy(matches);
    graph_records_destroy(records);
}
