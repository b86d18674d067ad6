/* graphtool devices: the CPU, the GPUs, and the launcher's plan for each kernel. */
#include "cli/job.h"
#include "graphtool/commands/commands.h"

#include <string.h>

typedef struct devices_command {
    common_options common;
    bool kernels;
} devices_command;

static const struct argp_option OPTIONS[] = {
    {"kernels", FLAG_IN(devices_command, kernels), NULL, 0,
     "Also list each kernel's registers, shared memory, chosen block and occupancy", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    devices_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->common;
        return 0;
    case ARGP_KEY_ARG:
        usage_error(state, "devices takes no argument; remove '%s'", argument);
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {COMMON_SECTION, {0}};

static const struct argp PARSER = {.options = OPTIONS,
                                   .parser = parse_option,
                                   .children = CHILDREN,
                                   .doc = "List the CPU and the GPUs.\v"
                                          "Example:\n  graphtool devices --kernels"};

static graph_status list_gpu(job *run, int32_t index, json_t *gpus) {
    graph_device_info gpu = {.size = sizeof gpu};
    TRY(graph_device_describe(run->context, index, &gpu));
    if (!run->options.json) {
        printf("cuda:%-3d %s, compute capability %d.%d, %d multiprocessors, %.1f GiB\n", index,
               gpu.name, gpu.capability_major, gpu.capability_minor, gpu.multiprocessors,
               (double)gpu.memory_bytes / (1 << 30));
    }
    json_t *entry = json_object();
    json_object_set_new(entry, "device", json_sprintf("cuda:%d", index));
    summary_text(entry, "name", gpu.name);
    json_object_set_new(entry, "capability",
                        json_sprintf("%d.%d", gpu.capability_major, gpu.capability_minor));
    summary_count(entry, "multiprocessors", gpu.multiprocessors);
    summary_count(entry, "memory_bytes", gpu.memory_bytes);
    summary_count(entry, "shared_bytes_per_block", gpu.shared_bytes_per_block);
    summary_count(entry, "registers_per_block", gpu.registers_per_block);
    json_array_append_new(gpus, entry);
    return GRAPH_OK;
}

static graph_status list_kernel(job *run, int32_t index, json_t *kernels) {
    graph_kernel_info kernel = {.size = sizeof kernel};
    TRY(graph_kernel_describe(run->context, index, &kernel));
    if (!run->options.json) {
        printf("%-32s %9d %8lld %7lld %9d %6d %8.0f%%\n", kernel.name, kernel.registers,
               (long long)kernel.shared_bytes, (long long)kernel.local_bytes, kernel.max_block,
               kernel.block, 100 * kernel.occupancy);
    }
    json_t *entry = json_object();
    summary_text(entry, "name", kernel.name);
    summary_count(entry, "registers", kernel.registers);
    summary_count(entry, "shared_bytes", kernel.shared_bytes);
    summary_count(entry, "local_bytes", kernel.local_bytes);
    summary_count(entry, "max_block", kernel.max_block);
    summary_count(entry, "block", kernel.block);
    summary_count(entry, "blocks_per_multiprocessor", kernel.blocks_per_multiprocessor);
    summary_real(entry, "occupancy", kernel.occupancy);
    json_array_append_new(kernels, entry);
    return GRAPH_OK;
}

static json_t *add_list(job *run, const char *key) {
    json_object_set_new(run->summary, key, json_array());
    return json_object_get(run->summary, key);
}

static graph_status list_kernels(job *run, const char *device) {
    json_t *kernels = add_list(run, "kernels");
    if (strcmp(device, "cpu") == 0) {
        if (!run->options.json) {
            puts("\nKernels are planned for a GPU, and no GPU is in use.");
        }
        return GRAPH_OK;
    }
    if (!run->options.json) {
        printf("\n%-32s %9s %8s %7s %9s %6s %9s\n", "kernel", "registers", "shared", "local",
               "max_block", "block", "occupancy");
    }
    for (int32_t index = 0; index < graph_kernel_count(); index++) {
        TRY(list_kernel(run, index, kernels));
    }
    return GRAPH_OK;
}

static graph_status list_devices(job *run, bool kernels) {
    TRY(graph_context_open(run->context));
    const char *device = graph_context_device(run->context);
    const char *note = graph_context_device_note(run->context);
    summary_text(run->summary, "device", device);
    summary_count(run->summary, "threads", graph_context_threads(run->context));
    if (!run->options.json) {
        printf("%-8s %d threads\n", "cpu", graph_context_threads(run->context));
    }
    int32_t count = 0;
    graph_status counted = graph_device_count(run->context, &count);
    TRY(counted == GRAPH_ERROR_DEVICE ? GRAPH_OK : counted);
    note = counted == GRAPH_OK ? note : graph_context_error(run->context);
    if (*note) {
        summary_text(run->summary, "device_note", note);
    }
    if (*note && !run->options.json) {
        printf("no GPU   %s\n", note);
    }
    json_t *gpus = add_list(run, "gpus");
    for (int32_t index = 0; index < count; index++) {
        TRY(list_gpu(run, index, gpus));
    }
    return kernels ? list_kernels(run, device) : GRAPH_OK;
}

int devices_main(int argc, char **argv) {
    devices_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    /* The list is printed as it is made, so the summary would only repeat it. */
    command.common.quiet = true;
    job run;
    graph_status status = job_begin(&run, &command.common);
    return job_end(&run, status == GRAPH_OK ? list_devices(&run, command.kernels) : status);
}
