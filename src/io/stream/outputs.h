/* The inside of a group of outputs. A call that writes gathers its files in a group of its own,
 * which starts zeroed, and ends with outputs_deliver. */
#pragma once

#include "graph/runtime/memory.h"

#include <graph/outputs.h>

/* An uncommitted temporary file or new folder, listed for graph_remove_partial_files. */
typedef struct partial_file partial_file;

typedef enum partial_kind {
    PARTIAL_FILE,
    PARTIAL_FOLDER
} partial_kind;

/* Returns NULL if too many are listed already. `path` must be shorter than PATH_MAX. */
partial_file *partial_file_list(const char *path, partial_kind kind);

/* Removes a file from the list. Does nothing for NULL. */
void partial_file_forget(partial_file *file);

struct graph_outputs {
    scope memory;
    struct pending_output *first;
    struct pending_output *last;
};

/* Fails with errno's explanation of why the file called `name` cannot be written. */
MUST_USE graph_status output_cannot_write(graph_context *context, const char *name);

/* Adds a complete temporary file that is to become `target`, and that messages call `name`. On
 * success the group owns the file. */
MUST_USE graph_status outputs_add_file(graph_context *context, graph_outputs *group,
                                       const char *name, const char *target, const char *temporary,
                                       partial_file *listed);

/* Has the commit remove `path`. Its backup is named after `temporary`, a new file beside it. */
MUST_USE graph_status outputs_add_removal(graph_context *context, graph_outputs *group,
                                          const char *path, const char *temporary);

/* If `status` is GRAPH_OK, passes the files on to the context's group, or commits them if it has
 * none. Otherwise removes them. Returns the final status. */
MUST_USE graph_status outputs_deliver(graph_context *context, graph_outputs *group,
                                      graph_status status);
