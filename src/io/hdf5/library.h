/* libhdf5, which is loaded on first use. Its releases from 1.10.7 on have different sonames, but
 * agree on the functions and constants below. Declaring them here lets one build, made without the
 * library's headers, use whichever release is installed. Only a worker (worker.h) calls them. */
#pragma once

#include "graph/runtime/context_state.h"

#include <graph/array.h>

#include <stddef.h>

typedef int64_t hid_t;

enum {
    H5P_DEFAULT = 0,
    H5E_DEFAULT = 0,
    H5S_ALL = 0,
    H5F_ACC_RDONLY = 0,
    H5F_ACC_TRUNC = 2,
    H5F_LIBVER_V18 = 1,
    H5E_WALK_UPWARD = 0,
    H5_INDEX_NAME = 0,
    H5_ITER_INC = 0,
    H5L_TYPE_HARD = 0,
    H5I_GROUP = 2,
    H5I_DATASET = 5,
    H5T_INTEGER = 0,
    H5T_FLOAT = 1,
    H5T_STRING = 3,
    H5T_COMPOUND = 6,
    H5T_ENUM = 8,
    H5T_SGN_NONE = 0,
    H5T_CSET_UTF8 = 1,
    H5D_CONTIGUOUS = 1,
    H5D_CHUNKED = 2,
    H5D_VIRTUAL = 3,
    H5Z_FILTER_DEFLATE = 1,
    H5Z_FILTER_SHUFFLE = 2,
    H5Z_FILTER_RESERVED = 256, /* Filters from here on are plug-ins. */
    H5O_COPY_WITHOUT_ATTR_FLAG = 0x10
};

#define H5T_VARIABLE SIZE_MAX
#define HADDR_UNDEF UINT64_MAX

typedef struct H5E_error2_t {
    hid_t class_id;
    hid_t major;
    hid_t minor;
    unsigned line;
    const char *function;
    const char *file;
    const char *description;
} H5E_error2_t;

typedef int error_visitor(unsigned depth, const H5E_error2_t *error, void *state);

/* Visits a link or an attribute. A link's `about` begins with its type, as an int. */
typedef int name_visitor(hid_t owner, const char *name, const void *about, void *state);

