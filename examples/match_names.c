/* Finds the records of a CSV that have nearly the same name, and prints each name that should be
 * replaced by its group's representative.
 *
 *     ./match_names datasets/suppliers.csv name
 */
#include <graph/graph.h>

#include <stdio.h>

static void print_replacements(const graph_records *records, const graph_matches *matches) {
    const int32_t *groups = graph_matches_groups(matches).data;
    const int32_t *representatives = graph_matches_representatives(matches).data;
    for (int64_t row = 0; row < graph_records_count(records); row++) {
        if (representatives[groups[row]] != row) {
            char own[256];
            char better[256];
            graph_records_text(records, row, own, sizeof own);
            graph_records_text(records, representatives[groups[row]], better, sizeof better);
            printf("%s -> %s\n", own, better);
        }
    }
}

int main(int argc, char **argv) {
    graph_context *context = NULL;
    if (argc != 3 || graph_context_create(&context) != GRAPH_OK) {
        fprintf(stderr, "usage: %s RECORDS COLUMN\n", argv[0]);
        return 2;
    }
    graph_records *records = NULL;
    graph_matches *matches = NULL;
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.tokens = "char:3";
    options.threshold = 0.6;

    /* GRAPH_OK is 0, so || stops at the first call that fails. */
    bool failed = graph_records_read(context, argv[1], argv[2], NULL, &records) ||
                  graph_matches_find(context, records, NULL, &options, &matches);
    if (failed) {
        fprintf(stderr, "%s\n", graph_context_error(context));
    } else {
        print_replacements(records, matches);
    }

    graph_matches_destroy(matches);
    graph_records_destroy(records);
    graph_context_destroy(context);
    return failed;
}
