/* Cuts a table that has been read down to one shard of its rows. */
#include "io/read/reading.h"
#include "io/table/table_entries.h"

row_range reading_shard(const reading *job, int64_t rows) {
    int64_t shares = max64(1, job->options.shares);
    int64_t first = rows * job->options.share / shares;
    return (row_range){first, rows * (job->options.share + 1) / shares - first};
}

static graph_status cut_array(scope *keep, row_range shard, graph_array *array) {
    /* The .npy reader has loaded only the shard in the first place. */
    if (!array->data || array->rows == shard.count) {
        return GRAPH_OK;
    }
    graph_array all = *array;
    size_t size = element_size(&all);
    *array = graph_array_matrix(NULL, shard.count, all.cols, all.type, GRAPH_HOST);
    TRY(scope_new_host(keep, &array->data, shard.count * all.cols, size));
    for (int64_t row = 0; row < shard.count; row++) {
        for (int64_t col = 0; col < all.cols; col++) {
            element_copy(array->data, row * all.cols + col, all.data,
                         element_place(&all, shard.first + row, col), size);
        }
    }
    scope_free(keep, all.data);
    return context_poll(keep->context);
}

/* The shard's ids and labels point into those of all rows. */
static graph_status cut_names(scope *keep, row_range shard, graph_table *table) {
    TRY(NEW_HOST(keep, &table->whole, 1));
    *table->whole = (graph_table){
        .format = "names", .rows = table->rows, .ids = table->ids, .attributes = table->attributes};
    memcpy(table->whole->name, table->name, sizeof table->name);
    table->col_ids = table_col_ids(table);
    table->base = table->col_ids.given ? table->base : table->col_ids.first;
    table->origin = NULL;
    table->cols_apart = "this is only a share of its rows";
    table->first_row = shard.first;
    id_list *ids = &table->ids;
    table->rows = ids->count = shard.count;
    ids->first += shard.first;
    ids->numbers = ids->numbers ? ids->numbers + shard.first : NULL;
    ids->offsets = ids->offsets ? ids->offsets + shard.first : NULL;
    table->labels = table->labels ? table->labels + shard.first : NULL;
    table->attributes = NULL;
    return GRAPH_OK;
}

graph_status reading_keep_shard(reading *job) {
    graph_table *table = job->table;
    row_range shard = reading_shard(job, table->rows);
    if (table->dense) {
        TRY(cut_array(job->keep, shard, &table->values));
        TRY(cut_array(job->keep, shard, &table->imaginary));
        table->entries = shard.count * table->cols;
        table->symmetry = GRAPH_GENERAL;
    } else {
        TRY(table_make_general(job->keep, table));
        TRY(table_filter(job->keep, table, (entry_filter){.shard = &shard}));
    }
    return cut_names(job->keep, shard, table);
}
