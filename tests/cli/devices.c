#include "cli/process.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

Test(cli_devices, says_so_when_there_is_no_gpu, .fini = scratch_remove) {
    cr_assert_eq(setenv("CUDA_VISIBLE_DEVICES", "", 1), 0);
    outcome result = GRAPHTOOL("devices", "--kernels", "--threads", "3");
    assert_outcome(result, 0, "");
    cr_assert(strstr(result.out, "3 threads\nno GPU"), "%s", result.out);
    result = GRAPHTOOL("devices", "--kernels", "--json", "--threads", "3");
    cr_assert_eq(summary_number(result, "threads"), 3);
    cr_assert(strstr(result.out, "\"gpus\": [], \"kernels\": []"), "%s", result.out);
    assert_outcome(GRAPHTOOL("devices", "--device", "cuda"), 1, "graphtool: ");
}

/* The GPU is opened on another thread, whose failure cancels the reading. */
Test(cli_devices, a_missing_gpu_is_the_error_whatever_the_input, .fini = scratch_remove) {
    cr_assert_eq(setenv("CUDA_VISIBLE_DEVICES", "", 1), 0);
    const char *inputs[] = {write_text("good.txt", "1 2\n2 3\n"), scratch_path("absent.txt")};
    for (size_t at = 0; at < sizeof inputs / sizeof *inputs; at++) {
        assert_outcome(GRAPHTOOL("louvain", inputs[at], "--device", "cuda"), 1, "the device cpu");
    }
}

Test(cli_devices_cuda, lists_a_plan_for_each_kernel, .fini = scratch_remove) {
    close_context(open_context("cuda"));
    outcome result = GRAPHTOOL("devices", "--kernels", "--json");
    assert_outcome(result, 0, "");
    json_t *summary = json_loads(result.out, 0, NULL);
    const json_t *kernels = json_object_get(summary, "kernels");
    cr_assert_gt(json_array_size(json_object_get(summary, "gpus")), 0);
    cr_assert_eq(json_array_size(kernels), (size_t)graph_kernel_count());
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        json_int_t block = json_integer_value(json_object_get(kernel, "block"));
        cr_assert(block > 0 && block <= json_integer_value(json_object_get(kernel, "max_block")));
        cr_assert_gt(json_number_value(json_object_get(kernel, "occupancy")), 0);
    }
    json_decref(summary);
}
