/* Reads edge lists: SNAP, KONECT, Network Repository, NetworkX, CSV and TSV.
 *
 * Threads turn ids into keys (ids.h), looking names up in a dictionary that only the merge adds
 * to. After the first blocks nearly every name is known, so little is left for one thread. */
#include "io/detect/review.h"
#include "io/detect/spellings.h"
#include "io/formats/formats.h"
#include "io/read/read_part.h"
#include "io/table/table_entries.h"
#include "io/text/plain_line.h"
#include "io/text/python_dictionary.h"

#include <stdio.h>
#include <string.h>

typedef struct new_name {
    int32_t *key; /* NULL for the target on a doubtful line */
    text_field name;
} new_name;

typedef struct edge_notes {
    value_notes values;
    int64_t ambiguous_line; /* the first that is like "#tag other", or 0 */
} edge_notes;

typedef struct edge_reader {
    text_layout layout;
    dictionary names;
    key_columns ends;
    stored_value *weights;
    value_notes notes;
    ambiguous_lines ambiguous;
} edge_reader;

/* Takes an id of digits. One that is too large to be its own key must be in the dictionary. */
HOT bool parse_plain_id(const edge_reader *edges, plain_line *line, int32_t *key) {
    span digits;
    int64_t number = plain_parse_count(line, &digits);
    if (number > INT32_MAX || (*digits.at == '0' && span_length(digits) > 1)) {
        number = dictionary_find(&edges->names, digits);
        *key = (int32_t)~number;
        return number != NO_NAME;
    }
    *key = (int32_t)number;
    return true;
}

HOT const char *parse_plain_edges(const edge_reader *edges, text_chunk *chunk, const char *at,
                                  int columns, int weight_column) {
    char separator = edges->layout.separator;
    char other = (char)(separator == BLANKS ? '\t' : separator);
    value_notes *notes = &((edge_notes *)chunk->notes)->values;
    int32_t *sources = edges->ends.keys[0] + chunk->first;
    int32_t *targets = edges->ends.keys[1] + chunk->first;
    stored_value *weights = weight_column == NO_COLUMN ? NULL : edges->weights + chunk->first;
    int64_t count = chunk->count;
    int64_t first_line = chunk->line - count;
    for (const char *next = NULL, *end = chunk->text.end; at < end; at = next, count++) {
        plain_line line = plain_line_at(at);
        bool plain = parse_plain_id(edges, &line, &sources[count]) &&
                     (line.stop == separator || line.stop == other) &&
                     parse_plain_id(edges, &line, &targets[count]);
        scanned_value weight = {0};
        for (int column = 2; column < columns && plain; column++) {
            plain = line.stop == separator || line.stop == other;
            scanned_value value = plain_parse_value(&line, notes->real && column == weight_column);
            weight = column == weight_column ? value : weight;
        }
        next = plain_line_end(&line);
        if (!plain || !next) {
            break;
        }
        if (weight_column != NO_COLUMN) {
            values_put_at(notes, weights, count, first_line + count, weight);
        }
    }
    chunk->count = count;
    chunk->line = first_line + count;
    return at;
}

/* The two commonest layouts get loops of their own. */
static const char *parse_plain(const void *format, text_chunk *chunk, const char *at) {
    const edge_reader *edges = format;
    if (edges->layout.columns == 2) {
        return parse_plain_edges(edges, chunk, at, 2, NO_COLUMN);
    }
    if (edges->layout.columns == 3 && edges->layout.edges.weight == 2) {
        return parse_plain_edges(edges, chunk, at, 3, 2);
    }
    return parse_plain_edges(edges, chunk, at, edges->layout.columns, edges->layout.edges.weight);
}

static bool parse_id(const edge_reader *edges, text_chunk *chunk, const field_row *row, int end) {
    int column = edges->layout.edges.ends[end];
    int32_t *key = &edges->ends.keys[end][chunk->first + chunk->count];
    span id = field_text(row, column);
    if (span_length(id) == 0) {
        chunk_record_fault(chunk,
                           "an edge needs two ids, and column %d has none; complete the line, or "
                           "start it with # if it is not an edge",
                           column + 1);
        return false;
    }
    int64_t number = 0;
    if (scan_plain_number(id.at, id.end, &number) == id.end && number <= INT32_MAX) {
        *key = (int32_t)number;
        return true;
    }
    int64_t known = row->fields[column].escaped ? NO_NAME : dictionary_find(&edges->names, id);
    *key = (int32_t)~known;
    if (known == NO_NAME && (span_has(id, '\0') || span_has(id, '\r'))) {
        chunk_record_fault(chunk, "the id '%s' has a NUL or a line break; remove it",
                           span_excerpt(id).text);
        return false;
    }
    return known != NO_NAME ||
           chunk_append(chunk, &(new_name){key, row->fields[column]}, sizeof(new_name));
}

