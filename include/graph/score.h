/* Scores a labelling as communities of a graph, or compares it with another labelling.
 *
 * community.h defines the graph, the labels, and the weights m, L and K. Weights are the matrix's
 * float32 values, and every sum of them is right to float32's precision or better. */
#ifndef GRAPH_SCORE_H
#define GRAPH_SCORE_H

#include <graph/community.h>
#include <graph/table.h>

/* The totals of a labelled graph, and a row for each community: largest first, with ties going to
 * the one that has the smallest member. It is immutable and lies on the host. Accessors take NULL,
 * and then give 0, NaN or an empty view. */
typedef struct graph_scores graph_scores;

/* Computes the scores of any labels. `resolution`, from 0 to 1e12, is used for both modularity and
 * CPM, and GRAPH_RESOLUTION_DEFAULT gives each its own default. A negative weight is
 * GRAPH_ERROR_DATA. The caller destroys `out`. Costs a sort of the labels, three passes over the
 * entries, and 16 bytes a vertex on the host. */
GRAPH_CALL graph_status graph_score(graph_context *context, const graph_csr *graph,
                                    const graph_array *labels, double resolution,
                                    graph_scores **out);

GRAPH_API void graph_scores_destroy(graph_scores *scores);

/* The number of communities. */
GRAPH_API int64_t graph_scores_count(const graph_scores *scores);

/* The same number as graph_modularity gives. */
GRAPH_API double graph_scores_modularity(const graph_scores *scores);

/* The constant Potts model: the sum of L - resolution * n(n - 1)/2 over communities of size n. */
GRAPH_API double graph_scores_cpm(const graph_scores *scores);

/* The resolution that graph_scores_cpm used, which by default is the graph's density. */
GRAPH_API double graph_scores_cpm_resolution(const graph_scores *scores);

/* The share of all weight that lies inside communities, the sum of L/m; NaN if m is 0. */
GRAPH_API double graph_scores_coverage(const graph_scores *scores);

/* Each of the next six is a read-only vector with an element for each community. Its elements are
 * adjacent, and it lasts as long as the scores. */

/* The caller's label, as int64, or as uint64 if it was given so. */
GRAPH_API graph_array graph_scores_labels(const graph_scores *scores);

/* The number of vertices, as int64. */
GRAPH_API graph_array graph_scores_sizes(const graph_scores *scores);

/* L, the weight of the edges inside the community, as float64. */
GRAPH_API graph_array graph_scores_internal_weights(const graph_scores *scores);

/* K, the sum of the weighted degrees of the community's vertices, as float64. */
GRAPH_API graph_array graph_scores_volumes(const graph_scores *scores);

/* The weight of the edges that leave it, divided by min(K, 2m - K), as float64; NaN for 0/0. */
GRAPH_API graph_array graph_scores_conductances(const graph_scores *scores);

/* The number of connected components of the community's subgraph, as int64. */
GRAPH_API graph_array graph_scores_components(const graph_scores *scores);

/* Writes `community size internal_weight volume conductance connected`, as CSV if the name says so
 * and else as TSV. Paths and failures are as for graph_labels_write. Unless `classes` is NULL,
 * label i is written as that table's class i, and one that it lacks is GRAPH_ERROR_ARGUMENT. Opens
 * no device. Linear time. */
GRAPH_CALL graph_status graph_scores_write(graph_context *context, const char *path,
                                           const graph_scores *scores, const graph_table *classes);

/* Fails now if graph_scores_write would refuse the name, or lacks permission to write there.
 * Creates nothing. */
GRAPH_CALL graph_status graph_scores_check_path(graph_context *context, const char *path);

/* Set `size` to sizeof(graph_agreement) before a call. Both measures are 1 for equal groupings. */
typedef struct graph_agreement {
    uint64_t size;
    double ari; /* the adjusted Rand index, which is about 0 for unrelated groupings */
    double nmi; /* the mutual information over the arithmetic mean of the two entropies */
} graph_agreement;

/* Compares two vectors of any integers; different lengths are GRAPH_ERROR_ARGUMENT. Works on the
 * host, and opens a device only to fetch a vector from it. Costs two sorts, in 32 bytes a label. */
GRAPH_CALL graph_status graph_labels_compare(graph_context *context, const graph_array *labels,
                                             const graph_array *truth, graph_agreement *agreement);

#endif
