/* The rules for a round whose moves are decided in several parts, by ranks or in chunks of rows,
 * and are then made together from one list. The list's order does not matter. */
#pragma once

#include "graph/community/rules/louvain_leiden.h"

typedef struct listed_move {
    move made;
    float slack; /* see `proposals`; set only in a pass with `review_moves` */
} listed_move;

/* The vertices that are to decide in a round, and where their decisions go. */
typedef struct round_list {
    int round;
    const int32_t *vertices; /* all of this round */
    int64_t count;
    uint8_t *activated; /* by vertex: set to 1 if the moves activate it */
    listed_move *moves; /* with room for `count` */
} round_list;

typedef struct round_outcome {
    int64_t moves;
    int64_t gain; /* the sum of mover_gain */
} round_outcome;

typedef struct moves_job {
    level graph; /* only its volumes are read */
    clustering state;
    pass step;
    int64_t *inflows; /* see `proposals` */
    listed_move *moves;
} moves_job;

RULE void add_listed_inflow(const moves_job *job, int64_t item) {
    move made = job->moves[item].made;
    int64_t volume = job->graph.volumes[made.vertex];
    atomic_add64(&job->inflows[made.target], volume);
    atomic_add64(&job->inflows[job->state.labels[made.vertex]], -volume);
}

RULE void review_listed_move(const moves_job *job, int64_t item) {
    proposals round = {job->inflows, &job->moves[item].slack};
    move_review(&job->graph, &job->state, &job->step, &round, 0, job->moves[item].made);
}

RULE void commit_listed_move(const moves_job *job, int64_t item) {
    proposals round = {job->inflows, &job->moves[item].slack};
    move_commit(&job->graph, &job->state, &job->step, &round, 0, job->moves[item].made);
}

/* Gives the listed vertices of a chunk their row lengths, from which its offsets are summed. */
typedef struct chunk_job {
    const int32_t *vertices;
    const int64_t *positions; /* by item: where its row starts, with one more for the end */
    int64_t *offsets;         /* by vertex; all 0 before */
} chunk_job;

RULE void set_row_length(const chunk_job *job, int64_t item) {
    job->offsets[job->vertices[item] + 1] = job->positions[item + 1] - job->positions[item];
}
