/* Works out, from a feature table's first rows, what each of its columns holds. */
#ifndef GRAPH_SRC_IO_FEATURE_LAYOUT_H
#define GRAPH_SRC_IO_FEATURE_LAYOUT_H

#include "io/column_names.h"
#include "io/reading.h"

typedef struct feature_layout {
    char separator;
    int features;
    int id_column; /* either may be NO_COLUMN */
    int label_column;
    bool id_is_guess;  /* they are labels after all if a name repeats, and there are no others */
    bool has_names;    /* a header or a comment names the columns */
    int64_t name_line; /* of the header */
} feature_layout;

/* Takes the comments, title and header off the text, and lists the table's columns. */
MUST_USE graph_status feature_layout_read(reading *job, feature_layout *layout);

#endif
