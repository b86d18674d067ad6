/* Lists each pair of a self-join's lists once, under its smaller row, as --upper does. */
#pragma once

#include "graphtool-mpi/team.h"

/* All ranks call it together. It replaces `*lists`, which are the lists of this rank's rows from
 * `first_row` on, by their folded form. */
graph_status fold_lists(team *ranks, int64_t first_row, graph_lists **lists);
