/* Writes the scores of communities as delimited text, a row for each. */
#include "io/results/row_output.h"
#include "io/table/element.h"

#include <graph/score.h>

#include <math.h>

static const char *const HEADER[] = {"community", "size",        "internal_weight",
                                     "volume",    "conductance", "connected"};

enum {
    COLUMNS = sizeof HEADER / sizeof *HEADER
};

typedef struct score_output {
    const graph_scores *scores;
    char separator;
    bool has_classes;
    escaped_ids classes;
} score_output;

static graph_status prepare_classes(scope *scratch, const graph_table *table,
                                    score_output *output) {
    id_list classes = table ? table->classes : (id_list){0};
    graph_array labels = graph_scores_labels(output->scores);
    for (int64_t row = 0; table && row < labels.rows; row++) {
        int64_t label = element_count(&labels, row);
        if (label < 0 || label >= classes.count) {
            return FAIL(scratch->context, GRAPH_ERROR_ARGUMENT,
                        "community %lld has a label that is none of the %lld `classes`; give the "
                        "table whose labels were scored",
                        (long long)row, (long long)classes.count);
        }
    }
    output->has_classes = table != NULL;
    return ids_escape(scratch, &classes, format_field, output->separator, &output->classes);
}

/* Most weights count edges, so write whole ones as integers, and not as 1e+05. */
static char *format_real(char *at, double value) {
    if (isnan(value)) {
        return span_copy(at, span_of("nan"));
    }
    bool whole = value == trunc(value) && value < 0x1p53;
    return whole ? format_integer(at, (int64_t)value) : format_double(at, value);
}

static char *format_rows(const void *state, int64_t first, int64_t last, char *at) {
    const score_output *output = state;
    const graph_scores *scores = output->scores;
    graph_array labels = graph_scores_labels(scores);
    const int64_t *sizes = graph_scores_sizes(scores).data;
    const int64_t *components = graph_scores_components(scores).data;
    const double *reals[] = {graph_scores_internal_weights(scores).data,
                             graph_scores_volumes(scores).data,
                             graph_scores_conductances(scores).data};
    for (int64_t row = first; row < last; row++) {
        at = output->has_classes ? format_id(at, &output->classes, element_count(&labels, row))
                                 : format_element(at, &labels, row, false);
        *at++ = output->separator;
        at = format_integer(at, sizes[row]);
        for (size_t col = 0; col < sizeof reals / sizeof *reals; col++) {
            *at++ = output->separator;
            at = format_real(at, reals[col][row]);
        }
        *at++ = output->separator;
        at = span_copy(at, span_of(components[row] == 1 ? "true\n" : "false\n"));
    }
    return at;
}

static graph_status write_text(byte_sink *sink, const score_output *output) {
    char separator = output->separator;
    for (int col = 0; col < COLUMNS; col++) {
        TRY(field_write(sink, span_of(HEADER[col]), separator,
                        (char)(col + 1 < COLUMNS ? separator : '\n')));
    }
    return text_emit(sink, graph_scores_count(output->scores),
                     output->classes.longest + (int64_t)COLUMNS * (NUMBER_BYTES + 1), format_rows,
                     output);
}

static graph_status write_scores(call *frame, const char *path, const graph_scores *scores,
                                 const graph_table *classes) {
    score_output output = {.scores = scores};
    TRY(row_output_choose_separator(frame->context, path, "scores", &output.separator));
    REQUIRE(frame->context, scores);
    TRY(prepare_classes(&frame->scratch, classes, &output));
    byte_sink sink;
    graph_status status = sink_open(frame->context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? write_text(&sink, &output) : status);
}

graph_status graph_scores_write(graph_context *context, const char *path,
                                const graph_scores *scores, const graph_table *classes) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_scores(&frame, path, scores, classes));
}

graph_status graph_scores_check_path(graph_context *context, const char *path) {
    return row_output_check_text_path(context, path, "scores");
}
