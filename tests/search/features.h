/* Reads real features, from the folder that GRAPH_FEATURE_CORPUS names. */
#pragma once

#include "search/dataset.h"
#include "support/corpus.h"

typedef void feature_check(graph_context *context, const graph_table *table, bool transposed,
                           const sheet *expected, int line);

/* Checks the file of each line of inputs.tsv, whose `options` are label=COLUMN, drop=COLUMN (both
 * from 0) and transpose. expected.tsv has the same lines. */
void check_features(const char *device, feature_check *check);

/* The rows may borrow the table. */
held_rows hold_table(graph_context *context, const graph_table *table, bool transposed);
