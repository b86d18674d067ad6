/* Walks a k-d tree on the CPU, with one thread for each query. The boxes of a group, and the rows
 * of a leaf, are scored together in SIMD registers. A short list is kept sorted by merging, and a
 * long one is cut back by quickselect whenever it has grown by half. */
#include "cpu/search/tree/ops.h"
#include "graph/primitives/host_sort.h"

#include <omp.h>

enum {
    /* Up to this length, merging into a sorted list costs less than selecting among them. */
    MOST_MERGED = 128,
    /* The queries that a thread takes at a time, which mostly scan the same leaves. */
    RUN_QUERIES = 64,
    /* Queries and their lists are scattered in memory, so they are prefetched this far ahead. */
    PREFETCH_AHEAD = 2,
    LINE_KEYS = 8
};

/* The state of one query. */
typedef struct walker {
    int64_t query;
    double point[MOST_TREE_WIDTH];
    /* It may not list the `skipped_rows` rows from `skipped_row`, which may lie outside the tree.
     */
    uint32_t skipped_row;
    uint32_t skipped_rows;
    uint64_t bound;
    uint64_t *keys; /* NULL if the keys are only counted */
    uint64_t *spare;
    int64_t count;
    int64_t top; /* how many keys to select, or 0 to take all */
    int64_t visits;
} walker;

/* The sums of add_gap for a leaf's rows or a group's boxes. */
typedef struct gap_sums {
    double first[LEAF_ROWS];
    double second[LEAF_ROWS];
} gap_sums;

static int64_t selection_capacity(int64_t top) {
    return round_up(top + top / 2 + LEAF_ROWS + SIMD_DOUBLES, LINE_KEYS);
}

/* Adds one column to the sums of `count` boxes, whose ends are equal if they are rows. The first
 * column starts the sums, which is far cheaper than clearing them. */
FOLDED_RULE void add_column(tree_norm norm, const walk_job *job, double x, int col,
                            const double *lows, int count, bool starts, gap_sums *restrict sums) {
    double weight = column_weight(norm, job, col);
#pragma omp simd
    for (int at = 0; at < count; at++) {
        double y = count == LEAF_ROWS ? lows[at] : nearest_within(x, lows[at], lows[count + at]);
        double first = starts ? 0 : sums->first[at];
        double second = starts || !norm_has_two_sums(norm) ? 0 : sums->second[at];
        add_gap(norm, job, &first, &second, x, y, weight);
        sums->first[at] = first;
        if (norm_has_two_sums(norm)) {
            sums->second[at] = second;
        }
    }
}

/* Sums the gaps to a leaf's rows if `count` is LEAF_ROWS, and else to a group's boxes. */
FOLDED_RULE void sum_gaps(tree_norm norm, const walk_job *job, const walker *self,
                          const double *values, int count, gap_sums *restrict sums) {
    int64_t pitch = count == LEAF_ROWS ? count : 2 * count;
    add_column(norm, job, self->point[0], 0, values, count, true, sums);
    for (int col = 1; col < job->tree.width; col++) {
        add_column(norm, job, self->point[col], col, values + col * pitch, count, false, sums);
    }
}

FOLDED_RULE double second_sum(tree_norm norm, const gap_sums *sums, int at) {
    return norm_has_two_sums(norm) ? sums->second[at] : 0;
}

FOLDED_RULE void score_group(tree_norm norm, const walk_job *job, const walker *self, int64_t group,
                             uint64_t *restrict keys) {
    const spatial_tree *tree = &job->tree;
    int64_t first_box = group * CPU_GROUP_BOXES;
    gap_sums sums;
    sum_gaps(norm, job, self, group_column(tree, group, CPU_GROUP_BITS, tree->width, 0),
             CPU_GROUP_BOXES, &sums);
    for (int at = 0; norm == NORM_ARC && at < CPU_GROUP_BOXES; at++) {
        sums.first[at] *= box_share(norm, job, first_box + at);
    }
#pragma omp simd
    for (int at = 0; at < CPU_GROUP_BOXES; at++) {
        float score = gaps_score(norm, job, sums.first[at], second_sum(norm, &sums, at));
        keys[at] = tree_key(norm, job, score, tree->least[first_box + at]);
    }
    for (int at = 0; !norm_is_exact(norm) && at < CPU_GROUP_BOXES; at++) {
        if (keys[at] <= self->bound) {
            keys[at] = refined_box_key(norm, job, self->query, first_box + at, keys[at]);
        }
    }
}

