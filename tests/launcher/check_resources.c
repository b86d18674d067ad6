/* Reads cuobjdump's report of one architecture on standard input, and checks each kernel on the
 * modelled GPU of that compute capability. Our kernels must have a launch plan. CUB chooses its own
 * blocks, so each of its kernels must fit in the block that it was compiled for.
 *
 *     cuobjdump -arch sm_75 -res-usage -elf libgraph.so | check_resources 75
 */
#include "modelled_gpu.h"

#include <graph/device.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_BYTES = 1024,
    /* CUB's few kernels without launch bounds have at most a thread for each 8-bit digit. */
    CUB_UNBOUNDED_BLOCK = 256
};

typedef struct compiled_kernel {
    char symbol[NAME_BYTES];
    kernel_needs needs; /* max_block is 0 if the kernel has no launch bounds */
} compiled_kernel;

static compiled_kernel reported[2 * MAX_KERNELS];
static int reported_count;

/* The entry for a symbol, which is added if it is new. */
static compiled_kernel *entry_of(const char *symbol) {
    for (int index = 0; index < reported_count; index++) {
        if (strcmp(reported[index].symbol, symbol) == 0) {
            return &reported[index];
        }
    }
    if (reported_count == 2 * MAX_KERNELS) {
        fputs("check_resources: the report has too many kernels\n", stderr);
        exit(1);
    }
    snprintf(reported[reported_count].symbol, NAME_BYTES, "%s", symbol);
    return &reported[reported_count++];
}

static long number_after(const char *line, const char *label) {
    const char *at = strstr(line, label);
    return at ? strtol(at + strlen(label), NULL, 0) : 0;
}

/* "Function SYMBOL:" is followed by the resources, and the section ".nv.info.SYMBOL" has the launch
 * bounds. With -G, device functions are listed too, but only a kernel has arguments in bank 0. */
static void read_report(void) {
    char symbol[NAME_BYTES] = "";
    bool in_bounds = false;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        if (sscanf(line, " Function %1023[^:]", symbol) == 1 ||
            sscanf(line, ".nv.info.%1023s", symbol) == 1) {
            continue;
        }
        if (strstr(line, " REG:") && strstr(line, "CONSTANT[0]:")) {
            entry_of(symbol)->needs.registers = (int)number_after(line, "REG:");
            entry_of(symbol)->needs.static_shared = number_after(line, "SHARED:");
        } else if (strstr(line, "Attribute:")) {
            in_bounds = strstr(line, "EIATTR_MAX_THREADS") != NULL;
        } else if (in_bounds && strstr(line, "Value:")) {
            entry_of(symbol)->needs.max_block = (int)number_after(line, "Value:");
        }
    }
    free(line);
}

static bool has_plan(const modelled_gpu *gpu, const kernel *subject) {
    char symbol[NAME_BYTES];
    snprintf(symbol, sizeof symbol, "kernel_%s", subject->name);
    kernel_needs needs = entry_of(symbol)->needs;
    /* The occupancy calculator refuses the blocks that have too many registers. */
    needs.max_block = MAX_BLOCK_THREADS;
    launch_plan plan;
    return needs.registers > 0 &&
           plan_choose(subject, needs, &gpu->limits, modelled_occupancy, gpu, &plan);
}

static bool fits_its_block(const modelled_gpu *gpu, kernel_needs needs) {
    needs.max_block = needs.max_block > 0 ? needs.max_block : CUB_UNBOUNDED_BLOCK;
    launch_plan plan = {.block = needs.max_block, .needs = needs};
    return needs.registers > 0 && modelled_occupancy(gpu, &plan) > 0;
}

int main(int argc, char **argv) {
    const modelled_gpu *gpu = argc == 2 ? modelled_gpu_find((int)strtol(argv[1], NULL, 10)) : NULL;
    if (!gpu) {
        fputs("usage: check_resources 75|80|86|89|90|120 <REPORT\n", stderr);
        return 2;
    }
    read_report();
    int planned = 0;
    for (int index = 0; kernel_at(index); index++) {
        if (has_plan(gpu, kernel_at(index))) {
            planned++;
        } else {
            printf("%s is not in the report, or has no plan\n", kernel_at(index)->name);
        }
    }
    int cub_count = 0;
    int cub_fitting = 0;
    for (int index = 0; index < reported_count; index++) {
        if (strncmp(reported[index].symbol, "_ZN3cub", strlen("_ZN3cub")) != 0) {
            continue;
        }
        cub_count++;
        if (fits_its_block(gpu, reported[index].needs)) {
            cub_fitting++;
        } else {
            printf("%s does not fit its block\n", reported[index].symbol);
        }
    }
    printf("sm_%d: %d of our %d kernels have a plan, and %d of CUB's %d fit\n", gpu->capability,
           planned, graph_kernel_count(), cub_fitting, cub_count);
    return planned < graph_kernel_count() || cub_fitting < cub_count || cub_count == 0;
}
