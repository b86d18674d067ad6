/* Writes the members of communities, and the bridges between them, as delimited text. */
#include "io/results/row_output.h"

#include <graph/members.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

typedef struct community_output {
    row_output rows; /* has the separator, and the vertices' ids and names */
    escaped_ids communities;
    int64_t top;
    const graph_bridges *bridges;
} community_output;

void graph_members_write_options_init(graph_members_write_options *options, size_t size) {
    graph_members_write_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

/* What the tables hold, for messages. */
static const char CONTENTS[] = "members and bridges";

static graph_status check_rows(graph_context *context, const graph_table *table, int64_t count,
                               const char *option, const char *things) {
    if (table && table->ids.count != count) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`%s` has %lld rows, and there are %lld %s; give a row for each", option,
                    (long long)table->ids.count, (long long)count, things);
    }
    return GRAPH_OK;
}

static graph_status prepare(scope *scratch, const char *path,
                            const graph_members_write_options *theirs, int64_t vertices,
                            int64_t communities, community_output *output) {
    graph_context *context = scratch->context;
    graph_members_write_options options = {0};
    TRY(sized_struct_read(context, theirs, &options, sizeof options));
    if (options.top < 0) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`top` is negative; give a number, or 0 for all");
    }
    output->top = options.top;
    TRY(row_output_choose_separator(context, path, CONTENTS, &output->rows.separator));
    TRY(check_rows(context, options.table, vertices, "table", "vertices"));
    TRY(check_rows(context, options.communities, communities, "communities", "communities"));
    TRY(row_output_name_rows(scratch, options.table, vertices, &output->rows));
    id_list names =
        options.communities ? options.communities->ids : (id_list){.count = communities};
    return ids_escape(scratch, &names, format_field, output->rows.separator, &output->communities);
}

static graph_status choose_leaders(scope *scratch, const graph_members *members, int64_t top,
                                   row_output *output) {
    graph_array ranked = graph_members_vertices(members);
    const int32_t *vertices = ranked.data;
    const int32_t *ranks = graph_members_ranks(members).data;
    int64_t *rows = NULL;
    TRY(NEW_HOST(scratch, &rows, ranked.rows));
    output->rows = rows;
    output->row_count = 0;
    for (int64_t at = 0; at < ranked.rows; at++) {
        if (ranks[vertices[at]] <= top) {
            rows[output->row_count++] = vertices[at];
        }
    }
    return GRAPH_OK;
}

static graph_status write_members(scope *scratch, const char *path, const graph_members *members,
                                  const graph_members_write_options *options) {
    static const char *const headers[] = {"community", "degree",        "inside_degree",
                                          "pagerank",  "participation", "rank"};
    REQUIRE(scratch->context, members);
    community_output output = {0};
    row_column columns[COUNT_OF(headers)] = {{graph_members_labels(members), &output.communities},
                                             {graph_members_degrees(members), NULL},
                                             {graph_members_inside_degrees(members), NULL},
                                             {graph_members_pageranks(members), NULL},
                                             {graph_members_participations(members), NULL},
                                             {graph_members_ranks(members), NULL}};
    output.rows = (row_output){
        .id_header = "vertex", .headers = headers, .columns = columns, .count = COUNT_OF(headers)};
    TRY(prepare(scratch, path, options, graph_members_labels(members).rows,
                graph_members_offsets(members).rows - 1, &output));
    TRY(output.top > 0 ? choose_leaders(scratch, members, output.top, &output.rows) : GRAPH_OK);
    return row_output_write(scratch, path, &output.rows);
}

graph_status graph_members_write(graph_context *context, const char *path,
                                 const graph_members *members,
                                 const graph_members_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_members(&frame.scratch, path, members, options));
}

/* The last side whose carriers begin at or before `carrier`. */
static int64_t side_of(const graph_bridges *bridges, int64_t carrier) {
    const int64_t *offsets = graph_bridges_offsets(bridges).data;
    int64_t low = 0;
    for (int64_t high = 2 * graph_bridges_count(bridges); high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        *(offsets[middle] <= carrier ? &low : &high) = middle;
    }
    return low;
}

static char *format_carriers(const void *state, int64_t first, int64_t last, char *at) {
    const community_output *output = state;
    const int64_t *offsets = graph_bridges_offsets(output->bridges).data;
    const int32_t *carriers = graph_bridges_carriers(output->bridges).data;
    const int32_t *communities = graph_bridges_communities(output->bridges).data;
    row_column weights = {.values = graph_bridges_weights(output->bridges)};
    row_column shares = {.values = graph_bridges_shares(output->bridges)};
    char separator = output->rows.separator;
    for (int64_t carrier = first, side = side_of(output->bridges, first); carrier < last;
         carrier++) {
        side += carrier == offsets[side + 1]; /* every side has a carrier */
        at = format_id(at, &output->communities, communities[side]);
        *at++ = separator;
        at = format_id(at, &output->communities, communities[side ^ 1]);
        *at++ = separator;
        at = row_format_value(at, &weights, side / 2);
        *at++ = separator;
        at = format_id(at, &output->rows.ids, carriers[carrier]);
        *at++ = separator;
        at = row_format_value(at, &shares, carrier);
        at = row_format_end(at, &output->rows, carriers[carrier]);
    }
    return at;
}

static graph_status write_carriers(byte_sink *sink, const community_output *output) {
    const row_output *rows = &output->rows;
    int64_t row_bytes = 2 * (output->communities.longest + NUMBER_BYTES) + rows->ids.longest +
                        rows->name_values.longest + rows->count + 2;
    TRY(row_output_write_header(sink, rows));
    return text_emit(sink, graph_bridges_carriers(output->bridges).rows, row_bytes, format_carriers,
                     output);
}

static graph_status write_bridges(scope *scratch, const char *path, const graph_bridges *bridges,
                                  const graph_members_write_options *options) {
    static const char *const headers[] = {"other", "weight", "vertex", "share"};
    REQUIRE(scratch->context, bridges);
    community_output output = {
        .rows = {.id_header = "community", .headers = headers, .count = COUNT_OF(headers)},
        .bridges = bridges};
    TRY(prepare(scratch, path, options, graph_bridges_vertex_count(bridges),
                graph_bridges_community_count(bridges), &output));
    byte_sink sink;
    graph_status status = sink_open(scratch->context, path, &sink);
    return sink_close(&sink, status == GRAPH_OK ? write_carriers(&sink, &output) : status);
}

graph_status graph_bridges_write(graph_context *context, const char *path,
                                 const graph_bridges *bridges,
                                 const graph_members_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_bridges(&frame.scratch, path, bridges, options));
}

graph_status graph_members_check_path(graph_context *context, const char *path) {
    return row_output_check_text_path(context, path, CONTENTS);
}
