/* Reads the ids and the attributes of a file that has its own, so that it can serve as a file of
 * labels or as a table of vertices. */
#pragma once

#include "io/read/reading.h"

/* Whether the source is HDF5, GraphML or GML. */
bool row_attributes_recognise(const byte_source *source);

/* Reads the job's open source into `rows`, which lies in the job's scratch. */
MUST_USE graph_status row_attributes_read(reading *job, graph_table *rows);
