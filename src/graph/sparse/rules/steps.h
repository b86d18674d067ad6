/* The steps of this topic. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/sparse/rules/precision.h"
#include "graph/sparse/rules/spmv.h"

#define SPARSE_STEPS(X)                                                                            \
    X(survey_precision, precision_job, ROW_WORK)                                                   \
    X(find_hub_tile, spmv, ROW_WORK)
