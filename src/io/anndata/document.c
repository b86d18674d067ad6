#include "io/anndata/document.h"

#include "io/hdf5/save.h"
#include "io/read/name_column.h"
#include "io/stream/sink.h"
#include "io/table/derived.h"
#include "io/table/table_entries.h"

#include <math.h>

typedef struct request {
    const char *path;
    const graph_table *table;
    graph_array kept;
    h5ad_annotator *annotate;
    const void *state;
} request;

static bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static graph_status check_origin(graph_context *context, const char *path,
                                 const graph_table *table) {
    struct stat about;
    if (!table->origin->path[0]) {
        return FAIL(context, GRAPH_ERROR_IO,
                    "%s: cannot be read again for its annotations; give the file's path",
                    table->name);
    }
    if (stat(path, &about) == 0 && is_same_file(&about, &table->origin->about)) {
        return FAIL(context, GRAPH_ERROR_IO,
                    "%s: this is the input too; give the output another name", path);
    }
    return GRAPH_OK;
}

graph_status h5ad_check(graph_context *context, const char *path, const graph_table *table) {
    REQUIRE(context, path);
    if (!span_is(path_extension(span_of(path)), "h5ad")) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: is not named as AnnData's files are; end the name in .h5ad", path);
    }
    TRY(sink_check(context, path));
    TRY(table && table->origin ? check_origin(context, path, table) : GRAPH_OK);
    return hdf5_load_library(context, path);
}

static bool drops_rows(const request *wanted) {
    return wanted->kept.data && wanted->kept.rows < wanted->table->rows;
}

static graph_status check_unchanged(const reading *job, const h5ad_origin *origin) {
    struct stat now;
    const struct stat *then = &origin->about;
    return fstat(job->source.descriptor, &now) == 0 && is_same_file(&now, then) &&
                   now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
                   now.st_mtim.tv_nsec == then->st_mtim.tv_nsec
               ? GRAPH_OK
               : READ_FAIL(job, "has changed since it was read, so its annotations may not fit; "
                                "read it again");
}

static graph_status extend_origin(hdf5_file *file, void *state) {
    static const char layers[] = "layers/";
    const request *wanted = state;
    const h5ad_origin *origin = wanted->table->origin;
    TRY(elements_open(file));
    h5ad_document document = {.memory = file->job->scratch,
                              .source = file,
                              .root = file->root,
                              .obs = node_child(file->root, "obs"),
                              .var = node_child(file->root, "var"),
                              .columns = origin->columns,
                              .positions = origin->kept};
    if (span_starts_with(span_of(origin->matrix), layers)) {
        document.layer = origin->matrix + strlen(layers);
    }
    if (origin->kept) {
        hdf5_node *var = NULL;
        TRY(hdf5_require(file, file->root, h5ad_frame_of(origin->columns), &var));
        TRY(frame_load_index(file, var, &document.names));
    }
    TRY(drops_rows(wanted) ? h5ad_keep_rows(file, wanted->table->rows, wanted->kept) : GRAPH_OK);
    TRY(wanted->annotate(&document, wanted->state));
    return hdf5_save(document.memory->context, wanted->path, file->root, file);
}

static graph_status open_origin(reading *job, void *state) {
    TRY(check_unchanged(job, ((const request *)state)->table->origin));
    return hdf5_read_with(job, extend_origin, state);
}

static graph_status put_attribute(scope *owner, hdf5_node *obs, const char *name,
                                  const attribute *column, int64_t rows) {
    if (column->type == GRAPH_ATTRIBUTE_TEXT) {
        return put_categorical(owner, obs, name,
                               graph_array_vector(column->codes, rows, GRAPH_INT32, GRAPH_HOST),
                               column->values);
    }
    bool is_whole = column->type == GRAPH_ATTRIBUTE_INTEGER;
    for (int64_t row = 0; row < rows; row++) {
        is_whole &= column->codes[row] != MISSING_VALUE;
    }
    stored_value *numbers = NULL;
    TRY(NEW_HOST(owner, &numbers, rows));
    for (int64_t row = 0; row < rows; row++) {
        span text = attribute_text(column, row);
        if (is_whole ? !scan_integer(text.at, text.end, &numbers[row].integer)
                     : !scan_real(text.at, text.end, &numbers[row].real)) {
            numbers[row].real = NAN;
        }
    }
    graph_type type = is_whole ? GRAPH_INT64 : GRAPH_FLOAT64;
    return put_array(owner, obs, name, graph_array_vector(numbers, rows, type, GRAPH_HOST), 1);
}

