/* The temporary files and new folders that are not committed, for graph_remove_partial_files. */
#ifndef GRAPH_SRC_IO_STREAM_PARTIAL_FILES_H
#define GRAPH_SRC_IO_STREAM_PARTIAL_FILES_H

typedef struct partial_file partial_file;

typedef enum partial_kind {
    PARTIAL_FILE,
    PARTIAL_FOLDER
} partial_kind;

/* NULL if too many are listed already. `path` is shorter than PATH_MAX. */
partial_file *partial_file_list(const char *path, partial_kind kind);

/* Takes NULL. */
void partial_file_forget(partial_file *file);

#endif
