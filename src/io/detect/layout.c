#include "io/detect/detection.h"
#include "io/formats/formats.h"

/* True for 1,5 but not for 1,500, whose comma might mark thousands. */
static bool has_decimal_comma(span value) {
    return span_has(value, ',') && span_is_number(value) &&
           (span_length(value) < 5 || value.end[-4] != ',');
}

static graph_status choose_decimal(const detection *found) {
    const reading *job = found->job;
    text_layout *layout = found->layout;
    const char *choice = job->options.decimal;
    if (!choice) {
        bool commas = layout->separator == ';';
        for (int column = 0; column < found->width && layout->separator == '\t'; column++) {
            commas = commas || (column < MAX_FIELDS && holds_numbers(found, column) &&
                                column_has_any(found, column, has_decimal_comma));
        }
        layout->decimal = commas ? DECIMAL_EITHER : DECIMAL_PLAIN;
        return GRAPH_OK;
    }
    if (!span_is_one_of(span_of(choice), "point comma")) {
        return FAIL(job->scratch->context, GRAPH_ERROR_ARGUMENT,
                    "`decimal` is '%s'; give point or comma", span_excerpt(span_of(choice)).text);
    }
    layout->decimal = span_is(span_of(choice), "comma") ? DECIMAL_COMMA : DECIMAL_POINT;
    return GRAPH_OK;
}

/* Copies what the reader needs out of the sample, which does not last. */
static graph_status describe(const detection *found) {
    const text_sample *sample = found->sample;
    text_layout *layout = found->layout;
    scope *scratch = found->job->scratch;
    layout->columns = found->width;
    layout->konect = sample->konect;
    layout->marks_start_names = sample->marks_start_names || found->header != NO_ROW;
    TRY(NEW_HOST(scratch, &layout->holds_numbers, found->width));
    for (int column = 0; column < found->width; column++) {
        layout->holds_numbers[column] = holds_numbers(found, column);
    }
    span header =
        found->header != NO_ROW ? span_trim(sample->rows[found->header].text) : span_of("");
    /* A header that only numbers the columns may well equal a row of data. */
    if (span_is_number(sample_field(sample, found->header != NO_ROW ? found->header : 0, 1))) {
        header = span_of("");
    }
    char *copy = NULL;
    TRY(NEW_HOST(scratch, &copy, span_length(header)));
    layout->header = (span){copy, span_copy(copy, header)};
    return GRAPH_OK;
}

static void warn_of_title(const detection *found) {
    int skipped = found->first_data - (found->header != NO_ROW) - found->declares_last_label;
    if (skipped > 0) {
        reading_warn(found->job, found->sample->rows[found->header == 0].line,
                     "skipped as a title, like any other line above the data but the header");
    }
}

/* Names the cause for two kinds of file that would otherwise seem to have no data. */
static graph_status check_sample(const reading *job, const text_sample *sample) {
    span comment = sample->comment;
    if (sample->count == 0 && job->options.comments == GRAPH_COMMENTS_AUTO &&
        is_fraction(span_next_word(&comment))) {
        return TEXT_FAIL(
            &job->text, sample->comment_line,
            "every line starts as a comment does; if they are data, use --comments no");
    }
    span first = sample->count > 0 ? sample->rows[0].text : span_of("");
    if (sample->width == 1 && memmem(first.at, (size_t)span_length(first), "::", 2)) {
        return TEXT_FAIL(&job->text, sample->rows[0].line,
                         "the fields are separated by '::'; replace that by a tab or a comma");
    }
    return GRAPH_OK;
}

graph_status detect_layout(reading *job, text_kind kind) {
    if (job->layout) {
        return GRAPH_OK;
    }
    if (job->options.comments < GRAPH_COMMENTS_AUTO || job->options.comments > GRAPH_COMMENTS_NO) {
        return FAIL(job->scratch->context, GRAPH_ERROR_ARGUMENT,
                    "`comments` is %lld; give a graph_comments", (long long)job->options.comments);
    }
    graph_comments comments = (graph_comments)job->options.comments;
    text_sample *sample = NULL;
    TRY(reading_open_text(job));
    TRY(sample_read(&job->text, comments, &sample));
    TRY(check_sample(job, sample));
    TRY(NEW_HOST(job->scratch, &job->layout, 1));
    *job->layout = (text_layout){.kind = kind,
                                 .separator = sample->separator,
                                 .comments = comments,
                                 .direction = sample->direction};
    detection found = {.job = job, .sample = sample, .layout = job->layout};
    TRY(detect_header(&found));
    TRY(choose_decimal(&found));
    TRY(kind == TEXT_UNKNOWN ? detect_kind(&found) : GRAPH_OK);
    TRY(job->layout->kind == TEXT_EDGES ? detect_edge_columns(&found)
                                        : detect_feature_columns(&found));
    TRY(describe(&found));
    warn_of_title(&found);
    return sample_skip(&job->text, sample, found.first_data);
}

/* Whether a line has the width of the data, and its numbers where the data has them. */
static bool fits_data(const text_layout *layout, span line) {
    field_cursor cursor = {.rest = line, .separator = layout->separator};
    int filled = 0;
    for (text_field field; field_next(&cursor, &field);) {
        int column = cursor.index - 1;
        bool is_id = layout->kind == TEXT_EDGES && column == layout->edges.ends[1];
        if (column < layout->columns && layout->holds_numbers[column] && !is_id &&
            !is_meant_as_number(field.text)) {
            return false;
        }
        if (column == 0 && span_length(field.text) > 1 && !is_marked_name(field.text)) {
            return false;
        }
        filled = span_length(field.text) > 0 ? cursor.index : filled;
    }
    return filled == layout->columns;
}

line_kind layout_line_kind(const text_layout *layout, span line) {
    line = span_trim(line);
    if (layout->comments == GRAPH_COMMENTS_NO || !has_comment_mark(line)) {
        return span_equal(line, layout->header) ? LINE_SKIPPED : LINE_DATA;
    }
    if (layout->comments == GRAPH_COMMENTS_YES || layout->holds_numbers[0] ||
        !fits_data(layout, line)) {
        return LINE_SKIPPED;
    }
    /* Numbers in the right columns show that the line is data. Two names could be a comment. */
    return layout->kind == TEXT_FEATURES || (layout->marks_start_names && is_marked_name(line))
               ? LINE_DATA
               : LINE_AMBIGUOUS;
}
