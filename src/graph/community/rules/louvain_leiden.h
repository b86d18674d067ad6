/* The levels of Louvain and Leiden, and the rules by which a vertex moves.
 *
 * Weights are integers, so sums do not depend on their order, and every choice is a maximum under
 * a total order, so it does not depend on the order of a row either. */
#ifndef GRAPH_SRC_COMMUNITY_RULES_LOUVAIN_LEIDEN_H
#define GRAPH_SRC_COMMUNITY_RULES_LOUVAIN_LEIDEN_H

#include "graph/runtime/rules/atomic.h"

#include <math.h>

typedef enum weight_kind {
    WEIGHTS_UNIT,  /* no array */
    WEIGHTS_FLOAT, /* the store's own values, made integers as they are read */
    WEIGHTS_32,
    WEIGHTS_64
} weight_kind;

/* An undirected graph with positive integer weights. Only the finest level has sorted rows and
 * self-loops; above it, the weight inside a vertex lives on in its volume alone. */
typedef struct level {
    int64_t vertices;
    int64_t entries;
    int64_t *offsets;
    int32_t *indices;
    void *weights;
    int64_t
        *volumes;  /* each vertex's weighted degree, or for CPM the vertices that it stands for */
    int64_t total; /* the sum of the weighted degrees, 2m, which is below 2^62 */
    double scale;  /* the power of two that turns a store's value into a weight */
    weight_kind kind;
} level;

/* Whether sums of a level's weights need more than 32 bits. */
RULE bool level_is_wide(const level *graph) {
    return graph->total > UINT32_MAX;
}

/* Rounds up, so that no edge is lost. */
RULE int64_t quantize(float value, double scale) {
    double scaled = (double)value * scale;
    int64_t whole = (int64_t)scaled;
    return whole + ((double)whole < scaled);
}

RULE int64_t level_weight(const level *graph, int64_t entry) {
    switch (graph->kind) {
    case WEIGHTS_UNIT:
        return 1;
    case WEIGHTS_FLOAT:
        return quantize(((const float *)graph->weights)[entry], graph->scale);
    case WEIGHTS_32:
        return ((const uint32_t *)graph->weights)[entry];
    default:
        return ((const int64_t *)graph->weights)[entry];
    }
}

RULE void level_set_weight(const level *graph, int64_t entry, int64_t weight) {
    if (graph->kind == WEIGHTS_32) {
        ((uint32_t *)graph->weights)[entry] = (uint32_t)weight;
    } else {
        ((int64_t *)graph->weights)[entry] = weight;
    }
}

RULE float weight_to_value(const level *graph, int64_t weight) {
    return (float)((double)weight / graph->scale);
}

/* What an entry adds to its row's volume: a self-loop has both its ends there. */
RULE int64_t level_entry_volume(const level *graph, int64_t row, int64_t entry) {
    return level_weight(graph, entry) * (graph->indices[entry] == row ? 2 : 1);
}

/* (volume / total)^2 in units of 2^-62, so that the sum over communities is an integer's. */
RULE int64_t squared_share(int64_t volume, int64_t total) {
    double share = (double)volume / (double)total;
    return (int64_t)(share * share * 0x1p62 + 0.5);
}

/* The communities of one level's vertices. */
typedef struct clustering {
    int32_t *labels;
    int64_t *volumes; /* by label */
    int64_t label_count;
    int64_t spare_count;      /* so many of the last labels are for vertices that go off alone */
    bool labels_are_vertices; /* each community began as the vertex of its label */
    /* Not NULL in Leiden's refinement, where only lone vertices move, and only to a group whose
     * vertex has the same bound. That vertex never leaves, so groups are connected. */
    const int32_t *enclosing;
} clustering;

/* One pass over a level. The vertices fall into ROUNDS random rounds. Those of a round decide from
 * the same frozen state, and then all of their moves are made. */
enum {
    ROUNDS = 4
};

typedef struct pass {
    double penalty;      /* for each unit of the product of two volumes */
    double gain_unit;    /* turns a difference of scores into fixed point */
    double temperature;  /* 0, or see mover_allowed_loss */
    double size_damping; /* likewise */
    uint32_t salt;
    bool visit_all; /* visit all vertices, not only the woken */
    bool activate;  /* a vertex that moves wakes itself and its neighbours in other communities */
    bool review_moves; /* see move_is_admitted */
} pass;

