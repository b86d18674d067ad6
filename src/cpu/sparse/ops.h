/* What the CPU's files of this topic share. graph/sparse/ops.h says what each operation does. */
#pragma once

#include "cpu/runtime/loops.h"
#include "graph/sparse/ops.h"

graph_status cpu_assemble(scope *scratch, scope *keep, const coo_view *entries, assembly how,
                          csr_view *out);
