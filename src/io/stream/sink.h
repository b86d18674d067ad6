/* Where an output's bytes go. A file is written under a temporary name and renamed when whole;
 * pipes, devices and the process's own descriptors are written directly. */
#pragma once

#include "graph/runtime/memory.h"
#include "io/stream/outputs.h"
#include "io/text/span.h"

#include <graph/array.h>

#include <limits.h>

/* Labels and scores are written as TSV under any extension but these, which would mislead. */
#define FOREIGN_EXTENSIONS                                                                         \
    "npz mtx json xlsx xls parquet h5 hdf5 h5ad graphml gml gexf zip tar xz bz2 "                  \
    "svg svgz png jpg jpeg pdf html"

/* Receives a sink's bytes in place of its descriptor. A count of 0 marks their end. */
typedef graph_status sink_relay(void *state, const char *bytes, int64_t count);

typedef struct byte_sink {
    scope memory;
    const char *name; /* for messages */
    int descriptor;
    char target[PATH_MAX];    /* the path with its links followed */
    char temporary[PATH_MAX]; /* "" if the target is written directly */
    partial_file *listed;
    char *buffer;
    int64_t capacity;
    int64_t buffered;
    int64_t written;   /* to the descriptor */
    sink_relay *relay; /* a compressor or an archive; NULL for the descriptor itself */
    void *relay_state;
    void (*relay_close)(void *state); /* may be NULL */
} byte_sink;

/* The extension that names an output's format: the one before .gz or .zst, if it has that. */
span sink_format_extension(const char *path);

/* Fails if the path plainly cannot be written. Creates nothing. */
MUST_USE graph_status sink_check(graph_context *context, const char *path);

/* "-" is standard output, and a name that ends in .gz or .zst is compressed. Close the sink even if
 * this fails. */
MUST_USE graph_status sink_open(graph_context *context, const char *path, byte_sink *sink);

/* Opens a sink that has no file, and buffers for `relay`. Flush it, and close its memory. */
void sink_open_relay(graph_context *context, sink_relay *relay, void *state, byte_sink *sink);

/* Fails now if the disk has no room for an uncompressed file of so many bytes. */
MUST_USE graph_status sink_expect(const byte_sink *sink, double bytes);

/* Buffers small writes, and polls for cancellation. */
MUST_USE graph_status sink_write(byte_sink *sink, const void *bytes, int64_t count);
MUST_USE graph_status sink_write_text(byte_sink *sink, const char *text);

/* Writes a host array's elements by rows, each followed by its imaginary part, if any. */
MUST_USE graph_status sink_write_elements(byte_sink *sink, const graph_array *values,
                                          const graph_array *imaginary);

/* Gives room for `count` bytes in the buffer; sink_advance then says where the writing stopped. */
MUST_USE graph_status sink_room(byte_sink *sink, int64_t count, char **at);

static inline void sink_advance(byte_sink *sink, const char *end) {
    sink->buffered = end - sink->buffer;
}

MUST_USE graph_status sink_flush(byte_sink *sink);

/* Passes the last bytes on to the descriptor, which stays open. Nothing may be written after. */
MUST_USE graph_status sink_end_contents(byte_sink *sink);

/* Gets all of the file onto the disk, still under its temporary name. sink_close does this too. */
MUST_USE graph_status sink_complete(byte_sink *sink);

/* Adds the file to `group` if `status` is GRAPH_OK, and else removes it. Returns the outcome. */
MUST_USE graph_status sink_close_into(byte_sink *sink, graph_outputs *group, graph_status status);

/* Like sink_close_into followed by outputs_deliver, for a call that writes only one file. */
MUST_USE graph_status sink_close(byte_sink *sink, graph_status status);

/* A compressor installs itself as the sink's relay, and writes with sink_write_descriptor. */
MUST_USE graph_status sink_write_descriptor(byte_sink *sink, const char *bytes, int64_t count);
MUST_USE graph_status sink_start_gzip(byte_sink *sink);
MUST_USE graph_status sink_start_zstd(byte_sink *sink);
