#include "support/thread_team.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct meeting {
    pthread_barrier_t barrier;
    const graph_parcel *sent[MOST_RANKS]; /* NULL for a rank that has ended */
    atomic_bool out_of_step;
    rank_work *work;
    void *state;
} meeting;

typedef struct member {
    meeting *all;
    graph_context *context;
    graph_team team;
    graph_status status;
    bool stopped; /* an exchange found that another rank had ended */
} member;

static graph_status exchange(void *user, const graph_parcel *sent, const graph_parcel *received) {
    member *self = user;
    meeting *all = self->all;
    all->sent[self->team.rank] = sent;
    pthread_barrier_wait(&all->barrier);
    for (int rank = 0; rank < self->team.ranks; rank++) {
        self->stopped |= !all->sent[rank];
    }
    for (int rank = 0; rank < self->team.ranks && !self->stopped; rank++) {
        graph_parcel parcel = all->sent[rank][self->team.rank];
        if (parcel.bytes != received[rank].bytes) {
            all->out_of_step = true;
        } else if (parcel.bytes > 0) {
            memcpy(received[rank].data, parcel.data, (size_t)parcel.bytes);
        }
    }
    pthread_barrier_wait(&all->barrier);
    self->stopped |= all->out_of_step;
    return self->stopped ? GRAPH_ERROR_CANCELLED : GRAPH_OK;
}

/* A rank that ends meets the others once more, at their next exchange or at their own end. */
static void *run_rank(void *user) {
    member *self = user;
    self->status = self->all->work(self->context, &self->team, self->all->state);
    if (!self->stopped) {
        self->all->sent[self->team.rank] = NULL;
        pthread_barrier_wait(&self->all->barrier);
        pthread_barrier_wait(&self->all->barrier);
    }
    return NULL;
}

int team_run(graph_context *const *contexts, int ranks, rank_work *work, void *state,
             graph_status *status) {
    meeting all = {.work = work, .state = state};
    member members[MOST_RANKS] = {0};
    pthread_t threads[MOST_RANKS] = {0};
    cr_assert_eq(pthread_barrier_init(&all.barrier, NULL, (unsigned)ranks), 0);
    for (int rank = 0; rank < ranks; rank++) {
        members[rank] =
            (member){.all = &all,
                     .context = contexts[rank],
                     .team = {sizeof(graph_team), rank, ranks, exchange, &members[rank]}};
        cr_assert_eq(pthread_create(&threads[rank], NULL, run_rank, &members[rank]), 0);
    }
    int failed = -1;
    bool stopped = false;
    *status = GRAPH_OK;
    for (int rank = ranks - 1; rank >= 0; rank--) {
        cr_assert_eq(pthread_join(threads[rank], NULL), 0);
        stopped |= members[rank].stopped;
        if (members[rank].status != GRAPH_OK && !members[rank].stopped) {
            failed = rank;
            *status = members[rank].status;
        }
    }
    pthread_barrier_destroy(&all.barrier);
    cr_assert(!all.out_of_step, "a parcel did not have the size that its receiver expected");
    cr_assert(failed >= 0 || !stopped, "some ranks made more exchanges than others");
    return failed;
}
