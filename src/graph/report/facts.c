/* graph_report_write: gathers what the page shows on the host, and writes the page. The facts come
 * from other public calls. Calls on a device do not nest, so this call's own frame is on the host.
 */
#include "graph/report/facts.h"

#include "graph/preprocess/markers_state.h"

#include <graph/attributes.h>
#include <graph/layout.h>

#include <inttypes.h>
#include <string.h>

enum {
    MOST_CAPTIONS = 12, /* More would hide the picture. */
    CAPTION_COLUMNS = 2,
    CARRIERS = 1 /* The page names the main carrier on each side of a bridge. */
};

static const graph_report_options DEFAULTS = {.size = sizeof DEFAULTS};

void column_name(const report_facts *facts, int64_t column, char name[NAME_SIZE]) {
    const graph_report_options *options = &facts->options;
    const int32_t *kept = options->markers ? NULL : graph_pipeline_columns(options->pipeline).data;
    int64_t index = kept ? kept[column] : column;
    const graph_table *names = options->columns ? options->columns : options->table;
    if (graph_table_col_symbol(names, index, name, NAME_SIZE) < 0) {
        snprintf(name, NAME_SIZE, "%" PRId64, index);
    }
}

const char *source_name(const report_facts *facts, const trait *one) {
    return one->source >= 0 ? graph_attributes_name(facts->options.table, one->source) : "label";
}

/* Inserts member number `seen` into the sorted hubs, if its degree is high enough. Of equal
 * degrees, the better rank stays ahead. */
static void keep_hub(community_facts *community, int64_t seen, const double *degrees) {
    int32_t vertex = community->members[seen];
    int64_t at = seen < LISTED_HUBS ? seen : LISTED_HUBS;
    for (; at > 0 && degrees[community->hubs[at - 1]] < degrees[vertex]; at--) {
        if (at < LISTED_HUBS) {
            community->hubs[at] = community->hubs[at - 1];
        }
    }
    if (at < LISTED_HUBS) {
        community->hubs[at] = vertex;
    }
}

static graph_status gather_members(scope *keep, report_facts *facts) {
    graph_array labels = graph_partition_labels(facts->partition);
    TRY(graph_members_find(keep->context, facts->graph, &labels, facts->count, &facts->members));
    const int64_t *offsets = graph_members_offsets(facts->members).data;
    const int32_t *vertices = graph_members_vertices(facts->members).data;
    const double *degrees = graph_members_degrees(facts->members).data;
    const double *inside = graph_members_inside_degrees(facts->members).data;
    TRY(NEW_HOST(keep, &facts->communities, facts->shown));
    for (int32_t index = 0; index < facts->shown; index++) {
        community_facts *community = &facts->communities[index];
        *community = (community_facts){.size = offsets[index + 1] - offsets[index],
                                       .members = vertices + offsets[index]};
        for (int64_t at = offsets[index]; at < offsets[index + 1]; at++) {
            keep_hub(community, at - offsets[index], degrees);
            community->inside += inside[vertices[at]];
            community->leaving += degrees[vertices[at]] - inside[vertices[at]];
        }
        facts->rows_shown += community->size;
        facts->cards += index < MOST_CARDS && (community->size > 1 || index == 0);
    }
    return GRAPH_OK;
}

static graph_status gather_bridges(scope *keep, report_facts *facts) {
    graph_array all = graph_members_labels(facts->members);
    int32_t *labels = NULL;
    TRY(fetch_array(keep, &all, GRAPH_INT32, &labels));
    for (int64_t row = 0; row < facts->rows; row++) {
        labels[row] = labels[row] < facts->shown ? labels[row] : -1;
    }
    graph_array shown = graph_array_vector(labels, facts->rows, GRAPH_INT32, GRAPH_HOST);
    graph_bridges_options options = {sizeof options, .carriers = CARRIERS};
    TRY(graph_bridges_find(keep->context, facts->graph, &shown, facts->shown, &options,
                           &facts->bridges));
    scope_free(keep, labels);
    const int32_t *communities = graph_bridges_communities(facts->bridges).data;
    for (int64_t side = 0; side < 2 * graph_bridges_count(facts->bridges); side++) {
        community_facts *community = &facts->communities[communities[side]];
        if (community->bridge_count < LISTED_BRIDGES) {
            community->sides[community->bridge_count++] = side;
        }
    }
    return GRAPH_OK;
}

