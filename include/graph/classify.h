/* The nearest-neighbour classifier: the rows in a query's list vote with their labels. */
#ifndef GRAPH_CLASSIFY_H
#define GRAPH_CLASSIFY_H

#include <graph/lists.h>

typedef struct graph_classification graph_classification;

typedef enum graph_vote {
    GRAPH_VOTE_UNIFORM = 0,
    GRAPH_VOTE_DISTANCE = 1 /* by 1 / distance; rows at distance 0 share the whole vote */
} graph_vote;

/* Gives each query the label with the most votes in its list. `labels` has a whole number that fits
 * int64 for each row that was searched, in any type, on the host or the context's GPU. Votes are
 * compared in float32, and a tie goes to the smallest label. An empty list is GRAPH_ERROR_DATA, and
 * GRAPH_VOTE_DISTANCE is refused for the dot metric. Costs a sort of the labels and one of the
 * listed pairs, whatever the number of classes. The caller destroys `out`. */
GRAPH_CALL graph_status graph_classify(graph_context *context, const graph_lists *lists,
                                       const graph_array *labels, graph_vote vote,
                                       graph_classification **out);

/* Frees a classification. Does nothing if it is NULL. */
GRAPH_API void graph_classification_destroy(graph_classification *classification);

/* Read-only int64 views in the device's memory, which last as long as the classification: each
 * query's label, and the classes, which are the distinct labels of all rows in ascending order. */
GRAPH_API graph_array graph_classification_labels(const graph_classification *classification);
GRAPH_API graph_array graph_classification_classes(const graph_classification *classification);

/* The fraction of each query's vote that each class got, with a row for each query, a column for
 * each class, and entries only where there were votes. The classification owns it. */
GRAPH_API const graph_csr *
graph_classification_probabilities(const graph_classification *classification);

/* Writes those probabilities, zeros included, to the caller's matrix. It has a column for each
 * class, and its rows receive the queries from `first_query` on. Linear in the size of `out`. */
GRAPH_CALL graph_status graph_classification_copy_probabilities(
    graph_context *context, const graph_classification *classification, int64_t first_query,
    const graph_array *out);

#endif
