/* One run of a command: its context, the choice of device, Ctrl-C, messages and the exit code.
 *
 * A command calls job_begin first, and passes its final status to job_end even if job_begin failed.
 */
#pragma once

#include "cli/options.h"
#include "cli/progress.h"
#include "cli/summary.h"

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
    graph_outputs *outputs; /* holds back every written file until job_end */
    json_t *summary;
    progress_bar bar;
    double started;
    graph_validation validation; /* for job_validated */
    bool needs_pca;              /* so "auto" takes a GPU only if PCA can run there */
    bool gpu_is_open;            /* by read_while_gpu_opens */
    bool summary_is_result;      /* print it on standard output, even with --quiet */
    bool mismatched;             /* --validate found the result wrong */
    char error[ERROR_BYTES];     /* if empty, the context has the message */
} job;

graph_status job_begin(job *run, const common_options *options);

/* job_begin for a command that opens no GPU, whatever --device says. */
graph_status job_begin_on_host(job *run, const common_options *options);

/* Sets the context's progress function to the usual bar if one is wanted, as job_begin does. */
graph_status job_show_progress(job *run);

/* The message that says why the job failed. */
const char *job_error(const job *run);

/* Puts all the outputs in place, or none if the job has failed. Then prints the error or the
 * summary, frees the job, and gives the exit code. */
int job_end(job *run, graph_status status);

/* Records a message of the form "what is wrong; what to do", and returns `status`. */
graph_status job_fail(job *run, graph_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Points `*pointer` at `count` zeroed elements, which the caller frees. */
#define JOB_NEW(run, pointer, count) job_new(run, pointer, count, sizeof **(pointer))
graph_status job_new(job *run, void *pointer, int64_t count, size_t size);

/* Warnings go to standard error even with --quiet, and into the summary. */
void job_warn(job *run, const char *warning);
void job_warn_of_table(job *run, const graph_table *table);

/* These say whether --device is "auto", and whether the open device is a GPU. */
bool job_chooses_device(const job *run);
bool job_is_on_gpu(const job *run);

/* The part of a command that needs a device, and the function that frees what it made, whether or
 * not it finished. */
typedef graph_status job_step(job *run, void *state);
typedef void job_discard(void *state);

/* Opens the device now if the user named one, so that its absence shows before a long read. */
graph_status job_open_named_device(job *run);

/* Whether a GPU would save more time than it takes to open. The estimates are for one CPU thread,
 * and for a GPU that is already open. */
bool job_repays_gpu(const job *run, double cpu_seconds, double gpu_seconds);

/* Runs `compute` on the device of --device. For "auto" it chooses by job_repays_gpu. If the GPU
 * then runs out of memory, it discards the work, replaces the context and starts again on the CPU.
 * The summary says which device was used, and why. */
graph_status job_compute(job *run, double cpu_seconds, double gpu_seconds, void *state,
                         job_step *compute, job_discard *discard);

/* Puts the open device in the summary. If `note` is empty, the library's note is used. */
void job_summarize_device(job *run, const char *note);

/* Takes the status of a graph_validate_* call that was given `run->validation`, and returns it. If
 * the call succeeded, its counts go into the summary's `checked`, `mismatches` and `max_error`. */
graph_status job_validated(job *run, graph_status status);
