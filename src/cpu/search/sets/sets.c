/* The CPU's table of operations on rows that are sets. */
#include "cpu/search/sets/sets.h"

SETS_STEPS(CPU_STEP)
SETS_REDUCTIONS(CPU_REDUCTION)

const sets_ops cpu_sets_ops = {.shape = {CPU_STRIP_ROWS, CPU_STRIP_ROWS},
                               .filter_bitmaps = cpu_filter_bitmaps,
                               .compare_partners = cpu_compare_partners,
                               SETS_RULES(STEP_ENTRY)};