static bool parse_weight(const edge_reader *edges, text_chunk *chunk, span text) {
    edge_notes *notes = chunk->notes;
    const char *chosen = edges->layout.edges.weight_key;
    span key = span_of(chosen ? chosen : "weight");
    if (span_starts_with(text, "{") && !python_find_item(text, key, &text)) {
        if (!span_is(key, "weight")) {
            chunk_record_fault(chunk, "the edge has no '%s'; give it one, or use --weights none",
                               span_excerpt(key).text);
            return false;
        }
        text = span_of("1"); /* as in NetworkX */
    }
    if (!values_put_field(&notes->values, edges->weights, chunk, text, edges->layout.decimal)) {
        chunk_record_fault(chunk, ", or if column %d is not the weight, use --weights none|COLUMN",
                           edges->layout.edges.weight + 1);
        return false;
    }
    return true;
}

static bool note_ambiguous(const edge_reader *edges, text_chunk *chunk, span line,
                           const field_row *row) {
    if (is_marked_name(line)) {
        note_line(&((edge_notes *)chunk->notes)->ambiguous_line, chunk->line);
        return true;
    }
    new_name target = {.name = plain_field(field_text(row, edges->layout.edges.ends[1]))};
    return chunk_append(chunk, &target, sizeof target);
}

static bool parse_fields(const edge_reader *edges, text_chunk *chunk, span line) {
    const text_layout *layout = &edges->layout;
    line_kind kind = layout_line_kind(layout, line);
    field_row row;
    fields_split(line, layout->separator, &row);
    if (row.count == 0 || kind != LINE_DATA) {
        return kind != LINE_AMBIGUOUS || note_ambiguous(edges, chunk, line, &row);
    }
    if (row.count == 1 && layout->separator == '\t' && layout->edges.integer_ids) {
        /* A line typed by hand into a file of numbers and tabs. */
        fields_split(line, BLANKS, &row);
    }
    if (row.open_quote) {
        chunk_record_fault(chunk, OPEN_QUOTE_FAULT);
        return false;
    }
    if (row.count > layout->columns) {
        chunk_record_fault(chunk,
                           "there are %d columns here and %d above; make them agree, and quote a "
                           "cell that has the separator in it",
                           row.count, layout->columns);
        return false;
    }
    if (!parse_id(edges, chunk, &row, 0) || !parse_id(edges, chunk, &row, 1) ||
        (layout->edges.weight != NO_COLUMN &&
         !parse_weight(edges, chunk, field_text(&row, layout->edges.weight)))) {
        return false;
    }
    chunk->count++;
    return true;
}

static const char *parse_edge(const void *format, text_chunk *chunk, const char *at) {
    span rest = {at, chunk->text.end};
    return parse_fields(format, chunk, span_next_line(&rest)) ? rest.at : NULL;
}

static graph_status merge_edges(void *format, text_chunk *chunk, int64_t records) {
    edge_reader *edges = format;
    const edge_notes *notes = chunk->notes;
    const new_name *new_names = chunk->list.items;
    for (int64_t index = 0; index < chunk->list.count; index++) {
        int64_t number = 0;
        int32_t *key = new_names[index].key;
        TRY(dictionary_add_field(key ? &edges->names : &edges->ambiguous.targets,
                                 new_names[index].name, &number));
        if (key) {
            *key = (int32_t)~number;
        }
    }
    if (edges->layout.edges.weight != NO_COLUMN) {
        values_merge(&edges->notes, &notes->values, edges->weights, chunk, records);
    }
    note_line(&edges->ambiguous.name_line, notes->ambiguous_line);
    return GRAPH_OK;
}