static graph_status put_obs(h5ad_document *document, const graph_table *view) {
    scope *owner = document->memory;
    TRY(put_frame(owner, document->root, "obs", view->ids, &document->obs));
    if (view->labels) {
        TRY(put_categorical(owner, document->obs, "label", graph_table_labels(view),
                            view->classes));
        TRY(frame_list_column(owner, document->obs, "label"));
    }
    for (int32_t index = 0; index < graph_attributes_count(view); index++) {
        const attribute *column = &view->attributes->columns[index];
        if (strchr(column->name, '/') || node_child(document->obs, column->name)) {
            return FAIL(owner->context, GRAPH_ERROR_DATA,
                        "%s: no column of obs can be called '%s'; rename that attribute",
                        view->name, span_excerpt(span_of(column->name)).text);
        }
        TRY(put_attribute(owner, document->obs, column->name, column, view->rows));
        TRY(frame_list_column(owner, document->obs, column->name));
    }
    return GRAPH_OK;
}

/* Genes go by their symbols, as after scanpy's read_10x_mtx. */
static graph_status put_var(h5ad_document *document, const graph_table *table) {
    scope *owner = document->memory;
    id_list ids = table_col_ids(table);
    int64_t repeats = 0;
    TRY(names_make_distinct(owner, table->symbols.given ? &table->symbols : &ids, &document->names,
                            &repeats));
    TRY(put_frame(owner, document->root, "var", document->names, &document->var));
    if (!table->symbols.given) {
        return GRAPH_OK;
    }
    TRY(put_texts(owner, document->var, "gene_ids", ids));
    return frame_list_column(owner, document->var, "gene_ids");
}

static graph_status keep_dense_rows(scope *owner, graph_table *view, graph_array kept) {
    graph_array old = view->values;
    graph_array rows = graph_array_matrix(NULL, kept.rows, old.cols, old.type, GRAPH_HOST);
    size_t size = element_size(&old);
    TRY(scope_new_host(owner, &rows.data, rows.rows * rows.cols, size));
    for (int64_t row = 0; row < rows.rows; row++) {
        for (int64_t col = 0; col < rows.cols; col++) {
            element_copy(rows.data, row * rows.cols + col, old.data,
                         element_place(&old, ((const int32_t *)kept.data)[row], col), size);
        }
    }
    view->values = rows;
    return GRAPH_OK;
}

static graph_status keep_table_rows(scope *owner, graph_table *view, graph_array kept) {
    int64_t cols = view->cols;
    if (view->dense) {
        TRY(keep_dense_rows(owner, view, kept));
    } else {
        int32_t *places = NULL;
        TRY(places_of_kept(owner, view->rows, kept, &places));
        TRY(table_make_general(owner, view));
        TRY(table_filter(owner, view, (entry_filter){.row_places = places}));
    }
    view->col_ids = (id_list){0};
    TRY(table_keep_vertices(owner, view, kept.data, kept.rows));
    view->cols = cols;
    return GRAPH_OK;
}

static graph_status write_table(scope *scratch, const request *wanted) {
    hdf5_node root = {.name = "/"};
    h5ad_document document = {.memory = scratch, .root = &root, .columns = COLUMNS_OF_VAR};
    graph_table view = *wanted->table;
    TRY(element_set_encoding(scratch, &root, ENCODING_ANNDATA));
    TRY(put_var(&document, &view));
    TRY(drops_rows(wanted) ? keep_table_rows(scratch, &view, wanted->kept) : GRAPH_OK);
    TRY(put_obs(&document, &view));
    TRY(put_table(scratch, &root, "X", &view));
    TRY(wanted->annotate(&document, wanted->state));
    return hdf5_save(scratch->context, wanted->path, &root, NULL);
}

graph_status h5ad_write(scope *scratch, const char *path, const graph_table *table,
                        graph_array kept, h5ad_annotator *annotate, const void *state) {
    TRY(h5ad_check(scratch->context, path, table));
    request wanted = {path, table, kept, annotate, state};
    if (!table->origin) {
        return write_table(scratch, &wanted);
    }
    graph_table loaded = {0};
    reading job = {.scratch = scratch, .keep = scratch, .table = &loaded};
    return reading_run(&job, table->origin->path, NULL, open_origin, &wanted);
}
