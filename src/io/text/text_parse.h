/* Parses the rest of a text in parallel.
 *
 * Each block is cut into chunks at newlines. Counting a chunk's lines first gives it its line
 * number, and a place in the output, so threads write records where they will stay. Chunks are
 * then merged in order, and so the error reported is that of the first bad line. */
#pragma once

#include "io/text/number.h"
#include "io/text/text.h"

struct graph_team;

enum {
    MAX_RECORD_ARRAYS = 4,
    FAULT_BYTES = 400
};

/* What a chunk keeps for its merge, such as the names that it met. */
typedef struct chunk_list {
    void *items;
    int64_t count;
    int64_t capacity;
} chunk_list;

typedef struct text_chunk {
    span text;     /* ends with a newline */
    int64_t line;  /* the one being parsed */
    int64_t first; /* where its first record goes */
    int64_t count; /* its records so far */
    void *notes;   /* the format's own summary of the chunk; starts zeroed */
    chunk_list list;
    scope memory; /* closed after the merge */
    graph_status status;
    char fault[FAULT_BYTES];
} text_chunk;

/* An array with an element for each record. */
typedef struct record_array {
    void *pointer; /* to the array's pointer; NULL if the array is unused */
    size_t size;
} record_array;

#define RECORD_ARRAY(array) ((record_array){&(array), sizeof *(array)})

typedef struct text_parser {
    void *format;
    /* Parses the line at `at`, on any thread. Stores each record in the arrays at the chunk's
     * `first` + `count`, and increments `count`. Returns the next line, or NULL for an error. */
    const char *(*parse_line)(const void *format, text_chunk *chunk, const char *at);
    /* The optional fast path (plain_line.h). Parses one record from each line for as long as the
     * lines are plain, advances the chunk's `count` and `line`, and returns where it stopped. */
    const char *(*parse_plain)(const void *format, text_chunk *chunk, const char *at);
    /* Runs on the calling thread for each chunk in order, before the chunk's records are moved down
     * to follow the `records` of the earlier chunks. */
    graph_status (*merge)(void *format, text_chunk *chunk, int64_t records);
    size_t notes_size;
    record_array arrays[MAX_RECORD_ARRAYS];
    /* A line has at most one record, unless `per_line` is larger. Each record then takes at least
     * `record_bytes` of text, which bounds the memory by the file's size. */
    int64_t per_line;
    int64_t record_bytes;
    int64_t max_records;
    const char *too_many; /* the message for exceeding `max_records`; NULL for no limit */
    /* If not NULL, this rank parses only its part of the lines, of one record each at most. All
     * ranks then fail on the first bad line of any. */
    const struct graph_team *team;
} text_parser;

/* The parser's arrays, NULL at first, grow in `keep`, and end up `*records` long. */
MUST_USE graph_status text_parse(text_reader *text, scope *keep, const text_parser *parser,
                                 int64_t *records);

/* Records "what is wrong; what to do" for the current line, and evaluates to NULL. */
#define CHUNK_FAIL(chunk, ...) (chunk_record_fault(chunk, __VA_ARGS__), (const char *)NULL)

/* A second call appends to the message. */
void chunk_record_fault(text_chunk *chunk, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Appends to the chunk's list. If memory runs out, fails the chunk and returns false. */
bool chunk_append(text_chunk *chunk, const void *item, size_t size);

/* Parses a number from 1 to `limit` as an index from 0, and skips the blanks after it. */
static inline const char *chunk_parse_index(text_chunk *chunk, const char *at, int64_t limit,
                                            const char *name, int32_t *index) {
    int64_t number = 0;
    const char *stop = scan_digits(at, chunk->text.end, &number);
    stop = stop ? stop : scan_integer(at, chunk->text.end, &number);
    if (!ends_word(stop) || number < 1 || number > limit) {
        return *at == '\n' ? CHUNK_FAIL(chunk, "the %s is missing; complete the entry", name)
                           : CHUNK_FAIL(chunk, "the %s is '%s'; give a whole number from 1 to %lld",
                                        name, span_excerpt(word_at(at)).text, (long long)limit);
    }
    *index = (int32_t)(number - 1);
    return skip_blanks(stop);
}