/* Standardising changes no column's rank, and the input's means are in the user's own units. */
static const graph_matrix *features_to_rank(const graph_report_options *options) {
    const graph_matrix *prepared = graph_pipeline_prepared(options->pipeline);
    bool standardized = graph_pipeline_preparation(options->pipeline) == GRAPH_PREPARE_STANDARDIZE;
    return !prepared || (standardized && options->features) ? options->features : prepared;
}

static graph_status gather_columns(scope *keep, report_facts *facts) {
    graph_report_options *options = &facts->options;
    if (!options->markers && options->features &&
        graph_pipeline_preparation(options->pipeline) == GRAPH_PREPARE_COUNTS) {
        TRY(graph_pipeline_find_markers(keep->context, options->pipeline, options->features,
                                        &facts->own_markers));
        options->markers = facts->own_markers;
    }
    if (options->markers) {
        _Static_assert((int)MARKER_EXTREMES == (int)LISTED_COLUMNS, "the lists have one layout");
        if (options->markers->community_count != facts->count) {
            return FAIL(keep->context, GRAPH_ERROR_ARGUMENT,
                        "the markers are those of %lld communities, and there are %lld; give the "
                        "markers of these",
                        (long long)options->markers->community_count, (long long)facts->count);
        }
        facts->higher = options->markers->higher;
        facts->lower = options->markers->lower;
        facts->by_wilcoxon = options->markers->test == GRAPH_MARKERS_WILCOXON;
        return GRAPH_OK;
    }
    const graph_matrix *features = features_to_rank(options);
    if (!features) {
        return GRAPH_OK;
    }
    graph_array labels = graph_members_labels(facts->members);
    TRY(NEW_HOST(keep, &facts->higher, (int64_t)facts->shown * LISTED_COLUMNS));
    TRY(NEW_HOST(keep, &facts->lower, (int64_t)facts->shown * LISTED_COLUMNS));
    return graph_contrast_groups(keep->context, features, &labels, facts->shown, LISTED_COLUMNS,
                                 facts->higher, facts->lower);
}

static graph_status plan_picture(scope *keep, report_facts *facts) {
    const graph_report_options *options = &facts->options;
    graph_array positions =
        options->positions ? *options->positions : graph_pipeline_layout(options->pipeline);
    if (!options->positions && !positions.data) {
        float *computed = NULL;
        TRY(NEW_HOST(keep, &computed, 2 * facts->rows));
        positions = graph_array_matrix(computed, facts->rows, 2, GRAPH_FLOAT32, GRAPH_HOST);
        TRY(graph_layout(keep->context, facts->graph, NULL, &positions));
    }
    graph_array labels = graph_members_labels(facts->members);
    graph_picture_options picture = {sizeof picture, .labels = &labels, .table = options->table};
    /* The edges between neighbouring rows would only repeat what their places show. */
    const graph_csr *edges = facts->has_features ? NULL : facts->graph;
    return drawing_plan(keep, edges, &positions, &picture, &facts->picture);
}

bool has_letter(const char *text) {
    return text[strspn(text, "0123456789+-.")] != '\0';
}

/* Lists the first of a community's higher columns, if they have names that fit. */
static void caption_by_columns(const report_facts *facts, int32_t index, char *caption) {
    const graph_contrast *higher = facts->higher + (int64_t)index * LISTED_COLUMNS;
    for (int at = 0; at < CAPTION_COLUMNS && higher[at].column >= 0; at++) {
        char name[NAME_SIZE];
        column_name(facts, higher[at].column, name);
        size_t used = strlen(caption);
        if (has_letter(name) && (used == 0 || used + strlen(name) < CAPTION_CHARACTERS - 2)) {
            snprintf(caption + used, NAME_SIZE - used, "%s%s", used > 0 ? ", " : "", name);
        }
    }
}

/* A community of rows is called by the label that most of them have, or else by its higher columns.
 * One of vertices is called by its first hub, or else by a value that most members have. Mere
 * numbers are passed over, since they would read as a second label. */
