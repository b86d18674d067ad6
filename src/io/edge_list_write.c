/* Writes an edge list: CSV or TSV under a header, or as SNAP does, with tabs under a comment. Each
 * entry has a line, so a symmetric table has its edges both ways, and none repeats. */
#include "io/formats.h"
#include "io/table_entries.h"

typedef struct edge_writer {
    const graph_table *table;
    spelled_ids sources;
    spelled_ids targets;
    char separator;
} edge_writer;

static char *spell_edges(const void *state, int64_t first, int64_t last, char *at) {
    const edge_writer *edges = state;
    const graph_table *table = edges->table;
    for (int64_t entry = first; entry < last; entry++) {
        at = spell_id(at, &edges->sources, table->row_indices[entry]);
        *at++ = edges->separator;
        at = spell_id(at, &edges->targets, table->col_indices[entry]);
        if (table->values.data) {
            *at++ = edges->separator;
            at = element_spell(at, &table->values, entry, true);
        }
        *at++ = '\n';
    }
    return at;
}

static graph_status write_edges(writing *job, const written_piece *piece, void *state) {
    edge_writer *edges = state;
    edges->table = piece->view;
    return text_emit(&job->sink, piece->view->entries,
                     edges->sources.longest + edges->targets.longest + NUMBER_BYTES + 3,
                     spell_edges, edges);
}

static graph_status warn_of_losses(writing *job) {
    const graph_table *table = &job->table;
    if (table->rows != table->cols) {
        writing_warn(job, "an edge list does not keep a matrix's shape; .mtx and .npz do");
        return GRAPH_OK;
    }
    int64_t unseen = table->rows;
    if (table->rows <= 2 * table->entries) {
        bool *seen = NULL;
        TRY(NEW_HOST(job->scratch, &seen, table->rows));
        memset(seen, 0, (size_t)table->rows);
        for (int64_t entry = 0; entry < table->entries; entry++) {
            seen[table->row_indices[entry]] = seen[table->col_indices[entry]] = true;
        }
        unseen = memchr(seen, false, (size_t)table->rows) != NULL;
    }
    if (unseen > 0) {
        writing_warn(job, "an edge list does not keep isolated vertices; .mtx and .npz do");
    }
    return GRAPH_OK;
}

static graph_status write_header(writing *job, char separator) {
    byte_sink *sink = &job->sink;
    bool weighted = job->table.values.data;
    TRY(sink_write_text(sink, job->separator == BLANKS ? "# " : ""));
    TRY(cell_write(sink, span_of("source"), separator, separator));
    TRY(cell_write(sink, span_of("target"), separator, (char)(weighted ? separator : '\n')));
    return weighted ? cell_write(sink, span_of(writing_value_name(job)), separator, '\n')
                    : GRAPH_OK;
}

graph_status edge_list_write(writing *job) {
    graph_table *table = &job->table;
    if (!job->is_result) {
        TRY(table_make_canonical(job->scratch, table));
        TRY(warn_of_losses(job));
    }
    edge_writer edges = {.table = table,
                         .separator = (char)(job->separator == BLANKS ? '\t' : job->separator)};
    id_list col_ids = table_col_ids(table);
    TRY(ids_respell(job->scratch, &table->ids, cell_spell, job->separator, &edges.sources));
    edges.targets = edges.sources;
    if (!col_ids.offsets || col_ids.offsets != table->ids.offsets) {
        TRY(ids_respell(job->scratch, &col_ids, cell_spell, job->separator, &edges.targets));
    }
    TRY(write_header(job, edges.separator));
    return writing_each_piece(job, false, write_edges, &edges);
}
