#include "cli/early_gpu.h"

#include <pthread.h>
#include <string.h>

typedef struct opening {
    graph_context *spare;
    graph_context *reading;
    graph_status status;
} opening;

static void *open_spare(void *state) {
    opening *self = state;
    self->status = graph_context_open(self->spare);
    if (self->status != GRAPH_OK) {
        graph_context_cancel(self->reading);
    }
    return NULL;
}

static graph_status read_beside(job *run, graph_context *spare, void *state, job_step *read) {
    opening self = {spare, run->context, graph_context_set_device(spare, run->options.device)};
    pthread_t opener;
    if (pthread_create(&opener, NULL, open_spare, &self) != 0) {
        return read(run, state); /* job_compute then opens the GPU */
    }
    graph_status status = read(run, state);
    pthread_join(opener, NULL);
    if (self.status != GRAPH_OK) {
        return job_fail(run, self.status, "%s", graph_context_error(spare));
    }
    run->gpu_is_open = strcmp(graph_context_device(spare), "cpu") != 0;
    return status;
}

graph_status read_while_gpu_opens(job *run, double cpu_seconds, double gpu_seconds, void *state,
                                  job_step *read) {
    bool wanted = job_chooses_device(run) ? job_repays_gpu(run, cpu_seconds, gpu_seconds)
                                          : job_is_on_gpu(run);
    graph_context *spare = NULL;
    if (!wanted || graph_context_create(&spare) != GRAPH_OK) {
        return read(run, state);
    }
    graph_status status = read_beside(run, spare, state, read);
    graph_context_destroy(spare);
    return status;
}
