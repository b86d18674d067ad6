/* Checks the values of a binary file as values.c does those of a text, and keeps their type. */
#include "io/read/values.h"
#include "io/table/table_entries.h"

#include <stdio.h>

/* Each position is that of the first such value, or INT64_MAX. */
typedef struct binary_notes {
    int64_t not_finite;
    int64_t negative;
    int64_t huge;
    bool has_tiny;  /* a value that is 0 only in float32 */
    double largest; /* needed only with `has_tiny` */
} binary_notes;

/* As unsigned integers, the bits of just those floats are below the bits of infinity. */
static bool are_finite_from_zero(graph_context *context, const float *values, int64_t count) {
    static const uint32_t infinity = 0x7F800000;
    int beyond = 0;
#pragma omp parallel for simd num_threads(context_threads(context, count)) reduction(| : beyond)
    for (int64_t at = 0; at < count; at++) {
        uint32_t bits = 0;
        memcpy(&bits, &values[at], sizeof bits);
        beyond |= bits >= infinity;
    }
    return !beyond;
}

static binary_notes survey(graph_context *context, const graph_array *values) {
    int64_t count = values->rows * values->cols;
    if (values->type == GRAPH_FLOAT32 && are_finite_from_zero(context, values->data, count)) {
        return (binary_notes){INT64_MAX, INT64_MAX, INT64_MAX, .has_tiny = false};
    }
    int64_t not_finite = INT64_MAX;
    int64_t negative = INT64_MAX;
    int64_t huge = INT64_MAX;
    bool has_tiny = false;
    double largest = 0;
#pragma omp parallel for num_threads(context_threads(context, count))                              \
    reduction(min                                                                                  \
              : not_finite, negative, huge) reduction(||                                           \
                                                      : has_tiny) reduction(max                    \
                                                                            : largest)
    for (int64_t at = 0; at < count; at++) {
        double value = element_real(values, at);
        negative = min64(negative, value < 0 ? at : INT64_MAX);
        has_tiny = has_tiny || is_tiny(value);
        largest = fabs(value) > largest ? fabs(value) : largest;
        if (!(fabs(value) <= FLT_MAX)) {
            huge = min64(huge, at);
            not_finite = min64(not_finite, isfinite(value) ? INT64_MAX : at);
        }
    }
    return (binary_notes){not_finite, negative, huge, has_tiny, largest};
}

static long long row_of(const graph_table *table, int64_t place) {
    if (!table->dense) {
        return table->row_indices[place];
    }
    return table->first_row +
           (table->values.col_stride == 1 ? place / table->cols : place % table->rows);
}

static graph_status refuse_not_finite(reading *job, binary_notes notes) {
    if (notes.not_finite == INT64_MAX) {
        return GRAPH_OK;
    }
    return READ_FAIL(job, "row %lld (from 0) has NaN or infinity; fill it in, or remove the row",
                     row_of(job->table, notes.not_finite));
}

/* Replaces each value by its modulus, or with `to_ones`, by whether it is non-zero. */
static graph_status flatten(reading *job, bool to_ones) {
    graph_table *table = job->table;
    graph_array *values = &table->values;
    graph_type type = to_ones ? GRAPH_UINT8 : values->type;
    TRY(elements_widen(job->keep, values, to_ones));
    if (values->type == GRAPH_INT64) {
        values->type =
            values_make_absolute(values->data, table->entries, false) ? GRAPH_FLOAT64 : GRAPH_INT64;
    } else {
        double *reals = values->data;
        for (int64_t at = 0; at < table->entries; at++) {
            reals[at] = table->imaginary.data
                            ? hypot(reals[at], element_real(&table->imaginary, at))
                            : fabs(reals[at]);
            reals[at] = to_ones ? reals[at] != 0 : fmin(reals[at], DBL_MAX);
        }
    }
    scope_free(job->keep, table->imaginary.data);
    table->imaginary = (graph_array){0};
    return elements_narrow(job->keep, values, type);
}

graph_status values_finish_binary(reading *job) {
    graph_table *table = job->table;
    graph_context *context = job->keep->context;
    TRY(values_refuse_choice(job));
    bool unweighted = reading_wants_weights(job, "none");
    bool absolute = reading_wants_weights(job, "abs");
    table->repeats_sum = !unweighted;
    if (unweighted && !table->dense) {
        table_drop_values(job->keep, table);
        return GRAPH_OK;
    }
    binary_notes notes = survey(context, &table->values);
    TRY(refuse_not_finite(job, notes));
    TRY(refuse_not_finite(job, survey(context, &table->imaginary)));
    if (unweighted) {
        return flatten(job, true);
    }
    bool is_signed = notes.negative != INT64_MAX || table->imaginary.data;
    if (is_signed && absolute) {
        TRY(flatten(job, false));
    } else if (is_signed) {
        if (!table->imaginary.data) {
            reading_note_length_fault(job, 0, "row %lld (from 0): " NEGATIVE_LENGTH,
                                      row_of(table, notes.negative));
        }
        reading_note_ambiguity(job, 0,
                               "there are %s weights, which leaves their meaning open; choose with "
                               "--weights none|abs",
                               table->imaginary.data ? "complex" : "negative");
    }
    if (notes.huge != INT64_MAX) {
        values_note_range(job);
        reading_note_ambiguity(job, 0, "row %lld (from 0): " BEYOND_FLOAT32,
                               row_of(table, notes.huge));
    }
    TRY(notes.has_tiny ? values_judge_tiny(job, 0, notes.largest) : GRAPH_OK);
    snprintf(table->weights, sizeof table->weights, MATRIX_VALUES "%s",
             absolute ? ", absolute" : "");
    return GRAPH_OK;
}
