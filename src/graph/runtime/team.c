#include "graph/runtime/team.h"

#include "graph/runtime/backend.h"
#include "graph/runtime/call.h"

#include <string.h>

const graph_team SOLO = {.size = sizeof SOLO, .ranks = 1};

graph_status team_import(graph_context *context, const graph_team *given, graph_team *team) {
    if (!given) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`team` is NULL; pass a valid pointer");
    }
    *team = (graph_team){0};
    TRY(sized_struct_read(context, given, team, sizeof *team));
    if (team->rank < 0 || team->rank >= team->ranks || team->ranks > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "there is no rank %lld of %lld; count from 0, and below `ranks`",
                    (long long)team->rank, (long long)team->ranks);
    }
    if (team->ranks > 1 && !team->exchange) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the team has several ranks and no `exchange`; give that function");
    }
    return GRAPH_OK;
}

/* One exchange, with a parcel each way for every rank. */
typedef struct post {
    graph_parcel *sent;
    graph_parcel *received;
} post;

static graph_status post_open(scope *scratch, const graph_team *team, post *out) {
    TRY(NEW_HOST(scratch, &out->sent, 2 * team->ranks));
    memset(out->sent, 0, 2 * (size_t)team->ranks * sizeof *out->sent);
    out->received = out->sent + team->ranks;
    return GRAPH_OK;
}

static graph_parcel parcel_of(const void *array, int64_t begin, int64_t end, size_t size) {
    return (graph_parcel){(char *)array + (size_t)begin * size, (end - begin) * (int64_t)size};
}

/* Makes the exchange, and frees the parcels. A rank's parcel for itself is copied here. */
static graph_status post_send(scope *scratch, const graph_team *team, post mail) {
    graph_parcel from = mail.sent[team->rank];
    graph_parcel to = mail.received[team->rank];
    if (from.bytes > 0 && from.data != to.data) {
        memcpy(to.data, from.data, (size_t)from.bytes);
    }
    mail.sent[team->rank] = mail.received[team->rank] = (graph_parcel){0};
    graph_status status =
        team->ranks > 1 ? team->exchange(team->user, mail.sent, mail.received) : GRAPH_OK;
    scope_free(scratch, mail.sent);
    return status == GRAPH_OK ? GRAPH_OK
                              : FAIL(scratch->context, status,
                                     "the exchange with the other ranks failed; see their errors");
}

