/* The list of steps, with all the rules and jobs that it names. */
#ifndef GRAPH_SRC_RULES_STEPS_H
#define GRAPH_SRC_RULES_STEPS_H

#include "graph/rules/cells.h"
#include "graph/rules/classify.h"
#include "graph/rules/duplicates.h"
#include "graph/rules/earlier.h"
#include "graph/rules/neighbor_graph.h"
#include "graph/rules/pca.h"
#include "graph/rules/precision.h"
#include "graph/rules/prepare_columns.h"
#include "graph/rules/recall.h"
#include "graph/rules/sieve.h"
#include "graph/rules/snn.h"
#include "graph/rules/step_list.h"

/* Keys in segments, each of whose keys are all below those of the next. */
typedef struct segmented_keys {
    uint64_t *keys;
    int64_t count;
    int bits; /* that the keys use */
    int64_t segments;
    const int64_t *offsets; /* counted from offsets[0]; NULL if there is one segment */
} segmented_keys;

#endif
