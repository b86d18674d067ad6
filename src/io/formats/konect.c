/* What the first line of a KONECT file means for the entries that were read from it. */
#include "io/detect/layout.h"
#include "io/formats/formats.h"
#include "io/table/table_entries.h"

static graph_status apply_removals(reading *job) {
    graph_table *table = job->table;
    TRY(table_make_distinct(job->keep, table));
    int64_t kept = 0;
    for (int64_t entry = 0; entry < table->entries; entry++) {
        if (element_real(&table->values, entry) > 0) {
            table->row_indices[kept] = table->row_indices[entry];
            table->col_indices[kept++] = table->col_indices[entry];
        }
    }
    table_shorten(table, kept);
    table_drop_values(job->keep, table);
    return GRAPH_OK;
}

graph_status konect_apply(reading *job) {
    const konect_mark *mark = &job->layout->konect;
    graph_table *table = job->table;
    if (mark->undirected && !table->cols_apart) {
        table_fold(table);
    }
    if (mark->dynamic && table->values.data) {
        return apply_removals(job);
    }
    table->repeats_sum = !mark->unweighted && !reading_wants_weights(job, "none");
    return GRAPH_OK;
}
