#include "io/detect/sample.h"

#include <string.h>

/* Which lines with a comment mark are taken for rows. */
typedef enum marked_lines {
    MARKED_NONE,
    MARKED_NAMES,
    MARKED_ALL
} marked_lines;

bool has_comment_mark(span text) {
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    text = span_trim(text);
    bool marked = span_length(text) > 0 && is_comment_mark(*text.at);
    for (size_t i = 0; marked && i < sizeof errors / sizeof *errors; i++) {
        marked = !span_starts_with(text, errors[i]);
    }
    return marked;
}

bool is_marked_name(span text) {
    text = span_trim(text);
    return has_comment_mark(text) && span_length(text) > 1 && !is_blank(text.at[1]) &&
           text.at[1] != text.at[0];
}

static bool is_row(span line, marked_lines marked) {
    return span_length(span_trim(line)) > 0 && (!has_comment_mark(line) || marked == MARKED_ALL ||
                                                (marked == MARKED_NAMES && is_marked_name(line)));
}

static char find_separator(span rest, marked_lines marked) {
    span lines[2 * SAMPLE_ROWS];
    int count = 0;
    while (count < 2 * SAMPLE_ROWS && rest.at < rest.end) {
        lines[count] = span_next_line(&rest);
        count += is_row(lines[count], marked);
    }
    return detect_separator(lines, count);
}

static void note_comment(span line, int64_t number, text_sample *sample) {
    line = span_trim(line);
    span rest = sample->comment = span_trim((span){line.at + 1, line.end});
    sample->comment_line = number;
    span structure = span_next_word(&rest);
    span kind = span_next_word(&rest);
    if (*line.at == '%' && span_is_one_of(structure, "sym asym bip")) {
        sample->konect = (konect_mark){.present = true,
                                       .undirected = span_is(structure, "sym"),
                                       .bipartite = span_is(structure, "bip"),
                                       .unweighted = span_is(kind, "unweighted"),
                                       .dynamic = span_is(kind, "dynamic")};
        sample->direction = span_is(structure, "asym") ? GRAPH_AS_LISTED : GRAPH_UNDIRECTED;
    }
    /* SNAP also calls a graph directed if it lists each undirected edge both ways. */
    if (sample->direction == GRAPH_DIRECTION_AUTO && span_is_one_of(kind, "graph graph: graph.") &&
        span_is_one_of(structure, "directed undirected")) {
        sample->direction = span_is(structure, "directed") ? GRAPH_AS_LISTED : GRAPH_UNDIRECTED;
    }
}

static int commonest_width(const text_sample *sample) {
    int width = 0;
    int most = 0;
    for (int index = 0; index < sample->count; index++) {
        int alike = 0;
        for (int other = 0; other < sample->count; other++) {
            alike += sample->rows[other].fields.count == sample->rows[index].fields.count;
        }
        width = alike >= most ? sample->rows[index].fields.count : width;
        most = alike >= most ? alike : most;
    }
    return width;
}

static void take_rows(const text_reader *text, marked_lines marked, text_sample *sample) {
    span rest = text->rest;
    sample->separator = find_separator(rest, marked);
    sample->count = 0;
    sample->comment = span_of("");
    for (int64_t number = text->line; sample->count < SAMPLE_ROWS && rest.at < rest.end;) {
        sampled_row *row = &sample->rows[sample->count];
        row->text = span_next_line(&rest);
        row->line = number;
        number += text_lines_in(text, row->text);
        if (is_row(row->text, marked)) {
            fields_split(row->text, sample->separator, &row->fields);
            bool misfit = marked == MARKED_NAMES && has_comment_mark(row->text) &&
                          sample->width > 0 && row->fields.count != sample->width;
            sample->count += row->fields.count > 0 && !misfit;
        } else if (sample->count == 0 && has_comment_mark(row->text)) {
            note_comment(row->text, row->line, sample);
        }
    }
    sample->width = commonest_width(sample);
}

/* A comment starts a line, so "#tag" as the second field shows that names have such marks. */
static bool has_marked_targets(const text_sample *sample) {
    for (int row = 0; row < sample->count; row++) {
        if (sample->rows[row].fields.count == sample->width &&
            is_marked_name(sample_field(sample, row, 1))) {
            return true;
        }
    }
    return false;
}

static void take_sample(const text_reader *text, graph_comments comments, text_sample *sample) {
    take_rows(text, comments == GRAPH_COMMENTS_NO ? MARKED_ALL : MARKED_NONE, sample);
    if (comments == GRAPH_COMMENTS_AUTO) {
        int width = sample->width;
        take_rows(text, MARKED_NAMES, sample);
        sample->marks_start_names = has_marked_targets(sample);
        sample->width = width;
        take_rows(text, sample->marks_start_names ? MARKED_NAMES : MARKED_NONE, sample);
    }
}

graph_status sample_read(text_reader *text, graph_comments comments, text_sample **out) {
    TRY(NEW_HOST(text->memory, out, 1));
    text_sample *sample = memset(*out, 0, sizeof **out);
    text_join_quoted(text);
    take_sample(text, comments, sample);
    /* A whole block may be comments. */
    while (sample->count == 0 && !text->current.last) {
        while (span_length(text->rest) > 0) {
            text_skip_line(text);
        }
        TRY(text_refill(text));
        take_sample(text, comments, sample);
    }
    if (sample->separator == BLANKS) {
        text_unjoin_quoted(text);
        take_sample(text, comments, sample);
    }
    return GRAPH_OK;
}

graph_status sample_skip(text_reader *text, const text_sample *sample, int rows) {
    for (const sampled_row *row = sample->rows; row < sample->rows + rows; row++) {
        if (row->fields.open_quote) {
            return TEXT_FAIL(text, row->line, OPEN_QUOTE_FAULT);
        }
        while (text->line <= row->line) {
            text_skip_line(text);
        }
    }
    return GRAPH_OK;
}