/* Writes the keys of a leaf's rows that are within the bound, and returns their number. */
FOLDED_RULE int key_leaf(tree_norm norm, const walk_job *job, const walker *self, int64_t leaf,
                         uint64_t *restrict keys) {
    const spatial_tree *tree = &job->tree;
    gap_sums sums;
    sum_gaps(norm, job, self, leaf_column(tree, leaf, tree->width, 0), LEAF_ROWS, &sums);
    double limit = first_sum_limit(norm, job, self->bound);
    uint64_t within = 0;
    for (uint64_t at = 0; at < LEAF_ROWS; at++) {
        within |= (uint64_t)(sums.first[at] <= limit) << at;
    }
    int count = 0;
    for (uint32_t left = (uint32_t)within; left != 0; left &= left - 1) {
        int at = lowest_bit(left);
        int32_t row = tree->order[leaf * LEAF_ROWS + at];
        float score = gaps_score(norm, job, sums.first[at], second_sum(norm, &sums, at));
        uint64_t key = tree_key(norm, job, score, row);
        if (!norm_is_exact(norm) && key <= self->bound) {
            key = refined_key(norm, job, self->query, row);
        }
        keys[count] = key;
        count += (key <= self->bound) & ((uint32_t)row - self->skipped_row >= self->skipped_rows);
    }
    return count;
}

/* Merges the `added` keys that follow a sorted list into it, by counting the keys above each, which
 * takes no branch on the data. Keys compare as signed, for which their highest bits must be equal
 * or flipped. */
FOLDED_RULE void merge_keys(tree_norm norm, walker *self, int added) {
    int64_t flip = norm_has_signed_scores(norm) ? INT64_MIN : 0;
    int64_t *keys = (int64_t *)self->keys;
    int64_t held = self->count;
    int64_t total = held + added;
    int64_t places[MOST_MERGED + LEAF_ROWS + SIMD_DOUBLES];
    int64_t ranks[LEAF_ROWS];
    for (int64_t block = 0; block < total; block += SIMD_DOUBLES) {
#pragma omp simd
        for (int64_t at = block; at < block + SIMD_DOUBLES; at++) {
            places[at] = at;
        }
    }
    for (int at = 0; at < SIMD_DOUBLES; at++) {
        keys[total + at] = INT64_MIN ^ flip;
    }
    for (int next = 0; next < added; next++) {
        int64_t key = keys[held + next] ^ flip;
        int64_t above[SIMD_DOUBLES] = {0};
        for (int64_t block = 0; block < total; block += SIMD_DOUBLES) {
#pragma omp simd
            for (int at = 0; at < SIMD_DOUBLES; at++) {
                int64_t is_above = -(int64_t)((keys[block + at] ^ flip) > key);
                places[block + at] -= is_above;
                above[at] += is_above;
            }
        }
        ranks[next] = total - 1;
        for (int at = 0; at < SIMD_DOUBLES; at++) {
            ranks[next] += above[at];
        }
    }
    uint64_t *merged = self->spare;
    for (int64_t at = 0; at < held; at++) {
        merged[places[at]] = self->keys[at];
    }
    for (int next = 0; next < added; next++) {
        merged[ranks[next]] = self->keys[held + next];
    }
    self->spare = self->keys;
    self->keys = merged;
    self->count = min64(total, self->top);
    self->bound = total >= self->top ? merged[self->top - 1] : self->bound;
}

/* Takes the `added` keys that follow those of the list, and tightens the bound. */
FOLDED_RULE void select_keys(tree_norm norm, const walk_job *job, walker *self, int added) {
    if (self->top <= MOST_MERGED) {
        merge_keys(norm, self, added);
        return;
    }
    self->count += added;
    bool is_first = self->bound == job->held.wanted.bound;
    if (self->count >= self->top + (is_first ? 0 : self->top / 2)) {
        self->bound = host_select(self->keys, self->count, self->top);
        self->count = self->top;
    }
}

FOLDED_RULE void scan_leaf(tree_norm norm, const walk_job *job, walker *self, int64_t leaf) {
    uint64_t found[LEAF_ROWS];
    bool selects = self->keys && self->top > 0;
    int added = key_leaf(norm, job, self, leaf, selects ? self->keys + self->count : found);
    self->visits++;
    if (added == 0) {
        return;
    }
    if (selects) {
        select_keys(norm, job, self, added);
        return;
    }
    if (self->keys) {
        memcpy(self->keys + self->count, found, (size_t)added * sizeof *found);
    }
    self->count += added;
    /* A count that has reached `top` is final, so it ends the walk. */
    self->bound = self->top > 0 && self->count >= self->top ? 0 : self->bound;
}

