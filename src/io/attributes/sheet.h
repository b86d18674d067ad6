/* A sheet is a table of attributes before it is joined, with its rows as the file or the caller
 * gave them. sheet_read.c and sheet_copy.c fill one, sheet_columns.c finds its ids and its names,
 * and join.c makes it a table's attributes. */
#pragma once

#include "io/attributes/attribute_set.h"
#include "io/detect/attribute_layout.h"
#include "io/read/reading.h"
#include "io/table/id_index.h"

typedef struct sheet_column {
    span name; /* empty if it has none */
    graph_attribute_type type;
    dictionary values;
    int32_t *codes; /* for each row, the number of its value, or MISSING_VALUE */
} sheet_column;

typedef struct sheet {
    reading *job; /* for scratch memory and messages; its table only collects the warnings */
    graph_attributes_options options;
    id_index vertices;
    sheet_column *columns;
    int32_t count;
    int64_t rows;
    int64_t *lines;      /* of each row; NULL unless the sheet is from a file */
    bool decimal_commas; /* the file's separator shows that its numbers may have them */
} sheet;

/* The line of a row, for a message, or 0. */
static inline int64_t sheet_line(const sheet *source, int64_t row) {
    return source->lines ? source->lines[row] : 0;
}

static inline span sheet_text(const sheet_column *column, int64_t row) {
    int32_t code = column->codes[row];
    return code == MISSING_VALUE ? span_of("") : dictionary_name(&column->values, code);
}

/* Gives the sheet `count` columns of text, with no names and no rows. */
MUST_USE graph_status sheet_begin(sheet *source, int32_t count);

/* Appends a value to a column that has `source->rows` of them. Empty text is a missing value. Fails
 * unless the text is UTF-8. */
MUST_USE graph_status sheet_add(const sheet *source, sheet_column *column, span text);

/* Fills the sheet from the job's open file, with every column as text. */
MUST_USE graph_status sheet_read(sheet *source);

/* The steps of sheet_read, for a reader that finds the layout and chooses the lines itself. They
 * name the columns, add a line that has been split into `fields`, and end the reading. */
MUST_USE graph_status sheet_begin_file(sheet *source, const attribute_layout *layout);
MUST_USE graph_status sheet_add_line(sheet *source, span line, const field_row *fields,
                                     char separator);
MUST_USE graph_status sheet_finish(sheet *source, const attribute_layout *layout);

/* Finds the column that the caller chose with `option`, or NO_COLUMN for "none". */
MUST_USE graph_status sheet_find_chosen(const sheet *source, const char *option, const char *choice,
                                        int32_t *column);

MUST_USE graph_status sheet_copy(sheet *source, const graph_attribute *columns, int32_t count,
                                 int64_t rows);

/* Finds the column of ids, or NO_COLUMN if the rows are in the order of the vertices. `vertices`
 * has an element for each row, and gets its vertex or NO_NAME. */
MUST_USE graph_status sheet_find_ids(sheet *source, int32_t *column, int32_t *vertices);

/* Sets the `name_column` of attributes that were joined from the sheet. */
MUST_USE graph_status sheet_find_names(const sheet *source, attribute_set *set);

/* The same for attributes that came with the graph. Of two likely ones, it takes the first. */
void attributes_guess_names(attribute_set *set, const id_list *ids);

/* Whether an attribute's text shows it to hold numbers. Marks such as NA may stand among them. */
graph_attribute_type attribute_detect_type(const attribute *column, bool decimal_commas);

/* Gives an attribute the type that its text shows. If that is a number, marks such as NA become
 * missing values, and decimal commas become points. */
void attribute_settle_type(attribute *column, int64_t rows, bool decimal_commas);
