/* Finds the separator and the header of a table of records. */
#pragma once

#include "io/detect/attribute_layout.h"

enum {
    ONE_COLUMN = '\n' /* as a separator: each line is one field */
};

/* Fills `layout`, and advances the job's text past any title and header. `column` is the caller's
 * choice of the column that has the texts. */
MUST_USE graph_status detect_record_layout(reading *job, span column, graph_header header,
                                           attribute_layout *layout);
