/* The report: one page of HTML with inline SVG, which has no script and loads nothing.
 *
 * Everything in it is capped, so that it stays under 2 MB: the communities that are shown, the
 * points, the edges, and the bytes of each text that a user gave. */
#ifndef GRAPH_TOOLS_REPORT_REPORT_H
#define GRAPH_TOOLS_REPORT_REPORT_H

#include "cli/job.h"

/* What a report is about. */
typedef struct report_subject {
    const char *method;
    const char *input;        /* its path */
    const char *command;      /* from spell_command */
    const graph_table *table; /* which names the rows and the columns */
    const graph_csr *graph;
    const graph_partition *communities;
    json_t *timings; /* the seconds of each step, by its name */

    /* These are NULL unless the graph was made of features. */
    const graph_pca *model;
    const graph_matrix *scores;
    const graph_matrix *features;
    const int32_t *columns; /* the table's column for each of the features'; NULL: the same */
} report_subject;

/* Records the time since `began` as a step's, and gives the present. */
double note_seconds(json_t *timings, const char *step, double began);

/* The page also shows the summary as it stands. The file appears only when it is whole. */
graph_status report_write(job *run, const report_subject *subject, const char *path);

#endif
