/* The temporary files of the writes in progress, for graph_remove_partial_files. */
#ifndef GRAPH_SRC_IO_PARTIAL_FILES_H
#define GRAPH_SRC_IO_PARTIAL_FILES_H

typedef struct partial_file partial_file;

/* NULL if too many are listed already. `path` is shorter than PATH_MAX. */
partial_file *partial_file_list(const char *path);

/* Takes NULL. */
void partial_file_forget(partial_file *file);

#endif
