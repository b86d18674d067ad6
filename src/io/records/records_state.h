/* The inside of a set of records. */
#pragma once

#include "io/attributes/sheet.h"

#include <graph/records.h>

struct graph_records {
    scope memory;
    char name[SHOWN_NAME_BYTES]; /* of the file, for messages */
    id_list ids;
    id_list texts;
    int32_t id_column; /* from 1, or 0 */
};

/* The first row whose value could not be its id, being missing or repeated, or -1. */
int64_t first_unfit_id(const sheet *source, int32_t column);

/* Makes the call's result from two columns of a sheet. `ids` may be NO_COLUMN. If the ids are
 * unfit, the message ends with `remedy`. */
MUST_USE graph_status records_from_sheet(call *frame, const sheet *source, int32_t texts,
                                         int32_t ids, const char *remedy, graph_records **out);
