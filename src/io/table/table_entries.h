/* Operations on a table's entries, on the host and in their own value type.
 *
 * Those that change a table take a *view*, which is a copy of the table's struct. They never write
 * to the arrays that the view came with. They point the view at new arrays in `owner`, and free the
 * old ones if `owner` holds them. A *pattern* is a sparse table without values, and a *general*
 * table is one that lists both halves of any symmetry. */
#pragma once

#include "io/table/element.h"
#include "io/table/table_state.h"

/* `place` is an entry of a sparse table, or the offset of an element in a dense one. */
static inline bool table_is_zero(const graph_table *table, int64_t place) {
    return element_real(&table->values, place) == 0 &&
           (!table->imaginary.data || element_real(&table->imaginary, place) == 0);
}

/* Whether a sparse table's entry joins its ends. A weight of 0 does not, but a distance of 0 does.
 */
static inline bool table_is_edge(const graph_table *table, int64_t entry) {
    return table->holds_distances || !table_is_zero(table, entry);
}

/* Whether entry `second` exists and has the row and column of entry `first`. */
static inline bool table_same_position(const graph_table *table, int64_t first, int64_t second) {
    return second < table->entries && table->row_indices[first] == table->row_indices[second] &&
           table->col_indices[first] == table->col_indices[second];
}

/* For distinct entries in ORDER_BY_PAIR, gives the next if it is the mirror, and else `entry`. */
static inline int64_t table_end_of_pair(const graph_table *table, int64_t entry) {
    return entry + (entry + 1 < table->entries &&
                    table->row_indices[entry + 1] == table->col_indices[entry] &&
                    table->col_indices[entry + 1] == table->row_indices[entry]);
}

/* Copies the value at a place in `from`, which may be dense, to an entry of `to`. */
static inline void entries_copy_value(const graph_table *to, int64_t entry, const graph_table *from,
                                      int64_t place) {
    if (from->values.data) {
        element_copy(to->values.data, entry, from->values.data, place, element_size(&from->values));
    }
    if (from->imaginary.data) {
        element_copy(to->imaginary.data, entry, from->imaginary.data, place,
                     element_size(&from->imaginary));
    }
}

/* Gives the view new arrays for `count` entries. The caller reads `old`, and then frees it. */
MUST_USE graph_status entries_renew(scope *owner, graph_table *view, int64_t count,
                                    graph_table *old);
void entries_free(scope *owner, const graph_table *old);

/* Gives each entry of a pattern the int64 value 1. */
MUST_USE graph_status table_give_ones(scope *owner, graph_table *view);
void table_drop_values(scope *owner, graph_table *view);
void table_shorten(graph_table *view, int64_t entries);

typedef struct shown_entry {
    char text[2 * sizeof(excerpt) + sizeof "(, )"];
} shown_entry;

/* Formats "(ROW, COLUMN)" with the table's ids, for a message. */
shown_entry table_show_entry(const graph_table *table, int64_t entry);

/* Lists a dense table's non-zeros by row, and leaves a sparse one as it is. */
MUST_USE graph_status table_make_sparse(scope *owner, graph_table *view);

enum {
    DROPPED = -1
};

/* Which entries table_filter keeps, and how it renumbers them. All zeros keep everything. */
typedef struct entry_filter {
    const int32_t *row_places; /* each row's new index, or DROPPED */
    const int32_t *col_places;
    const row_range *shard; /* keeps these rows, and counts them from 0 */
    bool drops_loops;
    bool drops_zeros;
} entry_filter;

MUST_USE graph_status table_filter(scope *owner, graph_table *view, entry_filter filter);

/* Gives the view the labels of another table with as many rows; NULL changes nothing. */
MUST_USE graph_status table_set_labels(graph_context *context, graph_table *view,
                                       const graph_table *labelled);

/* Fails unless the table is square. The message says that `need`, such as "a graph", needs that. */
MUST_USE graph_status table_check_square(graph_context *context, const graph_table *table,
                                         const char *need);

typedef enum entry_order {
    ORDER_BY_ROW, /* by row and column, with both halves of a symmetric table written out */
    ORDER_BY_PAIR /* by the larger index and the smaller, so that (i, j) lies beside (j, i) */
} entry_order;

