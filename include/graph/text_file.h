/* Writes a caller's own text, such as a report, atomically and with optional compression. Neither
 * call opens a device. */
#ifndef GRAPH_TEXT_FILE_H
#define GRAPH_TEXT_FILE_H

#include <graph/context.h>

/* "-" is standard output, and a name that ends in .gz or .zst is compressed. A file appears only
 * when it is whole: after GRAPH_ERROR_IO, or any other failure, what was at `path` is unchanged.
 * Linear time. */
GRAPH_CALL graph_status graph_text_write(graph_context *context, const char *path,
                                         const char *text);

/* Checks in advance that there is permission to write there. Creates nothing. */
GRAPH_CALL graph_status graph_text_check_path(graph_context *context, const char *path);

#endif
