/* Free text has commas, spaces and comment marks anywhere, so a vote of the rows could mistake its
 * layout. The header is instead the line that names the caller's column, and it shows the
 * separator. */
#include "io/detect/record_layout.h"

typedef struct first_lines {
    span lines[SAMPLE_ROWS]; /* that are not blank */
    int count;
} first_lines;

static int count_fields(span line, char separator) {
    field_row fields;
    fields_split(line, separator, &fields);
    return fields.count;
}

static bool has_field(span line, char separator, span name) {
    field_cursor cursor = {.rest = line, .separator = separator};
    for (text_field field; field_next(&cursor, &field);) {
        if (span_equal_any_case(field.text, name)) {
            return true;
        }
    }
    return false;
}

/* Only comments and narrower lines may stand above a header. Otherwise it is a row that happens to
 * have the name as a value. */
static bool may_be_header(const first_lines *first, int index, char separator) {
    int width = count_fields(first->lines[index], separator);
    for (int above = 0; above < index; above++) {
        span line = first->lines[above];
        if (!has_comment_mark(line) && count_fields(line, separator) >= width) {
            return false;
        }
    }
    return true;
}

/* Gives the index of the header that has the name between any of `separators`, or NO_ROW. */
static int find_name(const first_lines *first, span name, const char *separators, char *separator) {
    for (int index = 0; index < first->count; index++) {
        for (const char *mark = separators; *mark; mark++) {
            span line = first->lines[index];
            if ((*mark == ONE_COLUMN || span_has(line, *mark)) && has_field(line, *mark, name) &&
                may_be_header(first, index, *mark)) {
                *separator = *mark;
                return index;
            }
        }
    }
    return NO_ROW;
}

/* The name alone on a line is a title if a wider header follows, and the rows are split like it. */
static int find_header(const first_lines *first, span name, char voted, char *separator) {
    char lone_separator = 0;
    int lone = find_name(first, name, (const char[]){ONE_COLUMN, 0}, &lone_separator);
    int wide = find_name(first, name, FIELD_SEPARATORS, separator);
    if (lone == NO_ROW || (wide != NO_ROW && (wide <= lone || *separator == voted))) {
        return wide;
    }
    *separator = lone_separator;
    return lone;
}

/* Without a name to go by, the first line must have the separator that splits most lines. */
static graph_status take_first_line(reading *job, const first_lines *first, span column,
                                    graph_header header, char voted, char *separator) {
    int64_t number = 0;
    if (!span_to_count(column, &number) && !span_is(column, "last")) {
        return READ_FAIL(job,
                         "has no column '%s', and begins with '%s'; give --text-column a name "
                         "from the header, or a number from 1",
                         span_excerpt(column).text, span_excerpt(span_trim(first->lines[0])).text);
    }
    if (header == GRAPH_HEADER_AUTO) {
        return READ_FAIL(job,
                         "the first line, '%s', may be a header or a record; say which with "
                         "--header yes or --header no",
                         span_excerpt(span_trim(first->lines[0])).text);
    }
    bool is_split = voted != BLANKS && count_fields(first->lines[0], voted) > 1;
    *separator = (char)(is_split ? voted : ONE_COLUMN);
    return GRAPH_OK;
}

graph_status detect_record_layout(reading *job, span column, graph_header header,
                                  attribute_layout *layout) {
    text_reader *text = &job->text;
    span line;
    TRY(reading_open_text(job));
    text_join_quoted(text);
    TRY(text_peek_line(text, &line));
    first_lines first = {0};
    for (span rest = text->rest; first.count < SAMPLE_ROWS && rest.at < rest.end;) {
        first.lines[first.count] = span_next_line(&rest);
        first.count += span_length(span_trim(first.lines[first.count])) > 0;
    }
    if (first.count == 0) {
        return READ_FAIL(job, "has no rows; check the export that made it");
    }
    *layout = (attribute_layout){.header = span_of("")};
    char voted = detect_separator(first.lines, first.count);
    int64_t number = 0;
    bool is_name = header != GRAPH_HEADER_NO && !span_to_count(column, &number);
    int top = is_name ? find_header(&first, column, voted, &layout->separator) : NO_ROW;
    if (top == NO_ROW) {
        TRY(take_first_line(job, &first, column, header, voted, &layout->separator));
        top = 0;
    }
    line = first.lines[top];
    layout->columns = (int)max64(1, count_fields(line, layout->separator));
    if (header == GRAPH_HEADER_NO) {
        return GRAPH_OK;
    }
    char *copy = NULL;
    TRY(NEW_HOST(job->scratch, &copy, span_length(line)));
    layout->header = (span){copy, span_copy(copy, line)};
    while (text->rest.at <= line.at) {
        text_skip_line(text);
    }
    return GRAPH_OK;
}
