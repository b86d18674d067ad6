#include "cli/job.h"

#include "cli/interrupts.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double GPU_OPENING_SECONDS = 0.3;

static void replace_context(job *run, graph_context *context) {
    interrupts_watch(context);
    graph_context_destroy(run->context);
    run->context = context;
}

graph_status job_show_progress(job *run) {
    bool shown = !run->options.quiet && isatty(STDERR_FILENO);
    return graph_context_set_progress(run->context, shown ? progress_draw : NULL, &run->bar);
}

static graph_status make_context(job *run, const char *device) {
    graph_context *context = NULL;
    if (graph_context_create(&context) != GRAPH_OK || !run->summary) {
        graph_context_destroy(context);
        return job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some");
    }
    replace_context(run, context);
    TRY(run->outputs ? GRAPH_OK : graph_outputs_create(context, &run->outputs));
    TRY(graph_context_set_outputs(context, run->outputs));
    TRY(graph_context_set_device(context, device));
    TRY(graph_context_set_threads(context, run->options.threads));
    TRY(graph_context_set_memory_limit(context, run->options.memory_limit));
    return job_show_progress(run);
}

graph_status job_begin(job *run, const common_options *options) {
    double now = seconds_now();
    *run = (job){.options = *options,
                 .summary = json_object(),
                 .bar = {.drawn_at = now},
                 .started = now,
                 .validation.size = sizeof run->validation};
    interrupts_catch();
    return make_context(run, options->device);
}

graph_status job_begin_on_host(job *run, const common_options *options) {
    common_options on_host = *options;
    on_host.device = "cpu";
    TRY(job_begin(run, &on_host));
    summary_text(run->summary, "device", on_host.device);
    return GRAPH_OK;
}

graph_status job_fail(job *run, graph_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error, sizeof run->error, format, arguments);
    va_end(arguments);
    return status;
}

graph_status job_new(job *run, void *pointer, int64_t count, size_t size) {
    void *data = calloc((size_t)count + 1, size);
    memcpy(pointer, &data, sizeof data);
    return data ? GRAPH_OK : job_fail(run, GRAPH_ERROR_MEMORY, "out of memory; free some");
}

void job_warn(job *run, const char *warning) {
    progress_erase(&run->bar);
    fprintf(stderr, "graphtool: warning: %s\n", warning);
    if (!json_object_get(run->summary, "warnings")) {
        json_object_set_new(run->summary, "warnings", json_array());
    }
    json_array_append_new(json_object_get(run->summary, "warnings"), summary_string(warning));
}

void job_warn_of_table(job *run, const graph_table *table) {
    for (int32_t index = 0; index < graph_table_warning_count(table); index++) {
        job_warn(run, graph_table_warning(table, index));
    }
}

bool job_chooses_device(const job *run) {
    return strcmp(run->options.device, "auto") == 0;
}

bool job_is_on_gpu(const job *run) {
    return strcmp(graph_context_device(run->context), "cpu") != 0;
}

graph_status job_open_named_device(job *run) {
    return job_chooses_device(run) ? GRAPH_OK : graph_context_open(run->context);
}

void job_summarize_device(job *run, const char *note) {
    note = *note ? note : graph_context_device_note(run->context);
    summary_text(run->summary, "device", graph_context_device(run->context));
    if (*note) {
        summary_text(run->summary, "device_note", note);
    }
}

bool job_repays_gpu(const job *run, double cpu_seconds, double gpu_seconds) {
    double opening = run->gpu_is_open ? 0 : GPU_OPENING_SECONDS;
    return cpu_seconds / graph_context_threads(run->context) > opening + gpu_seconds;
}

static bool chose_gpu(const job *run) {
    return job_chooses_device(run) && job_is_on_gpu(run);
}

graph_status job_compute(job *run, double cpu_seconds, double gpu_seconds, void *state,
                         job_step *compute, job_discard *discard) {
    const char *note = "";
    if (job_chooses_device(run) && !job_repays_gpu(run, cpu_seconds, gpu_seconds)) {
        TRY(graph_context_set_device(run->context, "cpu"));
        note = "the job is too small to repay opening a GPU";
    }
    TRY(graph_context_open(run->context));
    if (run->needs_pca && chose_gpu(run) && graph_pca_load_libraries(run->context) != GRAPH_OK) {
        TRY(make_context(run, "cpu"));
        TRY(graph_context_open(run->context));
        note = "PCA on a GPU needs cuBLAS and cuSOLVER, which were not found";
    }
    graph_status status = compute(run, state);
    if (status == GRAPH_ERROR_MEMORY && chose_gpu(run)) {
        discard(state);
        TRY(graph_context_trim(run->context));
        TRY(make_context(run, "cpu"));
        note = "the job does not fit in the GPU's memory";
        status = compute(run, state);
    }
    job_summarize_device(run, note);
    return status;
}

graph_status job_validated(job *run, graph_status status) {
    TRY(status);
    const graph_validation *report = &run->validation;
    json_t *summary = run->summary;
    summary_count(summary, "checked", summary_get_count(summary, "checked") + report->checked);
    summary_count(summary, "mismatches",
                  summary_get_count(summary, "mismatches") + report->mismatches);
    summary_real(summary, "max_error",
                 fmax(json_real_value(json_object_get(summary, "max_error")), report->max_error));
    if (report->mismatches > 0 && !run->mismatched) {
        run->mismatched = true;
        job_fail(run, GRAPH_ERROR_DATA,
                 "the result differs from the reference: %s; please report this, with the input",
                 report->first_mismatch);
    }
    return GRAPH_OK;
}

static graph_status print_summary(job *run) {
    summary_real(run->summary, "seconds", round((seconds_now() - run->started) * 1e6) / 1e6);
    if (run->options.json) {
        json_dumpf(run->summary, stdout, 0);
        fputc('\n', stdout);
    } else if (run->summary_is_result || !run->options.quiet) {
        summary_print_lines(run->summary, run->summary_is_result ? stdout : stderr);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return job_fail(run, GRAPH_ERROR_IO,
                        "standard output: cannot write it: %s; write elsewhere", strerror(errno));
    }
    return GRAPH_OK;
}

const char *job_error(const job *run) {
    return run->error[0] ? run->error : graph_context_error(run->context);
}

int job_end(job *run, graph_status status) {
    progress_erase(&run->bar);
    if (status == GRAPH_OK && !run->mismatched) {
        interrupts_be_patient(true);
        status = graph_outputs_commit(run->context, run->outputs);
        interrupts_be_patient(false);
    }
    if (status == GRAPH_OK) {
        status = print_summary(run);
    }
    int code = EXIT_SUCCESS;
    if (status == GRAPH_ERROR_CANCELLED) {
        code = interrupts_report();
    } else if (status != GRAPH_OK || run->mismatched) {
        fprintf(stderr, "graphtool: %s\n", job_error(run));
        code = EXIT_FAILURE;
    }
    interrupts_keep_code(code);
    replace_context(run, NULL);
    graph_outputs_destroy(run->outputs);
    json_decref(run->summary);
    return code;
}
