/* The banner and the size line of a Matrix Market file. */
#pragma once

#include "io/metadata/metadata.h"

typedef enum matrix_field {
    FIELD_PATTERN,
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_COMPLEX
} matrix_field;

typedef struct matrix_header {
    bool dense;
    matrix_field field;
    graph_symmetry symmetry;
    int64_t rows;
    int64_t cols;
    int64_t entries; /* the lines of data that must follow */
    int64_t size_line;
} matrix_header;

/* Reads up to the size line, and any metadata. No banner means "coordinate general". */
MUST_USE graph_status matrix_header_read(reading *job, matrix_header *header, metadata *found);

/* Gives the number of the first line that is not a comment, if it could be the size line for those
 * after it, and otherwise 0. Consumes no text. */
int64_t matrix_header_find_size_line(const text_reader *text);
