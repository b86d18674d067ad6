/* A column of values read from text. It stays int64 until a value needs float64, so that both are
 * kept exactly, and its notes say where it would fail as a graph's weights. */
#pragma once

#include "io/detect/layout.h"
#include "io/table/element.h"
#include "io/text/text_parse.h"

#include <float.h>
#include <math.h>

#define MATRIX_VALUES "the matrix's values"
#define NEGATIVE_LENGTH "the length is negative; correct it, or count hops with --weights none"
#define BEYOND_FLOAT32 "the weight is beyond float32; scale the weights down, or use --weights none"

/* A summary of one chunk, or of all so far. Each `_line` is the first such line, or 0. */
typedef struct value_notes {
    bool real;
    double least;
    double most;
    int64_t first_line;
    int64_t negative_line;
    int64_t huge_line;     /* beyond float32 */
    int64_t tiny_line;     /* zero in float32 */
    int64_t comma_line;    /* where commas may be decimal, a value with a decimal comma */
    int64_t point_line;    /* and one with a point */
    bool point_is_decimal; /* some value's point cannot mark thousands */
} value_notes;

typedef struct scanned_value {
    bool is_integer;
    int64_t integer;
    double real; /* set for an integer too */
} scanned_value;

static inline void note_line(int64_t *first, int64_t line) {
    *first = *first ? *first : line;
}

/* The earlier of two lines, either of which may be 0 for none. */
static inline int64_t earlier_line(int64_t one, int64_t other) {
    return one && other ? min64(one, other) : one + other;
}

static inline bool is_tiny(double value) {
    return fabs(value) <= FLT_TRUE_MIN / 2.0 && value != 0;
}

static inline bool continues_real(char byte) {
    return byte == '.' || byte == 'e' || byte == 'E' || byte == 'd' || byte == 'D';
}

/* Scans an integer or a real. If the column is already `real`, it does not try an integer. */
static inline const char *scan_value(const char *at, const char *end, bool real,
                                     scanned_value *value) {
    const char *stop = real ? NULL : scan_digits(at, end, &value->integer);
    stop = stop || real ? stop : scan_integer(at, end, &value->integer);
    value->is_integer = stop && (stop == end || !continues_real(*stop));
    if (value->is_integer) {
        value->real = (double)value->integer;
        return stop;
    }
    return scan_real(at, end, &value->real);
}

/* Converts integers to float64, in place. */
void values_make_real(stored_value *values, int64_t count);

/* Returns whether the values are real afterwards, as they must be if one was -2^63. */
bool values_make_absolute(stored_value *values, int64_t count, bool real);

/* The slow path of values_put_at, which updates the notes. */
void values_note(value_notes *notes, stored_value *values, int64_t count, int64_t line,
                 scanned_value value);

/* Stores a value after the `count` that a chunk has at `values`. The notes change only for a value
 * that widens the range, is the first real, or is the first tiny one. */
static inline void values_put_at(value_notes *notes, stored_value *values, int64_t count,
                                 int64_t line, scanned_value value) {
    if (count == 0 || value.real < notes->least || value.real > notes->most ||
        (!value.is_integer && (!notes->real || (is_tiny(value.real) && !notes->tiny_line)))) {
        values_note(notes, values, count, line, value);
    }
    values[count] =
        notes->real ? (stored_value){.real = value.real} : (stored_value){.integer = value.integer};
}

/* Stores the value of the chunk's next record. */
static inline void values_put(value_notes *notes, stored_value *column, const text_chunk *chunk,
                              scanned_value value) {
    values_put_at(notes, column + chunk->first, chunk->count, chunk->line, value);
}

/* Records why `text` will not do as a value. */
void values_refuse(text_chunk *chunk, span text);

/* Stores a field as the chunk's next value, or refuses it. */
bool values_put_field(value_notes *notes, stored_value *column, text_chunk *chunk, span text,
                      decimal_mark decimal);

/* Stores a word of a line as the chunk's next value, and skips the blanks after it. */
static inline const char *values_put_word(value_notes *notes, stored_value *column,
                                          text_chunk *chunk, const char *at) {
    scanned_value value = {0};
    const char *stop = scan_value(at, chunk->text.end, notes->real, &value);
    if (!ends_word(stop) || !isfinite(value.real)) {
        values_refuse(chunk, word_at(at));
        return NULL;
    }
    values_put(notes, column, chunk, value);
    return skip_blanks(stop);
}

/* Adds the notes of some values to those of others. */
void value_notes_add(value_notes *all, const value_notes *notes);

/* Converts the first `records` values and the chunk's to a common type, and merges the notes. */
void values_merge(value_notes *all, const value_notes *notes, stored_value *column,
                  const text_chunk *chunk, int64_t records);

/* Says, before values_finish, that the values are lengths. Only shortest paths read those, and they
 * take any that is not negative. */
void values_mark_lengths(reading *job, value_notes *notes);

/* Makes the column the table's values, and records any ambiguity that its notes show. If the caller
 * asked, the values are made absolute, or dropped, which leaves ones for the non-zeros of a dense
 * table. `origin` describes the values for graph_table_weights. */
MUST_USE graph_status values_finish(reading *job, value_notes *notes, stored_value *column,
                                    int64_t count, const char *origin);

/* Call it before noting an ambiguity that concerns only float32, and so not a network. */
void values_note_range(const reading *job);

/* Handles a value that would round to 0 in float32. Sparse features refuse it. As a weight it is
 * harmless, unless even the `largest` is tiny. */
MUST_USE graph_status values_judge_tiny(reading *job, int64_t line, double largest);

/* Like values_finish, for the values of a binary file, which are in the table already. */
MUST_USE graph_status values_finish_binary(reading *job);

/* Fails if the caller chose a column for the weights, in a format that has none to choose from. */
MUST_USE graph_status values_refuse_choice(const reading *job);
