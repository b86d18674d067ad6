/* Writes a PCA model as .npz, and reads one back. */
#include "graph/array_transfer.h"
#include "graph/backend.h"
#include "graph/pca_state.h"
#include "io/formats.h"
#include "io/host_arrays.h"
#include "io/npy.h"

#include <math.h>

enum {
    AXES,
    MEANS,
    VARIANCES,
    TOTAL,
    ROWS,
    WHITEN,
    RATIOS, /* for other programs: the rest gives them */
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
};

static graph_status write_model(scope *scratch, const char *path, const graph_pca *model) {
    graph_context *context = scratch->context;
    REQUIRE(context, path);
    TRY(pca_check(context, model));
    int64_t whiten = model->whitens;
    const graph_array arrays[PART_COUNT] = {
        [AXES] = graph_pca_axes(model),
        [MEANS] = graph_pca_means(model),
        [VARIANCES] = graph_pca_variances(model),
        [TOTAL] = graph_array_vector(&model->total_variance, 1, GRAPH_FLOAT64, GRAPH_HOST),
        [ROWS] = graph_array_vector(&model->rows, 1, GRAPH_INT64, GRAPH_HOST),
        [WHITEN] = graph_array_vector(&whiten, 1, GRAPH_INT64, GRAPH_HOST),
        [RATIOS] = graph_pca_ratios(model),
    };
    npz_member members[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++) {
        members[part] = (npz_member){PARTS[part].member, PARTS[part].dimensions, {0}};
        TRY(array_fetch(scratch, &arrays[part], arrays[part].type, "model", &members[part].values));
    }
    writing job = {.scratch = scratch};
    graph_status status = sink_open(context, path, &job.sink);
    return sink_close(&job.sink,
                      status == GRAPH_OK ? npz_write_members(&job, members, PART_COUNT) : status);
}

graph_status graph_pca_write(graph_context *context, const char *path, const graph_pca *model) {
    call frame;
    TRY(call_begin(context, &frame));
    return call_end(&frame, write_model(&frame.scratch, path, model));
}

#define REMEDY "; give a file that 'graphtool pca --model' or graph_pca_write made"

/* Keeps a member as packed float64, if it has a model's kind of numbers. */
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
    return GRAPH_OK;
}

static graph_status read_model(call *frame, const char *path) {
    graph_context *context = frame->context;
    REQUIRE(context, path);
    graph_array parts[RATIOS] = {0};
    reading job = {.scratch = &frame->scratch, .keep = &frame->scratch};
    TRY(reading_run(&job, path, NULL, read_parts, parts));
    TRY(check_parts(context, path, parts));
    graph_pca *model = NULL;
    TRY(pca_new(frame, (int64_t)scalar_of(&parts[ROWS]), parts[AXES].cols, parts[AXES].rows,
                &model));
    const graph_array targets[] = {[AXES] = graph_pca_axes(model),
                                   [MEANS] = graph_pca_means(model),
                                   [VARIANCES] = graph_pca_variances(model)};
    for (int part = AXES; part <= VARIANCES; part++) {
        TRY(array_copy(context, &parts[part], &targets[part], "model"));
    }
    model->whitens = scalar_of(&parts[WHITEN]) != 0;
    pca_set_total(model, scalar_of(&parts[TOTAL]));
    return GRAPH_OK;
}

graph_status graph_pca_read(graph_context *context, const char *path, graph_pca **out) {
    call frame;
    TRY(call_begin_making(context, &frame, out));
    return call_end(&frame, read_model(&frame, path));
}
