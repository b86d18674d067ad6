/* Makes labels of an attribute. */
#pragma once

#include "io/attributes/attribute_set.h"
#include "io/read/reading.h"

/* Finds the attribute that `choice` names, or "community" for NULL, or fails with those that there
 * are. */
MUST_USE graph_status attributes_find_chosen(const reading *job, const graph_table *table,
                                             const char *choice, int32_t *index);

/* Gives the job's table the labels that graph_attributes_labels describes. */
MUST_USE graph_status attributes_make_labels(reading *job, const graph_table *table,
                                             const char *column, const char *missing);
