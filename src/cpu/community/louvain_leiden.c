/* One local moving pass of Louvain or Leiden on the CPU, by the rules of rules/louvain_leiden.h.
 *
 * A round has three steps with barriers between them: each chunk of vertices lists those that take
 * part, the listed vertices decide while no label changes, and their moves are made. So the
 * threads' order cannot change the result. The list also lets a thread prefetch for the vertices to
 * come. A pass is linear in the vertices and in the entries of those that it visits. */
#include "cpu/community/label_sums.h"
#include "cpu/community/ops.h"

#include <omp.h>

enum {
    LONE_CHUNK_ROWS = 4096 /* one thread needs chunks only to notice a cancellation */
};

struct sweep {
    graph_context *context;
    level graph;
    clustering state;
    int threads;
    int64_t chunk_size;
    int64_t chunk_count;
    uint8_t *active;
    move *moves;      /* a chunk's list begins at the position of its first vertex */
    int32_t *lengths; /* of each chunk's list */
    label_sums *tables;
    proposals proposed;
};

graph_status cpu_begin_sweep(scope *scratch, const level *graph, const clustering *state,
                             bool review_moves, sweep **out) {
    TRY(NEW_HOST(scratch, out, 1));
    sweep *self = *out;
    int threads = context_threads(scratch->context, graph->entries);
    int64_t chunk_rows = threads > 1 ? cpu_chunk_rows(graph->vertices, threads) : LONE_CHUNK_ROWS;
    *self = (sweep){.context = scratch->context,
                    .graph = *graph,
                    .state = *state,
                    .threads = threads,
                    .chunk_size = chunk_rows * ROUNDS};
    self->chunk_count = divide_up(graph->vertices, self->chunk_size);
    int64_t longest = 0;
#pragma omp parallel for num_threads(threads) reduction(max : longest)
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++) {
        longest = max64(longest, graph->offsets[vertex + 1] - graph->offsets[vertex]);
    }
    TRY(NEW_ZEROED(scratch, &self->active, graph->vertices));
    TRY(NEW(scratch, &self->moves, graph->vertices));
    TRY(NEW_ZEROED(scratch, &self->lengths, self->chunk_count));
    if (review_moves) {
        TRY(NEW_ZEROED(scratch, &self->proposed.inflows, state->label_count));
        TRY(NEW(scratch, &self->proposed.slack, graph->vertices));
    }
    return label_sums_create(scratch, threads, graph, longest, state->label_count, &self->tables);
}

static void list_chunk(const sweep *self, const pass *step, int round, int64_t chunk) {
    int64_t begin = chunk * self->chunk_size;
    int64_t end = min64(begin + self->chunk_size, self->graph.vertices);
    move *list = self->moves + begin;
    uint8_t *active = self->active;
    uint32_t salt = step->salt;
    uint8_t visit_all = step->visit_all;
    int32_t length = 0;
    for (int64_t vertex = begin; vertex < end; vertex++) {
        list[length].vertex = (int32_t)vertex;
        length += (active[vertex] | visit_all) & (vertex_round(salt, vertex) == round);
    }
    for (int32_t at = 0; at < length; at++) {
        active[list[at].vertex] = 0;
    }
    self->lengths[chunk] = length;
}

