/* Handles Ctrl-C, SIGTERM and SIGHUP by cancelling the running context. Work that cannot be
 * cancelled, as in LAPACK and GraphBLAS, gets half a second before the process exits anyway. A
 * second signal of the same kind ends the process at once, and so does SIGPIPE. */
#pragma once

#include <graph/graph.h>

void interrupts_catch(void);

/* Sets the context that a signal cancels, which may be NULL. */
void interrupts_watch(graph_context *context);

/* While `patient` is true no signal ends the process, so that all outputs can be put in place. */
void interrupts_be_patient(bool patient);

/* Prints that the job was interrupted, and returns the exit code. */
int interrupts_report(void);

/* Records the exit code of a job that has ended. A later signal, such as an MPI launcher sends once
 * one rank has failed, then ends the process silently with that code. */
void interrupts_keep_code(int code);
