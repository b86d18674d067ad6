#include "cli/search/running_sum.h"

void running_sum_add(running_sum *sum, const float *values, int64_t count) {
    if (!values) {
        sum->parts[0] += (double)count;
        return;
    }
    running_sum now = *sum;
    int64_t at = 0;
    for (; at < count && (now.count + at) % SUM_PARTS != 0; at++) {
        now.parts[(now.count + at) % SUM_PARTS] += values[at];
    }
    for (; at + SUM_PARTS <= count; at += SUM_PARTS) {
        for (int part = 0; part < SUM_PARTS; part++) {
            now.parts[part] += values[at + part];
        }
    }
    for (int part = 0; at + part < count; part++) {
        now.parts[part] += values[at + part];
    }
    now.count += count;
    *sum = now;
}

double running_sum_total(const running_sum *sum) {
    double total = 0;
    for (int part = 0; part < SUM_PARTS; part++) {
        total += sum->parts[part];
    }
    return total;
}
