/* A page of HTML about a graph's communities. It opens with a picture of the graph, and then gives
 * each community's hubs, what sets it apart, and its bridges to the others.
 *
 * The page has no script and loads nothing. It shows the 400 largest communities, draws the graph
 * as picture.h describes, and shortens long names, so that it stays under 3 MB. */
#ifndef GRAPH_REPORT_H
#define GRAPH_REPORT_H

#include <graph/cells.h>
#include <graph/pipeline.h>
#include <graph/table.h>

/* A row of the page's summary. */
typedef struct graph_report_entry {
    const char *name;
    const char *text;
} graph_report_entry;

typedef struct graph_report_timing {
    const char *step;
    double seconds;
} graph_report_timing;

/* Every default is NULL, which leaves that part out unless it says otherwise. Any bytes may be
 * given as text. */
typedef struct graph_report_options {
    uint64_t size; /* set by graph_report_options_init */
    /* Names the vertices, which are otherwise numbered. Its attributes, its labels and the words of
     * its names describe the communities. It has a row for each vertex, or no rows. */
    const graph_table *table;
    /* Names the columns of `features`, as from graph_columns_create. By default `table` does. */
    const graph_table *columns;
    /* A row for each vertex. The page lists the columns that set each community apart. */
    const graph_matrix *features;
    /* The pipeline that was run on `features`. The page ranks the columns as it prepared them,
     * unless it only standardised them. For counts, it shows graph_pipeline_find_markers. */
    const graph_pipeline *pipeline;

    const char *title;                  /* what the graph is called, such as its file's name */
    const char *method;                 /* such as "Leiden" */
    const char *program;                /* what found the communities; by default "libgraph" */
    const char *command;                /* a shell command that repeats the run */
    const char *const *warnings;        /* ended by NULL */
    const graph_report_entry *summary;  /* ended by an entry whose name is NULL */
    const graph_report_timing *timings; /* ended by a timing whose step is NULL */

    /* The layout, as for graph_picture_write. The default is the pipeline's if it has one, and
     * otherwise that of graph_layout with its default options. */
    const graph_array *positions;
    /* The selection whose kept rows are the vertices. The page says how many went, and why. */
    const graph_cells *cells;
    /* The markers of these communities in `features`, which the page then shows and need not find.
     */
    const graph_markers *markers;
} graph_report_options;

/* Sets the defaults. Call it as graph_report_options_init(&options, sizeof options). */
GRAPH_API void graph_report_options_init(graph_report_options *options, size_t size);

/* Writes the page. `path` and its failures are as for graph_text_write, and `options` may be NULL.
 * Communities, a table, features, a pipeline or positions of another number of rows than the graph
 * has are GRAPH_ERROR_ARGUMENT. Costs a graph_layout unless there are positions, a
 * graph_members_find and a graph_bridges_find, a graph_contrast_groups or the markers if there are
 * features, and a pass over each attribute. */
GRAPH_CALL graph_status graph_report_write(graph_context *context, const char *path,
                                           const graph_csr *graph,
                                           const graph_partition *communities,
                                           const graph_report_options *options);

#endif