static void choose_caption(report_facts *facts, int32_t index) {
    community_facts *community = &facts->communities[index];
    const trait *first = &community->values[0];
    bool is_shared = first->score > 0 && !first->is_mean && first->inside > 0.5;
    char *caption = community->caption;
    if (!facts->has_features) {
        drawing_vertex_name(&facts->picture, community->hubs[0], caption);
    }
    if (!has_letter(caption) && is_shared && has_letter(first->value)) {
        memcpy(caption, first->value, NAME_SIZE);
    } else if (!has_letter(caption) && is_shared) {
        snprintf(caption, NAME_SIZE, "%.200s %.50s", source_name(facts, first), first->value);
    }
    if (!has_letter(caption)) {
        caption[0] = '\0';
    }
    if (!caption[0] && facts->higher) {
        caption_by_columns(facts, index, caption);
    }
    /* The picture of a small graph names the hubs anyway. Its groups are the first
     * communities, in the same order. */
    if (caption[0] && index < MOST_CAPTIONS && !names_every_vertex(&facts->picture)) {
        facts->picture.groups[index].caption = caption;
    }
}

static graph_status gather(scope *keep, report_facts *facts) {
    const graph_report_options *options = &facts->options;
    facts->model = graph_pipeline_model(options->pipeline);
    facts->has_features = options->features || options->pipeline;
    facts->has_members = !facts->has_features || graph_table_has_ids(options->table) ||
                         graph_attributes_name_column(options->table) >= 0;
    facts->count = graph_partition_count(facts->partition);
    facts->shown = facts->count < MOST_SHOWN ? (int32_t)facts->count : MOST_SHOWN;
    int64_t self_loops = 0;
    TRY(graph_csr_count_edges(keep->context, facts->graph, &facts->edges, &self_loops));
    if (facts->rows == 0) {
        return GRAPH_OK;
    }
    TRY(gather_members(keep, facts));
    TRY(gather_bridges(keep, facts));
    TRY(gather_columns(keep, facts));
    TRY(find_traits(keep->context, facts));
    TRY(plan_picture(keep, facts));
    for (int32_t index = 0; index < facts->cards; index++) {
        choose_caption(facts, index);
    }
    return GRAPH_OK;
}

static graph_status check_arguments(graph_context *context, const report_facts *facts) {
    const graph_report_options *options = &facts->options;
    const graph_csr *piped = graph_pipeline_graph(options->pipeline);
    int64_t rows = facts->rows;
    int64_t labelled = graph_partition_labels(facts->partition).rows;
    int64_t named = graph_table_rows(options->table);
    int64_t placed = options->positions ? options->positions->rows : rows;
    TRY(check_vertex_rows(context, rows, true, labelled, "communities"));
    TRY(check_vertex_rows(context, rows, named > 0, named, "table"));
    TRY(check_vertex_rows(context, rows, options->features, graph_matrix_rows(options->features),
                          "features"));
    TRY(check_vertex_rows(context, rows, piped, graph_csr_rows(piped), "pipeline"));
    TRY(check_vertex_rows(context, rows, options->cells,
                          graph_cells_count(options->cells, GRAPH_CELL_KEPT), "cells"));
    return check_vertex_rows(context, rows, true, placed, "positions");
}

static graph_status write_report(call *frame, const char *path, const graph_csr *graph,
                                 const graph_partition *communities,
                                 const graph_report_options *options) {
    graph_context *context = frame->context;
    REQUIRE(context, path);
    REQUIRE(context, graph);
    REQUIRE(context, communities);
    report_facts facts = {DEFAULTS, graph, communities, .rows = graph_csr_rows(graph)};
    TRY(sized_struct_read(context, options, &facts.options, sizeof facts.options));
    TRY(check_arguments(context, &facts));
    graph_status status = gather(&frame->scratch, &facts);
    if (status == GRAPH_OK) {
        status = markup_write(context, path, write_page, &facts);
    }
    graph_markers_destroy(facts.own_markers);
    graph_bridges_destroy(facts.bridges);
    graph_members_destroy(facts.members);
    return status;
}

void graph_report_options_init(graph_report_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status graph_report_write(graph_context *context, const char *path, const graph_csr *graph,
                                const graph_partition *communities,
                                const graph_report_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_report(&frame, path, graph, communities, options));
}
