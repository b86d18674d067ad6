/* tests/python/test_pca.py has the models that other programs write. */
#include "io/files.h"
#include "pca/fitted.h"

#include <stdlib.h>
#include <string.h>

TestSuite(pca_file_cpu, .fini = scratch_remove);
TestSuite(pca_file_cuda, .fini = scratch_remove);

static const char *save_model(graph_context *context, held_rows *rows, fitted *result) {
    dataset data = dataset_generate(9, 4, 100, OFFSET, 1);
    *rows = rows_hold(context, &data, DENSE);
    *result = fit_matrix(context, rows->matrix, 3, true);
    free(data.cells);
    const char *path = scratch_path("model.npz");
    ASSERT_OK(context, graph_pca_write(context, path, result->model, NULL));
    return path;
}

static void expect_same_model(graph_context *context, graph_pca *model, const held_rows *rows,
                              const fitted *saved) {
    double *scores = scores_of(context, model, rows->matrix);
    cr_assert_arr_eq(scores, saved->scores, sizeof *scores * 9 * 3);
    assert_numbers(context, "ratios", graph_pca_ratios(model), graph_pca_ratios(saved->model));
    cr_assert(graph_pca_rows(model) == 9 && graph_pca_whitens(model));
    free(scores);
    graph_pca_destroy(model);
}

BACKEND_TEST(pca_file, gives_back_the_same_scores) {
    held_rows rows;
    fitted saved;
    graph_pca *model = NULL;
    ASSERT_OK(context, graph_pca_read(context, save_model(context, &rows, &saved), &model));
    expect_same_model(context, model, &rows, &saved);
    ASSERT_FAILS(context, graph_pca_write(context, scratch_path("no/model.npz"), saved.model, NULL),
                 GRAPH_ERROR_IO, "no/model.npz");
    cr_assert_eq(scratch_count(), 1);
    fitted_free(&saved);
    rows_release(&rows);
}

BACKEND_TEST(pca_file, parts_make_the_same_model_again) {
    held_rows rows;
    fitted saved;
    save_model(context, &rows, &saved);
    graph_array means = graph_pca_means(saved.model);
    graph_array axes = graph_pca_axes(saved.model);
    graph_array variances = graph_pca_variances(saved.model);
    double total = graph_pca_total_variance(saved.model);
    graph_pca_options options = {sizeof options, .whiten = 1};
    const char names[] = "a\0\0bc\0d";
    graph_pca *model = NULL;
    ASSERT_OK(context, graph_pca_create(context, 9, &means, &axes, &variances, total, names,
                                        &options, &model));
    cr_assert_str_eq(graph_pca_col_name(model, 2), "bc");
    cr_assert_eq(graph_pca_col_names(model).rows, sizeof names);
    cr_assert_arr_eq(graph_pca_col_names(model).data, names, sizeof names);
    expect_same_model(context, model, &rows, &saved);
    ASSERT_FAILS(context,
                 graph_pca_create(context, 9, &means, &axes, &variances, -1, NULL, NULL, &model),
                 GRAPH_ERROR_ARGUMENT, "`total_variance` is -1");
    variances = graph_array_vector((double[]){2, 1, -1}, 3, GRAPH_FLOAT64, GRAPH_HOST);
    ASSERT_FAILS(context,
                 graph_pca_create(context, 9, &means, &axes, &variances, total, NULL, NULL, &model),
                 GRAPH_ERROR_DATA, "`variances` cannot have the value -1");
    fitted_free(&saved);
    rows_release(&rows);
}

/* Some bytes of an archive, such as a date, mean nothing to the model. */
Test(pca_file_cpu, is_refused_or_unharmed_if_cut_or_damaged_anywhere) {
    graph_context *context = open_context("cpu");
    held_rows rows;
    fitted saved;
    size_t size = 0;
    char *bytes = read_bytes(save_model(context, &rows, &saved), &size);
    size_t refusals = 0;
    for (size_t trial = 0; trial < 2 * size; trial += 3) {
        size_t at = trial / 2;
        bytes[at] ^= 0x10;
        const char *path = write_bytes("damaged.npz", bytes, trial % 2 ? at : size);
        bytes[at] ^= 0x10;
        graph_pca *model = NULL;
        if (graph_pca_read(context, path, &model) == GRAPH_OK) {
            expect_same_model(context, model, &rows, &saved);
        } else {
            cr_assert(!model && strstr(graph_context_error(context), "damaged.npz"));
            refusals++;
        }
    }
    cr_assert_gt(refusals, size / 4);
    fitted_free(&saved);
    rows_release(&rows);
    close_context(context);
}

BACKEND_TEST(pca_file, is_not_any_other_file) {
    const member notes[] = {{"notes.txt", "1 2\n", 0}};
    const char *const paths[] = {write_text("empty.npz", ""), write_text("text.npz", "a,b\n1,2\n"),
                                 write_archive("notes.npz", "zip", NULL, notes, 1),
                                 "datasets/karate.mtx"};
    graph_pca *model = NULL;
    for (int64_t at = 0; at < COUNT(paths); at++) {
        ASSERT_FAILS(context, graph_pca_read(context, paths[at], &model), GRAPH_ERROR_DATA,
                     "is not a PCA model");
    }
    ASSERT_FAILS(context, graph_pca_read(context, scratch_path("absent.npz"), &model),
                 GRAPH_ERROR_IO, "absent.npz");
}