/* Sorts a sparse table stably, into new arrays. */
MUST_USE graph_status table_sort(scope *owner, graph_table *view, entry_order order);

/* Writes out both halves of a sparse symmetric table, and leaves any other as it is. */
MUST_USE graph_status table_make_general(scope *owner, graph_table *view);

/* Sums the duplicates of a table that table_sort has just made, in place. A pattern's count once,
 * unless it has `repeats_sum`, and of a graph's distances the least is kept. Values get a wider
 * type only if a sum needs it. */
MUST_USE graph_status table_merge_repeats(scope *owner, graph_table *view);

/* Reports that the sum of the values at an entry's position overflows. */
MUST_USE graph_status table_refuse_sum(graph_context *context, const graph_table *view,
                                       int64_t entry);

/* Makes the table sparse and general, sorted by row and column, with no duplicates. */
MUST_USE graph_status table_make_canonical(scope *owner, graph_table *view);

/* Whether a sparse table's entries are in order of row and column. They may have duplicates. */
bool table_is_sorted(const graph_table *table);

/* Where an entry is in a sorted table, or where it would go. */
int64_t table_find_entry(const graph_table *table, int32_t row, int32_t col);

/* Makes the int64 offsets of a sorted table's rows, as a CSR has them. */
MUST_USE graph_status table_row_offsets(scope *owner, const graph_table *table,
                                        graph_array *offsets);

/* Whether a square table that is sorted has entries off its diagonal, and none with a mirror. Such
 * a list could be of directed edges or of undirected ones. */
bool table_lists_one_way(const graph_table *table);

/* Merges the two directions of each pair in a canonical view, as an undirected network does. */
MUST_USE graph_status table_list_pairs_once(scope *owner, graph_table *view);

/* Moves each entry of a sparse table below the diagonal, in place, and marks it symmetric. */
void table_fold(graph_table *table);

/* Makes a square sparse table symmetric, with the two directions of each pair merged. */
MUST_USE graph_status table_symmetrize(scope *owner, graph_table *view, graph_merge merge);

/* Merges a sparse table's duplicates, and keeps its symmetry. */
MUST_USE graph_status table_make_distinct(scope *owner, graph_table *view);

MUST_USE graph_status table_transpose(scope *owner, graph_table *view);

/* Moves each column to its place among `cols`, or drops it if that is DROPPED. In a dense table
 * every place must be filled. The caller updates the columns' ids. */
MUST_USE graph_status table_move_columns(scope *owner, graph_table *view, const int32_t *places,
                                         int64_t cols);

/* Reorders and names the columns as those of `like`, if not NULL. See graph/columns.h. */
MUST_USE graph_status table_align_columns(scope *owner, scope *scratch, graph_table *view,
                                          const graph_table *like);

/* Gives a general table these ids, and renumbers its entries in place so that each keeps its two
 * ids. Unless `col_ids` is `given`, the columns are the rows. A missing id is GRAPH_ERROR_DATA. */
MUST_USE graph_status table_place_entries(scope *scratch, graph_table *table, id_list ids,
                                          id_list col_ids);

/* Whether the columns have the ids of the rows, but in another order. */
MUST_USE graph_status table_has_shuffled_columns(scope *scratch, const graph_table *table,
                                                 bool *shuffled);

/* If a square sparse view has far more vertices than entries, keeps only vertex 0 and those with an
 * entry, so that memory follows the file's size. `positions` gets their old indices. */
MUST_USE graph_status table_drop_unused(scope *owner, graph_table *view, id_list *positions);

typedef struct components {
    int32_t *root; /* for each vertex, the smallest vertex in its component */
    int64_t count;
    int32_t largest; /* the root of the largest component; in a tie, the smallest such root */
    int64_t largest_size;
} components;

/* Finds the connected components of a square sparse table. Zeros join nothing. */
MUST_USE graph_status table_find_components(scope *owner, const graph_table *table,
                                            components *found);

typedef struct value_totals {
    int64_t entries;
    int64_t nonzeros;
    double sum; /* of the real parts, as are the least and the greatest */
    double absolute;
    double imaginary;
    double least; /* infinite if there are no entries */
    double greatest;
} value_totals;

/* Totals the entries as they are listed, with the mirror entries that a symmetry implies. */
value_totals table_totals(graph_context *context, const graph_table *table);
