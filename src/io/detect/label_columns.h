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

/* Takes the title and the header off the text. */
MUST_USE graph_status detect_label_layout(reading *job, const graph_label_read_options *options,
                                          id_index *rows, label_layout *layout);

/* For labels alone with no header that we know: drops a first line that is one after all, and
 * refuses lines that are ids and labels of which no id is known. */
MUST_USE graph_status review_bare_labels(reading *job, const label_layout *layout,
                                         const graph_table *table, name_column *labels);
