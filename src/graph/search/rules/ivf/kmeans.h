/* The k-means that divides rows into IVF lists.
 *
 * Points and centres are rounded to an integer lattice on which every dot product is exact in
 * float32, in any order. So tensor cores and OpenBLAS choose the same lists with no refining. */
#pragma once

#include "graph/search/rules/dense_filter.h"

enum {
    /* The lists are limited so that a warp's registers can hold a key for each. */
    IVF_LIST_BITS = 11,
    MOST_IVF_LISTS = 1 << IVF_LIST_BITS,
    MOST_PROBES = 512,
    /* The longest lattice point. Float16 then holds it, and a squared distance fits 24 bits. */
    LATTICE_RADIUS = 2047,
    /* With more columns, that radius would leave each coordinate too few distinct values. */
    MOST_LATTICE_COLUMNS = 16384,
    NO_IVF_LIST = -1,
    /* A reach is a ratio of squared distances, in units of one over this. */
    REACH_UNIT = 1024
};

/* A key with the high bits of a squared distance above the list's number. `sum` is the dot product
 * plus both biases, which is minus half of that squared distance. */
RULE uint32_t ivf_list_key(float sum, int32_t ivf_list) {
    float square = -2 * sum < 0x1p24F ? -2 * sum : 0x1p24F - 1;
    return (uint32_t)(int32_t)square >> (IVF_LIST_BITS - 8) << IVF_LIST_BITS | (uint32_t)ivf_list;
}

RULE int32_t keyed_ivf_list(uint64_t key) {
    return (int32_t)(key % MOST_IVF_LISTS);
}

/* The largest key of a centre whose squared distance is at most `reach` times that of the nearest
 * centre, whose key is `least`. A reach of 0 admits every centre. */
RULE uint32_t key_within_reach(uint32_t least, int64_t reach) {
    int64_t square = ((int64_t)(least >> IVF_LIST_BITS) + 1) * reach / REACH_UNIT;
    return reach > 0 ? (uint32_t)min64((square + 1) * MOST_IVF_LISTS - 1, UINT32_MAX) : UINT32_MAX;
}

/* The least reach that admits a key. */
RULE int64_t reach_of_key(uint32_t least, uint32_t key) {
    return divide_up((int64_t)(key >> IVF_LIST_BITS) * REACH_UNIT, (least >> IVF_LIST_BITS) + 1);
}

/* Finds each point's `count` nearest IVF lists, in the order of their keys. Where fewer are within
 * `reach`, the other places get NO_IVF_LIST. */
typedef struct nearest_job {
    packed_rows points; /* packed as queries */
    bool gathered;      /* as in pack_job; it may be set only at a width that can_estimate allows */
    packed_rows centres;
    int64_t buffers;
    int64_t ivf_lists; /* a multiple of PANEL_ROWS */
    int64_t count;     /* less than `ivf_lists`, and at most MOST_PROBES */
    int64_t reach;     /* 0, or at least REACH_UNIT */
    int32_t *nearest;
    uint32_t *keys; /* if not NULL, it receives the lists' keys, laid out as `nearest` is */
    int64_t pitch;
} nearest_job;

/* One round of k-means. */
typedef struct kmeans_job {
    pack_job points; /* its queries are the points, and its transform is the lattice */
    const int32_t *assignments;
    int lanes;
    int64_t ivf_lists;
    int64_t *sums; /* for each list: a sum for each column, and then the number of points */
    float *centres;
    bool *vacant;
    int64_t round;
    int64_t fewest; /* a list with fewer points is vacant, and restarts from one of `points` */
} kmeans_job;

RULE float lattice_value(const pack_job *points, const transformed_row *row, int64_t col) {
    return product_value(points, row, transform_scale(&points->space), col, given_value(row, col));
}

RULE void add_to_centre(const kmeans_job *job, int64_t item) {
    int64_t width = job->points.space.width;
    int64_t *sums = job->sums + job->assignments[item / job->lanes] * (width + 1);
    bool present = false;
    transformed_row row = packed_row(&job->points, item / job->lanes, &present);
    for (int64_t col = item % job->lanes; col <= width; col += job->lanes) {
        atomic_add64(&sums[col], col < width ? (int64_t)lattice_value(&job->points, &row, col) : 1);
    }
}

RULE void move_centre(const kmeans_job *job, int64_t item) {
    int64_t width = job->points.space.width;
    int64_t ivf_list = item / width;
    int64_t col = item % width;
    const int64_t *sums = job->sums + ivf_list * (width + 1);
    bool vacant = sums[width] < job->fewest;
    if (vacant) {
        bool present = false;
        transformed_row row =
            packed_row(&job->points, (ivf_list + job->round) % job->ivf_lists, &present);
        job->centres[item] = lattice_value(&job->points, &row, col);
    } else {
        job->centres[item] = (float)rint((double)sums[col] / (double)sums[width]);
    }
    if (col == 0) {
        job->vacant[ivf_list] = vacant;
    }
}

/* Groups owners, which are rows or buffers, by IVF list. Each owner has a row of the table `names`,
 * and joins the `span` lists named there. Within a list the owners are in any order. */
typedef struct ivf_grouping {
    const int32_t *names;
    int64_t pitch;
    int64_t span;
    int64_t owners;
    const int32_t *table_rows; /* each owner's row of the table; if NULL, its own number */
    int64_t stride;            /* as for scattered_row */
    int64_t *starts;           /* where each list's owners begin in `listed`, and the last ends */
    int32_t *listed;
} ivf_grouping;

RULE int32_t named_ivf_list(const ivf_grouping *job, int64_t item, int32_t *owner) {
    int64_t at = item / job->span;
    *owner = (int32_t)(job->stride > 1 ? at * job->stride % job->owners : at);
    int64_t row = job->table_rows ? job->table_rows[*owner] : *owner;
    return job->names[row * job->pitch + (item - at * job->span)];
}

/* Counts in starts[list + 2], so that the prefix sum and then placing leave the true starts. */
RULE void count_in_ivf_list(const ivf_grouping *job, int64_t item) {
    int32_t owner = 0;
    int32_t ivf_list = named_ivf_list(job, item, &owner);
    if (ivf_list != NO_IVF_LIST) {
        atomic_add64(&job->starts[ivf_list + 2], 1);
    }
}

RULE void place_in_ivf_list(const ivf_grouping *job, int64_t item) {
    int32_t owner = 0;
    int32_t ivf_list = named_ivf_list(job, item, &owner);
    if (ivf_list != NO_IVF_LIST) {
        job->listed[atomic_add64(&job->starts[ivf_list + 1], 1)] = owner;
    }
}
