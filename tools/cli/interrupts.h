/* Ctrl-C, SIGTERM and SIGHUP. They cancel the running context. Work that cannot be cancelled, as in
 * LAPACK and GraphBLAS, gets half a second, and then the process ends without it. The same signal
 * again ends it at once, as a closed pipe does. */
#ifndef GRAPH_TOOLS_CLI_INTERRUPTS_H
#define GRAPH_TOOLS_CLI_INTERRUPTS_H

#include <graph/graph.h>

void interrupts_catch(void);

/* The context to cancel from now on, or NULL. */
void interrupts_watch(graph_context *context);

/* While this is true the process does not end by itself, for there is tidying to finish. */
void interrupts_be_patient(bool patient);

/* Says that the job was interrupted, and gives the exit code. */
int interrupts_report(void);

/* The job has ended, and said how. A later signal, such as an MPI launcher sends once one rank has
 * failed, ends the process with that code and no word. */
void interrupts_keep_code(int code);

#endif
