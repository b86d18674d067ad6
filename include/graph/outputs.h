/* A group of files that are put in place together or not at all.
 *
 *     graph_outputs_create(context, &outputs);
 *     graph_context_set_outputs(context, outputs);
 *     ... any calls that write files ...
 *     graph_outputs_commit(context, outputs);
 *     graph_context_set_outputs(context, NULL);
 *     graph_outputs_destroy(outputs);
 *
 * Until the commit, each file waits under a temporary name in its own folder, so the working
 * directory must not change meanwhile. Pipes, devices and standard output cannot wait, and are
 * written at once. Several contexts may write to a group, one at a time. No call opens a device. */
#ifndef GRAPH_OUTPUTS_H
#define GRAPH_OUTPUTS_H

#include <graph/context.h>

typedef struct graph_outputs graph_outputs;

/* Makes an empty group. The caller destroys `out`. */
GRAPH_CALL graph_status graph_outputs_create(graph_context *context, graph_outputs **out);

/* Sends every file that the context writes from now on to the group. The group must last until this
 * is called again or the context is destroyed. With NULL, the default, each call puts its own files
 * in place before it returns. */
GRAPH_CALL graph_status graph_context_set_outputs(graph_context *context, graph_outputs *outputs);

/* Makes a folder unless it exists, but not its parents. A new one is removed again unless the group
 * is committed. Fails with GRAPH_ERROR_IO. */
GRAPH_CALL graph_status graph_outputs_make_folder(graph_context *context, graph_outputs *outputs,
                                                  const char *path);

/* Puts all the waiting files in place. After GRAPH_ERROR_IO, or any other failure, every path has
 * what it had before. Either way the group is then empty. Costs two renames a file. */
GRAPH_CALL graph_status graph_outputs_commit(graph_context *context, graph_outputs *outputs);

/* Frees the group, and removes its uncommitted files. Does nothing if it is NULL. */
GRAPH_API void graph_outputs_destroy(graph_outputs *outputs);

#endif
