/* Finds the columns of a text of labels, by their names and by the ids that a table has. */
#pragma once

#include "io/detect/layout.h"
#include "io/read/name_column.h"
#include "io/table/id_index.h"

#include <graph/label_file.h>

typedef struct label_layout {
    char separator; /* '\n' if a label is a whole line */
    int id_column;  /* NO_COLUMN if the labels are in the order of the rows */
    int label_column;
    int columns; /* that a line may have */
    bool has_header;
    int64_t first_line;
} label_layout;

/* Fills `layout`, and advances the job's text past the title and the header. */
MUST_USE graph_status detect_label_layout(reading *job, const graph_label_read_options *options,
                                          id_index *rows, label_layout *layout);

/* Reviews a file of labels that has no ids and no recognised header. Drops the first line if it
 * proves to be a header, and refuses lines of "ID LABEL" whose ids are all unknown. */
MUST_USE graph_status review_bare_labels(reading *job, const label_layout *layout,
                                         const graph_table *table, name_column *labels);
