/* Checks a back end in two steps. A CPU test compares one CPU thread with the reference, and every
 * test compares its own context with that thread's bytes. That thread uses no spatial tree. */
#pragma once

#include "search/question.h"

/* Settings that force a path: threads, and thresholds up to the first that has no name. */
typedef struct route {
    const char *name;
    int threads;
    struct {
        const char *name;
        int64_t value;
    } thresholds[8];
} route;

typedef struct trial {
    graph_context *context;
    graph_context *cpu;
    held_rows a;
    held_rows b;
    held_rows cpu_a;
    held_rows cpu_b;
    int64_t sample;      /* the rows that the reference checks; 0, the default, is all */
    const route *routes; /* the default is the context as it is */
    int64_t route_count;
    char name[160];
} trial;

/* `b` may be NULL. */
trial trial_begin(graph_context *context, const char *name, const dataset *a, form a_form,
                  const dataset *b, form b_form);
void trial_end(trial *run);

/* Asks each question with `metric`, except those that the metric or a join of two matrices does not
 * allow. The threshold is one of the actual values, chosen so that about three pairs a row pass. */
void trial_put(trial *run, graph_metric metric, const question *questions, int64_t count);
