#include "cuda/runtime/plan.h"

#include "graph/runtime/rules/rule.h"

#include <stdlib.h>

enum {
    /* Among blocks of equal occupancy, the one nearest this size wins. It is small enough to spread
     * little work over the multiprocessors, and eight warps still share its set-up. */
    USUAL_BLOCK = 256,
    /* A grid has at most this many times the resident blocks, which balances uneven work. */
    WAVES = 2
};

static int64_t shared_bytes(const launch_plan *plan) {
    return plan->needs.static_shared + plan->dynamic_shared;
}

static int64_t dynamic_shared(const kernel *subject, const kernel_needs *needs,
                              const device_limits *limits, int block) {
    if (subject->shared_per_thread != ALL_SHARED) {
        return (int64_t)block * subject->shared_per_thread;
    }
    int64_t cap = limits->shared_cap > 0 ? limits->shared_cap : INT64_MAX;
    return max64(0, min64(cap, limits->shared_per_block) - needs->static_shared);
}

static bool within_caps(const launch_plan *plan, const device_limits *limits) {
    return (limits->block_cap == 0 || plan->block <= limits->block_cap) &&
           (limits->shared_cap == 0 || shared_bytes(plan) <= limits->shared_cap);
}

static int preference(const kernel *subject, const launch_plan *plan) {
    return plan->block <= subject->preferred_block ? plan->block : 0;
}

static bool is_better(const kernel *subject, const device_limits *limits, const launch_plan *a,
                      const launch_plan *b) {
    if (within_caps(a, limits) != within_caps(b, limits)) {
        return within_caps(a, limits);
    }
    if (!within_caps(a, limits)) {
        return a->block < b->block;
    }
    if (preference(subject, a) != preference(subject, b)) {
        return preference(subject, a) > preference(subject, b);
    }
    if (a->block * a->resident_blocks != b->block * b->resident_blocks) {
        return a->block * a->resident_blocks > b->block * b->resident_blocks;
    }
    return abs(a->block - USUAL_BLOCK) < abs(b->block - USUAL_BLOCK);
}

bool plan_choose(const kernel *subject, kernel_needs needs, const device_limits *limits,
                 occupancy_function *occupancy, const void *user, launch_plan *plan) {
    bool found = false;
    for (int block = WARP_THREADS; block <= needs.max_block; block += WARP_THREADS) {
        launch_plan candidate = {.block = block,
                                 .dynamic_shared = dynamic_shared(subject, &needs, limits, block),
                                 .needs = needs};
        if (shared_bytes(&candidate) > limits->shared_per_block) {
            continue;
        }
        candidate.resident_blocks = occupancy(user, &candidate);
        if (candidate.resident_blocks > 0 &&
            (!found || is_better(subject, limits, &candidate, plan))) {
            *plan = candidate;
            found = true;
        }
    }
    return found;
}

int64_t plan_grid(const kernel *subject, const launch_plan *plan, const device_limits *limits,
                  int64_t items) {
    int per_block =
        subject->threads_per_item == WHOLE_BLOCK ? 1 : plan->block / subject->threads_per_item;
    return min64(divide_up(items, per_block),
                 (int64_t)WAVES * plan->resident_blocks * limits->multiprocessors);
}

double plan_launch_share(const device_speed *speed, bool is_float64) {
    enum {
        H100_FLOAT64_RATIO = 2,
        DEBUG_SLOWDOWN = 16,
        /* A display also freezes while a launch runs. */
        WATCHDOG_MARGIN = 4
    };
    double slowdown = speed->debug_kernels ? DEBUG_SLOWDOWN : 1;
    slowdown *= speed->has_watchdog ? WATCHDOG_MARGIN : 1;
    if (is_float64 && speed->float64_ratio > H100_FLOAT64_RATIO) {
        slowdown *= (double)speed->float64_ratio / H100_FLOAT64_RATIO;
    }
    return 1 / slowdown;
}
