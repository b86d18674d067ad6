/* Reads .npz, a zip of .npy files: what scipy.sparse.save_npz writes for CSR, CSC and COO, or one
 * dense matrix from numpy.savez. */
#include "io/formats/formats.h"
#include "io/formats/npy.h"
#include "io/metadata/metadata.h"
#include "io/read/indices.h"
#include "io/read/values.h"

enum {
    DATA,
    INDICES,
    INDPTR,
    ROW,
    COL,
    COORDS,
    SHAPE,
    FORMAT,
    PART_COUNT
};

static const char *const PART_NAMES[PART_COUNT] = {"data", "indices", "indptr", "row",
                                                   "col",  "coords",  "shape",  "format"};

typedef struct bundle {
    npy_array parts[PART_COUNT]; /* one that is absent has no data */
    npy_array dense;             /* the last matrix, or with none, the last array */
    int64_t arrays;
    int64_t matrices;
    metadata described;
} bundle;

bool npz_recognise(const byte_source *source) {
    return source->is_bundle;
}

static void note_array(span name, const npy_array *array, bundle *found) {
    for (int part = 0; part < PART_COUNT; part++) {
        found->parts[part] = span_is(name, PART_NAMES[part]) ? *array : found->parts[part];
    }
    bool is_matrix = array->header.dimensions >= 2;
    found->dense = is_matrix || found->matrices == 0 ? *array : found->dense;
    found->matrices += is_matrix;
    found->arrays++;
}

static graph_status load_metadata(reading *job, const graph_array *bytes, metadata *described) {
    span rest = {bytes->data, (const char *)bytes->data + bytes->rows * bytes->cols};
    while (span_length(rest) > 0) {
        TRY(metadata_parse_line(job, span_next_line(&rest), described));
    }
    return GRAPH_OK;
}

static graph_status read_arrays(reading *job, bundle *found) {
    while (job->source.member[0]) {
        span name = path_without(path_name(span_of(job->source.member)), "npy");
        npy_array array;
        TRY(npy_array_read(job, job->scratch, &array));
        if (span_is(name, METADATA_ARRAY) && array.header.type == GRAPH_UINT8) {
            TRY(load_metadata(job, &array.values, &found->described));
        } else {
            note_array(name, &array, found);
        }
        TRY(source_next_array(&job->source));
    }
    return GRAPH_OK;
}

static void keep_values(reading *job, const npy_array *array) {
    scope_move(job->scratch, job->keep, array->values.data);
    scope_move(job->scratch, job->keep, array->imaginary.data);
}

static graph_status fill_dense(reading *job, const bundle *found) {
    if (found->arrays != 1 && found->matrices != 1) {
        return READ_FAIL(job,
                         "has %lld arrays, and neither one matrix nor SciPy's sparse parts; save "
                         "the one you want with numpy.save",
                         (long long)found->arrays);
    }
    if (found->arrays > 1) {
        reading_warn(job, 0, "has %lld arrays, of which only the matrix is read",
                     (long long)found->arrays);
    }
    keep_values(job, &found->dense);
    return npy_fill_table(job, &found->dense);
}

static graph_status check_part(const reading *job, const bundle *found, int part, int64_t count) {
    const npy_array *array = &found->parts[part];
    bool fits =
        part == DATA ? array->header.type != 0 : span_has(span_of("iu"), array->header.kind);
    if (!array->values.data || !fits || array->values.rows * array->values.cols != count) {
        return READ_FAIL(job,
                         "the sparse matrix needs an array '%s' of %lld numbers, and has none; "
                         "write it again with scipy.sparse.save_npz",
                         PART_NAMES[part], (long long)count);
    }
    return GRAPH_OK;
}

static graph_status fill_compressed(reading *job, const bundle *found, bool by_rows) {
    graph_table *table = job->table;
    TRY(check_part(job, found, INDICES, table->entries));
    TRY(check_part(job, found, INDPTR, (by_rows ? table->rows : table->cols) + 1));
    TRY(indices_load(job, &found->parts[INDICES].values, 0, by_rows ? table->cols : table->rows,
                     by_rows ? &table->col_indices : &table->row_indices));
    return indices_from_offsets(job, &found->parts[INDPTR].values,
                                by_rows ? &table->row_indices : &table->col_indices);
}