/* Reads before it writes, so that threads do not contend for a cache line that needs no change. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not see the builtin write. */
static inline void activate(uint8_t *active, int64_t vertex) {
    if (!__atomic_load_n(&active[vertex], __ATOMIC_RELAXED)) {
        __atomic_store_n(&active[vertex], 1, __ATOMIC_RELAXED);
    }
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*): a filter keeps only items that it wrote. */
static void activate_neighbours(const sweep *self, int64_t vertex, int32_t target) {
    const int32_t *indices = self->graph.indices;
    const int32_t *labels = self->state.labels;
    uint8_t *active = self->active;
    int64_t last = self->graph.offsets[vertex + 1];
    for (int64_t begin = self->graph.offsets[vertex]; begin < last; begin += BATCH_ENTRIES) {
        int32_t inactive[BATCH_ENTRIES];
        int64_t count = 0;
        for (int64_t entry = begin; entry < min64(last, begin + BATCH_ENTRIES); entry++) {
            int32_t neighbour = indices[entry];
            inactive[count] = neighbour;
            count += !__atomic_load_n(&active[neighbour], __ATOMIC_RELAXED);
        }
        int64_t outside = 0;
        for (int64_t at = 0; at < count; at++) {
            int32_t neighbour = inactive[at];
            inactive[outside] = neighbour;
            outside += labels[neighbour] != target;
        }
        for (int64_t at = 0; at < outside; at++) {
            __atomic_store_n(&active[inactive[at]], 1, __ATOMIC_RELAXED);
        }
    }
}

enum {
    CANDIDATE_BATCH = 256
};

/* The next two functions return the best of `best` and a batch of candidates, which they overwrite.
 * Each first filters the batch without branches, so that its cache misses overlap. */
INLINED choice choose_in_refinement(const level *graph, const clustering *state, const pass *step,
                                    const mover *who, label_sum *candidates, int64_t count,
                                    choice best) {
    int64_t inside = 0;
    for (int64_t at = 0; at < count; at++) {
        label_sum taken = candidates[at];
        candidates[inside] = taken;
        inside += state->enclosing[taken.label] == state->enclosing[who->vertex];
    }
    for (int64_t at = 0; at < inside; at++) {
        best = choice_consider(best, graph, state, step, who, candidates[at].label,
                               candidates[at].sum, state->volumes[candidates[at].label]);
    }
    return best;
}

INLINED choice choose_among_all(const clustering *state, const pass *step, const mover *who,
                                label_sum *candidates, int64_t count, choice best) {
    double scores[CANDIDATE_BATCH];
    double top = best.score;
    for (int64_t at = 0; at < count; at++) {
        scores[at] =
            community_score(who->penalty, candidates[at].sum, state->volumes[candidates[at].label]);
        top = scores[at] > top ? scores[at] : top;
    }
    if (top == best.score && best.label == STAY) {
        return best;
    }
    int64_t ties = 0;
    for (int64_t at = 0; at < count; at++) {
        candidates[ties].label = candidates[at].label;
        ties += scores[at] == top;
    }
    for (int64_t at = 0; at < ties; at++) {
        best = choice_better(best, (choice){top, candidates[at].label}, step->salt);
    }
    return best;
}
/* NOLINTEND(clang-analyzer-core.uninitialized.*) */

/* An integer bound for weight_can_beat, which saves converting every weight to a double. */
INLINED int64_t least_useful_weight(choice best) {
    return best.score > 0x1p52 ? (int64_t)0x1p52 : best.score > 0 ? (int64_t)best.score : 0;
}

/* Finds the best community among those in the table, and empties the table. */
INLINED choice choose(const level *graph, const clustering *state, const pass *step,
                      const mover *who, const label_sums *table) {
    choice best = choice_stay(who);
    for (int64_t index = 0; index < table->count;) {
        label_sum candidates[CANDIDATE_BATCH];
        int64_t count = 0;
        int64_t least = least_useful_weight(best);
        for (int64_t end = min64(table->count, index + CANDIDATE_BATCH); index < end; index++) {
            label_sum taken = label_sums_take(table, index);
            candidates[count] = taken;
            count += taken.sum >= least;
        }
        best = state->enclosing
                   ? choose_in_refinement(graph, state, step, who, candidates, count, best)
                   : choose_among_all(state, step, who, candidates, count, best);
    }
    return best;
}

