/* Contracts a level on the CPU. A thread sums the rows of one group's members by label, and appends
 * the coarse row to a staging area; once the lengths are known, the rows are copied into place. */
#include "cpu/community/label_sums.h"
#include "cpu/community/ops.h"
#include "graph/primitives/by_label.h"
#include "graph/primitives/ops.h"

#include <omp.h>

typedef struct contraction {
    graph_context *context;
    const level *fine;
    contraction_labels labels;
    int threads;
    int32_t *first_member; /* by group: where it starts in `members`, with one more for the end */
    int32_t *members;
    int64_t *places; /* by group: first a bound on its row's length, then its offset in `staged` */
    level staged;
    label_sums *tables;
} contraction;

/* Counts two places up, so that the prefix sum and then placing leave each start in its place. */
static void count_members(const void *state, const int32_t *vertices, int count) {
    const contraction job = *(const contraction *)state;
    const int64_t *offsets = job.fine->offsets;
    for (int at = 0; at < count; at++) {
        int64_t group = job.labels.rows[vertices[at]];
        job.first_member[group + 2]++;
        job.places[group] += offsets[vertices[at] + 1] - offsets[vertices[at]];
    }
}

static void place_members(const void *state, const int32_t *vertices, int count) {
    const contraction job = *(const contraction *)state;
    for (int at = 0; at < count; at++) {
        job.members[job.first_member[job.labels.rows[vertices[at]] + 1]++] = vertices[at];
    }
}

/* Sorts the vertices by group with a counting sort, and counts the entries of each group. */
static graph_status group_members(scope *scratch, contraction *job, int64_t groups) {
    const level *fine = job->fine;
    TRY(NEW_ZEROED(scratch, &job->first_member, groups + 2));
    TRY(NEW_ZEROED(scratch, &job->places, groups));
    TRY(NEW(scratch, &job->members, fine->vertices));
    visit_by_label(job->context, job->labels.rows, fine->vertices, count_members, job);
    for (int64_t group = 0, members = 0; group < groups; group++) {
        members += job->first_member[group + 2];
        job->first_member[group + 2] = (int32_t)members;
    }
    visit_by_label(job->context, job->labels.rows, fine->vertices, place_members, job);
    return GRAPH_OK;
}

INLINED void sum_members(const level *fine, const contraction *job, int64_t group,
                         label_sums *table) {
    enum {
        BOUNDS_AHEAD = 8,
        ENTRIES_AHEAD = 4,
        LABELS_AHEAD = 2,
        DENSE_ROW = 6, /* with a shorter mean row, prefetching labels costs more than it saves */
        NO_VERTEX = -1 /* a loop is inside its group, and so needs no test of its own */
    };
    label_sums_begin(table, job->places[group]);
    for (int64_t at = job->first_member[group]; at < job->first_member[group + 1]; at++) {
        if (at + BOUNDS_AHEAD < fine->vertices) {
            __builtin_prefetch(&fine->offsets[job->members[at + BOUNDS_AHEAD]]);
            prefetch_row(fine, job->members[at + ENTRIES_AHEAD]);
            if (fine->entries > DENSE_ROW * fine->vertices) {
                prefetch_labels(fine, job->labels.cols, job->members[at + LABELS_AHEAD]);
            }
        }
        int32_t row = job->members[at];
        label_sums_add_row(table, fine, job->labels.cols, row, NO_VERTEX, fine->offsets[row],
                           (int32_t)group);
    }
}

/* Stages the rows of the groups from `begin` to `end`, one after another from `place`. */
static void stage_rows(const contraction *job, int64_t begin, int64_t end, int64_t place,
                       int64_t *lengths) {
    label_sums table = job->tables[omp_get_thread_num()];
    for (int64_t group = begin; group < end; group++) {
        BY_KIND(job->fine, sum_members, job, group, &table);
        job->places[group] = place;
        for (int64_t index = 0; index < table.count; index++) {
            label_sum slot = label_sums_take(&table, index);
            job->staged.indices[place] = slot.label;
            level_set_weight(&job->staged, place++, slot.sum);
        }
        lengths[group] = place - job->places[group];
    }
}

static graph_status stage_all(scope *scratch, contraction *job, int64_t groups, int64_t *lengths) {
    int64_t chunk = cpu_chunk_rows(groups, job->threads);
    int64_t *starts = NULL;
    int64_t chunks = divide_up(groups, chunk);
    TRY(NEW_ZEROED(scratch, &starts, chunks + 1));
    int64_t longest = 0;
#pragma omp parallel for num_threads(job->threads) reduction(max : longest)
    for (int64_t begin = 0; begin < groups; begin += chunk) {
        int64_t room = 0;
        for (int64_t group = begin; group < min64(groups, begin + chunk); group++) {
            job->places[group] = min64(job->places[group], groups);
            room += job->places[group];
            longest = max64(longest, job->places[group]);
        }
        starts[begin / chunk + 1] = room;
    }
    TRY(cpu_backend.primitives->sum_lengths(scratch, starts, chunks, &job->staged.entries));
    TRY(level_new_entries(scratch, &job->staged));
    TRY(label_sums_create(scratch, job->threads, job->fine, longest, groups, &job->tables));
#pragma omp parallel for num_threads(job->threads) schedule(dynamic)
    for (int64_t begin = 0; begin < groups; begin += chunk) {
        if (!context_cancelled(job->context)) {
            stage_rows(job, begin, min64(groups, begin + chunk), starts[begin / chunk], lengths);
        }
    }
    return context_poll(job->context);
}

graph_status cpu_contract(scope *scratch, scope *keep, const level *fine, contraction_labels labels,
                          level *coarse) {
    contraction job = {.context = scratch->context,
                       .fine = fine,
                       .labels = labels,
                       .threads = context_threads(scratch->context, fine->entries),
                       .staged = {.kind = coarse->kind}};
    int64_t groups = coarse->vertices;
    TRY(NEW(keep, &coarse->offsets, groups + 1));
    TRY(group_members(scratch, &job, groups));
    TRY(stage_all(scratch, &job, groups, coarse->offsets + 1));
    coarse->offsets[0] = 0;
    TRY(cpu_backend.primitives->sum_lengths(scratch, coarse->offsets, groups, &coarse->entries));
    TRY(level_new_entries(keep, coarse));
    size_t width = level_weight_bytes(coarse);
#pragma omp parallel for num_threads(job.threads) ROW_SCHEDULE(groups, job.threads)
    for (int64_t group = 0; group < groups; group++) {
        size_t from = (size_t)job.places[group];
        size_t to = (size_t)coarse->offsets[group];
        size_t length = (size_t)coarse->offsets[group + 1] - to;
        memcpy(coarse->indices + to, job.staged.indices + from, length * sizeof *coarse->indices);
        memcpy((char *)coarse->weights + to * width, (char *)job.staged.weights + from * width,
               length * width);
    }
    return GRAPH_OK;
}
