/* What the GPU's files of this topic share. graph/sparse/ops.h says what each operation does. */
#pragma once

#include "cuda/runtime/launch.h"
#include "graph/sparse/ops.h"

graph_status cuda_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                           csr_view *out);
graph_status cuda_transpose(scope *scratch, scope *keep, const csr_view *matrix, csr_view *out);
