#include "io/row_sample.h"

#include <string.h>

static void read_konect_mark(span comment, konect_mark *mark) {
    span rest = {comment.at + 1, comment.end};
    span structure = span_take_word(&rest);
    if (*comment.at == '%' && span_is_one_of(structure, "sym asym bip")) {
        *mark = (konect_mark){.present = true,
                              .bipartite = span_is(structure, "bip"),
                              .unweighted = span_is(span_take_word(&rest), "unweighted")};
    }
}

static graph_status read_comments(text_reader *text, row_sample *seen) {
    for (;; text_skip_line(text)) {
        span line;
        TRY(text_peek_line(text, &line));
        if (!is_comment_line(line)) {
            return GRAPH_OK;
        }
        read_konect_mark(line, &seen->konect);
        line.end = span_length(line) < COMMENT_BYTES ? line.end : line.at;
        *span_copy(seen->comment, line) = '\0';
        seen->comment_line = text->line;
    }
}

/* A spreadsheet keeps the line breaks that were typed into a header's cells. */
static void join_first_row(text_reader *text, row_sample *seen) {
    span record = cells_first_record(text->rest, seen->separator);
    if (span_has(record, '\n')) {
        seen->joined_line = text->line;
        text_join_lines(text, record.end);
        seen->separator = cells_find_separator(text->rest);
    }
}

static void take_rows(const text_reader *text, row_sample *seen) {
    span rest = text->rest;
    for (int64_t number = text->line; seen->count < SAMPLE_ROWS && rest.at < rest.end; number++) {
        sampled_row *row = &seen->rows[seen->count];
        row->text = span_take_line(&rest);
        row->line = number;
        cells_split(row->text, seen->separator, &row->cells);
        seen->count += row->cells.count > 0 && !is_comment_line(row->text);
    }
}

static int commonest_width(const row_sample *seen) {
    int width = 0;
    int most = 0;
    for (int index = 0; index < seen->count; index++) {
        int alike = 0;
        for (int other = 0; other < seen->count; other++) {
            alike += seen->rows[other].cells.count == seen->rows[index].cells.count;
        }
        width = alike >= most ? seen->rows[index].cells.count : width;
        most = alike >= most ? alike : most;
    }
    return width;
}

graph_status row_sample_take(text_reader *text, row_sample **sample) {
    if (*sample) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(text->memory, sample, 1));
    row_sample *seen = memset(*sample, 0, sizeof **sample);
    TRY(read_comments(text, seen));
    seen->separator = cells_find_separator(text->rest);
    join_first_row(text, seen);
    take_rows(text, seen);
    seen->width = commonest_width(seen);
    if (seen->comment[0]) {
        span names = span_trim(span_of(seen->comment + 1));
        cells_split(names, cells_find_separator(names), &seen->comment_names);
    }
    return GRAPH_OK;
}

graph_status row_sample_skip(text_reader *text, const row_sample *seen, int rows) {
    if (rows == 0 && seen->joined_line) {
        return TEXT_FAIL(text, seen->joined_line, OPEN_QUOTE_FAULT);
    }
    for (const sampled_row *row = seen->rows; row < seen->rows + rows; row++) {
        if (row->cells.open_quote) {
            return TEXT_FAIL(text, row->line, OPEN_QUOTE_FAULT);
        }
        while (text->line <= row->line) {
            text_skip_line(text);
        }
    }
    return GRAPH_OK;
}
