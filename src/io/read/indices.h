/* Turns the index arrays of a sparse matrix in a binary file into those of the job's table, which
 * has its number of entries already. */
#pragma once

#include "io/read/reading.h"

/* Checks and converts a vector of indices, or row `which` of a matrix of two such rows. A vector
 * lies in the job's scratch, and is consumed. */
MUST_USE graph_status indices_load(reading *job, const graph_array *array, int which, int64_t limit,
                                   int32_t **indices);

/* Checks the offsets of a CSR or CSC matrix, and gives each entry's row or column. */
MUST_USE graph_status indices_from_offsets(reading *job, const graph_array *offsets,
                                           int32_t **indices);
