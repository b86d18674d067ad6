/* Quality control of single cells: measures each row of a count matrix, and drops the empty
 * droplets and the cells outside given limits. docs/pipeline.md gives the rule for empty droplets.
 *
 * graph_pipeline_run keeps every row that it is given, so give it graph_cells_matrix. Row i of its
 * results is then row i of graph_cells_names, and row graph_cells_kept[i] of the input. */
#ifndef GRAPH_CELLS_H
#define GRAPH_CELLS_H

#include <graph/matrix.h>
#include <graph/table.h>

/* The measures, and the rows that were kept. It is immutable. */
typedef struct graph_cells graph_cells;

typedef enum graph_droplets {
    /* Drops them if the names show that the rows are cells: the columns have the gene symbols of a
     * 10x folder, or the first row's id holds a barcode of 12 to 60 bases. */
    GRAPH_DROPLETS_AUTO = 0,
    GRAPH_DROPLETS_DROP = 1, /* whatever the names are; a filtered matrix still loses no row */
    GRAPH_DROPLETS_KEEP = 2
} graph_droplets;

/* What became of a row. Of several reasons to drop it, the first is given. */
typedef enum graph_cell_status {
    GRAPH_CELL_KEPT = 0,
    GRAPH_CELL_EMPTY = 1,
    GRAPH_CELL_FEW_COUNTS = 2,
    GRAPH_CELL_MANY_COUNTS = 3,
    GRAPH_CELL_FEW_GENES = 4,
    GRAPH_CELL_MANY_GENES = 5,
    GRAPH_CELL_HIGH_MITO = 6
} graph_cell_status;

/* The status's name, such as "few_genes", which is static, or NULL if there is no such status. */
GRAPH_API const char *graph_cell_status_name(graph_cell_status status);

/* Every default is 0 or NULL. A limit of 0 is no limit, and a cell that is at a limit is kept. */
typedef struct graph_cells_options {
    uint64_t size;          /* set by graph_cells_options_init */
    int64_t empty_droplets; /* a graph_droplets */
    double min_counts;
    double max_counts;
    int64_t min_genes;
    int64_t max_genes;
    double max_mito_share;      /* up to 1 */
    const graph_table *columns; /* names the genes; by default `table` does */
} graph_cells_options;

/* Sets the defaults. Call it as graph_cells_options_init(&options, sizeof options). */
GRAPH_API void graph_cells_options_init(graph_cells_options *options, size_t size);

/* Measures and selects the rows of `counts`, which is cells by genes and must outlive `out`.
 * `table` names its rows and columns, and like `options` may be NULL. With the default options,
 * rows whose names do not show them to be cells, or that have a negative value, are all kept and
 * are not measured. Otherwise a negative value is GRAPH_ERROR_DATA, as are limits that leave no
 * cell, and `max_mito_share` without a mitochondrial gene. The caller destroys `out`. Costs a pass
 * over the entries, a sort of the rows' counts, and if any row is dropped, a copy of the others. */
GRAPH_CALL graph_status graph_cells_select(graph_context *context, const graph_matrix *counts,
                                           const graph_table *table,
                                           const graph_cells_options *options, graph_cells **out);

/* Frees the result, or does nothing if it is NULL. */
GRAPH_API void graph_cells_destroy(graph_cells *cells);

/* Whether the rows were measured. If they were not, the five arrays below are empty. */
GRAPH_API bool graph_cells_measured(const graph_cells *cells);

/* Vectors on the host, with an element for each row of the input: its counts as float64, its genes
 * with a count above 0 as int32, the share of its counts in genes whose symbol starts with MT- in
 * any case as float64, and its graph_cell_status as int32. A row without counts has the share 0. */
GRAPH_API graph_array graph_cells_counts(const graph_cells *cells);
GRAPH_API graph_array graph_cells_genes(const graph_cells *cells);
GRAPH_API graph_array graph_cells_mito_shares(const graph_cells *cells);
GRAPH_API graph_array graph_cells_statuses(const graph_cells *cells);

/* The input's rows that were kept, in ascending order, as int32 on the host. */
GRAPH_API graph_array graph_cells_kept(const graph_cells *cells);

/* The kept rows, and a table that has only their ids, labels and attributes. If no row was dropped,
 * these are the caller's own `counts` and `table`. */
GRAPH_API const graph_matrix *graph_cells_matrix(const graph_cells *cells);
GRAPH_API const graph_table *graph_cells_names(const graph_cells *cells);

/* How many rows have a status, and the limit that they failed, or 0 if there was none. The limit of
 * GRAPH_CELL_EMPTY is the number of counts below which a droplet was taken to be empty. */
GRAPH_API int64_t graph_cells_count(const graph_cells *cells, graph_cell_status status);
GRAPH_API double graph_cells_limit(const graph_cells *cells, graph_cell_status status);

/* Writes a .tsv or .csv with a line for each row of the input, and the columns vertex, counts,
 * genes, mito_share and status. `table` is that of graph_cells_select, and may be NULL. The path
 * and its failures are as in write.h. Rows that were not measured are GRAPH_ERROR_ARGUMENT. Linear
 * time. */
GRAPH_CALL graph_status graph_cells_write(graph_context *context, const char *path,
                                          const graph_cells *cells, const graph_table *table);

#endif
