/* A name for each row, gathered in order, which becomes the rows' ids or their labels. */
#pragma once

#include "io/read/reading.h"

#include <graph/names.h>

/* Starts as {.names = {.memory = ...}}. */
typedef struct name_column {
    dictionary names;
    int32_t *keys; /* for each row, ~(its name's number in `names`); see ids.h */
    int64_t count;
    int64_t repeat_line; /* the line of the first duplicate name, or 0 */
    int64_t repeated;    /* that name's number in `names` */
} name_column;

/* An id or a label must have no NUL and no line break. The second fails if it has. */
bool name_is_one_line(span name);
MUST_USE graph_status name_check(const reading *job, span name, int64_t line);

/* Checks a name, and appends it. */
MUST_USE graph_status name_column_add(const reading *job, name_column *column, text_field name,
                                      int64_t line);

/* Lists the names in the order of the rows, in the table's memory. */
MUST_USE graph_status name_column_list(reading *job, const name_column *column, id_list *ids);

/* name_column_list for a list of texts. */
MUST_USE graph_status names_from_texts(reading *job, const id_list *texts, id_list *ids);

/* Lists the ids as texts, in `owner`, with -1, -2 and so on after the repeats of an id, as
 * anndata's obs_names_make_unique does. `repeats` gets their number. */
MUST_USE graph_status names_make_distinct(scope *owner, const id_list *ids, id_list *distinct,
                                          int64_t *repeats);

/* Names the table's rows by texts, which are made distinct, with a warning. */
MUST_USE graph_status names_make_row_ids(reading *job, const id_list *texts);

/* These consume the column, and make it the table's ids, which must be distinct, or its labels. */
MUST_USE graph_status name_column_make_ids(reading *job, const name_column *column);
MUST_USE graph_status name_column_make_labels(reading *job, name_column *column);

/* Names the table's rows or columns from a file such as that of --ids. Each line gives one name,
 * which ends at the first tab. */
MUST_USE graph_status names_read_file(const reading *job, const char *path, const char *member,
                                      graph_axis axis);