FOLDED_RULE void walk_as(tree_norm norm, const walk_job *job, walker *self) {
    const spatial_tree *tree = &job->tree;
    uint64_t waiting[MOST_TIERS][CPU_GROUP_BOXES]; /* the keys of the boxes not yet entered */
    int tier = tree->tiers - 1;
    int64_t group = 0;
    score_group(norm, job, self, tree->first_group[tier], waiting[tier]);
    while (tier < tree->tiers) {
        uint64_t *keys = waiting[tier];
        uint64_t least = keys[0];
        int best = 0;
        for (int at = 1; at < CPU_GROUP_BOXES; at++) {
            best = keys[at] < least ? at : best;
            least = keys[at] < least ? keys[at] : least;
        }
        if (least > self->bound) {
            tier++;
            group /= CPU_GROUP_BOXES;
            continue;
        }
        keys[best] = NO_KEY;
        int64_t node = group * CPU_GROUP_BOXES + best;
        if (tier == 0) {
            scan_leaf(norm, job, self, node);
        } else {
            tier--;
            group = node;
            score_group(norm, job, self, tree->first_group[tier] + group, waiting[tier]);
        }
    }
}

VECTORISED static void walk_for_query(const walk_job *restrict job, walker *restrict self) {
    switch (job->tree.norm) {
#define X(norm)                                                                                    \
    case norm:                                                                                     \
        walk_as(norm, job, self);                                                                  \
        break;
        TREE_NORMS(X)
#undef X
    case NORM_NONE:
        break;
    }
}

static void begin_walk(const walk_job *job, int64_t query, walker *self) {
    const candidates *held = &job->held;
    self->query = query;
    for (int col = 0; col < job->tree.width; col++) {
        self->point[col] = point_at(&held->queries, query, col);
    }
    /* These are the rows that may_list refuses. */
    int64_t own = held->queries.first + query - held->rows.first;
    self->skipped_row = held->wanted.later_only ? 0 : (uint32_t)own;
    self->skipped_rows = held->wanted.later_only ? (uint32_t)max64(0, own + 1) : 1;
    self->skipped_rows *= held->how.self_join;
    self->bound = held->wanted.bound;
    self->top = held->wanted.top;
    self->keys = NULL;
    self->count = 0;
    self->visits = 0;
}

/* Counts or writes one query's list, and returns the number of leaves that it scanned. `buffers`
 * has twice the selection's capacity. */
static int64_t search_query(const walk_job *job, int64_t query, uint64_t *buffers) {
    int64_t top = job->held.wanted.top;
    walker self;
    begin_walk(job, query, &self);
    if (!job->keys) {
        walk_for_query(job, &self);
        job->offsets[query + 1] = top > 0 ? min64(top, self.count) : self.count;
        return self.visits;
    }
    int64_t begin = job->offsets[query];
    int64_t length = job->offsets[query + 1] - begin;
    if (length == 0) {
        return 0;
    }
    for (int64_t at = 0; at < min64(length, MOST_MERGED); at += LINE_KEYS) {
        __builtin_prefetch(&job->keys[begin + at], 1);
    }
    self.top = length == top ? top : 0;
    self.keys = self.top > 0 ? buffers : job->keys + begin;
    self.spare = buffers + selection_capacity(self.top);
    walk_for_query(job, &self);
    if (self.top > MOST_MERGED) {
        host_select(self.keys, self.count, top);
        host_sort((sort_buffer){.keys = self.keys}, (sort_buffer){.keys = self.spare}, top);
    }
    if (self.top > 0) {
        memcpy(job->keys + begin, self.keys, (size_t)top * sizeof *self.keys);
    }
    for (int64_t at = begin; job->owners && at < begin + length; at++) {
        job->owners[at] = (uint32_t)(job->first_owner + query);
    }
    return self.visits;
}

/* GCC drops calls of a function that only prefetches, unless it is inlined first. */
FOLDED_RULE void prefetch_query(const walk_job *job, int64_t query) {
    row_view row = row_at(&job->held.queries, query);
    __builtin_prefetch(row.doubles ? (const void *)row.doubles : row.values);
    __builtin_prefetch(&job->offsets[query]);
}

graph_status cpu_walk_tree(scope *scratch, const walk_job *job, int64_t items) {
    graph_context *context = scratch->context;
    int64_t capacity = 2 * selection_capacity(job->keys ? job->held.wanted.top : 0);
    int threads = cpu_threads_that_fit(context, items * ROW_WORK * job->tree.width,
                                       capacity * (int64_t)sizeof(uint64_t));
    uint64_t *buffers = NULL;
    TRY(NEW(scratch, &buffers, threads * capacity));
    int64_t run = min64(RUN_QUERIES, cpu_chunk_rows(items, threads));
    int64_t visits = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic, run) reduction(+ : visits)
    for (int64_t item = 0; item < items; item++) {
        prefetch_query(job, walk_query(job, min64(items - 1, item + PREFETCH_AHEAD)));
        if (!context_cancelled(context)) {
            visits +=
                search_query(job, walk_query(job, item), buffers + omp_get_thread_num() * capacity);
        }
    }
    *job->visits += visits;
    return context_poll(context);
}
