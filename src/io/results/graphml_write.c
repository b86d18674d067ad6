/* graph_graphml_write: settles a graph's direction, and gathers its vertices' results, degrees and
 * positions for the GraphML writer. */
#include "graph/runtime/array_transfer.h"
#include "io/results/row_output.h"
#include "io/results/writing.h"
#include "io/table/table_entries.h"

#include <graph/graphml.h>

#include <math.h>

enum {
    MOST_OWN_RESULTS = 7 /* four degrees and three coordinates */
};

/* Gephi draws a node with a radius of 10, and expects a graph to reach at most 5,000 from its
 * centre. Within that limit, each vertex gets a square of 80 by 80 on average. */
static const double MOST_REACH = 5000;
static const double REACH_OF_ONE_VERTEX = 40;

void graph_graphml_options_init(graph_graphml_options *options, size_t size) {
    graph_graphml_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

bool graph_graphml_is_path(const char *path) {
    return path && span_is(sink_format_extension(path), "graphml");
}

/* Whether a canonical table lists each edge both ways with one weight. */
static bool equals_its_transpose(const graph_table *table) {
    for (int64_t entry = 0; entry < table->entries; entry++) {
        int32_t row = table->row_indices[entry];
        int32_t col = table->col_indices[entry];
        int64_t mirror = table_find_entry(table, col, row);
        if (mirror == table->entries || table->row_indices[mirror] != col ||
            table->col_indices[mirror] != row ||
            (table->values.data &&
             element_real(&table->values, mirror) != element_real(&table->values, entry))) {
            return false;
        }
    }
    return true;
}

/* Leaves the table with each edge of the file once. An undirected edge that is listed once keeps
 * its source and target. */
static graph_status settle_direction(writing *job, graph_direction direction) {
    graph_table *table = &job->table;
    direction = direction == GRAPH_DIRECTION_AUTO ? graph_table_direction(table) : direction;
    TRY(table_make_canonical(job->scratch, table));
    bool one_way = table_lists_one_way(table);
    if (direction == GRAPH_DIRECTION_AUTO && one_way) {
        return FAIL(job->scratch->context, GRAPH_ERROR_DATA,
                    "%s: no edge is listed both ways, so the graph may be directed, as citations "
                    "are, or undirected, as friendships are; GraphML must say which, so choose "
                    "with --directed or --undirected",
                    table->name);
    }
    bool undirected = direction == GRAPH_UNDIRECTED ||
                      (direction != GRAPH_DIRECTED && equals_its_transpose(table));
    table->direction = undirected ? GRAPH_UNDIRECTED : GRAPH_DIRECTED;
    return undirected && !one_way ? table_list_pairs_once(job->scratch, table) : GRAPH_OK;
}

/* Adds a column of zeros, and points `*pointer` at them. */
static graph_status add_zeros(writing *job, const char *name, graph_type type, void *pointer) {
    void *data = NULL;
    TRY(scope_new_host(job->scratch, &data, job->table.rows, graph_type_size(type)));
    memset(data, 0, (size_t)job->table.rows * graph_type_size(type));
    job->results[job->result_count++] =
        (vertex_result){name, graph_array_vector(data, job->table.rows, type, GRAPH_HOST)};
    memcpy(pointer, &data, sizeof data);
    return GRAPH_OK;
}

static graph_status add_columns(writing *job, const graph_graphml_options *options) {
    graph_context *context = job->scratch->context;
    for (int64_t index = 0; index < options->count; index++) {
        REQUIRE(context, options->columns);
        const graph_array *column = &options->columns[index];
        const char *name = options->names ? options->names[index] : "community";
        REQUIRE(context, name);
        TRY(array_check_vector(context, column, job->table.rows, "columns"));
        vertex_result *result = &job->results[job->result_count++];
        result->name = name;
        TRY(array_fetch(job->scratch, column,
                        type_is_real(column->type) ? GRAPH_FLOAT64 : GRAPH_INT64, "columns",
                        &result->values));
    }
    return GRAPH_OK;
}

/* Counts the ends of edges at each vertex, so a loop counts twice, as in NetworkX and igraph. */
static graph_status count_ends(writing *job, const char *name, bool sources, bool targets) {
    const graph_table *table = &job->table;
    int64_t *counts = NULL;
    TRY(add_zeros(job, name, GRAPH_INT64, &counts));
    for (int64_t entry = 0; entry < table->entries; entry++) {
        counts[table->row_indices[entry]] += sources;
        counts[table->col_indices[entry]] += targets;
    }
    return context_poll(job->scratch->context);
}

static graph_status add_degrees(writing *job) {
    const graph_table *table = &job->table;
    TRY(count_ends(job, "degree", true, true));
    if (table->direction == GRAPH_DIRECTED) {
        TRY(count_ends(job, "in_degree", false, true));
        TRY(count_ends(job, "out_degree", true, false));
    }
    if (!table->values.data || table->holds_distances) {
        return GRAPH_OK;
    }
    double *sums = NULL;
    TRY(add_zeros(job, "weighted_degree", GRAPH_FLOAT64, &sums));
    for (int64_t entry = 0; entry < table->entries; entry++) {
        sums[table->row_indices[entry]] += element_real(&table->values, entry);
        sums[table->col_indices[entry]] += element_real(&table->values, entry);
    }
    return GRAPH_OK;
}

/* Finds the centre of the box around the positions, and half its longest side. */
static graph_status measure_positions(graph_context *context, const graph_array *positions,
                                      double *centre, double *reach) {
    const double *values = positions->data;
    for (int64_t axis = 0; axis < positions->cols; axis++) {
        double least = INFINITY;
        double most = -INFINITY;
        for (int64_t row = 0; row < positions->rows; row++) {
            double value = values[row * positions->cols + axis];
            if (!isfinite(value)) {
                return FAIL(context, GRAPH_ERROR_DATA,
                            "row %lld of `positions` is not finite; give each vertex a position",
                            (long long)row);
            }
            least = fmin(least, value);
            most = fmax(most, value);
        }
        centre[axis] = least / 2 + most / 2;
        *reach = fmax(*reach, most / 2 - least / 2);
    }
    return GRAPH_OK;
}

static graph_status add_positions(writing *job, const graph_array *given) {
    static const char *const axes[] = {"x", "y", "z"};
    graph_context *context = job->scratch->context;
    int64_t vertices = job->table.rows;
    if (given->rows != vertices || given->cols < 2 || given->cols > 3) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "`positions` is %lld x %lld; give %lld rows of 2 or 3 columns",
                    (long long)given->rows, (long long)given->cols, (long long)vertices);
    }
    graph_array positions;
    double centre[3] = {0};
    double reach = 0;
    TRY(array_fetch(job->scratch, given, GRAPH_FLOAT64, "positions", &positions));
    TRY(measure_positions(context, &positions, centre, &reach));
    double wanted = fmin(MOST_REACH, REACH_OF_ONE_VERTEX * sqrt((double)vertices));
    for (int64_t axis = 0; axis < given->cols; axis++) {
        float *scaled = NULL;
        TRY(add_zeros(job, axes[axis], GRAPH_FLOAT32, &scaled));
        for (int64_t row = 0; row < vertices && reach > 0; row++) {
            double value = element_real(&positions, row * positions.cols + axis);
            scaled[row] = (float)((value - centre[axis]) / reach * wanted);
        }
    }
    return GRAPH_OK;
}

