/* A file of names, one on a line: that of --ids or --column-ids, or of a 10x folder. */
#ifndef GRAPH_SRC_IO_READ_NAMES_FILE_H
#define GRAPH_SRC_IO_READ_NAMES_FILE_H

#include "io/read/reading.h"

typedef enum names_target {
    NAMES_OF_ROWS,
    NAMES_OF_COLUMNS
} names_target;

/* Names the table's rows or columns after the first field, up to a tab, of each line of a file. */
MUST_USE graph_status names_read_file(const reading *job, const char *path, const char *member,
                                      names_target target);

#endif
