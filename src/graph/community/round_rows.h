/* The rows of a shard that take part in one round, and how they reach the device in chunks. */
#pragma once

#include "graph/community/row_list.h"

/* Everything here is on the host. */
typedef struct round_rows {
    row_list list; /* the round's vertices, in ascending order */
    int64_t first;
    int64_t end;
    /* A bit for each vertex of the level. Only those from `first` to before `end` are kept up. */
    uint64_t *active;
    uint64_t *due; /* the bits of the round's vertices, from the word of `first` on */
    struct block_total *blocks;
} round_rows;

/* Sets up the lists, with no vertex active. */
MUST_USE graph_status round_rows_open(scope *keep, const level *graph, round_rows *out);

/* Lists this rank's vertices that take part in a round, and deactivates them. */
void round_rows_list(graph_context *context, round_rows *self, const pass *step, int round);

/* Activates the vertices that any rank has a flag of 1 for. */
MUST_USE graph_status round_rows_activate(graph_context *context, const graph_team *team,
                                          const round_rows *self, const uint8_t *flags);

/* Points `list` at the listed vertices from `begin` to before `end`, on the device. */
MUST_USE graph_status round_rows_load_vertices(scope *keep, const round_rows *self, int64_t begin,
                                               int64_t end, round_list *list);

/* Copies the rows of as many listed vertices from `begin` on as the device has room for, and of at
 * least one. They become the only entries of `chunk`, and `list` gets their vertices. */
MUST_USE graph_status round_rows_load_chunk(scope *keep, const round_rows *self, int64_t begin,
                                            level *chunk, round_list *list);

/* Whether the device has room for all of the shard's rows at once. */
bool round_rows_fit(graph_context *context, const round_rows *self);
