/* Writes an edge list: CSV or TSV with a header, or SNAP's tabs under a comment. Each entry has one
 * line, so a symmetric table has its edges both ways. The header `query match` tells the reader
 * that the two columns are different sets of ids. */
#include "io/attributes/attribute_set.h"
#include "io/detect/spellings.h"
#include "io/formats/formats.h"
#include "io/table/table_entries.h"

/* The names of the rows at one end of the edges. */
typedef struct end_names {
    const attribute *column; /* NULL if they have none */
    escaped_ids values;
} end_names;

typedef struct edge_writer {
    const graph_table *table;
    escaped_ids sources;
    escaped_ids targets;
    const int32_t *shared; /* may be NULL */
    end_names source_names;
    end_names target_names;
    char separator;
    bool *seen_rows; /* marks the ids that are on some line; NULL if some must be isolated */
    bool *seen_cols; /* the same array, if the columns are the rows */
} edge_writer;

static char *format_name(char *at, const end_names *names, int32_t row, char separator) {
    if (!names->column) {
        return at;
    }
    int32_t code = names->column->codes[row];
    *at++ = separator;
    return code == MISSING_VALUE ? at : format_id(at, &names->values, code);
}

static char *format_edges(const void *state, int64_t first, int64_t last, char *at) {
    const edge_writer *edges = state;
    const graph_table *table = edges->table;
    for (int64_t entry = first; entry < last; entry++) {
        at = format_id(at, &edges->sources, table->row_indices[entry]);
        *at++ = edges->separator;
        at = format_id(at, &edges->targets, table->col_indices[entry]);
        if (table->values.data) {
            *at++ = edges->separator;
            at = format_element(at, &table->values, entry, true);
        }
        if (edges->shared) {
            *at++ = edges->separator;
            at = format_integer(at, edges->shared[entry]);
        }
        at = format_name(at, &edges->source_names, table->row_indices[entry], edges->separator);
        at = format_name(at, &edges->target_names, table->col_indices[entry], edges->separator);
        *at++ = '\n';
    }
    return at;
}

static graph_status write_edges(writing *job, const row_chunk *chunk, void *state) {
    edge_writer *edges = state;
    const graph_table *view = edges->table = chunk->view;
    for (int64_t entry = 0; edges->seen_rows && entry < view->entries; entry++) {
        edges->seen_rows[view->row_indices[entry]] = true;
        edges->seen_cols[view->col_indices[entry]] = true;
    }
    int64_t line_bytes = edges->sources.longest + edges->targets.longest +
                         edges->source_names.values.longest + edges->target_names.values.longest +
                         2L * NUMBER_BYTES + 6;
    return text_emit(&job->sink, chunk->view->entries, line_bytes, format_edges, edges);
}

static graph_status new_marks(scope *scratch, int64_t count, bool **marks) {
    TRY(NEW_HOST(scratch, marks, count));
    memset(*marks, 0, (size_t)count);
    return GRAPH_OK;
}

/* Prepares to find isolated vertices. Some must exist if there are over two ids for each entry. */
static graph_status watch_for_isolated(const writing *job, edge_writer *edges) {
    const graph_table *table = &job->table;
    if (max64(table->rows, table->cols) > 2 * table->entries) {
        return GRAPH_OK;
    }
    TRY(new_marks(job->scratch, table->rows, &edges->seen_rows));
    edges->seen_cols = edges->seen_rows;
    bool apart = job->two_sides || job->rows_among_columns;
    return apart ? new_marks(job->scratch, table->cols, &edges->seen_cols) : GRAPH_OK;
}

static bool is_ascii(span name) {
    while (name.at < name.end && (unsigned char)*name.at <= INT8_MAX) {
        name.at++;
    }
    return name.at == name.end;
}

/* The reader merges or refuses numbers among other ids, such as 1 beside 1.0 or X, and merges names
 * that Unicode calls equivalent. Such ids need metadata, which turns that off. */
static graph_status note_ambiguous_ids(writing *job, const id_list *ids) {
    dictionary canonical = {.memory = job->scratch};
    int64_t accented = 0;
    bool any_number = false;
    bool all_integers = true;
    for (int64_t index = 0; ids->offsets && index < ids->count; index++) {
        span name = id_text(ids, index, NULL);
        any_number = any_number || span_is_number(name);
        all_integers = all_integers && span_is_integer(name) && *name.at != '+';
        if (!is_ascii(name)) {
            int64_t number = 0;
            TRY(spellings_add_canonical(&canonical, name, &number));
            accented++;
        }
    }
    job->has_ambiguous_ids |= (any_number && !all_integers) || canonical.count < accented;
    return context_poll(job->scratch->context);
}

static graph_status take_names(const writing *job, const graph_table *table, end_names *names) {
    names->column = job->shows_names ? table_names(table) : NULL;
    return names->column ? ids_escape(job->scratch, &names->column->values, format_field,
                                      job->separator, &names->values)
                         : GRAPH_OK;
}

static graph_status write_header(writing *job, const edge_writer *edges) {
    const char *headers[6] = {job->two_sides ? "query" : "source",
                              job->two_sides ? "match" : "target"};
    int count = 2;
    if (job->table.values.data) {
        headers[count++] = writing_value_name(job);
    }
    if (edges->shared) {
        headers[count++] = "shared";
    }
    if (edges->source_names.column) {
        headers[count++] = job->two_sides ? "query_name" : "source_name";
    }
    if (edges->target_names.column) {
        headers[count++] = job->two_sides ? "match_name" : "target_name";
    }
    TRY(sink_write_text(&job->sink, job->separator == BLANKS ? "# " : ""));
    for (int at = 0; at < count; at++) {
        TRY(field_write(&job->sink, span_of(headers[at]), edges->separator,
                        (char)(at + 1 < count ? edges->separator : '\n')));
    }
    return GRAPH_OK;
}

graph_status edge_list_write(writing *job) {
    graph_table *table = &job->table;
    if (table->keeps_repeats && table->values.data) {
        TRY(table_sort(job->scratch, table, ORDER_BY_ROW));
    } else if (!job->is_result) {
        TRY(table_make_canonical(job->scratch, table));
    }
    edge_writer edges = {.table = table,
                         .shared = job->shared.data,
                         .separator = (char)(job->separator == BLANKS ? '\t' : job->separator)};
    id_list col_ids = table_col_ids(table);
    job->two_sides |= !job->rows_among_columns && !ids_are_equal(&table->ids, &col_ids);
    TRY(watch_for_isolated(job, &edges));
    TRY(ids_escape(job->scratch, &table->ids, format_field, job->separator, &edges.sources));
    TRY(note_ambiguous_ids(job, &table->ids));
    edges.targets = edges.sources;
    if (!col_ids.offsets || col_ids.offsets != table->ids.offsets) {
        TRY(note_ambiguous_ids(job, &col_ids));
        TRY(ids_escape(job->scratch, &col_ids, format_field, job->separator, &edges.targets));
    }
    const graph_write_options *options = &job->options;
    bool cols_are_rows = !options->cols && table->rows == table->cols;
    TRY(take_names(job, options->rows, &edges.source_names));
    TRY(take_names(job, cols_are_rows ? options->rows : options->cols, &edges.target_names));
    TRY(write_header(job, &edges));
    TRY(writing_each_chunk(job, false, write_edges, &edges));
    job->has_isolated = !edges.seen_rows || memchr(edges.seen_cols, false, (size_t)table->cols) ||
                        (job->two_sides && memchr(edges.seen_rows, false, (size_t)table->rows));
    return GRAPH_OK;
}
