/* A summary's `sum`: in float64, and in an order that does not depend on how the values arrive. */
#ifndef GRAPH_TOOLS_CLI_SEARCH_RUNNING_SUM_H
#define GRAPH_TOOLS_CLI_SEARCH_RUNNING_SUM_H

#include <stdint.h>

enum {
    SUM_PARTS = 8 /* which the compiler keeps in vector registers */
};

/* It starts zeroed. */
typedef struct running_sum {
    double parts[SUM_PARTS];
    int64_t count;
} running_sum;

/* With NULL, adds so many ones. */
void running_sum_add(running_sum *sum, const float *values, int64_t count);

double running_sum_total(const running_sum *sum);

#endif
