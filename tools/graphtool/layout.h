/* What the commands that write a layout share: its options, its cost and its table. */
#pragma once

#include "cli/job.h"

typedef struct layout_options {
    graph_layout_options library; /* the command sets the seed */
    int64_t dimensions;
    bool was_given; /* whether the command line has any of the options */
} layout_options;

/* A child parser, whose input is a layout_options: --dimensions, --min-dist, --spread, --epochs. */
extern const struct argp LAYOUT_OPTIONS;

/* Roughly how long one CPU thread takes. */
double layout_seconds(const graph_layout_options *options, double vertices, double entries);

/* Writes the float32 `positions` as the table `vertex x y`, or as the matrix of an .npy. */
graph_status layout_write(job *run, const char *path, const graph_table *table,
                          const graph_array *positions);
