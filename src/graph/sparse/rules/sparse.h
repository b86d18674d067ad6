/* Sparse matrices as the back ends see them, and the rules for merging and checking entries. */
#pragma once

#include "graph/runtime/rules/rule.h"

#include <graph/store.h>

typedef struct csr_view {
    int64_t rows;
    int64_t cols;
    int64_t entries;
    int64_t *offsets;
    int32_t *indices;
    float *values; /* NULL: every entry is 1 */
    /* float64 values, in place of `values`: a network's weights, or packed dense rows, which have
     * no offsets. */
    double *doubles;
} csr_view;

typedef struct coo_view {
    int64_t rows;
    int64_t cols;
    int64_t entries;
    int32_t *row_indices;
    int32_t *col_indices;
    float *values;
} coo_view;

/* How entries become a CSR. Without `mirror`, duplicates are summed. With it, there must be no
 * duplicates; each entry is listed as (row, col) and (col, row), and `merge` joins the two. */
typedef struct assembly {
    bool mirror;
    bool drop_zeros;
    bool fuzzy_union; /* directions join as a + b - ab, whatever `merge` is */
    graph_merge merge;
} assembly;

/* What one pass over the values finds. */
typedef struct value_survey {
    int64_t first_negative; /* or NOWHERE */
    int64_t zeros;
    uint32_t largest;   /* the bits of the largest magnitude */
    int32_t finest_bit; /* every value is a whole multiple of 2 to this power */
} value_survey;

RULE float value_at(const float *values, int64_t entry) {
    return values ? values[entry] : 1.0F;
}

/* Like value_at, for a view that may hold float64 values. */
RULE double real_at(const csr_view *matrix, int64_t entry) {
    return matrix->doubles ? matrix->doubles[entry] : value_at(matrix->values, entry);
}

RULE void coo_set(const coo_view *list, int64_t entry, int64_t row, int64_t col, float value) {
    list->row_indices[entry] = (int32_t)row;
    list->col_indices[entry] = (int32_t)col;
    list->values[entry] = value;
}