static graph_status check_arguments(graph_context *context, const graph_table *table,
                                    const graph_graphml_options *options) {
    REQUIRE(context, table);
    if (options->direction < GRAPH_DIRECTION_AUTO || options->direction > GRAPH_AS_LISTED) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`direction` is %lld; give a graph_direction",
                    (long long)options->direction);
    }
    if (options->count < 0 || options->count > INT16_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "`count` is %lld; give 0 to %d columns",
                    (long long)options->count, INT16_MAX);
    }
    if (table->weights_ambiguous) {
        return FAIL(context, GRAPH_ERROR_DATA, "%s", table->ambiguity);
    }
    return table_check_square(context, table, "GraphML");
}

static graph_status write_graph(call *frame, const char *path, const graph_table *table,
                                const graph_graphml_options *options) {
    TRY(check_arguments(frame->context, table, options));
    writing job = {.scratch = &frame->scratch, .table = *table};
    /* The table's own labels would be called `community` too. */
    job.table.labels = options->count > 0 ? NULL : table->labels;
    TRY(settle_direction(&job, (graph_direction)options->direction));
    TRY(NEW_HOST(job.scratch, &job.results, options->count + MOST_OWN_RESULTS));
    TRY(add_columns(&job, options));
    TRY(add_degrees(&job));
    TRY(options->positions ? add_positions(&job, options->positions) : GRAPH_OK);
    graph_write_options writing_options = {
        .size = sizeof writing_options, .format = "graphml", .report = options->report};
    TRY(writing_run(&job, path, &writing_options));
    if (options->is_directed) {
        *options->is_directed = job.table.direction == GRAPH_DIRECTED;
    }
    return GRAPH_OK;
}

/* The options say whether a device is needed, so they are read before one is opened. */
static graph_status read_options(graph_context *context, const graph_graphml_options *theirs,
                                 graph_graphml_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, sized_struct_read(context, theirs, options, sizeof *options));
}

graph_status graph_graphml_write(graph_context *context, const char *path, const graph_table *table,
                                 const graph_graphml_options *options) {
    graph_graphml_options ours = {0};
    TRY(read_options(context, options, &ours));
    bool on_device =
        is_on_device(ours.positions) ||
        (ours.count <= INT16_MAX && any_is_on_device(ours.columns, (int32_t)ours.count));
    call frame;
    TRY(call_begin_for(context, &frame, on_device));
    return call_end(&frame, write_graph(&frame, path, table, &ours));
}

static graph_status check_graph(call *frame, const graph_table *table, graph_direction direction) {
    TRY(check_arguments(frame->context, table, &(graph_graphml_options){.direction = direction}));
    if (direction != GRAPH_DIRECTION_AUTO || graph_table_direction(table) != GRAPH_DIRECTION_AUTO) {
        return GRAPH_OK;
    }
    writing job = {.scratch = &frame->scratch, .table = *table};
    return settle_direction(&job, direction);
}

graph_status graph_graphml_check(graph_context *context, const graph_table *table,
                                 graph_direction direction) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, check_graph(&frame, table, direction));
}
