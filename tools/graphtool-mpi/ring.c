#include "graphtool-mpi/ring.h"

#include "graphtool-mpi/transfer.h"

#include <malloc.h>
#include <pthread.h>

enum {
    /* With fewer ranks than this, each shard is cut into blocks that go round in separate laps, so
     * that no rank holds all rows at once. */
    LEAST_BLOCKS = 8
};

typedef struct ring {
    team *ranks;
    const block *own;
    ring_visitor *visit;
    void *state;
    int laps;
    int transfers;
    block leaving; /* the part of `own` that starts this lap */
    block present;
    block coming;
} ring;

static void *finish_on_thread(void *move) {
    transfer_finish(move);
    return NULL;
}

static graph_status visit_present(ring *round, int step) {
    job *run = &round->ranks->run;
    run->bar.stage = step;
    run->bar.later_stages = round->transfers - step;
    return round->visit(run, step == 0 ? round->own : &round->present, step == 0, round->state);
}

/* MPI moves large messages only while one of its calls is running, so a second thread waits in that
 * call while this one computes. */
static graph_status take_step(ring *round, int step) {
    team *ranks = round->ranks;
    transfer move = {(ranks->rank + ranks->size - 1) % ranks->size, (ranks->rank + 1) % ranks->size,
                     &round->present, &round->coming};
    if (step % (ranks->size - 1) == 0) {
        int64_t lap = step / (ranks->size - 1);
        int64_t rows = round->own->shape.rows;
        int64_t first = rows * lap / round->laps;
        TRY(block_cut(&ranks->run, round->own, first, rows * (lap + 1) / round->laps - first,
                      &round->leaving));
        move.sent = &round->leaving;
    }
    TRY(transfer_begin(ranks, &move));
    pthread_t mover;
    bool overlaps = pthread_create(&mover, NULL, finish_on_thread, &move) == 0;
    graph_status status = visit_present(round, step);
    if (overlaps) {
        pthread_join(mover, NULL);
    } else {
        transfer_finish(&move);
    }
    return status;
}

graph_status ring_pass(team *ranks, const block *own, ring_visitor *visit, void *state) {
    ring round = {ranks, own, visit, state, .laps = (LEAST_BLOCKS + ranks->size - 1) / ranks->size};
    round.transfers = round.laps * (ranks->size - 1);
    graph_status status = GRAPH_OK;
    for (int step = 0; step <= round.transfers && status == GRAPH_OK; step++) {
        status = step < round.transfers ? take_step(&round, step) : visit_present(&round, step);
        block_free(&round.leaving);
        block_free(&round.present);
        round.present = round.coming;
        round.coming = (block){0};
        /* malloc would keep what each step frees, which is a quarter of the peak memory. */
        malloc_trim(0);
    }
    block_free(&round.present);
    ranks->run.bar.stage = ranks->run.bar.later_stages = 0;
    return status;
}
