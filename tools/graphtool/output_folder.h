/* Files that reach a folder together or not at all. They are written to a hidden folder inside it,
 * and moved out once all are whole. Other files there are left alone. */
#ifndef GRAPHTOOL_OUTPUT_FOLDER_H
#define GRAPHTOOL_OUTPUT_FOLDER_H

#include "input_list.h"

#include <limits.h>

/* The caller sets the first three. */
typedef struct output_folder {
    const char *path;
    const char *const *names; /* the last is the first to go and the last to come */
    int count;

    bool created;
    char stage[PATH_MAX]; /* "" while there is none */
} output_folder;

/* Fails now if the files could not be written, or would replace one of the inputs. Leaves nothing
 * behind. */
graph_status folder_check(job *run, output_folder *folder, const input_list *inputs);

/* Makes the folder if it is missing, but not its parents. Close it even if this fails. */
graph_status folder_open(job *run, output_folder *folder);

/* Where to write a file, in the PATH_MAX bytes of `path`. */
const char *folder_staged_path(const output_folder *folder, int index, char *path);

/* If `status` is GRAPH_OK, puts the files in place. Otherwise, or if that fails, leaves all as it
 * was before the opening. Hands on the outcome. */
graph_status folder_close(job *run, output_folder *folder, graph_status status);

#endif
