/* The totals of a table's entries as they are listed, and of the mirrors that a symmetry implies.
 */
#ifndef GRAPH_SRC_IO_TABLE_TABLE_TOTALS_H
#define GRAPH_SRC_IO_TABLE_TABLE_TOTALS_H

#include "io/table/table_state.h"

typedef struct value_totals {
    int64_t entries;
    int64_t nonzeros;
    double sum; /* of the real parts, as are the least and the greatest */
    double absolute;
    double imaginary;
    double least; /* infinite if there are no entries */
    double greatest;
} value_totals;

value_totals table_totals(graph_context *context, const graph_table *table);

#endif
