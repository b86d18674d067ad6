/* The host chooses a round's vertices, so that only their rows travel to the device. A pass thus
 * copies each row at most once, and after the first passes only the rows near recent moves. */
#include "graph/community/round_rows.h"

#include "graph/primitives/ops.h"
#include "graph/runtime/array_transfer.h"
#include "graph/runtime/vectorised.h"

enum {
    WORD_BITS = 64,
    BLOCK_WORDS = 64, /* a thread lists the vertices of this many words at a time */
    /* A listed row needs its vertex and position, and a place in the back end's lists of moves. */
    ROW_BYTES = 28,
    /* Rows may take one in this many bytes of the room. The rest is for the back end's tables, and
     * on a GPU a hub's table takes up to three times as much as its row. */
    ROOM_SHARES = 5
};

typedef struct block_total {
    int64_t rows;
    int64_t entries;
} block_total;

static int64_t own_words(const round_rows *self) {
    return divide_up(self->end, WORD_BITS) - self->first / WORD_BITS;
}

graph_status round_rows_open(scope *keep, const level *graph, round_rows *out) {
    const int64_t *range = graph->shard->starts + graph->shard->team->rank;
    *out = (round_rows){.list.rows = shard_rows(graph), .first = range[0], .end = range[1]};
    int64_t words = divide_up(graph->vertices, WORD_BITS);
    TRY(NEW_HOST(keep, &out->active, words));
    memset(out->active, 0, (size_t)words * sizeof *out->active);
    TRY(NEW_HOST(keep, &out->due, own_words(out)));
    TRY(NEW_HOST(keep, &out->blocks, divide_up(own_words(out), BLOCK_WORDS) + 1));
    TRY(NEW_HOST(keep, &out->list.vertices, out->end - out->first));
    return NEW_HOST(keep, &out->list.positions, out->end - out->first + 1);
}

