/* Decides whether an output needs metadata, and formats it. */
#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"

#include <stdio.h>

enum {
    /* A line is broken between words past the first limit, and inside a word past the second, so
     * that it stays within Matrix Market's 1,024 bytes. */
    LINE_BYTES = 96,
    LONGEST_LINE_BYTES = 1000
};

const char *const METADATA_LIST_KEYS[LIST_COUNT] = {"row_ids", "column_ids", "column_symbols",
                                                    "labels"};
const char *const METADATA_RANGE_KEYS[LIST_COLUMN_SYMBOLS] = {"row_numbers", "column_numbers"};
const char *const METADATA_DIRECTIONS[GRAPH_AS_LISTED + 1] = {[GRAPH_DIRECTION_AUTO] = "unknown",
                                                              [GRAPH_UNDIRECTED] = "undirected",
                                                              [GRAPH_AS_LISTED] = "as_listed"};

typedef struct metadata_text {
    scope *memory;
    const char *prefix;
    char *bytes;
    int64_t count;
    int64_t line_start;
} metadata_text;

static graph_status put(metadata_text *text, span more) {
    TRY(grow_to_hold(text->memory, &text->bytes, text->count, text->count + span_length(more), 1));
    text->count = span_copy(text->bytes + text->count, more) - text->bytes;
    return GRAPH_OK;
}

/* Ends the current line, if there is one, and starts another with these words. */
static graph_status begin_line(metadata_text *text, const char *words) {
    char start[128];
    snprintf(start, sizeof start, "%s%s" METADATA_MARK " %s", text->count > 0 ? "\n" : "",
             text->prefix, words);
    text->line_start = text->count;
    TRY(context_poll(text->memory->context));
    return put(text, span_of(start));
}

static graph_status put_byte(metadata_text *text, unsigned char byte) {
    static const char digits[] = "0123456789ABCDEF";
    if (byte > ' ' && byte <= '~' && byte != METADATA_ESCAPE && byte != METADATA_CONTINUES) {
        return put(text, (span){(const char *)&byte, (const char *)&byte + 1});
    }
    const char escaped[] = {METADATA_ESCAPE, digits[byte / 16], digits[byte % 16]};
    return put(text, (span){escaped, escaped + sizeof escaped});
}

static graph_status put_word(metadata_text *text, const char *key, span word) {
    if (text->count - text->line_start > LINE_BYTES) {
        TRY(begin_line(text, key));
    }
    TRY(put(text, span_of(span_length(word) > 0 ? " " : " %")));
    for (; word.at < word.end; word.at++) {
        if (text->count - text->line_start > LONGEST_LINE_BYTES) {
            TRY(put(text, span_of("\\")));
            TRY(begin_line(text, key));
            TRY(put(text, span_of(" ")));
        }
        TRY(put_byte(text, (unsigned char)*word.at));
    }
    return GRAPH_OK;
}

/* Lists `count` names: those at `positions`, or with NULL, the first ones. */
static graph_status put_list(metadata_text *text, metadata_list list, const id_list *names,
                             const int32_t *positions, int64_t count) {
    const char *key = METADATA_LIST_KEYS[list];
    TRY(begin_line(text, key));
    for (int64_t at = 0; at < count; at++) {
        char digits[NUMBER_BYTES];
        TRY(put_word(text, key, id_text(names, positions ? positions[at] : at, digits)));
    }
    return GRAPH_OK;
}

static graph_status put_ids(metadata_text *text, metadata_list list, const id_list *ids) {
    if (ids->count > 0 && (ids->offsets || ids->numbers)) {
        return put_list(text, list, ids, NULL, ids->count);
    }
    char range[3 * NUMBER_BYTES];
    snprintf(range, sizeof range, "%s %lld %lld", METADATA_RANGE_KEYS[list], (long long)ids->first,
             (long long)ids->count);
    return begin_line(text, range);
}

static bool has_other_numbering(const writing *job) {
    return job->options.keep_numbering && job->format->base != HOLDS_IDS &&
           job->table.ids.first != job->format->base;
}

/* Whether the output would read back with another direction than the table has. Entries that are
 * symmetric, or that have a pair both ways, may show the direction themselves. */
