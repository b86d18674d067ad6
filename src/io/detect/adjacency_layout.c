#include "io/detect/adjacency_layout.h"

#include "io/formats/formats.h"

/* NetworkX begins with three comments, of which the second is the time. */
bool adjacency_list_recognise(const byte_source *source) {
    span rest = text_head(source);
    return span_starts_with(span_next_line(&rest), "#") &&
           span_starts_with(span_next_line(&rest), "# GMT ") && span_starts_with(rest, "#");
}

bool adjacency_line_is_skipped(const reading *job, span line) {
    return span_length(line) == 0 ||
           (is_comment_mark(*line.at) && job->options.comments != GRAPH_COMMENTS_NO);
}

bool adjacency_split_at_colon(span line, span *vertex, span *rest) {
    for (const char *at = line.at; at < line.end; at++) {
        if (*at == ':' && (at + 1 == line.end || is_blank(at[1]))) {
            *vertex = span_trim((span){line.at, at});
            *rest = span_trim((span){at + 1, line.end});
            return true;
        }
    }
    return false;
}

/* Takes the next line of data off `rest`, and returns false if there is none. */
static bool next_data_line(const reading *job, span *rest, span *line) {
    while (rest->at < rest->end) {
        *line = span_trim(span_next_line(rest));
        if (!adjacency_line_is_skipped(job, *line)) {
            return true;
        }
    }
    return false;
}

/* The first separator that splits most of the lines that could be split at all. */
static char find_separator(const reading *job, span head, bool has_colons) {
    for (const char *separator = FIELD_SEPARATORS; *separator; separator++) {
        int64_t votes = 0;
        span line;
        span vertex;
        for (span rest = head; next_data_line(job, &rest, &line);) {
            if (has_colons) {
                adjacency_split_at_colon(line, &vertex, &line);
            }
            votes += span_has(line, *separator) ? 2 : -span_has(line, ' ');
        }
        if (votes > 0) {
            return *separator;
        }
    }
    return BLANKS;
}

/* A comment at the end of the line does not count. */
static bool has_letter(span line) {
    while (line.at < line.end && *line.at != '#' && !is_lower(lower_case(*line.at))) {
        line.at++;
    }
    return line.at < line.end && *line.at != '#';
}

/* Whether the first line has words and all the others have none. */
static bool has_words_above_numbers(const reading *job, span head) {
    span line;
    bool found = next_data_line(job, &head, &line) && has_letter(line) &&
                 next_data_line(job, &head, &line) && !has_letter(line);
    while (found && next_data_line(job, &head, &line)) {
        found = !has_letter(line);
    }
    return found;
}

graph_status adjacency_layout_detect(reading *job, adjacency_layout *layout) {
    span head = job->text.rest;
    if (span_length(head) > HEAD_BYTES) {
        span tail = {head.at + HEAD_BYTES, head.end};
        head.end = span_next_line(&tail).end;
    }
    *layout = (adjacency_layout){.has_colons = true,
                                 .has_header = job->options.header == GRAPH_HEADER_YES};
    span line;
    span vertex;
    if (layout->has_header) {
        next_data_line(job, &head, &line);
    }
    for (span rest = head; next_data_line(job, &rest, &line);) {
        layout->is_multiline |= span_has(line, '{') && span_ends_with(line, "}");
        layout->has_colons &= adjacency_split_at_colon(line, &vertex, &line);
    }
    layout->separator = find_separator(job, head, layout->has_colons);
    if (job->options.header == GRAPH_HEADER_AUTO && !layout->is_multiline &&
        has_words_above_numbers(job, head)) {
        return READ_FAIL(job, "only the first line has words, so it may be a header or a vertex; "
                              "choose with --header yes or --header no");
    }
    return GRAPH_OK;
}