/* A bijection, whose high bits are well mixed. */
RULE uint32_t mix32(uint32_t value, uint32_t salt) {
    value = (value ^ salt) * 0x9e3779b1U;
    return (value ^ value >> 15) * 0x85ebca6bU;
}

RULE int vertex_round(uint32_t salt, int64_t vertex) {
    return (int)((uint64_t)mix32((uint32_t)vertex, salt) * ROUNDS >> 32);
}

/* A community that a vertex could be in. Up to a constant, the score is the quality that the
 * graph would then have, in units of weight. */
typedef struct choice {
    double score;
    int32_t label; /* STAY, unless it beats the vertex's own community */
} choice;

enum {
    STAY = -1
};

typedef struct move {
    int32_t vertex;
    int32_t target; /* a label, or STAY */
} move;

/* A vertex that is deciding. */
typedef struct mover {
    int64_t volume;
    int64_t own_volume; /* of its community, itself included */
    double penalty;     /* for each unit of a community's volume */
    double own_score;
    double allowed_loss; /* the most that it would lose by moving */
    int32_t vertex;
    int32_t own;
} mover;

RULE double community_score(double penalty, int64_t weight, int64_t volume) {
    return (double)weight - penalty * (double)volume;
}

/* Only loads, so that they can be under way while the row is summed. */
RULE mover mover_load(const level *graph, const clustering *state, int32_t vertex) {
    int32_t own = state->labels[vertex];
    mover self = {graph->volumes[vertex], state->volumes[own], 0, 0, 0, vertex, own};
    return self;
}

/* In a annealing pass a vertex may move at a loss, which lets borders slide out of local optima.
 * The loss is at most a share of what holds it. That share is smaller in a long row, whose weights
 * to two communities differ relatively less, and for a vertex whose community would break without
 * it. */
RULE double mover_allowed_loss(const mover *self, const pass *step, int64_t own_weight,
                               int64_t length) {
    enum {
        LONG_ROW = 32
    };
    double damping = 1 - step->size_damping * (double)self->volume / (double)self->own_volume;
    double share = step->temperature * damping * sqrt(LONG_ROW / (double)(LONG_ROW + length));
    return share > 0 ? share * (double)own_weight : 0;
}

/* `own_weight` joins the vertex to the rest of its community. Its row has `length` entries. */
RULE void mover_score_staying(mover *self, const pass *step, int64_t own_weight, int64_t length) {
    self->penalty = step->penalty * (double)self->volume;
    self->own_score = community_score(self->penalty, own_weight, self->own_volume - self->volume);
    self->allowed_loss =
        step->temperature > 0 ? mover_allowed_loss(self, step, own_weight, length) : 0;
}

RULE choice choice_stay(const mover *self) {
    choice stay = {self->own_score - self->allowed_loss, STAY};
    return stay;
}

/* Only a strict gain beats staying. Other ties go by a hash of the label. */
RULE choice choice_better(choice a, choice b, uint32_t salt) {
    if (a.score != b.score) {
        return a.score > b.score ? a : b;
    }
    if (a.label == STAY || b.label == STAY) {
        return a.label == STAY ? a : b;
    }
    return mix32((uint32_t)a.label, ~salt) < mix32((uint32_t)b.label, ~salt) ? a : b;
}

/* No score is above its weight, so most candidates fall without a look at their volume. */
RULE bool weight_can_beat(choice best, int64_t weight) {
    return (double)weight >= best.score;
}

/* One that may not is taken to have no neighbours, and so stays. */
RULE bool mover_may_move(const clustering *state, const mover *self) {
    return !state->enclosing || self->own_volume == self->volume;
}

/* In refinement, a lone vertex of the same round is out of bounds too, since it may be leaving. */
RULE bool refinement_allows(const level *graph, const clustering *state, const pass *step,
                            const mover *self, int32_t label) {
    return !state->enclosing ||
           (state->enclosing[label] == state->enclosing[self->vertex] &&
            (vertex_round(step->salt, label) != vertex_round(step->salt, self->vertex) ||
             state->volumes[label] != graph->volumes[label]));
}

RULE choice choice_consider(choice best, const level *graph, const clustering *state,
                            const pass *step, const mover *self, int32_t label, int64_t weight,
                            int64_t volume) {
    choice candidate = {community_score(self->penalty, weight, volume), label};
    if (candidate.score < best.score || !refinement_allows(graph, state, step, self, label)) {
        return best;
    }
    return choice_better(best, candidate, step->salt);
}