/* Sums a vertex's row by label, and returns the best community for it. */
INLINED choice find_best(const level *graph, const clustering *state, const pass *step,
                         label_sums *table, mover *who) {
    int32_t vertex = who->vertex;
    int64_t begin = graph->offsets[vertex];
    int64_t length = graph->offsets[vertex + 1] - begin;
    neighbor_batch first;
    neighbor_batch_read(&first, graph, state->labels, vertex, vertex, begin, who->own);
    label_sums_begin(table, length);
    int64_t later_weight = label_sums_add_row(table, graph, state->labels, vertex, vertex,
                                              begin + BATCH_ENTRIES, who->own);
    mover_prepare(who, step, length);
    mover_score_staying(who, first.own_weight + later_weight);
    /* The first batch is added last, since often even its whole weight cannot beat staying. */
    if (table->count == 0 && !weight_can_beat(who, choice_stay(who), first.other_weight)) {
        return choice_or_singleton(state, who, choice_stay(who));
    }
    label_sums_add(table, &first, graph->kind);
    return choice_or_singleton(state, who, choose(graph, state, step, who, table));
}

/* Sets the target of `decision`, activates the vertices that it affects, and returns its gain. */
INLINED int64_t decide(const level *graph, const clustering *state, const sweep *self,
                       const pass *step, label_sums *table, move *decision, int64_t item) {
    int32_t vertex = decision->vertex;
    decision->target = STAY;
    mover who = mover_load(graph, state, vertex);
    /* A GPU lists no empty rows, so a whole component that shares a community stays in it. */
    if (graph->offsets[vertex] == graph->offsets[vertex + 1] || !mover_may_move(state, &who)) {
        return 0;
    }
    choice best = find_best(graph, state, step, table, &who);
    if (best.label == STAY) {
        return 0;
    }
    if (step->activate) {
        activate(self->active, vertex);
    }
    if (mover_declines(graph, state, step, &who, best)) {
        return 0;
    }
    if (step->activate) {
        activate_neighbours(self, vertex, best.label);
    }
    if (step->review_moves) {
        move_propose(&self->proposed, item, &who, best);
    }
    decision->target = best.label;
    return mover_gain(&who, step, best);
}

/* Prefetches in stages for the vertices to come: offsets, then entries, then neighbours' labels. */
INLINED void prefetch_ahead(const level *graph, const clustering *state, const move *list,
                            int32_t at, int32_t length) {
    const int32_t *labels = state->labels;
    enum {
        BOUNDS_AHEAD = 8,
        ENTRIES_AHEAD = 4,
        LABELS_AHEAD = 2
    };
    if (at + BOUNDS_AHEAD >= length) {
        return;
    }
    __builtin_prefetch(&graph->offsets[list[at + BOUNDS_AHEAD].vertex]);
    __builtin_prefetch(&graph->volumes[list[at + BOUNDS_AHEAD].vertex]);
    __builtin_prefetch(&state->volumes[labels[list[at + ENTRIES_AHEAD].vertex]]);
    prefetch_row(graph, list[at + ENTRIES_AHEAD].vertex);
    prefetch_labels(graph, labels, list[at + LABELS_AHEAD].vertex);
}

/* Decides for a chunk's listed vertices, replaces the list by their moves, and returns the gain. */
INLINED int64_t decide_chunk(const level *graph, const sweep *self, pass step, int64_t chunk,
                             int thread) {
    label_sums table = self->tables[thread];
    clustering state = self->state;
    move *list = self->moves + chunk * self->chunk_size;
    int32_t length = context_cancelled(self->context) ? 0 : self->lengths[chunk];
    int32_t movers = 0;
    int64_t gain = 0;
    for (int32_t at = 0; at < length; at++) {
        prefetch_ahead(graph, &state, list, at, length);
        move decision = list[at];
        gain += decide(graph, &state, self, &step, &table, &decision,
                       chunk * self->chunk_size + movers);
        list[movers] = decision;
        movers += decision.target != STAY;
    }
    self->lengths[chunk] = movers;
    return gain;
}

