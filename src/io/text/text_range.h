/* Lets each rank of a team read only its own part of a text. */
#pragma once

#include "graph/runtime/rules/rule.h"
#include "graph/runtime/team.h"
#include "io/text/text.h"

typedef struct text_range {
    bool is_taken;
    int64_t lines;    /* in this rank's range */
    int64_t end_line; /* the number after that of the whole file's last line */
} text_range;

/* Makes the reader go on with this rank's range of the unread lines, and end there. A file that
 * can only be read from its start is left as it is, on all ranks. */
MUST_USE graph_status text_take_range(text_reader *text, const graph_team *team, text_range *out);
