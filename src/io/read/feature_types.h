/* Chooses among the types of a count matrix's features, such as Gene Expression or Peaks. */
#pragma once

#include "io/read/name_column.h"

/* Appends a column's type, which may be empty. */
MUST_USE graph_status feature_types_add(const reading *job, name_column *types, text_field type);

/* Keeps the table's columns that have the chosen types, and are `eligible` unless that is NULL.
 * `kept` gets their old positions, in the job's scratch. */
MUST_USE graph_status feature_types_select(reading *job, const name_column *types,
                                           const bool *eligible, int32_t **kept);
