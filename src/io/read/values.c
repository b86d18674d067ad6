#include "io/read/values.h"

#include "io/detect/review.h"

#include <stdio.h>
#include <stdlib.h>

void values_make_real(stored_value *values, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        values[at].real = (double)values[at].integer;
    }
}

void values_note(value_notes *notes, stored_value *values, int64_t count, int64_t line,
                 scanned_value value) {
    if (!value.is_integer && !notes->real) {
        values_make_real(values, count);
        notes->real = true;
    }
    notes->least = count > 0 ? fmin(notes->least, value.real) : value.real;
    notes->most = count > 0 ? fmax(notes->most, value.real) : value.real;
    note_line(&notes->first_line, line);
    note_line(&notes->negative_line, value.real < 0 ? line : 0);
    note_line(&notes->huge_line, fabs(value.real) > FLT_MAX ? line : 0);
    note_line(&notes->tiny_line, is_tiny(value.real) ? line : 0);
}

/* Whether a number groups its thousands, as in 1,200.5, 1.200,5 and 1 200 with any space. */
static bool has_thousands(span text) {
    for (const char *at = text.at; at < text.end; at++) {
        if (!is_digit(*at) && !span_has(span_of("+-.,' \xC2\xA0\xE2\x80\xAF"), *at)) {
            return false;
        }
    }
    for (const char *at = text.at + 1; at + 3 < text.end; at++) {
        if (!is_digit(*at) && span_is_integer((span){at + 1, at + 4})) {
            return true;
        }
    }
    return false;
}

void values_refuse(text_chunk *chunk, span text) {
    double value = 0;
    excerpt shown = span_excerpt(text);
    if (span_length(text) == 0) {
        chunk_record_fault(chunk, "the value is missing; fill it in");
    } else if (scan_real(text.at, text.end, &value) == text.end) {
        chunk_record_fault(chunk, "the value '%s' is not a finite float64; correct it", shown.text);
    } else if (span_is_number(text)) {
        chunk_record_fault(chunk,
                           "the value '%s' has a comma; choose with --decimal comma, or with "
                           "--decimal point if it marks thousands",
                           shown.text);
    } else if (has_thousands(text)) {
        chunk_record_fault(
            chunk, "the value '%s' has a thousands mark; use --decimal point or --decimal comma",
            shown.text);
    } else {
        chunk_record_fault(chunk, "the value '%s' is not a number; correct it", shown.text);
    }
}

/* The length of the mark for thousands at the start of the text, or 0. */
static int64_t thousands_mark_length(span text, decimal_mark decimal) {
    const char *marks[] = {decimal == DECIMAL_COMMA ? "." : ",", "'", " ", "\xC2\xA0",
                           "\xE2\x80\xAF"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (span_starts_with(text, marks[i])) {
            return (int64_t)strlen(marks[i]);
        }
    }
    return 0;
}

static bool starts_with_three_digits(span text) {
    int64_t value = 0;
    return scan_digits(text.at, text.end, &value) == text.at + 3;
}

/* Copies a number without the marks that group its thousands, and with a decimal point. Fails if a
 * mark stands anywhere but before three digits of the whole part. */
static bool normalize_number(span *text, decimal_mark decimal, char *copy) {
    char point = decimal == DECIMAL_COMMA ? ',' : '.';
    char *end = copy;
    bool whole_part = true;
    for (span rest = *text; rest.at < rest.end;) {
        int64_t mark = thousands_mark_length(rest, decimal);
        if (mark == 0) {
            whole_part = whole_part && *rest.at != point;
            *end++ = (char)(*rest.at == point ? '.' : *rest.at);
        } else if (!whole_part || end == copy ||
                   !starts_with_three_digits((span){rest.at + mark, rest.end})) {
            return false;
        }
        rest.at += mark > 0 ? mark : 1;
    }
    *text = (span){copy, end};
    return true;
}

/* Unless the caller chose, the decimal mark is the later of a value's point and comma. Where commas
 * may be decimal, a lone mark counts as decimal, and review_decimals checks that later. */
static decimal_mark choose_mark(value_notes *notes, int64_t line, span text, decimal_mark decimal) {
    const char *point = memrchr(text.at, '.', (size_t)span_length(text));
    const char *comma = memrchr(text.at, ',', (size_t)span_length(text));
    if (decimal == DECIMAL_POINT || decimal == DECIMAL_COMMA) {
        return decimal;
    }
    if (comma && (point ? comma > point : decimal == DECIMAL_EITHER)) {
        note_line(&notes->comma_line, line);
        return decimal == DECIMAL_EITHER ? DECIMAL_COMMA : DECIMAL_PLAIN;
    }
    if (point && decimal == DECIMAL_EITHER) {
        note_line(&notes->point_line, line);
        notes->point_is_decimal = notes->point_is_decimal || !span_may_group_thousands(text, '.');
    }
    bool has_wide_space = span_has(text, '\xC2') || span_has(text, '\xE2');
    return (point && comma) || has_wide_space ? DECIMAL_POINT : DECIMAL_PLAIN;
}

bool values_put_field(value_notes *notes, stored_value *column, text_chunk *chunk, span text,
                      decimal_mark decimal) {
    char copy[4 * NUMBER_BYTES];
    span number = text;
    decimal_mark mark = choose_mark(notes, chunk->line, text, decimal);
    if (mark != DECIMAL_PLAIN && span_length(text) <= (int64_t)sizeof copy &&
        !normalize_number(&number, mark, copy) && mark == decimal) {
        chunk_record_fault(chunk,
                           "the value '%s' does not have the decimal mark of --decimal; correct "
                           "either",
                           span_excerpt(text).text);
        return false;
    }
    scanned_value value = {0};
    if (scan_value(number.at, number.end, notes->real, &value) != number.end ||
        !isfinite(value.real)) {
        values_refuse(chunk, text);
        return false;
    }
    values_put(notes, column, chunk, value);
    return true;
}