graph_status team_collect(scope *keep, const graph_team *team, const void *own, size_t size,
                          void *pointer) {
    char *all = NULL;
    post mail;
    TRY(scope_new_host(keep, &all, team->ranks, size));
    memcpy(pointer, &all, sizeof all);
    TRY(post_open(keep, team, &mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        mail.sent[rank] = parcel_of(own, 0, 1, size);
        mail.received[rank] = parcel_of(all, rank, rank + 1, size);
    }
    return post_send(keep, team, mail);
}

/* Sends rank r counts[r * stride], and makes the prefix sums of the counts that arrive. */
static graph_status swap_counts(scope *keep, const graph_team *team, const int64_t *counts,
                                int64_t stride, int64_t **starts) {
    post mail;
    TRY(NEW_HOST(keep, starts, team->ranks + 1));
    TRY(post_open(keep, team, &mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        mail.sent[rank] = parcel_of(counts, rank * stride, rank * stride + 1, sizeof *counts);
        mail.received[rank] = parcel_of(*starts, rank + 1, rank + 2, sizeof *counts);
    }
    TRY(post_send(keep, team, mail));
    (*starts)[0] = 0;
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        (*starts)[rank + 1] += (*starts)[rank];
    }
    return GRAPH_OK;
}

graph_status team_starts(scope *keep, const graph_team *team, int64_t count, int64_t **starts) {
    return swap_counts(keep, team, &count, 0, starts);
}

/* Sends `own` to every rank, and puts what rank r sends at starts[r] of the array. */
static graph_status broadcast(scope *scratch, const graph_team *team, graph_parcel own, void *array,
                              const int64_t *starts, size_t size) {
    post mail;
    TRY(post_open(scratch, team, &mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        mail.sent[rank] = own;
        mail.received[rank] = parcel_of(array, starts[rank], starts[rank + 1], size);
    }
    return post_send(scratch, team, mail);
}

graph_status team_complete(graph_context *context, const graph_team *team, void *array,
                           const int64_t *starts, size_t size) {
    graph_parcel own = parcel_of(array, starts[team->rank], starts[team->rank + 1], size);
    scope scratch = scope_open(context);
    return scope_finish(&scratch, broadcast(&scratch, team, own, array, starts, size));
}

graph_status team_join(scope *keep, const graph_team *team, const void *items, int64_t count,
                       size_t size, void *pointer, int64_t *total) {
    int64_t *starts = NULL;
    char *all = NULL;
    TRY(team_starts(keep, team, count, &starts));
    *total = starts[team->ranks];
    TRY(scope_new_host(keep, &all, *total, size));
    TRY(broadcast(keep, team, parcel_of(items, 0, count, size), all, starts, size));
    memcpy(pointer, &all, sizeof all);
    scope_free(keep, starts);
    return GRAPH_OK;
}

graph_status team_deal(scope *keep, const graph_team *team, const void *items, const int64_t *cuts,
                       size_t size, void *pointer, int64_t *arrived) {
    int64_t *counts = NULL;
    int64_t *starts = NULL;
    TRY(NEW_HOST(keep, &counts, team->ranks));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        counts[rank] = cuts[rank + 1] - cuts[rank];
    }
    TRY(swap_counts(keep, team, counts, 1, &starts));
    *arrived = starts[team->ranks];
    char *all = NULL;
    post mail;
    TRY(scope_new_host(keep, &all, *arrived, size));
    TRY(post_open(keep, team, &mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        mail.sent[rank] = parcel_of(items, cuts[rank], cuts[rank + 1], size);
        mail.received[rank] = parcel_of(all, starts[rank], starts[rank + 1], size);
    }
    memcpy(pointer, &all, sizeof all);
    scope_free(keep, counts);
    scope_free(keep, starts);
    return post_send(keep, team, mail);
}

graph_status team_shift(graph_context *context, const graph_team *team, int64_t distance,
                        graph_parcel sent, graph_parcel received) {
    scope scratch = scope_open(context);
    post mail;
    TRY(post_open(&scratch, team, &mail));
    mail.sent[(team->rank + team->ranks - distance) % team->ranks] = sent;
    mail.received[(team->rank + distance) % team->ranks] = received;
    return post_send(&scratch, team, mail);
}

/* Each rank folds an equal range of the elements and sends it to all, so that a rank sends and
 * receives twice the array, however many ranks there are. */
static graph_status fold_ranges(scope *scratch, const graph_team *team, void *array, int64_t count,
                                size_t size, element_fold *fold) {
    int64_t *cuts = NULL;
    TRY(NEW_HOST(scratch, &cuts, team->ranks + 1));
    for (int64_t rank = 0; rank <= team->ranks; rank++) {
        cuts[rank] = count * rank / team->ranks;
    }
    int64_t own = cuts[team->rank + 1] - cuts[team->rank];
    char *others = NULL;
    post mail;
    TRY(scope_new_host(scratch, &others, own * team->ranks, size));
    TRY(post_open(scratch, team, &mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        if (rank != team->rank) {
            mail.sent[rank] = parcel_of(array, cuts[rank], cuts[rank + 1], size);
            mail.received[rank] = parcel_of(others, rank * own, (rank + 1) * own, size);
        }
    }
    TRY(post_send(scratch, team, mail));
    for (int64_t rank = 0; rank < team->ranks; rank++) {
        if (rank != team->rank) {
            fold((char *)array + (size_t)cuts[team->rank] * size,
                 others + (size_t)(rank * own) * size, own);
        }
    }
    return team_complete(scratch->context, team, array, cuts, size);
}

graph_status team_fold(graph_context *context, const graph_team *team, void *array, int64_t count,
                       size_t size, element_fold *fold) {
    if (team->ranks == 1) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, fold_ranges(&scratch, team, array, count, size, fold));
}

static void add_values(void *into, const void *other, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        ((int64_t *)into)[at] += ((const int64_t *)other)[at];
    }
}

graph_status team_sum(graph_context *context, const graph_team *team, int64_t *values,
                      int64_t count) {
    return team_fold(context, team, values, count, sizeof *values, add_values);
}

static void unite_words(void *into, const void *other, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        ((uint64_t *)into)[at] |= ((const uint64_t *)other)[at];
    }
}

graph_status team_unite(graph_context *context, const graph_team *team, uint64_t *words,
                        int64_t count) {
    return team_fold(context, team, words, count, sizeof *words, unite_words);
}

static void keep_larger(void *into, const void *other, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        ((int64_t *)into)[at] = max64(((int64_t *)into)[at], ((const int64_t *)other)[at]);
    }
}

graph_status team_max(graph_context *context, const graph_team *team, int64_t *value) {
    return team_fold(context, team, value, 1, sizeof *value, keep_larger);
}

static graph_status sum_through_host(scope *scratch, const graph_team *team, int64_t *values,
                                     int64_t count) {
    graph_context *context = scratch->context;
    int64_t *sums = NULL;
    TRY(NEW_HOST_COPY(scratch, &sums, values, count));
    TRY(team_sum(context, team, sums, count));
    return context->backend->device->copy(context, values, sums, (size_t)count * sizeof *sums);
}

graph_status team_sum_on_device(graph_context *context, const graph_team *team, int64_t *values,
                                int64_t count) {
    if (team->ranks == 1) {
        return GRAPH_OK;
    }
    scope scratch = scope_open(context);
    return scope_finish(&scratch, sum_through_host(&scratch, team, values, count));
}

static graph_status complete_through_host(scope *scratch, const graph_team *team, char *array,
                                          const int64_t *starts, size_t size) {
    graph_context *context = scratch->context;
    char *own = NULL;
    char *all = NULL;
    int64_t count = starts[team->rank + 1] - starts[team->rank];
    TRY(scope_new_host_copy(scratch, &own, array + (size_t)starts[team->rank] * size, count, size));
    TRY(scope_new_host(scratch, &all, starts[team->ranks], size));
    TRY(broadcast(scratch, team, parcel_of(own, 0, count, size), all, starts, size));
    return context->backend->device->copy(context, array, all, (size_t)starts[team->ranks] * size);
}

graph_status team_complete_on_device(graph_context *context, const graph_team *team, void *array,
                                     const int64_t *starts, size_t size) {
    scope scratch = scope_open(context);
    return scope_finish(&scratch, complete_through_host(&scratch, team, array, starts, size));
}
