/* The steps of deferred refinement and of lookups. runtime/rules/step.h says what a step is. */
#pragma once

#include "graph/runtime/rules/step.h"
#include "graph/search/rules/ivf/lookup.h"

#define IVF_STEPS(X)                                                                               \
    X(open_limit, dense_stage, ENTRY_WORK)                                                         \
    X(emit_estimated_rows, probe_stage, ROW_WORK)                                                  \
    X(check_guess, dense_stage, ENTRY_WORK)                                                        \
    X(guess_from_maximum, lookup_job, ENTRY_WORK)                                                  \
    X(emit_scanned_rows, lookup_job, ENTRY_WORK)                                                   \
    X(list_kept_key, lookup_job, ENTRY_WORK)
