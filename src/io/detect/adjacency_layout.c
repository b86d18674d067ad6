#include "io/detect/adjacency_layout.h"

#include "io/formats/formats.h"

enum {
    NETWORKX_COMMENTS = 3 /* the command, the time and the graph's name */
};

bool adjacency_list_recognise(const byte_source *source) {
    span rest = text_head(source);
    return span_starts_with(span_next_line(&rest), "#") &&
           span_starts_with(span_next_line(&rest), "# GMT ") && span_starts_with(rest, "#");
}

bool adjacency_line_is_skipped(const adjacency_layout *layout, span line) {
    if (span_length(line) == 0 || !is_comment_mark(*line.at)) {
        return span_length(line) == 0;
    }
    /* NetworkX writes no further comments, so there "#tag" is a vertex. */
    if (layout->comments == GRAPH_COMMENTS_AUTO && layout->is_from_networkx) {
        return span_length(span_next_word(&line)) == 1;
    }
    return layout->comments != GRAPH_COMMENTS_NO;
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
static bool next_data_line(const adjacency_layout *layout, span *rest, span *line) {
    while (rest->at < rest->end) {
        *line = span_trim(span_next_line(rest));
        if (!adjacency_line_is_skipped(layout, *line)) {
            return true;
        }
    }
    return false;
}

/* The first separator that splits most of the lines that could be split at all. */
static char find_separator(const adjacency_layout *layout, span head) {
    for (const char *separator = FIELD_SEPARATORS; *separator; separator++) {
        int64_t votes = 0;
        span line;
        span vertex;
        for (span rest = head; next_data_line(layout, &rest, &line);) {
            if (layout->has_colons) {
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
static bool has_words_above_numbers(const adjacency_layout *layout, span head) {
    span line;
    bool found = next_data_line(layout, &head, &line) && has_letter(line) &&
                 next_data_line(layout, &head, &line) && !has_letter(line);
    while (found && next_data_line(layout, &head, &line)) {
        found = !has_letter(line);
    }
    return found;
}

graph_status adjacency_layout_detect(reading *job, adjacency_layout *layout) {
    *layout = (adjacency_layout){.has_colons = true,
                                 .has_header = job->options.header == GRAPH_HEADER_YES,
                                 .is_from_networkx = adjacency_list_recognise(&job->source),
                                 .comments = (graph_comments)job->options.comments};
    for (int line = 0; layout->is_from_networkx && line < NETWORKX_COMMENTS; line++) {
        text_skip_line(&job->text);
    }
    span head = job->text.rest;
    if (span_length(head) > HEAD_BYTES) {
        span tail = {head.at + HEAD_BYTES, head.end};
        head.end = span_next_line(&tail).end;
    }
    span line;
    span vertex;
    if (layout->has_header) {
        next_data_line(layout, &head, &line);
    }
    for (span rest = head; next_data_line(layout, &rest, &line);) {
        layout->is_multiline |= span_has(line, '{') && span_ends_with(line, "}");
        layout->has_colons &= adjacency_split_at_colon(line, &vertex, &line);
    }
    layout->separator = find_separator(layout, head);
    if (job->options.header == GRAPH_HEADER_AUTO && !layout->is_multiline &&
        !layout->is_from_networkx && has_words_above_numbers(layout, head)) {
        return READ_FAIL(job, "only the first line has words, so it may be a header or a vertex; "
                              "choose with --header yes or --header no");
    }
    return GRAPH_OK;
}
