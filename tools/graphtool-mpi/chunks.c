#include "graphtool-mpi/chunks.h"

#include "graphtool-mpi/transfer.h"

#include <stdlib.h>

enum {
    /* A chunk has about this many rows and entries. A few megabytes outweigh the latency of its
     * messages. */
    CHUNK_SIZE = 1 << 19,
    NO_MORE = -1
};

typedef struct chunk_source {
    team *ranks;
    const block *own;
    int64_t *starts;
    block cut;
    block received;
} chunk_source;

static int64_t rows_of_chunk(const block *own, int64_t first) {
    const int64_t *offsets = own->arrays[BLOCK_OFFSETS];
    int64_t end = first;
    for (int64_t size = 0; end < own->shape.rows && size < CHUNK_SIZE; end++) {
        size += 1 + (own->shape.dense ? own->shape.cols : offsets[end + 1] - offsets[end]);
    }
    return end - first;
}

/* Sends the chunk at `first_row` from the rank that owns it to the rank `to`, or to EVERYBODY. */
static graph_status deliver(chunk_source *from, int64_t first_row, int to, graph_piece *chunk) {
    team *ranks = from->ranks;
    int owner = 0;
    while (owner + 1 < ranks->size && from->starts[owner + 1] <= first_row) {
        owner++;
    }
    block_free(&from->cut);
    block_free(&from->received);
    bool owns = owner == ranks->rank;
    if (owns) {
        int64_t first = first_row - from->starts[owner];
        TRY(block_cut(&ranks->run, from->own, first, rows_of_chunk(from->own, first), &from->cut));
    }
    transfer move = {EVERYBODY, owner, &from->cut, &from->received};
    if (to != EVERYBODY) {
        move.to = owns && owner != to ? to : NOBODY;
        move.from = !owns && ranks->rank == to ? owner : NOBODY;
    }
    TRY(transfer_begin(ranks, &move));
    transfer_finish(&move);
    *chunk = block_as_piece(owns ? &from->cut : &from->received);
    return GRAPH_OK;
}

static graph_status describe(chunk_source *from, graph_piece_function *fetch,
                             graph_pieces *chunks) {
    team *ranks = from->ranks;
    const block_shape *own = &from->own->shape;
    int64_t entries = own->entries;
    int64_t valued = own->has_values;
    TRY(team_starts(ranks, own->rows, &from->starts));
    TRY(team_add(ranks, &entries));
    TRY(team_add(ranks, &valued));
    *chunks = (graph_pieces){
        sizeof *chunks, from->starts[ranks->size], own->cols, entries, valued == 0, .fetch = fetch,
        .user = from};
    return GRAPH_OK;
}

static graph_status finish(chunk_source *from, graph_status status) {
    free(from->starts);
    block_free(&from->cut);
    block_free(&from->received);
    return status;
}

/* The library asks for the same chunks in the same order on every rank, so each is broadcast. */
static graph_status fetch_for_all(void *user, int64_t first_row, graph_piece *chunk) {
    return deliver(user, first_row, EVERYBODY, chunk);
}

graph_status chunks_prepare(team *ranks, const block *own, const graph_matrix *matrix,
                            graph_preparation preparation, graph_matrix **out) {
    chunk_source from = {.ranks = ranks, .own = own};
    graph_pieces training;
    graph_status status = describe(&from, fetch_for_all, &training);
    if (status == GRAPH_OK) {
        status = graph_pieces_prepare(ranks->run.context, matrix, preparation, &training, out);
    }
    return finish(&from, status);
}

static graph_status fetch_for_writer(void *user, int64_t first_row, graph_piece *chunk) {
    chunk_source *from = user;
    TRY(team_broadcast(from->ranks, 0, &first_row, sizeof first_row));
    return deliver(from, first_row, 0, chunk);
}

static graph_status write_or_serve(chunk_source *from, bool shows_names, const char *path,
                                   const graph_write_options *options) {
    team *ranks = from->ranks;
    graph_pieces chunks;
    TRY(describe(from, fetch_for_writer, &chunks));
    chunks.shows_names = shows_names;
    TRY(ranks->rank == 0 ? graph_pieces_write(ranks->run.context, path, &chunks, options)
                         : GRAPH_OK);
    for (;;) {
        int64_t first_row = NO_MORE;
        graph_piece unused;
        TRY(team_broadcast(ranks, 0, &first_row, sizeof first_row));
        if (first_row == NO_MORE) {
            return GRAPH_OK;
        }
        TRY(deliver(from, first_row, 0, &unused));
    }
}

graph_status chunks_write(team *ranks, const block *own, bool shows_names, const char *path,
                          const graph_write_options *options) {
    chunk_source from = {.ranks = ranks, .own = own};
    return finish(&from, write_or_serve(&from, shows_names, path, options));
}
