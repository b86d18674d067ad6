/* The product filter of a mirrored stage, for the widths whose queries stay in registers. */
#include "cuda/search/mirror.cuh"

template <int STEPS>
DEVICE void filter_mirrored(const product_args &args) {
    filter_panels<STEPS, mirrored_queries, mirrored_test>(args);
}

NARROW_KERNELS(filter_mirrored, product_args)
