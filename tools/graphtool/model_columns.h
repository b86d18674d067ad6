/* The names of the columns that a PCA model was fitted to, which lie beside it in MODEL.columns. */
#ifndef GRAPHTOOL_MODEL_COLUMNS_H
#define GRAPHTOOL_MODEL_COLUMNS_H

#include "job.h"

/* Writes nothing if the table's columns have only numbers, or the model is not in a file. */
graph_status model_columns_write(job *run, const char *model_path, const graph_table *table);

/* Warns of the first column that the table names otherwise than the model does. */
void model_columns_compare(job *run, const char *model_path, const graph_table *table);

#endif
