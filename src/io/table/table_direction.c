/* What a table's entries show of the direction of its edges. */
#include "io/table/table_entries.h"

static int64_t position_key(int32_t row, int32_t col) {
    return (int64_t)row << 32 | col;
}

static int64_t entry_key(const graph_table *table, int64_t entry) {
    return position_key(table->row_indices[entry], table->col_indices[entry]);
}

bool table_is_sorted(const graph_table *table) {
    for (int64_t entry = 1; entry < table->entries; entry++) {
        if (entry_key(table, entry) < entry_key(table, entry - 1)) {
            return false;
        }
    }
    return true;
}

int64_t table_find_entry(const graph_table *table, int32_t row, int32_t col) {
    int64_t key = position_key(row, col);
    int64_t low = 0;
    for (int64_t high = table->entries; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (entry_key(table, middle) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool has_entry(const graph_table *table, int32_t row, int32_t col) {
    int64_t entry = table_find_entry(table, row, col);
    return entry < table->entries && entry_key(table, entry) == position_key(row, col);
}

/* Only the entries on the emptier side of the diagonal are looked up. An undirected graph that is
 * listed once usually has none there. */
graph_status table_row_offsets(scope *owner, const graph_table *table, graph_array *offsets) {
    int64_t *starts = NULL;
    TRY(NEW_HOST(owner, &starts, table->rows + 1));
#pragma omp parallel for num_threads(context_threads(owner->context, table->entries))
    for (int64_t row = 0; row <= table->rows; row++) {
        starts[row] = table_find_entry(table, (int32_t)row, 0);
    }
    *offsets = graph_array_vector(starts, table->rows + 1, GRAPH_INT64, GRAPH_HOST);
    return GRAPH_OK;
}

bool table_lists_one_way(const graph_table *table) {
    int64_t above = 0;
    int64_t below = 0;
    for (int64_t entry = 0; entry < table->entries; entry++) {
        above += table->row_indices[entry] < table->col_indices[entry];
        below += table->row_indices[entry] > table->col_indices[entry];
    }
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t row = table->row_indices[entry];
        int32_t col = table->col_indices[entry];
        if ((above < below ? row < col : row > col) && has_entry(table, col, row)) {
            return false;
        }
    }
    return above + below > 0;
}

void table_fold(graph_table *table) {
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t row = table->row_indices[entry];
        if (row < table->col_indices[entry]) {
            table->row_indices[entry] = table->col_indices[entry];
            table->col_indices[entry] = row;
        }
    }
    table->symmetry = GRAPH_SYMMETRIC;
}

/* Whether a canonical table lists some pair both ways, with two different values. */
static bool has_unequal_pair(const graph_table *table) {
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t row = table->row_indices[entry];
        int32_t col = table->col_indices[entry];
        if (row < col && has_entry(table, col, row) &&
            element_real(&table->values, table_find_entry(table, col, row)) !=
                element_real(&table->values, entry)) {
            return true;
        }
    }
    return false;
}

graph_status table_list_pairs_once(scope *owner, graph_table *view) {
    if (view->holds_distances) {
        return table_symmetrize(owner, view, GRAPH_MERGE_MIN);
    }
    /* A path would have taken the smaller of two values, which the merge does not keep. */
    view->lost_lengths |= has_unequal_pair(view);
    return table_symmetrize(owner, view, graph_table_merge_rule(view));
}
