#include "io/read/read_part.h"

#include "io/table/table_entries.h"

graph_status reading_check_same_file(const reading *job, const graph_team *team) {
    span head = source_head(&job->source);
    if (job->source.size == 0 && span_length(head) > 0) {
        return FAIL(job->scratch->context, GRAPH_ERROR_IO,
                    "%s: is a pipe, which the ranks cannot all read; save it as a file",
                    job->source.name);
    }
    uint64_t mark = (uint64_t)job->source.size;
    for (const char *at = head.at; at < head.end; at++) {
        mark = mix64(mark + (unsigned char)*at);
    }
    uint64_t *marks = NULL;
    TRY(team_collect(job->scratch, team, &mark, sizeof mark, (void *)&marks));
    if (mark != marks[0]) {
        return FAIL(job->scratch->context, GRAPH_ERROR_IO,
                    "%s: is not the file that rank 0 reads; give all ranks the same file",
                    job->source.name);
    }
    return GRAPH_OK;
}

static void keep_earlier_lines(void *into, const void *other, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        ((int64_t *)into)[at] = earlier_line(((int64_t *)into)[at], ((const int64_t *)other)[at]);
    }
}

graph_status reading_share_line(const reading *job, int64_t *line) {
    return job->team ? team_fold(job->scratch->context, job->team, line, 1, sizeof *line,
                                 keep_earlier_lines)
                     : GRAPH_OK;
}

graph_status reading_share_values(const reading *job, value_notes *notes, stored_value *column,
                                  int64_t count) {
    if (!job->team) {
        return GRAPH_OK;
    }
    value_notes *all = NULL;
    TRY(team_collect(job->scratch, job->team, notes, sizeof *notes, (void *)&all));
    for (int64_t rank = 0; rank < job->team->ranks; rank++) {
        if (all[rank].real && !notes->real) {
            values_make_real(column, count);
        }
        value_notes_add(notes, &all[rank]);
    }
    return GRAPH_OK;
}

/* Replaces one array of the entries, unless it is NULL, by those of all ranks. */
static graph_status join_array(reading *job, void *pointer, int64_t count, size_t size) {
    void *own = NULL;
    memcpy(&own, pointer, sizeof own);
    TRY(own ? team_join(job->keep, job->team, own, count, size, pointer, &job->table->entries)
            : GRAPH_OK);
    scope_free(job->keep, own);
    return GRAPH_OK;
}

graph_status reading_make_whole(reading *job) {
    graph_table *table = job->table;
    int64_t count = table->entries;
    if (!job->team) {
        return GRAPH_OK;
    }
    TRY(join_array(job, (void *)&table->row_indices, count, sizeof *table->row_indices));
    TRY(join_array(job, (void *)&table->col_indices, count, sizeof *table->col_indices));
    TRY(join_array(job, (void *)&table->values.data, count, sizeof(stored_value)));
    TRY(join_array(job, (void *)&table->imaginary.data, count, sizeof(stored_value)));
    table_shorten(table, table->entries);
    job->team = NULL;
    return GRAPH_OK;
}

graph_status table_keep_part(scope *keep, const graph_team *team, graph_table *table) {
    /* Such a table will be refused, in words that depend on how it was stored. */
    if (!graph_table_is_graph(table)) {
        return GRAPH_OK;
    }
    TRY(table_make_sparse(keep, table));
    int64_t share = divide_up(table->entries, team->ranks);
    int64_t first = min64(table->entries, share * team->rank);
    graph_table all;
    TRY(entries_renew(keep, table, min64(share, table->entries - first), &all));
    for (int64_t entry = 0; entry < table->entries; entry++) {
        table->row_indices[entry] = all.row_indices[first + entry];
        table->col_indices[entry] = all.col_indices[first + entry];
        entries_copy_value(table, entry, &all, first + entry);
    }
    entries_free(keep, &all);
    return GRAPH_OK;
}
