/* The collective operations of a team, built on its one function that exchanges bytes. All ranks
 * make each call together. Arrays are on the host, unless a function's name says otherwise. */
#pragma once

#include "graph/runtime/memory.h"

#include <graph/team.h>

/* The team of a process that works alone. */
extern const graph_team SOLO;

/* Copies the caller's description, and checks it. */
MUST_USE graph_status team_import(graph_context *context, const graph_team *given,
                                  graph_team *team);

/* Makes the array of every rank's `size` bytes at `own`, in `keep`. */
MUST_USE graph_status team_collect(scope *keep, const graph_team *team, const void *own,
                                   size_t size, void *pointer);

/* Makes the prefix sums of all ranks' `count`, from 0 to the total, in `keep`. */
MUST_USE graph_status team_starts(scope *keep, const graph_team *team, int64_t count,
                                  int64_t **starts);

/* Completes an array of which rank r has the elements from starts[r] to before starts[r + 1]. */
MUST_USE graph_status team_complete(graph_context *context, const graph_team *team, void *array,
                                    const int64_t *starts, size_t size);

/* Joins all ranks' `count` items in the order of the ranks, into a new array in `keep`. */
MUST_USE graph_status team_join(scope *keep, const graph_team *team, const void *items,
                                int64_t count, size_t size, void *pointer, int64_t *total);

/* Sends rank r the items from cuts[r] to before cuts[r + 1]. Those that arrive go into a new array
 * in `keep`, in the order of their senders. */
MUST_USE graph_status team_deal(scope *keep, const graph_team *team, const void *items,
                                const int64_t *cuts, size_t size, void *pointer, int64_t *arrived);

/* Sends a parcel to the rank that is `distance` behind, in a ring, and gets that of the one as far
 * ahead. After the distances 1, 2, 4 and so on, news can have reached every rank from every other.
 */
MUST_USE graph_status team_shift(graph_context *context, const graph_team *team, int64_t distance,
                                 graph_parcel sent, graph_parcel received);

/* Folds `count` elements of `other` into those of `into`, by a rule whose order does not matter. */
typedef void element_fold(void *into, const void *other, int64_t count);

/* Replaces each element of an array by the fold of all ranks' elements in that place. */
MUST_USE graph_status team_fold(graph_context *context, const graph_team *team, void *array,
                                int64_t count, size_t size, element_fold *fold);

/* team_fold by addition, and by the union of sets of bits. */
MUST_USE graph_status team_sum(graph_context *context, const graph_team *team, int64_t *values,
                               int64_t count);
MUST_USE graph_status team_unite(graph_context *context, const graph_team *team, uint64_t *words,
                                 int64_t count);

/* Replaces `*value` by the largest of all ranks' values. */
MUST_USE graph_status team_max(graph_context *context, const graph_team *team, int64_t *value);

/* team_sum and team_complete for arrays in the back end's memory. */
MUST_USE graph_status team_sum_on_device(graph_context *context, const graph_team *team,
                                         int64_t *values, int64_t count);
MUST_USE graph_status team_complete_on_device(graph_context *context, const graph_team *team,
                                              void *array, const int64_t *starts, size_t size);
