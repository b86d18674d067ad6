#include "io/hdf5/library.h"

#include "graph/runtime/loading.h"

#include <pthread.h>
#include <stdlib.h>

#define LIBRARY_VARIABLE "GRAPH_HDF5_LIBRARY"

#ifdef GRAPH_WHEEL
/* The wheel's copy has a name of its own, so that h5py is never linked to it. */
static const char *const SONAMES[] = {"libgraph_hdf5.so"};
#else
/* Releases 2, 1.14, 1.12 and 1.10, as Debian and as everyone else names them. */
static const char *const SONAMES[] = {
    "libhdf5_serial.so.320", "libhdf5.so.320", "libhdf5_serial.so.310",
    "libhdf5.so.310",        "libhdf5.so.200", "libhdf5_serial.so.103",
    "libhdf5.so.103",        "libhdf5.so",     "libhdf5_serial.so"};
#endif

static const char *const NATIVE_TYPES[GRAPH_FLOAT64 + 1] = {
    [GRAPH_INT8] = "H5T_NATIVE_INT8_g",     [GRAPH_UINT8] = "H5T_NATIVE_UINT8_g",
    [GRAPH_INT16] = "H5T_NATIVE_INT16_g",   [GRAPH_UINT16] = "H5T_NATIVE_UINT16_g",
    [GRAPH_INT32] = "H5T_NATIVE_INT32_g",   [GRAPH_UINT32] = "H5T_NATIVE_UINT32_g",
    [GRAPH_INT64] = "H5T_NATIVE_INT64_g",   [GRAPH_UINT64] = "H5T_NATIVE_UINT64_g",
    [GRAPH_FLOAT32] = "H5T_NATIVE_FLOAT_g", [GRAPH_FLOAT64] = "H5T_NATIVE_DOUBLE_g"};

hdf5_library h5;

static bool loaded;

static bool load_from(const char *file) {
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    /* Release 1.12 renamed this function, and changed only what we do not use of it. */
    bool ready = library && (find_function(library, "H5Literate2", &h5.H5Literate) ||
                             find_function(library, "H5Literate", &h5.H5Literate));
#define X(result, name, parameters) ready = ready && find_function(library, #name, &h5.name);
    HDF5_FUNCTIONS(X)
#undef X
#define X(name) ready = ready && find_function(library, #name, &h5.name);
    HDF5_VARIABLES(X)
#undef X
    for (int type = 0; ready && type <= GRAPH_FLOAT64; type++) {
        ready = !NATIVE_TYPES[type] ||
                find_function(library, NATIVE_TYPES[type], &h5.native_types[type]);
    }
    return ready;
}

static void load(void) {
    const char *chosen = secure_getenv(LIBRARY_VARIABLE);
    if (chosen && chosen[0]) {
        loaded = load_from(chosen);
        return;
    }
    for (size_t at = 0; !loaded && at < sizeof SONAMES / sizeof *SONAMES; at++) {
        loaded = load_from(SONAMES[at]);
    }
}

graph_status hdf5_load_library(graph_context *context, const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded ? GRAPH_OK
                  : FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                         "%s: HDF5 files need libhdf5 1.10.7 or newer, which cannot be loaded; "
                         "install Debian's libhdf5-dev or conda-forge's hdf5, or "
                         "set " LIBRARY_VARIABLE " to the library's path",
                         name);
}
