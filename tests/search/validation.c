/* The reference finds each way in which a search's answer can be wrong. */
#include "search/question.h"
#include "support/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The last row is damaged, since every sample has it, unless `upper` leaves it empty. */
typedef void damage(answer *found);

static void nudge_value(answer *found) {
    found->values[found->entries - 1] = nextafterf(found->values[found->entries - 1], INFINITY);
}

static void shift_value(answer *found) {
    found->values[found->entries - 2] += 1e-4F * fmaxf(1, fabsf(found->values[found->entries - 2]));
}

static void spoil_value(answer *found) {
    found->values[found->entries - 1] = NAN;
}

static void nudge_first_value(answer *found) {
    found->values[0] += 1e-7F;
}

static void swap_entries(answer *found) {
    int64_t last = found->entries - 1;
    int32_t index = found->indices[last];
    float value = found->values[last];
    found->indices[last] = found->indices[last - 1];
    found->values[last] = found->values[last - 1];
    found->indices[last - 1] = index;
    found->values[last - 1] = value;
}

static void repeat_entry(answer *found) {
    found->indices[found->entries - 1] = found->indices[found->entries - 2];
}

static void list_self(answer *found) {
    found->indices[found->entries - 1] = (int32_t)found->rows - 1;
}

static void list_no_row(answer *found) {
    found->indices[found->entries - 1] = (int32_t)found->rows;
}

static void drop_entry(answer *found) {
    found->entries--;
    for (int64_t row = found->rows; found->offsets[row] > found->entries; row--) {
        found->offsets[row]--;
    }
}

static void drop_list(answer *found) {
    found->entries = found->offsets[--found->rows];
}

static void overrun_offset(answer *found) {
    found->offsets[1] = found->entries + 1000;
}

/* Lists of k + 1 become lists of k with their second last left out. */
static void skip_neighbor(answer *found) {
    int64_t k = found->offsets[1] - 1;
    for (int64_t at = 0; at < found->rows * k; at++) {
        int64_t from = at / k * (k + 1) + at % k + (at % k == k - 1);
        found->indices[at] = found->indices[from];
        found->values[at] = found->values[from];
        found->offsets[at / k + 1] = at + 1;
    }
    found->entries = found->rows * k;
}

static void expect_finding(graph_context *context, const graph_matrix *rows, const question *asked,
                           const question *claimed, damage *spoil, const char *words) {
    answer found = question_ask(context, asked, rows, NULL);
    int64_t sample = claimed->upper ? 0 : 2;
    graph_validation report = question_judge(context, asked, rows, NULL, &found, sample);
    assert_report(question_describe(asked), "before the damage", &report, NULL);
    if (spoil) {
        spoil(&found);
    }
    report = question_judge(context, claimed, rows, NULL, &found, sample);
    assert_report(question_describe(claimed), "after the damage", &report, words);
    answer_free(&found);
}

Test(search_validation_cpu, finds_each_kind_of_damage) {
    static const struct {
        question asked;
        damage *spoil;
        const char *words;
    } cases[] = {
        {{NEIGHBORS, .k = 4}, nudge_value, "the value of the rows 29"},
        {{NEIGHBORS, .k = 4}, spoil_value, "nan"},
        {{NEIGHBORS, .k = 4}, swap_entries, "out of order"},
        {{NEIGHBORS, .k = 4}, repeat_entry, "twice"},
        {{NEIGHBORS, .k = 4}, list_self, "should not list row 29"},
        {{NEIGHBORS, .k = 4}, list_no_row, "should not list row 30"},
        {{NEIGHBORS, .k = 4}, drop_entry, "wrong length"},
        {{NEIGHBORS, .k = 4}, drop_list, "offsets"},
        {{LISTS, .k = 4}, overrun_offset, "wrong length"},
        {{LISTS, .k = 4}, drop_entry, "lacks"},
        {{LISTS, .k = 2, .upper = true}, drop_entry, "lacks"},
        {{LISTS, .limited = true, .threshold = 0.1}, drop_entry, "lacks"},
        {{.kind = MATRIX}, shift_value, "the rows 29 and 28"},
        {{.kind = MATRIX}, spoil_value, "nan"},
        {{MATRIX, .distance = true}, nudge_first_value, "the rows 0 and 0"},
        {{.kind = PAIRS}, nudge_value, "the value of the rows 29"},
        {{.kind = EDGES}, nudge_value, "the value of the rows 29"},
        {{.kind = EDGES}, drop_entry, "not those of the graph"},
    };
    graph_context *context = open_context("cpu");
    dataset data = dataset_generate(30, 12, 60, PLAIN, 16);
    held_rows rows = rows_hold(context, &data, SPARSE);
    for (int64_t at = 0; at < COUNT(cases); at++) {
        expect_finding(context, rows.matrix, &cases[at].asked, &cases[at].asked, cases[at].spoil,
                       cases[at].words);
    }
    rows_release(&rows);
    free(data.cells);
    close_context(context);
}