static graph_status settle_weights(reading *job, edge_reader *edges) {
    graph_table *table = job->table;
    const edge_layout *layout = &edges->layout.edges;
    if (layout->weight == NO_COLUMN) {
        return GRAPH_OK;
    }
    scope_move(job->scratch, job->keep, edges->weights);
    if (edges->layout.konect.dynamic) {
        table->values =
            graph_array_vector(edges->weights, edges->ends.length,
                               edges->notes.real ? GRAPH_FLOAT64 : GRAPH_INT64, GRAPH_HOST);
        return GRAPH_OK;
    }
    review_weights(job, &edges->notes);
    if (layout->weight_is_length) {
        values_mark_lengths(job, &edges->notes);
    }
    char origin[WEIGHTS_BYTES];
    const char *key = layout->weight_key;
    excerpt name =
        span_excerpt(span_of(key ? key : graph_table_column_name(table, layout->weight)));
    snprintf(origin, sizeof origin, name.text[0] ? "column %d (%s)" : "column %d%s",
             layout->weight + 1, name.text);
    return values_finish(job, &edges->notes, edges->weights, edges->ends.length, origin);
}

static graph_status number_vertices(reading *job, edge_reader *edges) {
    graph_table *table = job->table;
    if (edges->layout.name_line) {
        TRY(spellings_unguard(&edges->names, edges->layout.separator));
    }
    if (!job->is_ours) {
        TRY(spellings_check_digits(job, &edges->names));
        TRY(spellings_unify(job, &edges->names, &edges->ends, "vertices"));
    }
    TRY(ids_from_keys(job->keep, &edges->names, &edges->ends, &table->ids));
    table->rows = table->cols = table->ids.count;
    table->entries = edges->ends.length;
    table->row_indices = edges->ends.keys[0];
    table->col_indices = edges->ends.keys[1];
    return GRAPH_OK;
}

static graph_status parse_edges(reading *job, edge_reader *edges) {
    const edge_layout *layout = &edges->layout.edges;
    bool weighted = layout->weight != NO_COLUMN;
    bool may_be_plain = layout->ends[0] == 0 && layout->ends[1] == 1 &&
                        edges->layout.columns >= 2 &&
                        (!weighted || edges->layout.decimal == DECIMAL_PLAIN);
    text_parser parser = {.format = edges,
                          .parse_line = parse_edge,
                          .parse_plain = may_be_plain ? parse_plain : NULL,
                          .merge = merge_edges,
                          .notes_size = sizeof(edge_notes),
                          .arrays = {RECORD_ARRAY(edges->ends.keys[0]),
                                     RECORD_ARRAY(edges->ends.keys[1]),
                                     weighted ? RECORD_ARRAY(edges->weights) : (record_array){0}},
                          .team = job->team};
    TRY(text_parse(&job->text, job->scratch, &parser, &edges->ends.length));
    TRY(reading_share_values(job, &edges->notes, edges->weights, edges->ends.length));
    TRY(reading_share_line(job, &edges->ambiguous.name_line));
    TRY(dictionary_share(&edges->ambiguous.targets, job->team));
    return dictionary_share(&edges->names, job->team);
}

/* A log that is declared undirected may name a pair in either order. */
graph_status edge_list_count_lines(reading *job) {
    graph_table *table = job->table;
    table->counts_lines = true;
    snprintf(table->weights, sizeof table->weights, "count of lines");
    reading_note_length_fault(
        job, 0, "a count of lines is a strength, and no length; count hops with --weights none");
    if (table->direction == GRAPH_UNDIRECTED && !table->cols_apart) {
        table_fold(table);
    }
    TRY(table_give_ones(job->keep, table));
    /* An edge's lines may be on several ranks, and are added up when the shards are made. */
    return job->team ? GRAPH_OK : table_make_distinct(job->keep, table);
}

graph_status edge_list_read(reading *job) {
    TRY(detect_layout(job, TEXT_EDGES));
    edge_reader edges = {.layout = *job->layout,
                         .names = {.memory = job->scratch},
                         .ends = {.count = 2, .team = job->team},
                         .ambiguous = {.targets = {.memory = job->scratch}}};
    job->table->direction = edges.layout.direction;
    TRY(parse_edges(job, &edges));
    TRY(settle_weights(job, &edges));
    TRY(number_vertices(job, &edges));
    bool two_sides = false;
    TRY(review_edges(job, &edges.names, &edges.ambiguous, &two_sides));
    TRY(two_sides || edges.layout.konect.dynamic ? reading_make_whole(job) : GRAPH_OK);
    TRY(two_sides ? table_split_sides(job->keep, job->table) : GRAPH_OK);
    if (job->table->rows == 0) {
        reading_warn(job, 0, "has no edges");
    }
    TRY(edges.layout.konect.present ? konect_apply(job) : GRAPH_OK);
    return edges.layout.edges.counts_lines ? edge_list_count_lines(job) : GRAPH_OK;
}
