/* Finds the separator and the header of a table of the vertices' attributes. */
#pragma once

#include "io/detect/layout.h"
#include "io/table/id_index.h"

typedef struct attribute_layout {
    char separator;
    int columns;
    span header;           /* a copy of its line; empty if there is none */
    bool lacks_first_name; /* the header is one name short, as R's write.table leaves it */
} attribute_layout;

/* Fills `layout`, and advances the job's text past the title and the header. */
MUST_USE graph_status detect_attribute_layout(reading *job, id_index *vertices,
                                              attribute_layout *layout);