Test(search_validation_cpu, refuses_the_answer_to_another_question) {
    static const struct {
        question asked;
        question claimed;
        const char *words;
    } cases[] = {
        {{NEIGHBORS, .k = 4}, {NEIGHBORS, 4, .weighted = true}, "value"},
        {{NEIGHBORS, .k = 4}, {NEIGHBORS, 4, .include_self = true}, "should not list"},
        {{LISTS, .k = 4}, {LISTS, .k = 3}, "more than 3"},
        {{LISTS, .k = 4}, {LISTS, 4, .distance = true}, "value"},
        {{LISTS, .k = 20}, {LISTS, 20, .limited = true, .threshold = 0.9}, "threshold"},
        {{LISTS, .k = 4}, {LISTS, 4, .upper = true}, ""},
        {{LISTS, 4, .upper = true}, {LISTS, 3, .upper = true}, "neither"},
        {{LISTS, 4, .row_count = 9}, {LISTS, 4, .first_row = 1, .row_count = 9}, "row"},
    };
    graph_context *context = open_context("cpu");
    dataset data = dataset_generate(30, 12, 100, FEW_VALUES, 17);
    held_rows rows = rows_hold(context, &data, DENSE);
    for (int64_t at = 0; at < COUNT(cases); at++) {
        expect_finding(context, rows.matrix, &cases[at].asked, &cases[at].claimed, NULL,
                       cases[at].words);
    }
    /* In the metrics of sets every row ties here, so the one that is skipped differs by index. */
    for (graph_metric metric = 0; metric < (int)METRICS; metric++) {
        expect_finding(context, rows.matrix, &(question){NEIGHBORS, 5, .metric = metric},
                       &(question){NEIGHBORS, 4, .metric = metric}, skip_neighbor, "lacks");
    }
    rows_release(&rows);
    free(data.cells);
    close_context(context);
}

BACKEND_TEST(search_validation, reads_a_result_where_it_lies) {
    dataset data = dataset_generate(30, 12, 60, PLAIN, 18);
    held_rows rows = rows_hold(context, &data, DENSE);
    graph_lists *lists = NULL;
    ASSERT_OK(context, graph_knn(context, rows.matrix, NULL, 3, NULL, &lists));
    csr_arrays claim = {graph_lists_offsets(lists), graph_lists_indices(lists),
                        graph_lists_values(lists)};
    ASSERT_VALID(context, "kNN",
                 graph_validate_knn(context, rows.matrix, NULL, 3, NULL, CSR_ARGUMENTS(claim), 5, 0,
                                    &report));

    device_buffer buffer = device_buffer_new(context, data.rows * data.rows * 4);
    graph_array all = graph_array_matrix(buffer.data, 30, 30, GRAPH_FLOAT32, buffer.device);
    graph_array tile =
        graph_array_matrix((float *)buffer.data + 300, 7, 30, GRAPH_FLOAT32, buffer.device);
    ASSERT_OK(context, graph_similarity_dense(context, rows.matrix, NULL, NULL, &all));
    ASSERT_VERDICT(
        context, "the wrong rows",
        graph_validate_similarity_dense(context, rows.matrix, NULL, NULL, 11, &tile, 3, 0, &report),
        "the rows 11 and 0");
    graph_validation counted = {.size = sizeof counted};
    ASSERT_OK(context, graph_validate_similarity_dense(context, rows.matrix, NULL, NULL, 10, &tile,
                                                       3, 0, &counted));
    cr_expect(counted.checked == 90 && counted.mismatches == 0 && counted.max_error < 1e-5);
    ASSERT_FAILS(context,
                 graph_validate_similarity_dense(context, rows.matrix, NULL, NULL, 24, &tile, 3, 0,
                                                 &counted),
                 GRAPH_ERROR_ARGUMENT, "range");
    ASSERT_FAILS(context,
                 graph_validate_knn(context, rows.matrix, NULL, 3, NULL, CSR_ARGUMENTS(claim), -1,
                                    0, &counted),
                 GRAPH_ERROR_ARGUMENT, "`sample`");
    graph_coo_destroy(buffer.owner);
    graph_lists_destroy(lists);
    rows_release(&rows);
    free(data.cells);
}
