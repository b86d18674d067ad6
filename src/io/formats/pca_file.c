/* Writes a PCA model as .npz, and reads one back. */
#include "graph/sparse/sparse_store.h"
#include "io/formats/formats.h"
#include "io/formats/npy.h"
#include "io/table/column_set.h"

#include <graph/columns.h>

#include <math.h>

enum {
    AXES,
    MEANS,
    VARIANCES,
    TOTAL,
    ROWS,
    WHITEN,
    RATIOS, /* written for other programs, and ignored on reading */
    NAMES,  /* the bytes of the columns' names, each ended by a 0; may be absent */
    PART_COUNT
};

static const struct {
    const char *member;
    int dimensions;
} PARTS[PART_COUNT] = {
    [AXES] = {"components.npy", 2},
    [MEANS] = {"mean.npy", 1},
    [VARIANCES] = {"explained_variance.npy", 1},
    [TOTAL] = {"total_variance.npy", 0},
    [ROWS] = {"rows.npy", 0},
    [WHITEN] = {"whiten.npy", 0},
    [RATIOS] = {"explained_variance_ratio.npy", 1},
    [NAMES] = {"column_names.npy", 1},
};

/* The columns of an svmlight file are named "1:", "2:" and so on, as the file spells them, so that
 * the model knows whether their indices counted from 0 or from 1. */
static span spell_index(const void *fitted, int64_t col, char *digits) {
    char *end = format_integer(digits, ((const graph_table *)fitted)->base + col);
    *end++ = ':';
    return (span){digits, end};
}

/* Gives the NAMES part, which is empty if the columns have no names. */
static graph_status join_names(scope *scratch, const graph_pca *model, const graph_table *fitted,
                               graph_array *out) {
    int64_t cols = graph_pca_cols(model);
    if (fitted && fitted->cols != cols) {
        return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                    "`fitted` has %lld columns, and the model %lld; pass the table that was "
                    "fitted, or NULL",
                    (long long)fitted->cols, (long long)cols);
    }
    column_set columns = {0};
    *out = graph_pca_col_names(model);
    if (graph_columns_have_names(fitted)) {
        TRY(column_set_of(scratch, fitted, &columns));
    } else if (out->rows > 0) {
        return GRAPH_OK;
    } else if (fitted && fitted->open_ended) {
        TRY(names_gather(scratch, spell_index, fitted, cols, &columns.names));
    }
    id_list names = columns.names;
    char digits[NUMBER_BYTES];
    int64_t bytes = names.count;
    for (int64_t col = 0; col < names.count; col++) {
        bytes += span_length(id_text(&names, col, digits));
    }
    char *text = NULL;
    TRY(NEW_HOST(scratch, &text, bytes));
    *out = graph_array_vector(text, bytes, GRAPH_UINT8, GRAPH_HOST);
    for (int64_t col = 0; col < names.count; col++) {
        text = span_copy(text, id_text(&names, col, digits));
        *text++ = '\0';
    }
    return GRAPH_OK;
}

static graph_status write_model(scope *scratch, const char *path, const graph_pca *model,
                                const graph_table *fitted) {
    graph_context *context = scratch->context;
    REQUIRE(context, path);
    REQUIRE(context, model);
    TRY(store_check_device(context, graph_pca_axes(model).device));
    double total_variance = graph_pca_total_variance(model);
    int64_t rows = graph_pca_rows(model);
    int64_t whiten = graph_pca_whitens(model);
    graph_array names;
    TRY(join_names(scratch, model, fitted, &names));
    const graph_array arrays[PART_COUNT] = {
        [AXES] = graph_pca_axes(model),
        [MEANS] = graph_pca_means(model),
        [VARIANCES] = graph_pca_variances(model),
        [TOTAL] = graph_array_vector(&total_variance, 1, GRAPH_FLOAT64, GRAPH_HOST),
        [ROWS] = graph_array_vector(&rows, 1, GRAPH_INT64, GRAPH_HOST),
        [WHITEN] = graph_array_vector(&whiten, 1, GRAPH_INT64, GRAPH_HOST),
        [RATIOS] = graph_pca_ratios(model),
        [NAMES] = names,
    };
    npz_member members[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++) {
        members[part] = (npz_member){PARTS[part].member, PARTS[part].dimensions, {0}};
        TRY(array_fetch(scratch, &arrays[part], arrays[part].type, "model", &members[part].values));
    }
    writing job = {.scratch = scratch};
    graph_status status = sink_open(context, path, &job.sink);
    int count = names.rows > 0 ? PART_COUNT : NAMES;
    return sink_close(&job.sink,
                      status == GRAPH_OK ? npz_write_members(&job, members, count) : status);
}

