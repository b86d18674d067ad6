/* The metadata of an output that has no place for it, in a file beside it. Its first line has the
 * output's format, size and CRC-32, so it is never applied to other contents of that name. */
#ifndef GRAPH_SRC_IO_METADATA_METADATA_FILE_H
#define GRAPH_SRC_IO_METADATA_METADATA_FILE_H

#include "io/metadata/metadata.h"

/* Completes the job's sink, and writes its metadata to the open `sink`. */
MUST_USE graph_status metadata_file_write(writing *job, byte_sink *sink);

/* Reads the metadata beside the job's open source. `format` gets the name of the format that was
 * written, or "" if there is no metadata, or it is for other contents. */
MUST_USE graph_status metadata_file_read(reading *job, metadata *found, excerpt *format);

#endif
