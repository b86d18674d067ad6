/* A read by a team, in which each rank gets a part of the entries. The reader of a format that can
 * be divided passes the job's `team` to text_parse, and then shares whatever it has noticed, so
 * that all ranks make the same decisions. With no `team`, these functions do nothing. */
#pragma once

#include "graph/runtime/team.h"
#include "io/read/values.h"

/* Fails unless all ranks have opened the same regular file, as far as its size and start show. */
MUST_USE graph_status reading_check_same_file(const reading *job, const graph_team *team);

/* Replaces a line's number, or 0 for none, by the first that any rank has. */
MUST_USE graph_status reading_share_line(const reading *job, int64_t *line);

/* Merges all ranks' notes, and gives this rank's `count` values their common type. */
MUST_USE graph_status reading_share_values(const reading *job, value_notes *notes,
                                           stored_value *column, int64_t count);

/* Gives every rank all entries, for a step that needs them together, and clears the job's team. */
MUST_USE graph_status reading_make_whole(reading *job);

/* Cuts a table that every rank has whole down to this rank's part of the entries. */
MUST_USE graph_status table_keep_part(scope *keep, const graph_team *team, graph_table *table);