/* The bits of a word's vertices that are below `limit`. */
static uint64_t bits_below(int64_t word, int64_t limit) {
    int64_t count = max64(0, limit - word * WORD_BITS);
    return count >= WORD_BITS ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static uint64_t own_bits(const round_rows *self, int64_t word) {
    return bits_below(word, self->end) & ~bits_below(word, self->first);
}

static int64_t row_length(const round_rows *self, int64_t vertex) {
    return self->list.rows.offsets[vertex + 1] - self->list.rows.offsets[vertex];
}

/* Packs 64 flags of 0 or 1 into bits. The product moves each of eight flags to the top byte. */
static uint64_t pack_flags(const uint8_t *flags) {
    uint64_t bits = 0;
    for (int at = 0; at < WORD_BITS; at += 8) {
        uint64_t eight = 0;
        memcpy(&eight, flags + at, sizeof eight);
        bits |= eight * 0x0102040810204080 >> 56 << at;
    }
    return bits;
}

/* The bits of a word's vertices that the pass deals into this round. */
static inline uint64_t bits_of_round(uint32_t salt, int round, int64_t word) {
    uint8_t flags[WORD_BITS];
    for (int bit = 0; bit < WORD_BITS; bit++) {
        flags[bit] = vertex_round(salt, word * WORD_BITS + bit) == round;
    }
    return pack_flags(flags);
}

VECTORISED static block_total choose_round_block(const round_rows *self, const pass *step,
                                                 int round, int64_t block) {
    block_total total = {0};
    int64_t end = min64(own_words(self), (block + 1) * BLOCK_WORDS);
    for (int64_t index = block * BLOCK_WORDS; index < end; index++) {
        int64_t word = self->first / WORD_BITS + index;
        uint64_t due = own_bits(self, word) & (step->visit_all ? UINT64_MAX : self->active[word]);
        due &= due != 0 ? bits_of_round(step->salt, round, word) : 0;
        for (uint64_t left = due; left != 0; left &= left - 1) {
            total.rows++;
            total.entries += row_length(self, word * WORD_BITS + __builtin_ctzll(left));
        }
        self->due[index] = due;
        self->active[word] &= ~due;
    }
    return total;
}

static void list_block(const round_rows *self, int64_t block) {
    block_total at = self->blocks[block];
    int64_t end = min64(own_words(self), (block + 1) * BLOCK_WORDS);
    for (int64_t index = block * BLOCK_WORDS; index < end; index++) {
        for (uint64_t left = self->due[index]; left != 0; left &= left - 1) {
            int64_t vertex = (self->first / WORD_BITS + index) * WORD_BITS + __builtin_ctzll(left);
            self->list.vertices[at.rows] = (int32_t)vertex;
            self->list.positions[at.rows++] = at.entries;
            at.entries += row_length(self, vertex);
        }
    }
}

void round_rows_list(graph_context *context, round_rows *self, const pass *step, int round) {
    int64_t blocks = divide_up(own_words(self), BLOCK_WORDS);
    int threads = context_threads(context, self->end - self->first);
    block_total *before = self->blocks;
#pragma omp parallel for num_threads(threads)
    for (int64_t block = 0; block < blocks; block++) {
        before[block + 1] = choose_round_block(self, step, round, block);
    }
    before[0] = (block_total){0};
    for (int64_t block = 0; block < blocks; block++) {
        before[block + 1].rows += before[block].rows;
        before[block + 1].entries += before[block].entries;
    }
#pragma omp parallel for num_threads(threads)
    for (int64_t block = 0; block < blocks; block++) {
        list_block(self, block);
    }
    self->list.count = before[blocks].rows;
    self->list.positions[self->list.count] = before[blocks].entries;
}

graph_status round_rows_activate(graph_context *context, const graph_team *team,
                                 const round_rows *self, const uint8_t *flags) {
    int64_t words = divide_up(self->list.rows.vertices, WORD_BITS);
#pragma omp parallel for num_threads(context_threads(context, words))
    for (int64_t word = 0; word < words; word++) {
        self->active[word] =
            (self->active[word] & own_bits(self, word)) | pack_flags(flags + word * WORD_BITS);
    }
    return team_unite(context, team, self->active, words);
}

graph_status round_rows_load_vertices(scope *keep, const round_rows *self, int64_t begin,
                                      int64_t end, round_list *list) {
    list->count = end - begin;
    graph_array vertices =
        graph_array_vector(self->list.vertices + begin, list->count, GRAPH_INT32, GRAPH_HOST);
    return array_import(keep, &vertices, GRAPH_INT32, true, "vertices", (void *)&list->vertices);
}

static int64_t bytes_of(const round_rows *self, int64_t rows, int64_t entries) {
    return rows * ROW_BYTES + entries * level_entry_bytes(&self->list.rows);
}

bool round_rows_fit(graph_context *context, const round_rows *self) {
    int64_t bytes = bytes_of(self, self->end - self->first, self->list.rows.entries) +
                    self->list.rows.vertices * (int64_t)sizeof *self->list.rows.offsets;
    return self->list.rows.entries <= most_chunk_entries(context) &&
           memory_room(context, ROOM_SHARES * bytes) == ROOM_SHARES * bytes;
}

/* Each chunk costs a pass over the vertices, so it has at least a byte for each. If there is no
 * room for that, the call fails, where it would otherwise crawl. */
static int64_t end_of_chunk(graph_context *context, const round_rows *self, int64_t begin) {
    const int64_t *positions = self->list.positions;
    int64_t rest =
        bytes_of(self, self->list.count - begin, positions[self->list.count] - positions[begin]);
    int64_t bytes =
        max64(self->list.rows.vertices, memory_room(context, ROOM_SHARES * rest) / ROOM_SHARES);
    int64_t low = begin + 1;
    for (int64_t high = self->list.count; low < high;) {
        int64_t middle = high - (high - low) / 2;
        int64_t entries = positions[middle] - positions[begin];
        if (entries <= most_chunk_entries(context) &&
            bytes_of(self, middle - begin, entries) <= bytes) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

graph_status round_rows_load_chunk(scope *keep, const round_rows *self, int64_t begin, level *chunk,
                                   round_list *list) {
    graph_context *context = keep->context;
    const level *rows = &self->list.rows;
    TRY(NEW_ZEROED(keep, &chunk->offsets, rows->vertices + 1));
    int64_t end = end_of_chunk(context, self, begin);
    TRY(round_rows_load_vertices(keep, self, begin, end, list));
    chunk_job job = {.vertices = list->vertices, .offsets = chunk->offsets};
    graph_array positions =
        graph_array_vector(self->list.positions + begin, list->count + 1, GRAPH_INT64, GRAPH_HOST);
    TRY(array_import(keep, &positions, GRAPH_INT64, true, "positions", (void *)&job.positions));
    TRY(context->backend->community->set_row_length(context, &job, list->count));
    TRY(context->backend->primitives->sum_lengths(keep, chunk->offsets, rows->vertices, NULL));
    return row_list_load(keep, &self->list, begin, end, chunk);
}
