/* Helps to choose k for the kNN classifier. It reads a dense feature table with a column of labels.
 * For each odd k, it classifies every row by the votes of the other rows (leave-one-out), and
 * prints how many are correct. All the searches use one index.
 *
 *     ./choose_k datasets/iris.csv
 */
#include <graph/graph.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_K = 25
};

/* Prints the result for one k. `guesses` is a host buffer with room for each row's label. */
static bool print_row(graph_context *context, const graph_index *index, int64_t k,
                      const graph_array *truth, const graph_array *guesses) {
    graph_lists *neighbors = NULL;
    graph_classification *votes = NULL;
    bool failed = graph_index_search(context, index, NULL, k, &neighbors) ||
                  graph_classify(context, neighbors, truth, GRAPH_VOTE_UNIFORM, &votes);
    graph_array labels = graph_classification_labels(votes);
    failed = failed || graph_array_copy(context, &labels, guesses);
    if (!failed) {
        const int32_t *guessed = guesses->data;
        const int32_t *right = truth->data;
        int64_t correct = 0;
        for (int64_t row = 0; row < truth->rows; row++) {
            correct += guessed[row] == right[row];
        }
        printf("k = %" PRId64 ": %" PRId64 " of %" PRId64 "\n", k, correct, truth->rows);
    }
    graph_classification_destroy(votes);
    graph_lists_destroy(neighbors);
    return failed;
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s FEATURES\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_matrix *rows = NULL;
    graph_index *index = NULL;
    graph_read_options reading;
    graph_read_options_init(&reading, sizeof reading);
    reading.expect = GRAPH_EXPECT_FEATURES;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], &reading, &table);
    graph_array values = graph_table_values(table);
    failed = failed || graph_matrix_wrap_array(context, &values, &rows) ||
             graph_index_create(context, rows, NULL, &index);

    int64_t count = graph_table_rows(table);
    graph_array truth = graph_table_labels(table);
    int32_t *room = calloc((size_t)count, sizeof *room);
    graph_array guesses = graph_array_vector(room, count, GRAPH_INT32, GRAPH_HOST);
    for (int64_t k = 1; !failed && k <= LARGEST_K && k < count; k += 2) {
        failed = print_row(context, index, k, &truth, &guesses);
    }
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    free(room);
    graph_index_destroy(index);
    graph_matrix_destroy(rows);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
