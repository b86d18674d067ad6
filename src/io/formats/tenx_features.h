/* The features.tsv or genes.tsv of a 10x folder: each line has an id, and perhaps a symbol and a
 * type, such as Gene Expression, Antibody Capture or Peaks. */
#ifndef GRAPH_SRC_IO_FORMATS_TENX_FEATURES_H
#define GRAPH_SRC_IO_FORMATS_TENX_FEATURES_H

#include "io/read/reading.h"

/* Names the table's columns, and keeps only those of the types that the options choose. `member` is
 * as for reading_run. */
MUST_USE graph_status tenx_read_features(const reading *job, const char *path, const char *member);

#endif
