/* A worker is a child process that makes all the calls to libhdf5 for one file.
 *
 * On a damaged file, libhdf5 may crash or never return. It also has global state, and is often not
 * thread-safe. In a worker none of that reaches the caller, and a cancellation can stop it at any
 * time. The worker starts with a copy of the caller's memory, and answers through a socket. */
#pragma once

#include "io/hdf5/library.h"

#include <sys/types.h>

typedef struct hdf5_worker {
    graph_context *context;
    const char *name;    /* of the file, for messages */
    graph_status blame;  /* what a failure inside libhdf5 is reported as */
    const char *verdict; /* and what its message says before and after the cause */
    const char *remedy;
    pid_t process; /* 0 unless it runs */
    int socket;
} hdf5_worker;

/* Loads libhdf5, and has a new worker call `work`. The caller has set the fields up to `remedy`. */
MUST_USE graph_status worker_start(hdf5_worker *worker, void (*work)(void *state), void *state);

/* Ends the worker, if it runs. */
void worker_stop(hdf5_worker *worker);

/* Sends a request, which the worker takes with worker_await. */
MUST_USE graph_status worker_ask(hdf5_worker *worker, const void *bytes, int64_t count);

/* Receives what one worker_answer sent, or fails as the worker did. */
MUST_USE graph_status worker_receive(hdf5_worker *worker, void *bytes, int64_t count);

/* Fails with the worker's verdict and remedy around `cause`. */
MUST_USE graph_status worker_blame(const hdf5_worker *worker, const char *cause);

/* The functions below are for the worker itself. Each ends it if it fails. */

void worker_await(void *bytes, int64_t count);
void worker_answer(const void *bytes, int64_t count);

/* Sends the cause of a failure, and ends the worker. */
_Noreturn void worker_fail(const char *cause);

/* Returns a result of libhdf5, unless it is negative and so a failure. */
int64_t checked(int64_t result);

/* Zeroed memory, which `free` releases. */
void *worker_allocate(int64_t count, size_t size);

/* Grants the processor time for the next step, which handles so many bytes. */
void worker_allow(double bytes);

/* Opens the file behind a descriptor to read it, or makes it a new and empty HDF5 file. */
hid_t worker_open_file(int descriptor);
hid_t worker_create_file(int descriptor);

/* Creation properties of the given class that record no times, so that files repeat exactly. */
hid_t timeless_properties(const hid_t *class_id);