#define HDF5_FUNCTIONS(X)                                                                          \
    X(int, H5open, (void))                                                                         \
    X(int, H5Eset_auto2, (hid_t, void *, void *))                                                  \
    X(int, H5Ewalk2, (hid_t, int, error_visitor *, void *))                                        \
    X(int, H5PLset_loading_state, (unsigned))                                                      \
    X(int, H5Iget_type, (hid_t))                                                                   \
    X(int, H5Idec_ref, (hid_t))                                                                    \
    X(hid_t, H5Fopen, (const char *, unsigned, hid_t))                                             \
    X(hid_t, H5Fcreate, (const char *, unsigned, hid_t, hid_t))                                    \
    X(int, H5Fclose, (hid_t))                                                                      \
    X(hid_t, H5Oopen, (hid_t, const char *, hid_t))                                                \
    X(int, H5Ocopy, (hid_t, const char *, hid_t, const char *, hid_t, hid_t))                      \
    X(hid_t, H5Gcreate2, (hid_t, const char *, hid_t, hid_t, hid_t))                               \
    X(int, H5Aiterate2, (hid_t, int, int, uint64_t *, name_visitor *, void *))                     \
    X(hid_t, H5Aopen, (hid_t, const char *, hid_t))                                                \
    X(hid_t, H5Acreate2, (hid_t, const char *, hid_t, hid_t, hid_t, hid_t))                        \
    X(hid_t, H5Aget_type, (hid_t))                                                                 \
    X(hid_t, H5Aget_space, (hid_t))                                                                \
    X(int, H5Aread, (hid_t, hid_t, void *))                                                        \
    X(int, H5Awrite, (hid_t, hid_t, const void *))                                                 \
    X(hid_t, H5Dcreate2, (hid_t, const char *, hid_t, hid_t, hid_t, hid_t, hid_t))                 \
    X(hid_t, H5Dget_type, (hid_t))                                                                 \
    X(hid_t, H5Dget_space, (hid_t))                                                                \
    X(hid_t, H5Dget_create_plist, (hid_t))                                                         \
    X(uint64_t, H5Dget_offset, (hid_t))                                                            \
    X(int, H5Dget_num_chunks, (hid_t, hid_t, uint64_t *))                                          \
    X(int, H5Dget_chunk_info_by_coord,                                                             \
      (hid_t, const uint64_t *, unsigned *, uint64_t *, uint64_t *))                               \
    X(int, H5Dread, (hid_t, hid_t, hid_t, hid_t, hid_t, void *))                                   \
    X(int, H5Dwrite, (hid_t, hid_t, hid_t, hid_t, hid_t, const void *))                            \
    X(hid_t, H5Screate_simple, (int, const uint64_t *, const uint64_t *))                          \
    X(int, H5Sget_simple_extent_dims, (hid_t, uint64_t *, uint64_t *))                             \
    X(int, H5Sget_simple_extent_ndims, (hid_t))                                                    \
    X(int64_t, H5Sget_simple_extent_npoints, (hid_t))                                              \
    X(int, H5Tget_class, (hid_t))                                                                  \
    X(size_t, H5Tget_size, (hid_t))                                                                \
    X(int, H5Tget_sign, (hid_t))                                                                   \
    X(int, H5Tget_nmembers, (hid_t))                                                               \
    X(int, H5Tis_variable_str, (hid_t))                                                            \
    X(int, H5Tequal, (hid_t, hid_t))                                                               \
    X(hid_t, H5Tcopy, (hid_t))                                                                     \
    X(int, H5Tset_size, (hid_t, size_t))                                                           \
    X(int, H5Tset_cset, (hid_t, int))                                                              \
    X(hid_t, H5Tcreate, (int, size_t))                                                             \
    X(int, H5Tinsert, (hid_t, const char *, size_t, hid_t))                                        \
    X(hid_t, H5Tenum_create, (hid_t))                                                              \
    X(int, H5Tenum_insert, (hid_t, const char *, const void *))                                    \
    X(hid_t, H5Pcreate, (hid_t))                                                                   \
    X(int, H5Pset_fapl_stdio, (hid_t))                                                             \
    X(int, H5Pset_file_locking, (hid_t, bool, bool))                                               \
    X(int, H5Pget_libver_bounds, (hid_t, int *, int *))                                            \
    X(int, H5Pset_libver_bounds, (hid_t, int, int))                                                \
    X(int, H5Pset_obj_track_times, (hid_t, bool))                                                  \
    X(int, H5Pset_copy_object, (hid_t, unsigned))                                                  \
    X(int, H5Pget_layout, (hid_t))                                                                 \
    X(int, H5Pget_chunk, (hid_t, int, uint64_t *))                                                 \
    X(int, H5Pget_external_count, (hid_t))                                                         \
    X(int, H5Pget_nfilters, (hid_t))                                                               \
    X(int, H5Pget_filter2,                                                                         \
      (hid_t, unsigned, unsigned *, size_t *, unsigned *, size_t, char *, unsigned *))

/* Variables of the library, which have their values once H5open has run. */
#define HDF5_VARIABLES(X)                                                                          \
    X(H5P_CLS_FILE_ACCESS_ID_g)                                                                    \
    X(H5P_CLS_FILE_CREATE_ID_g)                                                                    \
    X(H5P_CLS_GROUP_CREATE_ID_g)                                                                   \
    X(H5P_CLS_DATASET_CREATE_ID_g)                                                                 \
    X(H5P_CLS_OBJECT_COPY_ID_g)                                                                    \
    X(H5T_C_S1_g)

typedef struct hdf5_library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define X(result, name, parameters) result(*name) parameters;
    HDF5_FUNCTIONS(X)
#undef X
#define X(name) const hid_t *name;
    HDF5_VARIABLES(X)
#undef X
    int (*H5Literate)(hid_t, int, int, uint64_t *, name_visitor *, void *);
    const hid_t *native_types[GRAPH_FLOAT64 + 1]; /* by graph_type; float16 has none */
} hdf5_library;

extern hdf5_library h5;

/* Fills `h5`, or fails with what to install for the file that messages call `name`. */
MUST_USE graph_status hdf5_load_library(graph_context *context, const char *name);
