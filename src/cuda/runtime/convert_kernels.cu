/* Copies an array to another type or layout on the GPU. */
#include "cuda/runtime/convert.h"
#include "cuda/runtime/grid.cuh"
#include "graph/runtime/rules/convert.h"

KERNEL(convert, convert_args) {
    find_first(args.misfit, args.from.rows * args.from.cols,
               [&](int64_t at) { return !convert_element(&args.from, &args.to, at); });
}
