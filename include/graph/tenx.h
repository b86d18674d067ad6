/* The count folders of 10x Genomics' Cell Ranger, of STARsolo and of kallisto, which
 * graph_table_read takes as the format "10x". */
#ifndef GRAPH_TENX_H
#define GRAPH_TENX_H

#include <graph/table.h>

/* Whether `path` is the matrix of such a folder, with its barcodes and its features beside it. By
 * default such a file is read as it is stored, without those names. With the format "10x" it is
 * read as its folder is, cells by genes, which is what graph_pipeline_run needs. False for NULL.
 * Reads no file. */
GRAPH_API bool graph_tenx_is_matrix(const char *path);

#endif