/* Maps floats to unsigned integers of the same order, and back. */
RULE uint32_t float_to_ordered(float value) {
    uint32_t bits = float_bits(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

RULE float float_from_ordered(uint32_t ordered) {
    return float_from_bits(ordered >> 31 ? ordered & 0x7fffffffU : ~ordered);
}

/* Whether the result has values even if the input has none. */
RULE bool assembly_makes_values(assembly how) {
    return how.mirror && how.merge == GRAPH_MERGE_SUM;
}

/* Merges the values of an edge's two directions, given in either order. `b` is 0 if there is only
 * one direction. Returns false if the edge is dropped. */
RULE bool merge_directions(graph_merge merge, bool diagonal, float a, float b, float *merged) {
    if (a == 0 || b == 0) {
        *merged = a + b + 0.0F; /* never -0, which would depend on the order */
        return merge != GRAPH_MERGE_MUTUAL;
    }
    if (diagonal || merge == GRAPH_MERGE_MAX) {
        *merged = a > b ? a : b;
    } else if (merge == GRAPH_MERGE_SUM) {
        *merged = a + b;
    } else if (merge == GRAPH_MERGE_MEAN) {
        *merged = (float)(((double)a + (double)b) / 2);
    } else {
        *merged = a < b ? a : b;
    }
    return true;
}

/* Entries as sort keys, with the row in the high bits and the column in the low `col_bits`. The
 * values are encoded by float_to_ordered, so that they can be sorted as integers too. */
typedef struct sorted_entries {
    uint64_t *keys;
    uint32_t *values; /* NULL: every entry is 1 */
    int64_t count;
    int col_bits;
} sorted_entries;

RULE uint64_t entry_key(int col_bits, int32_t row, int32_t col) {
    return (uint64_t)row << col_bits | (uint64_t)col;
}

RULE int32_t key_row(int col_bits, uint64_t key) {
    return (int32_t)(key >> col_bits);
}

RULE int32_t key_col(int col_bits, uint64_t key) {
    return (int32_t)(key & (((uint64_t)1 << col_bits) - 1));
}

RULE float sorted_value(const sorted_entries *list, int64_t at) {
    return list->values ? float_from_ordered(list->values[at]) : 1.0F;
}

RULE bool begins_run(const uint64_t *keys, int64_t at) {
    return at == 0 || keys[at - 1] != keys[at];
}

/* Merges the run of equal keys that begins at `at`, and returns whether it yields an entry. A run
 * of three or more must have its values in ascending order, which fixes the order of the sum. */
RULE bool merge_run(const sorted_entries *list, assembly how, int64_t at, float *merged) {
    uint64_t key = list->keys[at];
    *merged = sorted_value(list, at);
    if (how.mirror) {
        bool paired = at + 1 < list->count && list->keys[at + 1] == key;
        bool diagonal = key_row(list->col_bits, key) == key_col(list->col_bits, key);
        float other = paired ? sorted_value(list, at + 1) : 0;
        if (how.fuzzy_union) {
            *merged = (float)((double)*merged + other - (double)*merged * other);
            other = 0;
        }
        return merge_directions(how.merge, diagonal, *merged, other, merged) &&
               !(how.drop_zeros && *merged == 0);
    }
    double sum = *merged;
    for (at++; list->values && at < list->count && list->keys[at] == key; at++) {
        sum += sorted_value(list, at);
    }
    *merged = (float)sum;
    return !(how.drop_zeros && *merged == 0);
}

RULE int64_t csr_degree(const csr_view *matrix, int64_t row) {
    return matrix->offsets[row + 1] - matrix->offsets[row];
}

/* The row that holds an entry, by binary search among the rows `low` to `high` inclusive. */
RULE int32_t row_of(const int64_t *offsets, int32_t low, int32_t high, int64_t entry) {
    while (low < high) {
        int32_t middle = high - (high - low) / 2;
        if (offsets[middle] <= entry) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/* The position of a row's first entry that is not before `col`. */
RULE int64_t csr_lower_bound(const csr_view *matrix, int64_t row, int64_t col) {
    int64_t low = matrix->offsets[row];
    for (int64_t high = matrix->offsets[row + 1]; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (matrix->indices[middle] < col) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The position of an entry, or -1. */
RULE int64_t csr_find(const csr_view *matrix, int64_t row, int64_t col) {
    int64_t entry = csr_lower_bound(matrix, row, col);
    return entry < matrix->offsets[row + 1] && matrix->indices[entry] == col ? entry : -1;
}

RULE bool csr_has_loop(const csr_view *matrix, int64_t row) {
    int64_t entry = csr_find(matrix, row, row);
    return entry >= 0 && value_at(matrix->values, entry) != 0;
}

/* Whether an entry is not zero and its ends agree in both arrays of labels. Either may be NULL. */
RULE bool entry_connects(const csr_view *graph, int64_t row, int64_t entry, const int32_t *labels,
                         const int32_t *other_labels) {
    int32_t col = graph->indices[entry];
    return (!labels || labels[row] == labels[col]) &&
           (!other_labels || other_labels[row] == other_labels[col]) &&
           value_at(graph->values, entry) != 0;
}

/* Offsets must start at 0, never decrease, and end at the number of entries. */
RULE bool csr_offset_is_wrong(const csr_view *matrix, int64_t at) {
    int64_t offset = matrix->offsets[at];
    return (at == 0 ? offset != 0 : offset < matrix->offsets[at - 1]) ||
           (at == matrix->rows && offset != matrix->entries);
}

/* The exponent of the lowest set bit of a value that is not 0. */
RULE int32_t float_finest_bit(float value) {
    uint32_t bits = float_bits(value);
    int32_t exponent = (int32_t)(bits >> 23 & 0xffU);
    uint32_t mantissa = (bits & 0x7fffffU) | (exponent > 0 ? 0x800000U : 0);
    uint32_t lowest = mantissa & (0 - mantissa);
    int32_t trailing_zeros = (int32_t)(float_bits((float)lowest) >> 23) - 127;
    return (exponent > 0 ? exponent : 1) - 150 + trailing_zeros;
}

RULE value_survey value_survey_empty(void) {
    value_survey survey = {NOWHERE, 0, 0, INT32_MAX};
    return survey;
}

RULE void value_survey_add(value_survey *survey, int64_t entry, float value) {
    if (value == 0) {
        survey->zeros++;
        return;
    }
    uint32_t magnitude = float_bits(value) & 0x7fffffffU;
    int32_t finest = float_finest_bit(value);
    survey->largest = magnitude > survey->largest ? magnitude : survey->largest;
    survey->finest_bit = finest < survey->finest_bit ? finest : survey->finest_bit;
    if (value < 0) {
        survey->first_negative = min64(survey->first_negative, entry);
    }
}

RULE void csr_add_degree(const csr_view *matrix, int64_t row, int64_t entry, bool loops_twice,
                         int64_t *count, double *sum) {
    int ends = loops_twice && matrix->indices[entry] == row ? 2 : 1;
    double value = value_at(matrix->values, entry);
    *sum += ends * value;
    *count += value != 0 ? ends : 0;
}

/* A row is summed in this many interleaved partial sums, which are then added pairwise. That is the
 * order of a warp reduction, and the CPU follows it to get the same bits. */
enum {
    ROW_SUM_PARTS = 32
};
