/* Finds near-duplicate documents. It reads a matrix of word counts with a row for each document,
 * and prints each pair whose TF-IDF vectors have a cosine similarity of 0.9 or more.
 *
 *     ./near_duplicates datasets/notices.csv
 */
#include <graph/graph.h>

#include <stdio.h>

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 2 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s COUNTS\n", argv[0]);
        return 2;
    }
    graph_table *table = NULL;
    graph_csr *store = NULL;
    graph_matrix *counts = NULL;
    graph_matrix *documents = NULL;
    graph_lists *lists = NULL;
    graph_csr *pairs = NULL;
    graph_similarity_options options;
    graph_similarity_options_init(&options, sizeof options);
    options.threshold = 0.9;
    options.upper = 1;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_table_read(context, argv[1], NULL, &table) ||
                  graph_table_to_csr(context, table, &store) ||
                  graph_matrix_wrap_csr(context, store, &counts) ||
                  graph_matrix_prepare(context, counts, GRAPH_PREPARE_TFIDF, NULL, &documents) ||
                  graph_similarity_lists(context, documents, NULL, &options, &lists) ||
                  graph_csr_from_lists(context, lists, GRAPH_KIND_SIMILARITY, &pairs);
    graph_write_options names;
    graph_write_options_init(&names, sizeof names);
    names.value_name = "similarity";
    names.rows = table;
    failed = failed || graph_csr_write(context, "-", pairs, &names);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    }

    graph_csr_destroy(pairs);
    graph_lists_destroy(lists);
    graph_matrix_destroy(documents);
    graph_matrix_destroy(counts);
    graph_csr_destroy(store);
    graph_table_destroy(table);
    graph_context_destroy(context);
    return failed;
}