/* Being alone scores 0. A vertex that can do no better takes its spare label, if that is free. */
RULE choice choice_or_singleton(const clustering *state, const mover *self, choice best) {
    if (best.score >= 0 || state->spare_count == 0 || self->own_volume == self->volume) {
        return best;
    }
    int64_t spare = state->label_count - 1 - self->vertex % (int32_t)state->spare_count;
    choice alone = {0, (int32_t)spare};
    return state->volumes[spare] == 0 ? alone : best;
}

/* Two lone vertices of one round that choose each other would only swap. So a lone vertex waits
 * for the next pass, rather than join such a vertex with a larger label. */
RULE bool mover_must_wait(const level *graph, const clustering *state, const pass *step,
                          const mover *self, int32_t target) {
    return self->own_volume == self->volume && state->labels_are_vertices && target > self->own &&
           target < graph->vertices &&
           vertex_round(step->salt, target) == vertex_round(step->salt, self->vertex) &&
           state->labels[target] == target && state->volumes[target] == graph->volumes[target];
}

/* Uniform from 0 to 1, and unrelated to the round. */
RULE double vertex_uniform(uint32_t salt, int32_t vertex) {
    return mix32(mix32((uint32_t)vertex, salt), salt) * 0x1p-32;
}

/* Whether a vertex that found a choice stays for now. The larger a loss, the likelier that is. */
RULE bool mover_declines(const level *graph, const clustering *state, const pass *step,
                         const mover *self, choice best) {
    return self->own_score - best.score >
               self->allowed_loss * vertex_uniform(~step->salt, self->vertex) ||
           mover_must_wait(graph, state, step, self, best.label);
}

/* Capped far above any tolerance, so that the gains of all vertices fit their sum. */
RULE int64_t mover_gain(const mover *self, const pass *step, choice best) {
    double gain = (best.score - self->own_score) * step->gain_unit;
    return (int64_t)(gain < 0 ? 0 : gain < 0x1p31 ? gain : 0x1p31);
}

/* What a review_moves pass knows of a round's proposed moves. */
typedef struct proposals {
    int64_t *inflows; /* by label: the volume that would come, less what would go; else 0 */
    float *slack;     /* beside the moves: the volume that the target may gain on the mover's own
                           community before the move is a loss; negative once it is refused */
} proposals;

RULE void move_propose(const proposals *round, int64_t item, const mover *self, choice best) {
    double gain = best.score - self->own_score + self->allowed_loss;
    round->slack[item] = gain < self->penalty * 0x1p100 ? (float)(gain / self->penalty) : 0x1p100F;
    atomic_add64(&round->inflows[best.label], self->volume);
    atomic_add64(&round->inflows[self->own], -self->volume);
}

/* Moves that each gain can lose together, as when all of a hub's leaves join it. So a mover takes
 * a random place in the queue of the round's other moves, and goes if it would still gain there. */
RULE bool move_is_admitted(const level *graph, const clustering *state, const pass *step,
                           const proposals *round, int64_t item, move made) {
    int64_t volume = graph->volumes[made.vertex];
    double others = (double)(round->inflows[made.target] - volume) -
                    (double)(round->inflows[state->labels[made.vertex]] + volume);
    return others * vertex_uniform(step->salt, made.vertex) <= round->slack[item];
}

RULE void move_review(const level *graph, const clustering *state, const pass *step,
                      const proposals *round, int64_t item, move made) {
    if (made.target != STAY && !move_is_admitted(graph, state, step, round, item, made)) {
        round->slack[item] = -1;
    }
}

RULE void move_commit(const level *graph, const clustering *state, const pass *step,
                      const proposals *round, int64_t item, move made) {
    if (made.target == STAY) {
        return;
    }
    int32_t own = state->labels[made.vertex];
    if (step->review_moves) {
        atomic_clear64(&round->inflows[own]);
        atomic_clear64(&round->inflows[made.target]);
        if (round->slack[item] < 0) {
            return;
        }
    }
    int64_t volume = graph->volumes[made.vertex];
    atomic_add64(&state->volumes[own], -volume);
    atomic_add64(&state->volumes[made.target], volume);
    state->labels[made.vertex] = made.target;
}

#endif
