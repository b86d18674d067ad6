/* Checks of the guessed layout that need the whole file, and so run after it is parsed. */
#pragma once

#include "io/detect/layout.h"
#include "io/read/values.h"

/* The lines that were passed over as LINE_AMBIGUOUS. */
typedef struct ambiguous_lines {
    int64_t name_line;  /* the first that is like "#tag other", or 0 */
    dictionary targets; /* the second fields of those like "# other" */
} ambiguous_lines;

/* Reviews an edge list that was parsed with one set of ids. Refuses it if its header, comments or
 * ids were probably misread. Sets `*two_sides` if each column has its own set of ids. */
MUST_USE graph_status review_edges(reading *job, const dictionary *names,
                                   const ambiguous_lines *ambiguous, bool *two_sides);

/* Refuses a feature table that ends with a spreadsheet's row of totals. */
MUST_USE graph_status review_last_row(reading *job);

/* Notes an ambiguity if a column that nothing declares to be the weights holds only times. */
void review_weights(reading *job, const value_notes *notes);

/* Refuses values whose points may mark thousands, in a file that may use decimal commas. */
MUST_USE graph_status review_decimals(reading *job, const value_notes *notes);

/* Whether a range lies between 1980 and 2100, in seconds or in milli-, micro- or nanoseconds. */
bool are_unix_times(double least, double most);
