/* Every call of similarity.h and knn.h in one form, with its answer on the host. The rows of `a`
 * are compared with those of `b`, or with NULL with each other. */
#pragma once

#include "search/dataset.h"

enum {
    METRICS = GRAPH_METRIC_JENSENSHANNON + 1, /* those that take any number of columns */
    NO_METRIC = GRAPH_METRIC_HAVERSINE_RADIANS + 1
};

typedef enum output {
    NEIGHBORS,
    NEIGHBORS_BY_INDEX,
    LISTS,
    MATRIX,         /* into packed float32 in the device's memory */
    MATRIX_ON_HOST, /* into float64, by columns */
    TILES,
    PAIRS, /* two for each row of `a`, the first with the row of the same number if there is one */
    EDGES  /* the same pairs as a graph, for a self-join */
} output;

typedef struct question {
    int64_t kind; /* an output */
    int64_t k;    /* or `top` */
    graph_metric metric;
    bool limited; /* by the threshold, which for neighbours is a radius */
    bool upper;
    bool distance;
    bool include_self;
    bool weighted;
    double p; /* 0 stands for 3 */
    double threshold;
    const float *weights; /* the default is eighths, of which every fifth is 0 */
    int64_t first_row;
    int64_t row_count; /* 0 is all */
    double recall;
    int64_t seed;
    int64_t min_shared;
    double shrink;
} question;

/* Lists and edges have all three arrays, and the others only values. */
typedef struct answer {
    int64_t rows;
    int64_t entries;
    int64_t *offsets;
    int32_t *indices;
    float *values;
    double recall; /* of lists, as they report it */
} answer;

bool metric_takes_weights(graph_metric metric);

/* The returned text is valid until the next call. */
const char *question_describe(const question *asked);

/* On failure the answer is empty. */
graph_status question_try(graph_context *context, const question *asked, const graph_matrix *a,
                          const graph_matrix *b, answer *out);

/* The same for a call that must succeed. */
answer question_ask(graph_context *context, const question *asked, const graph_matrix *a,
                    const graph_matrix *b);

/* What the reference says of `sample` of the answer's rows, or with 0 of all. */
graph_validation question_judge(graph_context *context, const question *asked,
                                const graph_matrix *a, const graph_matrix *b, const answer *given,
                                int64_t sample);

/* Frees `actual`. If it differs, the test fails but goes on. With `across_devices`, a value that
 * comes from a logarithm or a power may be off by its last bit. */
void expect_same_answer(const question *asked, const answer *expected, answer actual,
                        bool across_devices, const char *circumstance);

/* Expects the recall that was asked for, and about the one reported, against the exact search of
 * every query. Gives that true recall. */
double expect_recall(graph_context *context, const char *name, const question *asked,
                     const graph_matrix *a, const graph_matrix *b);

answer answer_of_lists(graph_context *context, const graph_lists *lists);
void answer_free(answer *given);
