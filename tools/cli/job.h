/* One run of a command: its context, the choice of device, Ctrl-C, messages and the exit code.
 *
 *     job run;
 *     graph_status status = job_begin(&run, &options);
 *     return job_end(&run, status == GRAPH_OK ? work(&run) : status);
 */
#ifndef GRAPH_TOOLS_CLI_JOB_H
#define GRAPH_TOOLS_CLI_JOB_H

#include "cli/options.h"
#include "cli/progress.h"
#include "cli/summary.h"

#include <graph/graph.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        graph_status tried = (call);                                                               \
        if (tried != GRAPH_OK) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

enum {
    ERROR_BYTES = 2048
};

typedef struct job {
    common_options options;
    graph_context *context;
    graph_outputs *outputs; /* every file that the job writes waits here until job_end */
    json_t *summary;
    progress_bar bar;
    double started;
    bool summary_is_result;  /* so its lines go to standard output, even with --quiet */
    bool mismatched;         /* --validate found the result wrong */
    char error[ERROR_BYTES]; /* the command's own; else the context has it */
} job;

graph_status job_begin(job *run, const common_options *options);

/* The same for a command that opens no GPU, whatever --device says. */
graph_status job_begin_on_host(job *run, const common_options *options);

/* Has the context draw the progress bar, as it does from the beginning, if one is wanted. */
graph_status job_show_progress(job *run);

/* What is reported from now on is one of so many equal stages of its step, from 0. */
void job_set_stage(job *run, int stage, int stages);

/* Why the job has failed. */
const char *job_error(const job *run);

/* Puts all the outputs in place, or none if the job has failed. Then prints the error or the
 * summary, frees the job, and gives the exit code. */
int job_end(job *run, graph_status status);

/* Records "what is wrong; what to do", and gives `status`. */
graph_status job_fail(job *run, graph_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Points `*pointer` at `count` zeroed elements, which the caller frees. */
#define JOB_NEW(run, pointer, count) job_new(run, pointer, count, sizeof **(pointer))
graph_status job_new(job *run, void *pointer, int64_t count, size_t size);

/* Warnings go to standard error even with --quiet, and into the summary. */
void job_warn(job *run, const char *warning);
void job_warn_of_table(job *run, const graph_table *table);

int job_threads(const job *run);

/* Whether the device is "auto", and whether the open one is a GPU. */
bool job_chooses_device(const job *run);
bool job_is_on_gpu(const job *run);

/* The part of a command that needs a device. */
typedef struct computation {
    double cpu_seconds; /* an estimate, for one thread */
    double gpu_seconds; /* and for a GPU that is open */
    void *state;
    graph_status (*compute)(job *run, void *state);
    void (*discard)(void *state); /* frees what `compute` made, whether or not it finished */
} computation;

/* Opens the device now if the user named one, so that its absence shows before a long read. */
graph_status job_open_named_device(job *run);

/* Computes on the user's device. For "auto", that is the GPU if it repays opening and the job
 * fits, and else the CPU; the summary says which and why. The context may be replaced. */
graph_status job_compute(job *run, const computation *work);

/* Puts the open device in the summary, with `note`, or if that is "", the library's. */
void job_summarize_device(job *run, const char *note);

/* Adds a report to the summary's `checked`, `mismatches` and `max_error`. */
void job_add_validation(job *run, const graph_validation *report);

#endif
