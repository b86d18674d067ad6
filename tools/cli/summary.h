/* A command's summary is a JSON object, which is also shown as lines for people. */
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* Makes a JSON string. If `text` is not UTF-8, as a file's name need not be, every byte outside
 * ASCII becomes "?". */
json_t *summary_string(const char *text);

void summary_text(json_t *summary, const char *key, const char *text);
void summary_count(json_t *summary, const char *key, int64_t count);
void summary_real(json_t *summary, const char *key, double value);

/* Returns 0 if the summary has no such count. */
int64_t summary_get_count(const json_t *summary, const char *key);

typedef struct summary_number {
    char text[32];
} summary_number;

/* A string as it is, or any other scalar as text in `room`, with 6 significant digits. */
const char *summary_spell(const json_t *value, summary_number *room);

/* Prints a line for each key, a list of texts with an item on each line, and a list of objects as a
 * table. Warnings are left out, since they were printed as they arose. */
void summary_print_lines(json_t *summary, FILE *stream);

enum {
    SUM_PARTS = 8 /* The compiler keeps this many partial sums in vector registers. */
};

/* A summary's `sum`, in float64. Value i goes to partial sum i % SUM_PARTS, so the total does not
 * depend on how the values are split among calls. It starts zeroed. */
typedef struct running_sum {
    double parts[SUM_PARTS];
    int64_t count;
} running_sum;

/* If `values` is NULL, adds `count` ones. */
void running_sum_add(running_sum *sum, const float *values, int64_t count);

double running_sum_total(const running_sum *sum);
