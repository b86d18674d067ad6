/* Totals the values in a fixed number of parts, so that the sums do not depend on the threads. */
#include "io/table/table_entries.h"

#include <math.h>

enum {
    PARTS = 256
};

static const value_totals NOTHING = {.least = INFINITY, .greatest = -INFINITY};

static inline void add_value(value_totals *totals, double real, double imaginary) {
    totals->entries++;
    totals->nonzeros += real != 0 || imaginary != 0;
    totals->sum += real;
    totals->absolute += imaginary == 0 ? fabs(real) : hypot(real, imaginary);
    totals->imaginary += imaginary;
    totals->least = real < totals->least ? real : totals->least;
    totals->greatest = real > totals->greatest ? real : totals->greatest;
}

static value_totals total_part(const graph_table *table, int64_t first, int64_t last) {
    value_totals totals = NOTHING;
    bool is_half = !table->dense && table->symmetry != GRAPH_GENERAL;
    for (int64_t at = first; at < last; at++) {
        double real = element_real(&table->values, at);
        double imaginary = table->imaginary.data ? element_real(&table->imaginary, at) : 0;
        add_value(&totals, real, imaginary);
        if (is_half && table->row_indices[at] != table->col_indices[at]) {
            add_value(&totals, table->symmetry == GRAPH_SKEW_SYMMETRIC ? -real : real,
                      table->symmetry == GRAPH_SYMMETRIC ? imaginary : -imaginary);
        }
    }
    return totals;
}

value_totals table_totals(graph_context *context, const graph_table *table) {
    value_totals parts[PARTS];
    int64_t part_size = divide_up(table->entries, PARTS);
#pragma omp parallel for num_threads(context_threads(context, table->entries))
    for (int part = 0; part < PARTS; part++) {
        parts[part] =
            total_part(table, part * part_size, min64((part + 1) * part_size, table->entries));
    }
    value_totals all = NOTHING;
    for (int part = 0; part < PARTS; part++) {
        all.entries += parts[part].entries;
        all.nonzeros += parts[part].nonzeros;
        all.sum += parts[part].sum;
        all.absolute += parts[part].absolute;
        all.imaginary += parts[part].imaginary;
        all.least = fmin(all.least, parts[part].least);
        all.greatest = fmax(all.greatest, parts[part].greatest);
    }
    return all;
}
