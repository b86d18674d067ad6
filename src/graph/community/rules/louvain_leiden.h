/* The levels of Louvain and Leiden, and the rules by which a vertex moves, for both back ends.
 *
 * Weights are integers, so sums do not depend on their order. Every choice is a maximum under a
 * total order, so it does not depend on the order of a row's entries either. */
#pragma once

#include "graph/runtime/rules/atomic.h"

#include <math.h>

typedef enum weight_kind {
    WEIGHTS_UNIT,  /* no array */
    WEIGHTS_FLOAT, /* the store's own values, made integers as they are read */
    WEIGHTS_32,
    WEIGHTS_64
} weight_kind;

/* One graph of the multilevel hierarchy: an undirected CSR with positive integer weights. Only the
 * finest level has sorted rows and self-loops. On a coarser one, the weight inside a vertex shows
 * only in its volume. */
typedef struct level {
    int64_t vertices;
    int64_t entries;
    int64_t *offsets;
    int32_t *indices;
    void *weights;
    int64_t *volumes; /* by vertex: the weighted degree, or for CPM the original vertices in it */
    int64_t total;    /* the sum of the weighted degrees, 2m, which is below 2^62 */
    double scale;     /* the power of two that turns a store's value into a weight */
    weight_kind kind;
    /* These two are for the driver, which level_shard.h describes. */
    bool is_placed;                  /* whether level_place chooses where coarser levels go */
    const struct level_shard *shard; /* NULL, or where the offsets, indices and weights are */
} level;

/* Whether sums of a level's weights need more than 32 bits. */
RULE bool level_is_wide(const level *graph) {
    return graph->total > UINT32_MAX;
}

/* Turns a float weight into an integer. It rounds up, so that no edge is lost. */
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

/* (volume / total)^2 in fixed point, with a unit of 2^-62, so that it can be summed exactly. */
RULE int64_t squared_share(int64_t volume, int64_t total) {
    double share = (double)volume / (double)total;
    return (int64_t)(share * share * 0x1p62 + 0.5);
}

/* The communities of one level's vertices. */
typedef struct clustering {
    int32_t *labels;
    int64_t *volumes; /* by label */
    int64_t label_count;
    int64_t spare_count;      /* this many of the last labels are spare, for new singletons */
    bool labels_are_vertices; /* community i began as the singleton of vertex i */
    /* In Leiden's refinement, each vertex's enclosing community; else NULL. Only singletons then
     * move, and only to a group of the same community. A group's first vertex never leaves it, so
     * groups are connected. */
    const int32_t *enclosing;
} clustering;

/* A pass over a level deals the vertices at random into this many rounds. The vertices of a round
 * all decide from the same labels and volumes, and only then are their moves made. */
enum {
    ROUNDS = 4
};

typedef struct pass {
    double penalty;      /* the cost of joining two communities, per product of their volumes */
    double gain_unit;    /* turns a difference of scores into fixed point */
    double temperature;  /* 0 in a greedy pass; see mover_loss_share */
    double size_damping; /* see mover_loss_share */
    uint32_t salt;
    bool visit_all; /* visit all vertices, not only the active ones */
    bool activate;  /* a moving vertex activates itself and its neighbours in other communities */
    bool review_moves; /* see move_is_admitted */
} pass;

/* A hash that is a bijection for each salt, and whose high bits are well mixed. */
RULE uint32_t mix32(uint32_t value, uint32_t salt) {
    value = (value ^ salt) * 0x9e3779b1U;
    return (value ^ value >> 15) * 0x85ebca6bU;
}

