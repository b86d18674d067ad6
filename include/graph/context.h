/* A context says where calls run and with what resources, and keeps the last error's text.
 *
 * One thread at a time may use a context; graph_context_cancel is the exception. Every call has
 * finished its work when it returns. A call that fails sets its `out` argument to NULL, leaks
 * nothing and leaves the context usable. Any call may fail with GRAPH_ERROR_ARGUMENT, and any
 * that computes with GRAPH_ERROR_MEMORY, GRAPH_ERROR_DEVICE or GRAPH_ERROR_CANCELLED; a
 * function's comment names only its other errors. */
#ifndef GRAPH_CONTEXT_H
#define GRAPH_CONTEXT_H

#include <graph/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct graph_context graph_context;

/* Makes a context on the device "auto". Touches no GPU. The caller destroys it. */
GRAPH_CALL graph_status graph_context_create(graph_context **out);

/* Frees a context, or does nothing if it is NULL. Matrices and results made with the context stay
 * valid until they are destroyed. */
GRAPH_API void graph_context_destroy(graph_context *context);

/* The cause and remedy of the last call's failure, or "". Valid until the next call. */
GRAPH_API const char *graph_context_error(const graph_context *context);

/* Chooses "auto", "cpu", "cuda" or "cuda:N". The first call that computes opens the device, and
 * from then on it cannot change. "auto" takes the first GPU if it opens, and else the CPU; "cuda"
 * never falls back. */
GRAPH_CALL graph_status graph_context_set_device(graph_context *context, const char *device);

/* Opens the device now, which takes about 0.3 s for a GPU. */
GRAPH_CALL graph_status graph_context_open(graph_context *context);

/* "cpu" or "cuda:N", or "auto" until a device is chosen or opened. The context owns the string. */
GRAPH_API const char *graph_context_device(const graph_context *context);

/* Why "auto" chose the CPU, or "" if it did not. The context owns the string. */
GRAPH_API const char *graph_context_device_note(const graph_context *context);

/* The cudaStream_t on which the caller fills device arrays. Each call waits for it before it
 * starts on the context's own stream. The default is NULL, CUDA's default stream. */
GRAPH_CALL graph_status graph_context_set_stream(graph_context *context, void *stream);

/* Sets the number of CPU threads, up to 1024. The default, 0, is OpenMP's choice, but no more
 * than a container's CPU quota. Results do not depend on it. */
GRAPH_CALL graph_status graph_context_set_threads(graph_context *context, int threads);

/* The number of CPU threads that a large job will use; 0 for NULL. */
GRAPH_API int graph_context_threads(const graph_context *context);

/* Caps the bytes that matrices, results and workspace may hold at once in the device's memory (host
 * memory for "cpu"). Tables and streamed edges are not capped. The default, 0, is no cap. */
GRAPH_CALL graph_status graph_context_set_memory_limit(graph_context *context, int64_t bytes);

/* Bytes of the device's memory in use now, and the most since the last reset. */
GRAPH_API int64_t graph_context_memory_used(const graph_context *context);
GRAPH_API int64_t graph_context_memory_peak(const graph_context *context);
GRAPH_API void graph_context_reset_memory_peak(graph_context *context);

/* Hands the GPU memory that the context keeps for reuse back to the driver. */
GRAPH_CALL graph_status graph_context_trim(graph_context *context);

/* The callbacks of an allocator. The first returns `bytes` of the device's memory, aligned to 256,
 * or NULL. `stream` is the cudaStream_t on which it is used and freed, or NULL on the CPU. */
typedef void *graph_allocate_function(void *user, size_t bytes, void *stream);
typedef void graph_release_function(void *user, void *data, size_t bytes, void *stream);

/* Takes the device's memory from the caller's functions, or with two NULLs from the context's own
 * pool. It fails while any device memory is in use. `user` must outlive all that the context
 * makes. */
GRAPH_CALL graph_status graph_context_set_allocator(graph_context *context,
                                                    graph_allocate_function *allocate,
                                                    graph_release_function *release, void *user);

/* A callback that receives the name of the running step and the fraction that is done, from 0 to 1.
 * It runs on the calling thread, and may call only graph_context_cancel on the context. */
typedef void graph_progress_function(void *user, const char *step, double done);

/* Sets the progress callback. NULL turns it off. */
GRAPH_CALL graph_status graph_context_set_progress(graph_context *context,
                                                   graph_progress_function *progress, void *user);

/* Makes the running call, or else the next, return GRAPH_ERROR_CANCELLED. Safe from any thread
 * and from a signal handler. */
GRAPH_API void graph_context_cancel(graph_context *context);

#endif
