/* Opens the GPU on another thread while the input is read. CUDA keeps a GPU open for the whole
 * process, so the job's own context then opens at once. */
#pragma once

#include "cli/job.h"

/* Runs `read`, and meanwhile opens the GPU that --device names. If that fails, the reading is
 * cancelled and the failure is the job's. For "auto" it opens one only if that would repay a job
 * with these estimates, which are as for job_compute. */
graph_status read_while_gpu_opens(job *run, double cpu_seconds, double gpu_seconds, void *state,
                                  job_step *read);