static graph_status fill_coordinates(reading *job, const bundle *found) {
    graph_table *table = job->table;
    bool paired = found->parts[COORDS].values.data && found->parts[COORDS].values.rows == 2;
    TRY(check_part(job, found, paired ? COORDS : ROW, (1 + paired) * table->entries));
    TRY(paired ? GRAPH_OK : check_part(job, found, COL, table->entries));
    TRY(indices_load(job, &found->parts[paired ? COORDS : ROW].values, 0, table->rows,
                     &table->row_indices));
    return indices_load(job, &found->parts[paired ? COORDS : COL].values, 1, table->cols,
                        &table->col_indices);
}

/* Gives SciPy's name for the layout, such as "csr". If the file has no 'format' array, the layout
 * is inferred from the other arrays and the shape. */
static excerpt layout_of(reading *job, const bundle *found) {
    const npy_array *format = &found->parts[FORMAT];
    int64_t step = format->header.kind == 'U' ? 4 : 1;
    if (format->values.data && !format->header.type &&
        format->header.item_bytes * format->values.rows * format->values.cols == 3 * step) {
        const char *bytes = format->values.data;
        char letters[] = {bytes[0], bytes[step], bytes[2 * step]};
        return span_excerpt((span){letters, letters + sizeof letters});
    }
    const graph_array *offsets = &found->parts[INDPTR].values;
    if (!offsets->data) {
        return (excerpt){"coo"};
    }
    const graph_table *table = job->table;
    if (table->rows == table->cols) {
        reading_warn(job, 0,
                     "has no 'format', so it is taken as CSR; if it is CSC, use --transpose");
        return (excerpt){"csr"};
    }
    return offsets->rows * offsets->cols == table->cols + 1 ? (excerpt){"csc"} : (excerpt){"csr"};
}

static graph_status fill_sparse(reading *job, const bundle *found) {
    graph_table *table = job->table;
    const graph_array *shape = &found->parts[SHAPE].values;
    if (shape->data && shape->rows * shape->cols != 2) {
        return READ_FAIL(job,
                         "the sparse array is %lld-D, and a matrix is 2-D; save it after "
                         "array.reshape(array.shape[0], -1)",
                         (long long)(shape->rows * shape->cols));
    }
    const npy_array *data = &found->parts[DATA];
    table->entries = data->values.rows * data->values.cols;
    TRY(check_part(job, found, SHAPE, 2));
    table->rows = table->ids.count = element_count(&found->parts[SHAPE].values, 0);
    table->cols = element_count(&found->parts[SHAPE].values, 1);
    if (table->rows < 0 || table->cols < 0) {
        return READ_FAIL(job, "its shape is negative or beyond 2^63; write the matrix again");
    }
    TRY(reading_check_shape(job, 0, table->rows, table->cols));
    excerpt layout = layout_of(job, found);
    if (!span_is_one_of(span_of(layout.text), "csr csc coo")) {
        return READ_FAIL(job, "the matrix is stored as '%s'; save matrix.tocsr()", layout.text);
    }
    TRY(check_part(job, found, DATA, table->entries));
    TRY(span_is(span_of(layout.text), "coo")
            ? fill_coordinates(job, found)
            : fill_compressed(job, found, span_is(span_of(layout.text), "csr")));
    keep_values(job, data);
    table->values =
        graph_array_vector(data->values.data, table->entries, data->values.type, GRAPH_HOST);
    if (data->imaginary.data) {
        table->imaginary = table->values;
        table->imaginary.data = data->imaginary.data;
    }
    return values_finish_binary(job);
}

graph_status npz_read(reading *job) {
    if (!job->source.is_bundle) {
        return READ_FAIL(job, "is not a zip of .npy files, as .npz is; write it with "
                              "scipy.sparse.save_npz, or name the format with --from");
    }
    bundle found = {0};
    TRY(read_arrays(job, &found));
    memcpy(job->table->name, job->source.name, sizeof job->table->name);
    bool sparse = found.parts[INDPTR].values.data || found.parts[FORMAT].values.data ||
                  (found.parts[SHAPE].values.data && found.parts[DATA].values.data);
    TRY(sparse ? fill_sparse(job, &found) : fill_dense(job, &found));
    return metadata_apply(job, &found.described);
}
