/* The choice of a launch, with no GPU. */
#include "modelled_gpu.h"

#include <criterion/criterion.h>

static const kernel PLAIN = {.name = "plain", .threads_per_item = 1};

/* A block for each item, as large as can be, with 216 bytes of shared memory a thread. */
static const kernel LARGE = {.name = "large",
                             .threads_per_item = WHOLE_BLOCK,
                             .preferred_block = MAX_BLOCK_THREADS,
                             .shared_per_thread = 216};

static const kernel TILED = {
    .name = "tiled", .threads_per_item = WHOLE_BLOCK, .preferred_block = 512};

typedef struct plan_case {
    const kernel *subject;
    int capability;
    int registers;
    int64_t block_cap;
    int64_t shared_cap;
    int block; /* expected */
} plan_case;

static launch_plan choose(plan_case example) {
    modelled_gpu gpu = *modelled_gpu_find(example.capability);
    gpu.limits.block_cap = example.block_cap;
    gpu.limits.shared_cap = example.shared_cap;
    kernel_needs needs = {.registers = example.registers, .max_block = MAX_BLOCK_THREADS};
    launch_plan plan;
    cr_assert(plan_choose(example.subject, needs, &gpu.limits, modelled_occupancy, &gpu, &plan));
    return plan;
}

Test(plan, blocks_follow_registers_shared_memory_and_caps) {
    const plan_case cases[] = {
        {&PLAIN, 90, 32, 0, 0, 256},     /* every size fills the multiprocessor */
        {&PLAIN, 90, 32, 128, 0, 128},   /* capped */
        {&PLAIN, 90, 32, 1, 0, 32},      /* capped below the smallest */
        {&LARGE, 90, 32, 0, 0, 1024},    /* 216 KiB of 227 */
        {&LARGE, 90, 128, 0, 0, 512},    /* 65,536 registers / 128 */
        {&LARGE, 90, 255, 0, 0, 256},    /* 65,536 registers / 256 */
        {&LARGE, 86, 32, 0, 0, 448},     /* 99 KiB / 216 is 469 */
        {&LARGE, 75, 32, 0, 0, 288},     /* 64 KiB / 216 is 303 */
        {&LARGE, 90, 32, 0, 65536, 288}, /* the same by a cap */
        {&LARGE, 90, 32, 0, 100, 32},    /* capped below the smallest */
        {&TILED, 90, 64, 0, 0, 512},     /* the preferred block, though a larger one fits */
        {&TILED, 90, 200, 0, 0, 256},    /* each quarter of the registers holds two warps */
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        launch_plan plan = choose(cases[index]);
        cr_expect_eq(plan.block, cases[index].block, "case %zu chose %d", index, plan.block);
        cr_expect_eq(plan.dynamic_shared,
                     (int64_t)plan.block * cases[index].subject->shared_per_thread);
    }
}

Test(plan, a_kernel_that_cannot_fit_has_no_plan) {
    const modelled_gpu *gpu = modelled_gpu_find(75);
    kernel_needs needs = {.registers = 32, .max_block = 1024, .static_shared = 60000};
    launch_plan plan;
    cr_expect_not(plan_choose(&LARGE, needs, &gpu->limits, modelled_occupancy, gpu, &plan));
}

Test(plan, the_grid_covers_small_work_and_is_bounded_for_any) {
    const device_limits *limits = &modelled_gpu_find(90)->limits;
    launch_plan plan = choose((plan_case){.subject = &PLAIN, .capability = 90, .registers = 32});
    cr_expect_eq(plan_grid(&PLAIN, &plan, limits, 1), 1);
    cr_expect_eq(plan_grid(&PLAIN, &plan, limits, 257), 2);
    int64_t resident = (int64_t)132 * 2048 / 256;
    int64_t grid = plan_grid(&PLAIN, &plan, limits, (int64_t)1 << 50);
    cr_expect(grid >= resident && grid <= 8 * resident);
}

Test(plan, slower_devices_get_less_work_in_a_launch) {
    const device_speed h100 = {.float64_ratio = 2};
    cr_expect_eq(plan_launch_share(&h100, false), 1);
    cr_expect_eq(plan_launch_share(&h100, true), 1);
    const device_speed rtx_3090 = {.float64_ratio = 64};
    cr_expect_eq(plan_launch_share(&rtx_3090, false), 1);
    cr_expect_eq(plan_launch_share(&rtx_3090, true), 1.0 / 32);
    const device_speed with_display = {.float64_ratio = 64, .has_watchdog = true};
    cr_expect_eq(plan_launch_share(&with_display, true), 1.0 / 128);
    const device_speed debugged = {.float64_ratio = 2, .debug_kernels = true};
    cr_expect_eq(plan_launch_share(&debugged, false), 1.0 / 16);
}
