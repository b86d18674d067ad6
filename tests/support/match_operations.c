/* The matching of texts, within one set of records or, as its variant, between two. */
#include "support/arrays.h"
#include "support/operations.h"

static const char *const NAMES[] = {"Ann Lee", "Anne Lee", "", "Bo Lée", "Lee Ann", "Cy"};

static void keep_pairs(const graph_matches *matches, outcome *made) {
    const int32_t *indices = graph_matches_indices(matches).data;
    const float *similarities = graph_matches_similarities(matches).data;
    made->rows = graph_matches_indices(matches).rows;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    for (int64_t pair = 0; pair < made->rows; pair++) {
        made->counts[pair] = indices[pair];
        made->weights[pair] = similarities[pair];
    }
}

static graph_status match(graph_context *context, const operands *given, int has_b, outcome *made) {
    (void)given;
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.top = 2;
    graph_records *records = NULL;
    graph_matches *matches = NULL;
    graph_status status = graph_records_create(context, NAMES, NULL, COUNT(NAMES), &records);
    if (status == GRAPH_OK) {
        status = graph_matches_find(context, records, has_b ? records : NULL, &options, &matches);
    }
    keep_pairs(matches, made);
    graph_matches_destroy(matches);
    graph_records_destroy(records);
    return status;
}

const operation MATCH_OPERATIONS[] = {
    {"graph_matches_find in one set", match, false},
    {"graph_matches_find between two sets", match, true},
    {0},
};
