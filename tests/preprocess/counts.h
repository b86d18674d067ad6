/* Made-up counts, in which row r is of the group r modulo GROUPS. */
#pragma once

#include "neighbors/forms.h"

enum {
    GROUPS = 3
};

/* Float64 cells, about half of them 0. Column c below 4 * GROUPS is high in the group c modulo
 * GROUPS, and the last column is empty. The caller frees `data`. */
graph_array grouped_counts(int64_t rows, int64_t cols);
