/* Tells a raw matrix of droplets from a filtered one, and finds where its cells begin. */
#pragma once

#include "graph/preprocess/prepare.h"

/* Gives the number of counts below which a row is an empty droplet, or 0 if the matrix is not raw.
 * `measures` is on the host. */
MUST_USE graph_status find_empty_limit(scope *scratch, const graph_matrix *counts,
                                       const cell_measures *measures, double *limit);
