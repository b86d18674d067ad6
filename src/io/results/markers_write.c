/* Writes the markers of communities as delimited text. */
#include "io/results/row_output.h"

#include <graph/markers.h>

enum {
    MOST_COLUMNS = 8
};

typedef struct marker_output {
    char separator;
    escaped_ids communities;
    escaped_ids symbols;
    escaped_ids ids;
    const char *headers[MOST_COLUMNS];
    row_column columns[MOST_COLUMNS];
    int32_t count;
} marker_output;

static void add_column(marker_output *output, const char *header, graph_array values,
                       const escaped_ids *names) {
    output->headers[output->count] = header;
    output->columns[output->count++] = (row_column){values, names};
}

static graph_status check_names(graph_context *context, id_list names, int64_t count,
                                const char *things) {
    if (names.count != count) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` has %lld names, and the markers have %lld %s; give a name for each",
                    things, (long long)names.count, (long long)count, things);
    }
    return GRAPH_OK;
}

static graph_status add_names(scope *scratch, const graph_markers *markers,
                              const graph_table *features, const graph_table *communities,
                              marker_output *output) {
    id_list groups = {.count = graph_markers_community_count(markers)};
    id_list ids = {.count = graph_markers_feature_count(markers)};
    groups = communities ? communities->ids : groups;
    ids = features ? table_col_ids(features) : ids;
    TRY(check_names(scratch->context, groups, graph_markers_community_count(markers),
                    "communities"));
    TRY(check_names(scratch->context, ids, graph_markers_feature_count(markers), "features"));
    TRY(ids_escape(scratch, &groups, format_field, output->separator, &output->communities));
    TRY(ids_escape(scratch, &ids, format_field, output->separator, &output->ids));
    add_column(output, "community", graph_markers_communities(markers), &output->communities);
    bool has_symbols = features && features->symbols.given;
    if (has_symbols) {
        TRY(ids_escape(scratch, &features->symbols, format_field, output->separator,
                       &output->symbols));
        add_column(output, "feature", graph_markers_features(markers), &output->symbols);
    }
    add_column(output, has_symbols ? "id" : "feature", graph_markers_features(markers),
               &output->ids);
    return GRAPH_OK;
}

static char *format_markers(const void *state, int64_t first, int64_t last, char *at) {
    const marker_output *output = state;
    for (int64_t row = first; row < last; row++) {
        for (int32_t index = 0; index < output->count; index++) {
            at = row_format_value(at, &output->columns[index], row);
            *at++ = output->separator;
        }
        at[-1] = '\n';
    }
    return at;
}

static graph_status write_lines(byte_sink *sink, const marker_output *output) {
    row_output header = {.separator = output->separator,
                         .id_header = output->headers[0],
                         .headers = output->headers + 1,
                         .count = output->count - 1};
    int64_t row_bytes = output->communities.longest + output->symbols.longest +
                        output->ids.longest + (int64_t)output->count * (NUMBER_BYTES + 1);
    TRY(row_output_write_header(sink, &header));
    return text_emit(sink, output->columns[0].values.rows, row_bytes, format_markers, output);
}

static graph_status write_markers(scope *scratch, const char *path, const graph_markers *markers,
                                  const graph_table *features, const graph_table *communities) {
    REQUIRE(scratch->context, markers);
    marker_output output = {0};
    TRY(row_output_choose_separator(scratch->context, path, "markers", &output.separator));
    TRY(add_names(scratch, markers, features, communities, &output));
    add_column(&output, "score", graph_markers_scores(markers), NULL);
    add_column(&output, "log2_fold_change", graph_markers_fold_changes(markers), NULL);
    add_column(&output, "share_in", graph_markers_shares_in(markers), NULL);
    add_column(&output, "share_out", graph_markers_shares_out(markers), NULL);
    add_column(&output, "p_adjusted", graph_markers_p_adjusted(markers), NULL);
    byte_sink sink;
    graph_status status = sink_open(scratch->context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? write_lines(&sink, &output) : status);
}

graph_status graph_markers_write(graph_context *context, const char *path,
                                 const graph_markers *markers, const graph_table *features,
                                 const graph_table *communities) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_markers(&frame.scratch, path, markers, features, communities));
}

graph_status graph_markers_check_path(graph_context *context, const char *path) {
    return row_output_check_text_path(context, path, "markers");
}