RULE int vertex_round(uint32_t salt, int64_t vertex) {
    return (int)(mix32((uint32_t)vertex, salt) / (UINT32_MAX / ROUNDS + 1));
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

/* A vertex that is deciding whether to move. */
typedef struct mover {
    int64_t volume;
    int64_t own_volume; /* of its community, itself included */
    double penalty;     /* the cost of joining a community, per unit of its volume */
    double own_cost;    /* of being in its own community */
    double loss_share;  /* see mover_loss_share */
    double own_score;
    double allowed_loss; /* the most that a move may lower the score */
    int32_t vertex;
    int32_t own;
} mover;

RULE double community_score(double penalty, int64_t weight, int64_t volume) {
    return (double)weight - penalty * (double)volume;
}

/* Only loads from memory, so that a GPU can overlap the loads with summing the row. */
RULE mover mover_load(const level *graph, const clustering *state, int32_t vertex) {
    int32_t own = state->labels[vertex];
    mover self = {graph->volumes[vertex], state->volumes[own], 0, 0, 0, 0, 0, vertex, own};
    return self;
}

/* In an annealing pass a vertex may move at a loss, which lets borders escape local optima. The
 * loss is at most a share of the weight to its own community. The share is smaller for a long row,
 * whose weights to two communities differ relatively less, and for a vertex that is a large part of
 * its community, which might break apart without it. */
RULE double mover_loss_share(const mover *self, const pass *step, int64_t length) {
    enum {
        LONG_ROW = 32
    };
    double damping = 1 - step->size_damping * (double)self->volume / (double)self->own_volume;
    double share = step->temperature * damping * sqrt(LONG_ROW / (double)(LONG_ROW + length));
    return share > 0 ? share : 0;
}

/* Computes all that does not depend on the neighbours' labels. `length` is the vertex's degree. */
RULE void mover_prepare(mover *self, const pass *step, int64_t length) {
    self->penalty = step->penalty * (double)self->volume;
    self->own_cost = self->penalty * (double)(self->own_volume - self->volume);
    self->loss_share = step->temperature > 0 ? mover_loss_share(self, step, length) : 0;
}

/* Scores staying, for a prepared vertex that `own_weight` joins to its community. */
RULE void mover_score_staying(mover *self, int64_t own_weight) {
    self->own_score = (double)own_weight - self->own_cost;
    self->allowed_loss = self->loss_share * (double)own_weight;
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

/* A neighbour's community has a volume of at least 1. That bounds its score, so most candidates are
 * rejected before their volume is loaded. */
RULE bool weight_can_beat(const mover *self, choice best, int64_t weight) {
    return community_score(self->penalty, weight, 1) >= best.score;
}

/* In Leiden's refinement, only singletons may move. */
RULE bool mover_may_move(const clustering *state, const mover *self) {
    return !state->enclosing || self->own_volume == self->volume;
}

/* Leiden's refinement allows a move only within the enclosing community, and not to a singleton of
 * the same round, which may be leaving. */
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

/* A singleton scores 0. If `best` is worse, the vertex takes its spare label if that is unused. */
RULE choice choice_or_singleton(const clustering *state, const mover *self, choice best) {
    if (best.score >= 0 || state->spare_count == 0 || self->own_volume == self->volume) {
        return best;
    }
    int64_t spare = state->label_count - 1 - self->vertex % (int32_t)state->spare_count;
    choice alone = {0, (int32_t)spare};
    return state->volumes[spare] == 0 ? alone : best;
}

/* Two singletons of one round that choose each other would only swap labels. So a singleton does
 * not join one of the same round that has a larger label, and waits for the next pass. */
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

/* Whether a vertex stays although it found a target. A larger loss is more often declined. */
RULE bool mover_declines(const level *graph, const clustering *state, const pass *step,
                         const mover *self, choice best) {
    return self->own_score - best.score >
               self->allowed_loss * vertex_uniform(~step->salt, self->vertex) ||
           mover_must_wait(graph, state, step, self, best.label);
}

/* A move's gain in fixed point. The cap keeps the sum over all vertices from overflowing. */
RULE int64_t mover_gain(const mover *self, const pass *step, choice best) {
    double gain = (best.score - self->own_score) * step->gain_unit;
    return (int64_t)(gain < 0 ? 0 : gain < 0x1p31 ? gain : 0x1p31);
}

/* The moves that a round proposes, in a pass with `review_moves`. */
typedef struct proposals {
    int64_t *inflows; /* by label: the net volume that the moves would bring; 0 between rounds */
    /* By move: how much the target may grow, relative to the vertex's own community, before the
     * move becomes a loss. It is set to -1 when the move is refused. */
    float *slack;
} proposals;

RULE void move_propose(const proposals *round, int64_t item, const mover *self, choice best) {
    double gain = best.score - self->own_score + self->allowed_loss;
    round->slack[item] = gain < self->penalty * 0x1p100 ? (float)(gain / self->penalty) : 0x1p100F;
    atomic_add64(&round->inflows[best.label], self->volume);
    atomic_add64(&round->inflows[self->own], -self->volume);
}

/* Simultaneous moves can lose although each gains alone, as when all of a hub's leaves join it. A
 * move is accepted only if it still gains after a random share of the competing moves. */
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
