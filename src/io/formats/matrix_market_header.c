#include "io/formats/matrix_market_header.h"

#include "io/formats/formats.h"

/* Network Repository writes one percent sign, and others indent the line or change its case. */
static bool skip_banner_mark(span *line) {
    *line = span_trim(*line);
    if (!span_starts_with(*line, "%")) {
        return false;
    }
    while (span_starts_with(*line, "%")) {
        line->at++;
    }
    return span_is(span_next_word(line), "MatrixMarket");
}

static bool is_comment(span line) {
    line = span_trim(line);
    return span_length(line) == 0 || *line.at == '%' || *line.at == '#';
}

bool matrix_market_recognise(const byte_source *source) {
    for (span rest = text_head(source); rest.at < rest.end;) {
        span line = span_next_line(&rest);
        if (!is_comment(line)) {
            return false;
        }
        if (skip_banner_mark(&line)) {
            return true;
        }
    }
    return false;
}

/* Parses the banner's next word, and gives its position among `choices`. */
static graph_status parse_choice(const text_reader *text, span *banner, const char *choices,
                                 int *chosen) {
    span word = span_next_word(banner);
    span rest = span_of(choices);
    for (*chosen = 0; rest.at < rest.end; ++*chosen) {
        if (span_equal_any_case(word, span_next_word(&rest))) {
            return GRAPH_OK;
        }
    }
    return TEXT_FAIL(text, text->line, "the banner has '%s'; put there one of: %s",
                     span_excerpt(word).text, choices);
}

static graph_status read_banner(const text_reader *text, span banner, matrix_header *header) {
    int object = 0;
    int layout = 0;
    int field = 0;
    int symmetry = 0;
    TRY(parse_choice(text, &banner, "matrix", &object));
    TRY(parse_choice(text, &banner, "coordinate array", &layout));
    TRY(parse_choice(text, &banner, "pattern integer real complex double unsigned-integer",
                     &field));
    TRY(parse_choice(text, &banner, "general symmetric skew-symmetric hermitian", &symmetry));
    static const matrix_field fields[] = {FIELD_PATTERN, FIELD_INTEGER, FIELD_REAL,
                                          FIELD_COMPLEX, FIELD_REAL,    FIELD_INTEGER};
    header->dense = layout == 1;
    header->field = fields[field];
    header->symmetry = (graph_symmetry)symmetry;
    if (header->field == FIELD_PATTERN && (header->dense || header->symmetry > GRAPH_SYMMETRIC)) {
        return TEXT_FAIL(text, text->line,
                         "a pattern must be 'coordinate', and 'general' or 'symmetric'; correct "
                         "the banner");
    }
    if (header->symmetry == GRAPH_HERMITIAN && header->field != FIELD_COMPLEX) {
        header->symmetry = GRAPH_SYMMETRIC;
    }
    return GRAPH_OK;
}

/* Parses `count` non-negative integers from the start of the line. */
static bool parse_counts(span *line, int count, int64_t *numbers) {
    for (int index = 0; index < count; index++) {
        if (!span_to_count(span_next_word(line), &numbers[index])) {
            return false;
        }
    }
    return true;
}

static graph_status read_sizes(const reading *job, span line, matrix_header *header) {
    const text_reader *text = &job->text;
    int64_t sizes[3] = {0};
    span rest = line;
    if (!parse_counts(&rest, header->dense ? 2 : 3, sizes) || span_length(rest) > 0) {
        return TEXT_FAIL(text, text->line,
                         "the size line is '%s'; give %s as whole numbers from 0 to 2^63 - 1",
                         span_excerpt(line).text,
                         header->dense ? "rows and columns" : "rows, columns and entries");
    }
    int64_t rows = header->rows = sizes[0];
    int64_t cols = header->cols = sizes[1];
    TRY(reading_check_shape(job, text->line, rows, cols));
    if (header->symmetry != GRAPH_GENERAL && rows != cols) {
        return TEXT_FAIL(text, text->line,
                         "the matrix is %lld x %lld; make it square, or call it 'general'",
                         (long long)rows, (long long)cols);
    }
    header->size_line = text->line;
    if (!header->dense) {
        header->entries = sizes[2];
    } else if (header->symmetry == GRAPH_GENERAL) {
        header->entries = rows * cols;
    } else {
        header->entries = rows * (rows + (header->symmetry == GRAPH_SKEW_SYMMETRIC ? -1 : 1)) / 2;
    }
    return GRAPH_OK;
}

graph_status matrix_header_read(reading *job, matrix_header *header, metadata *found) {
    text_reader *text = &job->text;
    *header = (matrix_header){0};
    bool has_banner = false;
    span line;
    for (;; text_skip_line(text)) {
        TRY(text_peek_line(text, &line));
        if (span_length(line) == 0) {
            return TEXT_FAIL(text, text->line - 1,
                             "the file ends before its size line; download or write it again");
        }
        if (!is_comment(line)) {
            break;
        }
        TRY(metadata_parse_line(job, line, found));
        if (!has_banner && skip_banner_mark(&line)) {
            TRY(read_banner(text, line, header));
            has_banner = true;
        }
    }
    TRY(read_sizes(job, line, header));
    text_skip_line(text);
    if (has_banner) {
        return GRAPH_OK;
    }
    reading_warn(job, 0, "has no Matrix Market banner; taken as 'coordinate general'");
    /* With no banner, the first entry shows whether there are values. */
    TRY(text_peek_line(text, &line));
    span_next_word(&line);
    span_next_word(&line);
    header->field = span_length(line) > 0 ? FIELD_REAL : FIELD_PATTERN;
    return GRAPH_OK;
}

int64_t matrix_header_find_size_line(const text_reader *text) {
    enum {
        SAMPLE_LINES = 1000
    };
    int64_t sizes[3] = {0};
    int64_t found = 0;
    span rest = text->rest;
    for (int64_t number = text->line; rest.at < rest.end; number++) {
        span line = span_trim(span_next_line(&rest));
        int64_t indices[2] = {0};
        if (is_comment(line)) {
            continue;
        }
        if (!found) {
            if (!parse_counts(&line, 3, sizes) || span_length(line) > 0) {
                return 0;
            }
            found = number;
        } else if (number > found + SAMPLE_LINES) {
            break;
        } else if (parse_counts(&line, 2, indices) &&
                   (indices[0] > sizes[0] || indices[1] > sizes[1])) {
            return 0;
        }
    }
    return found;
}
