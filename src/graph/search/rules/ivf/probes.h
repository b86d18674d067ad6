/* The rules of a search in which each query reads only its probes, the IVF lists nearest to it. */
#pragma once

#include "graph/search/rules/ivf/kmeans.h"

/* For each query, `count` IVF lists, nearest first, and then one spare list. A place that is not
 * used holds NO_IVF_LIST. */
typedef struct probe_table {
    int32_t *ivf_lists;
    int64_t count;
    int64_t reach; /* `reach` and `keys` are those of nearest_job */
    uint32_t *keys;
    int64_t *saturated; /* if not NULL, it counts the queries that use all `count` places */
} probe_table;

RULE int32_t *probes_of(const probe_table *probes, int64_t query) {
    return probes->ivf_lists + query * (probes->count + 1);
}

typedef struct spare_job {
    probe_table probes;
    const int64_t *sizes;
    int32_t largest; /* the largest list, which has more than `top` rows */
    int64_t top;
} spare_job;

/* A query whose probes hold too few rows gets the largest list as its spare. Others get none. */
RULE void choose_spare(const spare_job *job, int64_t query) {
    int32_t *ivf_lists = probes_of(&job->probes, query);
    int64_t rows = 0;
    for (int64_t rank = 0; rank < job->probes.count && rows <= job->top; rank++) {
        if (ivf_lists[rank] == NO_IVF_LIST) {
            break;
        }
        rows += job->sizes[ivf_lists[rank]];
    }
    if (job->probes.saturated && ivf_lists[job->probes.count - 1] != NO_IVF_LIST) {
        atomic_add64(job->probes.saturated, 1);
    }
    ivf_lists[job->probes.count] = rows > job->top ? (int32_t)NO_IVF_LIST : job->largest;
}

/* Up to PANEL_ROWS buffers whose queries all probe one IVF list. */
typedef struct ivf_visit {
    const int32_t *buffers;
    int32_t count;
    int32_t ivf_list;
} ivf_visit;

typedef struct probe_stage {
    dense_stage dense; /* its `begin` and `end` count from each list's first row */
    probe_table probes;
    const int64_t *starts; /* each list's first position */
    const int32_t *order;  /* the row at each position */
    ivf_grouping visitors;
    ivf_visit *visits; /* in any order */
    int64_t *visit_count;
    int64_t most_visits; /* an upper bound, so that the host need not wait for the count */
} probe_stage;

typedef struct position_range {
    int64_t begin;
    int64_t end;
} position_range;

/* The positions of a list that this stage covers. There are none if `begin` is not below `end`. */
RULE position_range staged_positions(const probe_stage *stage, int32_t ivf_list) {
    int64_t start = stage->starts[ivf_list];
    position_range range = {start + stage->dense.begin,
                            min64(start + stage->dense.end, stage->starts[ivf_list + 1])};
    return range;
}

/* An upper bound on the visits that list_visits makes. */
RULE int64_t count_visits(const ivf_grouping *visitors, int64_t ivf_lists) {
    int64_t pairs = visitors->owners * visitors->span;
    return pairs / PANEL_ROWS + min64(pairs, ivf_lists);
}

RULE void list_visits(const probe_stage *stage, int64_t ivf_list) {
    int64_t first = stage->visitors.starts[ivf_list];
    int64_t end = stage->visitors.starts[ivf_list + 1];
    int64_t at = atomic_add64(stage->visit_count, divide_up(end - first, PANEL_ROWS));
    for (; first < end; first += PANEL_ROWS) {
        ivf_visit next = {stage->visitors.listed + first, (int32_t)min64(PANEL_ROWS, end - first),
                          (int32_t)ivf_list};
        stage->visits[at++] = next;
    }
}

/* Filters work on whole panels, so this ignores the rows that belong to neighbouring lists. */
RULE void emit_visited(const probe_stage *stage, const ivf_visit *group, int at, int64_t position) {
    position_range range = staged_positions(stage, group->ivf_list);
    if (at < group->count && position >= range.begin && position < range.end) {
        emit_candidate(&stage->dense.held, group->buffers[at], stage->order[position]);
    }
}

/* Emits the first rows of each query's nearest list, since there is no bound to filter by yet. */
RULE void emit_nearest_list_row(const probe_stage *stage, int64_t item) {
    const candidates *held = &stage->dense.held;
    int64_t buffer = item / stage->dense.end;
    position_range range =
        staged_positions(stage, *probes_of(&stage->probes, buffer_query(held, buffer)));
    int64_t position = range.begin + item % stage->dense.end;
    if (position < range.end) {
        emit_candidate(held, buffer, stage->order[position]);
    }
}
