/* Rearranges a table's entries on the host, in their own value type.
 *
 * Each function changes a *view*, which is a copy of the table's struct. It never writes to the
 * arrays that the view came with: it points the view at new ones in `owner`, and frees the old ones
 * if they are there too. */
#ifndef GRAPH_SRC_IO_TABLE_TABLE_ENTRIES_H
#define GRAPH_SRC_IO_TABLE_TABLE_ENTRIES_H

#include "io/table/element.h"
#include "io/table/table_state.h"

/* For an entry, or a place in a dense table. */
static inline bool table_is_zero(const graph_table *table, int64_t place) {
    return element_real(&table->values, place) == 0 &&
           (!table->imaginary.data || element_real(&table->imaginary, place) == 0);
}

typedef enum entry_order {
    /* By row and column, with both halves of a symmetric table, which becomes general. */
    ORDER_BY_ROW,
    /* By the larger index, the smaller, and then the direction, so that a pair lies together. */
    ORDER_BY_PAIR
} entry_order;

/* Gives the view new arrays for `count` entries, with values of the types that it has, and leaves
 * the old ones in `old`, to be read and then freed. */
MUST_USE graph_status entries_renew(scope *owner, graph_table *view, int64_t count,
                                    graph_table *old);
void entries_free(scope *owner, const graph_table *old);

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

/* Gives a pattern values, which are int64 ones. */
MUST_USE graph_status table_give_ones(scope *owner, graph_table *view);

/* Keeps the first entries. */
void table_shorten(graph_table *view, int64_t entries);

typedef struct shown_entry {
    char text[2 * sizeof(excerpt) + sizeof "(, )"];
} shown_entry;

/* "(ROW, COLUMN)" in the table's ids, for a message. */
shown_entry table_show_entry(const graph_table *table, int64_t entry);

/* Fails for an entry whose stored_values overflow when they are summed. */
MUST_USE graph_status table_refuse_sum(graph_context *context, const graph_table *view,
                                       int64_t entry);

/* Lists a dense table's non-zeros by row, and leaves a sparse one as it is. */
MUST_USE graph_status table_make_sparse(scope *owner, graph_table *view);

enum {
    DROPPED = -1
};

/* Keeps the entries whose ends both have a place in `renumbered`, or with NULL, all but loops. */
MUST_USE graph_status table_filter(scope *owner, graph_table *view, const int32_t *renumbered);

/* Among distinct entries in the order of pairs: the next if it is the mirror, and else this one. */
static inline int64_t table_end_of_pair(const graph_table *table, int64_t entry) {
    return entry + (entry + 1 < table->entries &&
                    table->row_indices[entry + 1] == table->col_indices[entry] &&
                    table->col_indices[entry + 1] == table->row_indices[entry]);
}

/* Sorts a sparse table stably, into new arrays. */
MUST_USE graph_status table_sort(scope *owner, graph_table *view, entry_order order);

/* For a table that table_sort has just made: sums repeats, or counts each once, as the table says.
 * Values get a wider type only if a sum needs it. */
MUST_USE graph_status table_merge_repeats(scope *owner, graph_table *view);

/* Makes it sparse and general, sorted by row and column, with no repeats. */
MUST_USE graph_status table_make_canonical(scope *owner, graph_table *view);

/* Merges a sparse table's repeats, and keeps its symmetry. */
MUST_USE graph_status table_make_distinct(scope *owner, graph_table *view);

MUST_USE graph_status table_transpose(scope *owner, graph_table *view);

/* Gives the view the labels of another table with as many rows; NULL changes nothing. */
MUST_USE graph_status table_set_labels(graph_context *context, graph_table *view,
                                       const graph_table *labelled);

/* Fails unless it is square; `need` is what needs that, such as "a graph". */
MUST_USE graph_status table_check_square(graph_context *context, const graph_table *table,
                                         const char *need);

#endif
