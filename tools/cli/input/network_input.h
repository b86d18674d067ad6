/* What the commands that make a network share: the choice of its direction, and its summary. */
#pragma once

#include "cli/input/graph_input.h"

/* A child parser, whose input is a graph_direction: --directed and --undirected. */
extern const struct argp DIRECTION_OPTIONS;

/* Makes the network of a table. The caller destroys it. */
graph_status network_from_table(job *run, const graph_table *table, graph_direction direction,
                                graph_weighting weighting, graph_network **network);

/* Adds a network's `direction`, `vertices`, `edges` and `self_loops` to the summary. */
void network_summarize(job *run, const graph_network *network);

/* job_compute, for work that makes the table's network and then visits its edges `passes` times. */
graph_status network_compute(job *run, const graph_table *table, double passes, void *state,
                             job_step *compute, job_discard *discard);
