/* Reads ptxas's report on standard input, and checks that each of the library's kernels has a plan
 * on the modelled GPU of the given compute capability.
 *
 *     nvcc -G -arch=sm_75 -Xptxas=-v ... 2>&1 | check_resources 75
 */
#include "modelled_gpu.h"

#include <graph/device.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static kernel_needs reported[MAX_KERNELS];

/* The kernel that a line such as "Compiling entry function 'NAME' for 'sm_75'" names. */
static kernel_needs *find_kernel(const char *line, int capability) {
    for (int index = 0; kernel_at(index); index++) {
        char wanted[256];
        snprintf(wanted, sizeof wanted, "'kernel_%s' for 'sm_%d'", kernel_at(index)->name,
                 capability);
        if (strstr(line, wanted)) {
            return &reported[index];
        }
    }
    return NULL;
}

/* The number that stands before `unit`, or 0. */
static long number_before(const char *line, const char *unit) {
    const char *at = strstr(line, unit);
    while (at && at > line && at[-1] != ' ') {
        at--;
    }
    return at ? strtol(at, NULL, 10) : 0;
}

static void read_report(int capability) {
    kernel_needs *current = NULL;
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "Compiling entry function")) {
            current = find_kernel(line, capability);
        } else if (current && strstr(line, " registers")) {
            /* The occupancy calculator refuses the blocks that have too many registers. */
            *current = (kernel_needs){.registers = (int)number_before(line, " registers"),
                                      .max_block = MAX_BLOCK_THREADS,
                                      .static_shared = number_before(line, " bytes smem")};
            current = NULL;
        }
    }
}

int main(int argc, char **argv) {
    const modelled_gpu *gpu = argc == 2 ? modelled_gpu_find((int)strtol(argv[1], NULL, 10)) : NULL;
    if (!gpu) {
        fputs("usage: check_resources 75|86|90 <REPORT\n", stderr);
        return 2;
    }
    read_report(gpu->capability);
    int failures = 0;
    int most_registers = 0;
    for (int index = 0; kernel_at(index); index++) {
        launch_plan plan;
        if (!plan_choose(kernel_at(index), reported[index], &gpu->limits, modelled_occupancy, gpu,
                         &plan) ||
            plan.needs.registers == 0) {
            printf("sm_%d: %s is not in the report, or has no plan\n", gpu->capability,
                   kernel_at(index)->name);
            failures++;
        } else if (plan.needs.registers > most_registers) {
            most_registers = plan.needs.registers;
        }
    }
    printf("sm_%d: %d of %d kernels have a plan; the most registers are %d\n", gpu->capability,
           graph_kernel_count() - failures, graph_kernel_count(), most_registers);
    return failures > 0;
}
