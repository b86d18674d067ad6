/* What reading and writing gzip share. */
#ifndef GRAPH_SRC_IO_STREAM_GZIP_H
#define GRAPH_SRC_IO_STREAM_GZIP_H

#include "graph/runtime/memory.h"

#define ZLIB_CONST
#include <zlib.h>

/* zlib's way to ask for gzip's header and checksum. */
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

/* A stream whose memory comes from `owner`, so that closing the scope ends it. */
z_stream gzip_stream(scope *owner);

#endif
