/* A folder that receives some of a job's outputs. Other files there are left alone. */
#ifndef GRAPH_TOOLS_CLI_OUTPUT_FOLDER_H
#define GRAPH_TOOLS_CLI_OUTPUT_FOLDER_H

#include "cli/input/input_list.h"

#include <limits.h>

typedef struct output_folder {
    const char *path;
    const char *const *names;
    int count;
} output_folder;

/* Fails now if the files could not be written, or would replace one of the inputs. Leaves nothing
 * behind. */
graph_status folder_check(job *run, const output_folder *folder, const input_list *inputs);

/* Spells the path of a file of a checked folder in the PATH_MAX bytes of `path`. */
const char *folder_file_path(const output_folder *folder, int index, char *path);

#endif
