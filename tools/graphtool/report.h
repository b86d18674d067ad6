/* What a command records about its own run, and how that goes into the library's report. */
#pragma once

#include "cli/job.h"

enum {
    MOST_TIMINGS = 12
};

typedef struct run_record {
    char *command;                                 /* from quote_command; the owner frees it */
    graph_report_timing timings[MOST_TIMINGS + 1]; /* ended by one without a step */
} run_record;

/* The command line, quoted for a shell, or NULL if there is no memory. Call it before parsing,
 * which reorders the arguments. The caller frees it. */
char *quote_command(int argc, char **argv);

/* Records how long a step took. A step that is run again, as on another device, keeps its place. */
void record_seconds(run_record *record, const char *step, double seconds);

/* Writes the report with `subject`, to which it adds the record and the summary as it stands. */
graph_status report_write(job *run, const run_record *record, const char *path,
                          const graph_csr *graph, const graph_partition *communities,
                          graph_report_options subject);