static void review_chunk(const sweep *self, const pass *step, int64_t chunk) {
    int64_t first = chunk * self->chunk_size;
    for (int64_t item = first; item < first + self->lengths[chunk]; item++) {
        move_review(&self->graph, &self->state, step, &self->proposed, item, self->moves[item]);
    }
}

static void commit_chunk(const sweep *self, const pass *step, int64_t chunk) {
    int64_t first = chunk * self->chunk_size;
    for (int64_t item = first; item < first + self->lengths[chunk]; item++) {
        move_commit(&self->graph, &self->state, step, &self->proposed, item, self->moves[item]);
    }
    self->lengths[chunk] = 0;
}

/* On a small level, OpenMP's barriers would take a lone thread as long as the pass itself. */
static int64_t pass_alone(const sweep *moves, const pass *step) {
    int64_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
            list_chunk(moves, step, round, chunk);
        }
        for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
            sum += BY_KIND(&moves->graph, decide_chunk, moves, *step, chunk, 0);
        }
        for (int64_t chunk = 0; step->review_moves && chunk < moves->chunk_count; chunk++) {
            review_chunk(moves, step, chunk);
        }
        for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
            commit_chunk(moves, step, chunk);
        }
    }
    return sum;
}

static int64_t pass_in_parallel(const sweep *moves, const pass *step) {
    int64_t sum = 0;
#pragma omp parallel num_threads(moves->threads) reduction(+ : sum)
    for (int round = 0; round <= ROUNDS; round++) {
#pragma omp for
        for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
            commit_chunk(moves, step, chunk);
            if (round < ROUNDS) {
                list_chunk(moves, step, round, chunk);
            }
        }
        if (round < ROUNDS) {
#pragma omp for schedule(dynamic)
            for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
                sum +=
                    BY_KIND(&moves->graph, decide_chunk, moves, *step, chunk, omp_get_thread_num());
            }
        }
        if (round < ROUNDS && step->review_moves) {
#pragma omp for
            for (int64_t chunk = 0; chunk < moves->chunk_count; chunk++) {
                review_chunk(moves, step, chunk);
            }
        }
    }
    return sum;
}

graph_status cpu_run_pass(sweep *moves, const pass *step, int64_t *gain) {
    *gain = moves->threads > 1 ? pass_in_parallel(moves, step) : pass_alone(moves, step);
    return context_poll(moves->context);
}

graph_status cpu_decide(sweep *moves, const pass *step, const round_list *list,
                        round_outcome *out) {
    sweep self = *moves;
    self.active = list->activated;
    /* Prefetching starts anew in each chunk, so they are no smaller than the threads need. */
    self.chunk_size = max64(cpu_chunk_rows(list->count, self.threads) * ROUNDS,
                            divide_up(list->count, moves->chunk_count));
    self.chunk_count = divide_up(list->count, self.chunk_size);
    int64_t gain = 0;
#pragma omp parallel for num_threads(self.threads) schedule(dynamic) reduction(+ : gain)
    for (int64_t chunk = 0; chunk < self.chunk_count; chunk++) {
        int64_t first = chunk * self.chunk_size;
        self.lengths[chunk] = (int32_t)min64(self.chunk_size, list->count - first);
        for (int64_t item = first; item < first + self.lengths[chunk]; item++) {
            self.moves[item].vertex = list->vertices[item];
        }
        gain += BY_KIND(&self.graph, decide_chunk, &self, *step, chunk, omp_get_thread_num());
    }
    *out = (round_outcome){.gain = gain};
    for (int64_t chunk = 0; chunk < self.chunk_count; chunk++) {
        int64_t first = chunk * self.chunk_size;
        for (int64_t item = first; item < first + self.lengths[chunk]; item++) {
            list->moves[out->moves++] =
                (listed_move){self.moves[item], step->review_moves ? self.proposed.slack[item] : 0};
        }
    }
    return context_poll(self.context);
}