static bool loses_direction(const writing *job) {
    const graph_table *table = &job->table;
    bool is_array = table->dense && job->format->write == matrix_market_write;
    graph_direction implied = is_array ? GRAPH_AS_LISTED : format_direction(job->format->name);
    if (job->is_result || table->is_features || !graph_table_is_graph(table) ||
        table->symmetry != GRAPH_GENERAL || table->direction == implied) {
        return false;
    }
    return table->direction == GRAPH_UNDIRECTED || table->dense || !table_is_sorted(table) ||
           table_lists_one_way(table);
}

bool metadata_marks_strengths(const writing *job) {
    return job->table.lost_lengths && !job->table.holds_distances;
}

bool metadata_is_needed(const writing *job) {
    const graph_table *table = &job->table;
    if (loses_direction(job) || metadata_marks_strengths(job) ||
        writing_loses_ids(job, &table->ids) || writing_loses_ids(job, &table->col_ids) ||
        has_other_numbering(job) || (table->labels && !job->labels_written)) {
        return true;
    }
    if (job->format->write == edge_list_write) {
        return job->has_isolated || job->has_ambiguous_ids ||
               (table->holds_distances && strcmp(writing_value_name(job), "distance") != 0);
    }
    if (job->format->holds_metadata) {
        return table->holds_distances || job->two_sides || job->rows_among_columns;
    }
    /* A matrix that is not square cannot be mistaken for a graph, so needs no mark for that. */
    return table->holds_distances || (job->two_sides && table->rows == table->cols);
}

/* An edge list has no shape of its own, so all of its ids are listed. If its rows are some of its
 * columns, those are its vertices. */
static graph_status put_edge_list_ids(metadata_text *text, const writing *job) {
    const graph_table *table = &job->table;
    id_list col_ids = table_col_ids(table);
    TRY(put_ids(text, LIST_ROW_IDS, job->rows_among_columns ? &col_ids : &table->ids));
    return job->two_sides ? put_ids(text, LIST_COLUMN_IDS, &col_ids) : GRAPH_OK;
}

static graph_status put_matrix_ids(metadata_text *text, const writing *job) {
    const graph_table *table = &job->table;
    id_list col_ids = table_col_ids(table);
    bool shares_ids = job->rows_among_columns;
    TRY(shares_ids ? begin_line(text, "sides one") : GRAPH_OK);
    if (table->ids.given || shares_ids || has_other_numbering(job)) {
        TRY(put_ids(text, LIST_ROW_IDS, &table->ids));
    }
    return table->col_ids.given || shares_ids ? put_ids(text, LIST_COLUMN_IDS, &col_ids) : GRAPH_OK;
}

static graph_status put_names(metadata_text *text, const writing *job) {
    const graph_table *table = &job->table;
    bool is_edge_list = job->format->write == edge_list_write;
    if (is_edge_list) {
        TRY(put_edge_list_ids(text, job));
    } else if (job->format->base != HOLDS_IDS) {
        TRY(put_matrix_ids(text, job));
    }
    if (table->symbols.given && job->format->base != HOLDS_IDS) {
        TRY(put_list(text, LIST_COLUMN_SYMBOLS, &table->symbols, NULL, table->cols));
    }
    if (table->labels && !job->labels_written && !(is_edge_list && job->rows_among_columns)) {
        TRY(put_list(text, LIST_LABELS, &table->classes, table->labels, table->rows));
    }
    /* svmlight gives each row a label, which is 0 if it had none. */
    bool has_filler = !table->labels && job->format->write == svmlight_write;
    return has_filler ? begin_line(text, "unlabelled") : GRAPH_OK;
}

graph_status metadata_format(writing *job, const char *prefix, span *out) {
    metadata_text text = {.memory = job->scratch, .prefix = prefix};
    TRY(job->table.holds_distances ? begin_line(&text, "values distances") : GRAPH_OK);
    TRY(metadata_marks_strengths(job) ? begin_line(&text, "values strengths") : GRAPH_OK);
    TRY(job->two_sides ? begin_line(&text, "sides two") : GRAPH_OK);
    if (loses_direction(job)) {
        TRY(begin_line(&text, "direction "));
        TRY(put(&text, span_of(METADATA_DIRECTIONS[job->table.direction])));
    }
    TRY(put_names(&text, job));
    TRY(put(&text, span_of("\n")));
    *out = (span){text.bytes, text.bytes + text.count};
    return GRAPH_OK;
}

graph_status metadata_write_comments(writing *job) {
    if (!metadata_is_needed(job)) {
        return GRAPH_OK;
    }
    span text;
    TRY(metadata_format(job, "% ", &text));
    return sink_write(&job->sink, text.at, span_length(text));
}
