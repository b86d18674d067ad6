/* Reads a dataset's chunks straight from the file, and undoes their filters on all threads. */
#include "io/hdf5/file.h"

#include <errno.h>
#include <libdeflate.h>
#include <omp.h>
#include <unistd.h>

typedef struct chunk_reader {
    const hdf5_file *file;
    chunk_plan plan;
    chunk_place *places;
    char *values;
    int64_t rows; /* of the whole dataset */
    int64_t cols;
    int64_t size;        /* of an element */
    int64_t chunk_bytes; /* once it is inflated */
    int64_t largest;     /* the most bytes that a chunk takes, inflated or not */
    char *buffers;       /* two of `largest` bytes for each thread */
} chunk_reader;

/* The part of the dataset that a chunk covers. */
typedef struct chunk_window {
    char *corner;
    int64_t rows;
    int64_t cols;
} chunk_window;

static chunk_window window_of(const chunk_reader *reader, int64_t chunk) {
    int64_t across = divide_up(reader->cols, reader->plan.cols);
    int64_t row = chunk / across * reader->plan.rows;
    int64_t col = chunk % across * reader->plan.cols;
    return (chunk_window){reader->values + (row * reader->cols + col) * reader->size,
                          min64(reader->plan.rows, reader->rows - row),
                          min64(reader->plan.cols, reader->cols - col)};
}

static bool read_at(int descriptor, char *bytes, int64_t count, int64_t offset) {
    for (int64_t done = 0, more = 0; done < count; done += more) {
        more = TEMP_FAILURE_RETRY(
            pread(descriptor, bytes + done, (size_t)(count - done), offset + done));
        if (more <= 0) {
            return false;
        }
    }
    return true;
}

/* A constant `size` lets the compiler use SIMD. */
static inline void unshuffle(char *restrict to, const char *restrict from, int64_t count,
                             int64_t plane, int64_t size) {
    for (int64_t at = 0; at < count; at++) {
        for (int64_t byte = 0; byte < size; byte++) {
            to[at * size + byte] = from[byte * plane + at];
        }
    }
}

static void place_chunk(const chunk_reader *reader, const char *chunk, bool is_shuffled,
                        chunk_window window) {
    int64_t size = reader->size;
    int64_t plane = reader->plan.rows * reader->plan.cols;
    for (int64_t row = 0; row < window.rows; row++) {
        char *to = window.corner + row * reader->cols * size;
        int64_t first = row * reader->plan.cols;
        if (!is_shuffled) {
            memcpy(to, chunk + first * size, (size_t)(window.cols * size));
        } else if (size == 4) {
            unshuffle(to, chunk + first, window.cols, plane, 4);
        } else if (size == 8) {
            unshuffle(to, chunk + first, window.cols, plane, 8);
        } else {
            unshuffle(to, chunk + first, window.cols, plane, size);
        }
    }
}

static bool read_chunk(const chunk_reader *reader, int64_t chunk,
                       struct libdeflate_decompressor *inflater) {
    chunk_place place = reader->places[chunk];
    chunk_window window = window_of(reader, chunk);
    int descriptor = reader->file->stored.descriptor;
    if (!reader->plan.is_padded) {
        return read_at(descriptor, window.corner, window.cols * reader->size, place.offset);
    }
    char *stored = reader->buffers + 2 * reader->largest * omp_get_thread_num();
    bool fills_window = reader->plan.rows == 1 && window.cols == reader->plan.cols;
    bool in_place = fills_window && !place.is_shuffled;
    char *plain = in_place ? window.corner : stored + reader->largest;
    bool is_whole = place.is_deflated
                        ? read_at(descriptor, stored, place.bytes, place.offset) &&
                              libdeflate_zlib_decompress(inflater, stored, (size_t)place.bytes,
                                                         plain, (size_t)reader->chunk_bytes,
                                                         NULL) == LIBDEFLATE_SUCCESS
                        : place.bytes == reader->chunk_bytes &&
                              read_at(descriptor, plain, place.bytes, place.offset);
    if (is_whole && !in_place) {
        place_chunk(reader, plain, place.is_shuffled, window);
    }
    return is_whole;
}

static graph_status read_chunks(chunk_reader *reader, int threads) {
    graph_context *context = reader->file->worker.context;
    _Atomic bool starved = false;
    _Atomic bool damaged = false;
#pragma omp parallel num_threads(threads)
    {
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        if (!inflater) {
            starved = true;
        }
#pragma omp for schedule(dynamic)
        for (int64_t chunk = 0; chunk < reader->plan.count; chunk++) {
            if (!starved && !damaged && !context_cancelled(context) &&
                !read_chunk(reader, chunk, inflater)) {
                damaged = true;
            }
        }
        libdeflate_free_decompressor(inflater);
    }
    TRY(context_poll(context));
    if (starved) {
        return FAIL(context, GRAPH_ERROR_MEMORY, "libdeflate cannot start; free some memory");
    }
    return damaged ? worker_blame(&reader->file->worker, "a chunk is corrupt") : GRAPH_OK;
}

static bool plan_fits(const chunk_reader *reader) {
    chunk_plan plan = reader->plan;
    return plan.rows > 0 && plan.cols > 0 && plan.rows <= UINT32_MAX / reader->size / plan.cols &&
           (plan.is_padded || plan.rows == 1) &&
           plan.count == divide_up(reader->rows, plan.rows) * divide_up(reader->cols, plan.cols);
}

/* Also finds the largest chunk. */
static bool places_fit(chunk_reader *reader) {
    int64_t file_size = reader->file->stored.size;
    for (int64_t chunk = 0; chunk < reader->plan.count; chunk++) {
        chunk_place place = reader->places[chunk];
        if (place.offset < 0 || place.bytes < 0 || place.bytes > file_size - place.offset) {
            return false;
        }
        reader->largest = max64(reader->largest, max64(place.bytes, reader->chunk_bytes));
    }
    return !reader->plan.is_padded || reader->chunk_bytes / MAX_INFLATION <= file_size;
}

graph_status hdf5_load_chunks(hdf5_file *file, const hdf5_node *node, chunk_plan plan) {
    scope *scratch = file->job->scratch;
    const node_form *form = &node->form;
    bool is_tiled = form->rank == 2 && plan.is_padded;
    chunk_reader reader = {.file = file,
                           .plan = plan,
                           .values = node->numbers,
                           .rows = is_tiled ? form->shape[0] : 1,
                           .cols = is_tiled ? form->shape[1] : form->count,
                           .size = (int64_t)graph_type_size(form->type)};
    if (!plan_fits(&reader)) {
        return worker_blame(&file->worker, "a dataset's chunks do not cover it");
    }
    reader.chunk_bytes = plan.rows * plan.cols * reader.size;
    TRY(NEW_HOST(scratch, &reader.places, plan.count));
    TRY(worker_receive(&file->worker, reader.places, plan.count * (int64_t)sizeof *reader.places));
    if (!places_fit(&reader)) {
        return worker_blame(&file->worker, "a dataset lies outside the file");
    }
    int threads = (int)min64(context_threads(scratch->context, form->count), plan.count);
    TRY(NEW_HOST(scratch, &reader.buffers, plan.is_padded ? 2 * reader.largest * threads : 0));
    TRY(read_chunks(&reader, threads));
    scope_free(scratch, reader.buffers);
    return GRAPH_OK;
}