graph_status graph_pca_write(graph_context *context, const char *path, const graph_pca *model,
                             const graph_table *fitted) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, write_model(&frame.scratch, path, model, fitted));
}

#define REMEDY "; give a file that 'graphtool pca --model' or graph_pca_write made"

/* Checks a member's dimensions and values, and keeps it as packed float64. */
static graph_status take_part(reading *job, const npy_array *array, int part, graph_array *out) {
    if (!array->header.type || array->imaginary.data ||
        array->header.dimensions != PARTS[part].dimensions) {
        return READ_FAIL(job, "must have real numbers in %d dimensions" REMEDY,
                         PARTS[part].dimensions);
    }
    TRY(array_fetch(job->scratch, &array->values, GRAPH_FLOAT64, "model", out));
    for (int64_t at = 0; at < out->rows * out->cols; at++) {
        double value = ((const double *)out->data)[at];
        if (!isfinite(value) || (value < 0 && part != AXES && part != MEANS)) {
            return READ_FAIL(job, "cannot have the value %g" REMEDY, value);
        }
    }
    return GRAPH_OK;
}

static graph_status read_parts(reading *job, void *state) {
    graph_array *parts = state;
    while (job->source.is_bundle && job->source.member[0]) {
        span name = path_name(span_of(job->source.member));
        npy_array array;
        TRY(npy_array_read(job, job->scratch, &array));
        for (int part = 0; part < RATIOS; part++) {
            TRY(span_is(name, PARTS[part].member) ? take_part(job, &array, part, &parts[part])
                                                  : GRAPH_OK);
        }
        if (span_is(name, PARTS[NAMES].member)) {
            if (array.header.type != GRAPH_UINT8 || array.header.dimensions != 1) {
                return READ_FAIL(job, "must be a vector of uint8" REMEDY);
            }
            parts[NAMES] = array.values;
        }
        TRY(source_next_array(&job->source));
    }
    return GRAPH_OK;
}

static double scalar_of(const graph_array *part) {
    return *(const double *)part->data;
}

static graph_status check_parts(graph_context *context, const char *path,
                                const graph_array *parts) {
    for (int part = 0; part < RATIOS; part++) {
        if (parts[part].rows * parts[part].cols == 0) {
            return FAIL(context, GRAPH_ERROR_DATA, "%s: is not a PCA model, as it has no %s" REMEDY,
                        source_shown_path(path), PARTS[part].member);
        }
    }
    if (parts[MEANS].rows != parts[AXES].cols || parts[VARIANCES].rows != parts[AXES].rows ||
        parts[AXES].rows > parts[AXES].cols || scalar_of(&parts[ROWS]) > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_DATA, "%s: the sizes of its arrays do not agree" REMEDY,
                    source_shown_path(path));
    }
    const char *names = parts[NAMES].data;
    int64_t bytes = parts[NAMES].rows;
    int64_t name_count = 0;
    for (int64_t at = 0; at < bytes; at++) {
        name_count += names[at] == '\0';
    }
    if (bytes > 0 && (name_count != parts[AXES].cols || names[bytes - 1] != '\0')) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: does not have one name for each of its %lld columns" REMEDY,
                    source_shown_path(path), (long long)parts[AXES].cols);
    }
    return GRAPH_OK;
}

static graph_status read_model(scope *scratch, const char *path, graph_pca **out) {
    graph_context *context = scratch->context;
    TRY(context_open_device(context));
    REQUIRE(context, path);
    graph_array parts[PART_COUNT] = {0};
    reading job = {.scratch = scratch, .keep = scratch};
    TRY(reading_run(&job, path, NULL, read_parts, parts));
    TRY(check_parts(context, path, parts));
    graph_pca_options options = {sizeof options, .whiten = scalar_of(&parts[WHITEN]) != 0};
    return graph_pca_create(context, (int64_t)scalar_of(&parts[ROWS]), &parts[MEANS], &parts[AXES],
                            &parts[VARIANCES], scalar_of(&parts[TOTAL]),
                            parts[NAMES].rows > 0 ? parts[NAMES].data : NULL, &options, out);
}

/* Calls on a device do not nest, so this is a host call, and graph_pca_create uses the device. */
graph_status graph_pca_read(graph_context *context, const char *path, graph_pca **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, read_model(&frame.scratch, path, out));
}
