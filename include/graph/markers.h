/* Marker genes: for each community of cells, every gene is tested against the other cells, as
 * scanpy's rank_genes_groups does after normalize_total and log1p. Any rows of counts will do for
 * cells, and their columns are the features. */
#ifndef GRAPH_MARKERS_H
#define GRAPH_MARKERS_H

#include <graph/matrix.h>
#include <graph/table.h>

/* A table with a row for each community and feature. It is immutable, and lies on the host. */
typedef struct graph_markers graph_markers;

typedef enum graph_marker_test {
    GRAPH_MARKERS_WILCOXON = 0, /* the rank-sum test's z, with no correction for ties */
    GRAPH_MARKERS_WELCH = 1     /* Welch's t, which is capped at a million */
} graph_marker_test;

/* What the matrix holds. Counts are scaled to the median total of the rows, and then their log1p is
 * taken and rounded to float32. */
typedef enum graph_marker_input {
    GRAPH_MARKERS_WHOLE_COUNTS = 0, /* counts; a fraction is GRAPH_ERROR_DATA, as it may be a log */
    GRAPH_MARKERS_COUNTS = 1,       /* counts, which may have fractions */
    GRAPH_MARKERS_LOGS = 2          /* the results of log1p, so at most 128 */
} graph_marker_input;

/* Every default is 0. */
typedef struct graph_markers_options {
    uint64_t size; /* set by graph_markers_options_init */
    int32_t test;  /* a graph_marker_test */
    int32_t input; /* a graph_marker_input */
    int64_t top;   /* keeps only this many of each community's highest scores; 0 keeps all */
} graph_markers_options;

/* Sets the defaults. Call it as graph_markers_options_init(&options, sizeof options). */
GRAPH_API void graph_markers_options_init(graph_markers_options *options, size_t size);

/* Tests every column for each community. `labels` gives each row a community from 0 to
 * `communities` - 1, or a negative number, which leaves the row out as if the matrix lacked it. A
 * community that has no rows, or all of them, has no markers. A label that is too large and a
 * negative value are GRAPH_ERROR_DATA. `options` may be NULL. The caller destroys `out`, which
 * takes 48 bytes a row. The matrix is never made dense: for every 2^24 pairs of a community and a
 * column, the device sorts the non-zeros once, in 16 bytes each, and the host then ranks the
 * columns. */
GRAPH_CALL graph_status graph_markers_find(graph_context *context, const graph_matrix *matrix,
                                           const graph_array *labels, int64_t communities,
                                           const graph_markers_options *options,
                                           graph_markers **out);

/* Frees the markers. Does nothing if they are NULL. */
GRAPH_API void graph_markers_destroy(graph_markers *markers);

/* The numbers of communities and of features that were tested; 0 for NULL. */
GRAPH_API int64_t graph_markers_community_count(const graph_markers *markers);
GRAPH_API int64_t graph_markers_feature_count(const graph_markers *markers);

/* The table's columns are read-only vectors of adjacent elements, which last as long as the markers
 * and are empty for NULL. The rows go by community, then by falling score, and then by feature. The
 * communities and the features are int32, and the rest float64. */
GRAPH_API graph_array graph_markers_communities(const graph_markers *markers);
GRAPH_API graph_array graph_markers_features(const graph_markers *markers);
GRAPH_API graph_array graph_markers_scores(const graph_markers *markers);

/* log2((expm1(mean inside) + 1e-9) / (expm1(mean outside) + 1e-9)), of the logarithms' means. */
GRAPH_API graph_array graph_markers_fold_changes(const graph_markers *markers);

/* The share of the community's rows, and of the other rows, in which the feature is not 0. */
GRAPH_API graph_array graph_markers_shares_in(const graph_markers *markers);
GRAPH_API graph_array graph_markers_shares_out(const graph_markers *markers);

/* The two-sided p-value, adjusted by Benjamini and Hochberg's method over all the features of its
 * community, whatever `top` is. For Welch's t it is 1 if either side has a single row. */
GRAPH_API graph_array graph_markers_p_adjusted(const graph_markers *markers);

/* Writes `community feature score log2_fold_change share_in share_out p_adjusted`, as CSV if the
 * name says so and else as TSV. The columns of `features` name the features. If they have gene
 * symbols, `feature` is the symbol, and a column `id` follows it. The row ids of `communities`, as
 * from graph_names_select, name the communities. Either may be NULL, for numbers from 0, and one of
 * the wrong size is GRAPH_ERROR_ARGUMENT. Paths and failures are as for graph_labels_write. Opens
 * no device. Linear time. */
GRAPH_CALL graph_status graph_markers_write(graph_context *context, const char *path,
                                            const graph_markers *markers,
                                            const graph_table *features,
                                            const graph_table *communities);

/* Fails now if the writer would refuse the name, or lacks permission to write there. Creates
 * nothing. */
GRAPH_CALL graph_status graph_markers_check_path(graph_context *context, const char *path);

#endif