void value_notes_add(value_notes *all, const value_notes *notes) {
    if (!notes->first_line) {
        return;
    }
    all->real = all->real || notes->real;
    all->least = all->first_line ? fmin(all->least, notes->least) : notes->least;
    all->most = all->first_line ? fmax(all->most, notes->most) : notes->most;
    all->first_line = earlier_line(all->first_line, notes->first_line);
    all->negative_line = earlier_line(all->negative_line, notes->negative_line);
    all->huge_line = earlier_line(all->huge_line, notes->huge_line);
    all->tiny_line = earlier_line(all->tiny_line, notes->tiny_line);
    all->comma_line = earlier_line(all->comma_line, notes->comma_line);
    all->point_line = earlier_line(all->point_line, notes->point_line);
    all->point_is_decimal = all->point_is_decimal || notes->point_is_decimal;
}

void values_merge(value_notes *all, const value_notes *notes, stored_value *column,
                  const text_chunk *chunk, int64_t records) {
    if (chunk->count == 0) {
        return;
    }
    if (notes->real && !all->real) {
        values_make_real(column, records);
    } else if (all->real && !notes->real) {
        values_make_real(column + chunk->first, chunk->count);
    }
    value_notes_add(all, notes);
}

bool values_make_absolute(stored_value *values, int64_t count, bool real) {
    for (int64_t at = 0; at < count && !real; at++) {
        if (values[at].integer == INT64_MIN) {
            values_make_real(values, count);
            real = true;
        }
    }
    for (int64_t at = 0; at < count; at++) {
        if (real) {
            values[at].real = fabs(values[at].real);
        } else {
            values[at].integer = llabs(values[at].integer);
        }
    }
    return real;
}

/* A dense table cannot do without values, so its non-zeros become ones. */
static void drop_values(reading *job, bool real, stored_value *column, int64_t count) {
    graph_table *table = job->table;
    snprintf(table->weights, sizeof table->weights, "none");
    table->repeats_sum = false;
    table->values = (graph_array){0};
    if (!table->dense) {
        scope_free(job->keep, column);
        return;
    }
    for (int64_t at = 0; at < count; at++) {
        column[at].integer = real ? column[at].real != 0 : column[at].integer != 0;
    }
    table->values = graph_array_vector(column, count, GRAPH_INT64, GRAPH_HOST);
}

void values_note_range(const reading *job) {
    job->table->beyond_float32 |= !job->table->ambiguity[0];
}

graph_status values_judge_tiny(reading *job, int64_t line, double largest) {
    static const char fault[] = "a value is too small for float32; scale the values up";
    if (job->options.expect == GRAPH_EXPECT_FEATURES) {
        /* Sparse rows are stored as float32, and for cosine even a tiny row has a direction. */
        return job->table->dense ? GRAPH_OK : TEXT_FAIL(&job->text, line, "%s", fault);
    }
    if (largest < FLT_MIN / FLT_EPSILON) {
        values_note_range(job);
        reading_note_ambiguity(job, line, "%s, or use --weights none", fault);
    }
    return GRAPH_OK;
}

void values_mark_lengths(reading *job, value_notes *notes) {
    job->table->holds_distances = true;
    notes->huge_line = notes->tiny_line = 0;
    if (notes->negative_line && !reading_wants_weights(job, "abs")) {
        reading_note_length_fault(job, notes->negative_line, NEGATIVE_LENGTH);
        notes->negative_line = 0;
    }
}

graph_status values_finish(reading *job, value_notes *notes, stored_value *column, int64_t count,
                           const char *origin) {
    graph_table *table = job->table;
    TRY(review_decimals(job, notes));
    if (reading_wants_weights(job, "none")) {
        drop_values(job, notes->real, column, count);
        return GRAPH_OK;
    }
    bool absolute = reading_wants_weights(job, "abs");
    if (notes->negative_line && absolute) {
        notes->real = values_make_absolute(column, count, notes->real);
    } else if (notes->negative_line) {
        reading_note_length_fault(job, notes->negative_line, NEGATIVE_LENGTH);
        reading_note_ambiguity(job, notes->negative_line,
                               "the weight is negative, which leaves its meaning open; choose with "
                               "--weights none|abs%s",
                               table->column_count > 0 && !table->dense ? "|COLUMN" : "");
    }
    if (notes->huge_line) {
        values_note_range(job);
        reading_note_ambiguity(job, notes->huge_line, BEYOND_FLOAT32);
    }
    if (notes->tiny_line) {
        TRY(values_judge_tiny(job, notes->tiny_line, fmax(notes->most, -notes->least)));
    }
    snprintf(table->weights, sizeof table->weights, "%s%s", origin, absolute ? ", absolute" : "");
    table->values =
        graph_array_vector(column, count, notes->real ? GRAPH_FLOAT64 : GRAPH_INT64, GRAPH_HOST);
    return GRAPH_OK;
}

graph_status values_refuse_choice(const reading *job) {
    if (!reading_chose_weights(job)) {
        return GRAPH_OK;
    }
    return READ_FAIL(job, "the matrix has no column '%s'; use --weights none|abs",
                     span_excerpt(span_of(job->options.weights)).text);
}
