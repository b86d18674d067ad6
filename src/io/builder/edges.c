/* Collects a graph's edges and their values, and makes them the table's entries. Every attribute
 * that holds numbers is kept until the end, when the weights are chosen among them. */
#include "io/builder/builder.h"
#include "io/formats/formats.h"
#include "io/table/table_entries.h"

#include <stdio.h>

graph_status builder_edge_attribute(graph_builder *builder, span name, edge_attribute **column) {
    edge_attributes *all = &builder->edge_attributes;
    int64_t index = 0;
    TRY(dictionary_add(&all->names, name, &index));
    *column = index < MAX_FIELDS ? &all->columns[index] : NULL;
    if (*column && index == all->count) {
        **column = (edge_attribute){.fallback = {.is_integer = true, .integer = 1, .real = 1},
                                    .first_gap = NO_GAP};
        all->count++;
    }
    return GRAPH_OK;
}

static graph_status append(const reading *job, edge_attribute *column, scanned_value value) {
    TRY(grow_to_hold(job->scratch, &column->values, column->count, column->count + 1,
                     sizeof *column->values));
    values_put_at(&column->notes, column->values, column->count++, job->text.line, value);
    return GRAPH_OK;
}

/* Gives the default to the edges so far that have no value. */
static graph_status fill_gap(const graph_builder *builder, edge_attribute *column) {
    if (column->count < builder->edges && !column->has_default && column->first_gap == NO_GAP) {
        column->first_gap = column->count;
    }
    while (column->count < builder->edges) {
        TRY(append(builder->job, column, column->fallback));
    }
    return GRAPH_OK;
}

/* Gives NULL as the `column` unless there is a number to store in it. */
static graph_status parse_value(graph_builder *builder, span name, span text,
                                edge_attribute **column, scanned_value *value) {
    edge_attribute *found = NULL;
    text = span_trim_lines(text);
    *column = NULL;
    TRY(span_length(text) > 0 ? builder_edge_attribute(builder, name, &found) : GRAPH_OK);
    if (!found) {
        return GRAPH_OK;
    }
    bool is_number = scan_value(text.at, text.end, false, value) == text.end;
    bool is_second = found->count > builder->edges;
    found->has_numbers |= is_number || span_is_number(text);
    if (!found->bad_line && (!is_number || !isfinite(value->real) || is_second)) {
        found->bad_line = builder->job->text.line;
        found->bad_value = span_excerpt(is_second ? span_of("a list") : text);
    }
    *column = found->bad_line ? NULL : found;
    return *column ? fill_gap(builder, found) : GRAPH_OK;
}

graph_status builder_edge_value(graph_builder *builder, span name, span text) {
    edge_attribute *column = NULL;
    scanned_value value = {0};
    TRY(parse_value(builder, name, text, &column, &value));
    return column ? append(builder->job, column, value) : GRAPH_OK;
}

graph_status builder_edge_default(graph_builder *builder, span name, span text) {
    edge_attribute *column = NULL;
    scanned_value value = {0};
    TRY(parse_value(builder, name, text, &column, &value));
    if (column) {
        column->fallback = value;
        column->has_default = true;
    }
    return GRAPH_OK;
}

graph_status builder_add_edge(graph_builder *builder, int32_t source, int32_t target,
                              graph_direction direction) {
    scope *scratch = builder->job->scratch;
    int64_t edge = builder->edges++;
    TRY(grow_to_hold(scratch, &builder->ends[0], edge, edge + 1, sizeof source));
    TRY(grow_to_hold(scratch, &builder->ends[1], edge, edge + 1, sizeof target));
    TRY(grow_to_hold(scratch, &builder->directions, edge, edge + 1, sizeof *builder->directions));
    builder->ends[0][edge] = source;
    builder->ends[1][edge] = target;
    builder->directions[edge] = (uint8_t)direction;
    return GRAPH_OK;
}

static graph_direction direction_of(const graph_builder *builder, int64_t edge) {
    graph_direction own = builder->directions ? builder->directions[edge] : GRAPH_DIRECTION_AUTO;
    return own == GRAPH_DIRECTION_AUTO ? builder->direction : own;
}

/* The graph is directed if any edge is, and undirected if all are. */
static graph_direction graph_direction_of(const graph_builder *builder) {
    graph_direction found = builder->edges > 0 ? GRAPH_UNDIRECTED : builder->direction;
    for (int64_t edge = 0; edge < builder->edges && found != GRAPH_DIRECTED; edge++) {
        graph_direction own = direction_of(builder, edge);
        found = own == GRAPH_UNDIRECTED ? found : own;
    }
    return found == GRAPH_DIRECTED ? GRAPH_AS_LISTED : found;
}

static bool needs_mirror(const graph_builder *builder, int64_t edge) {
    return builder->job->table->direction != GRAPH_UNDIRECTED &&
           direction_of(builder, edge) == GRAPH_UNDIRECTED &&
           builder->ends[0][edge] != builder->ends[1][edge];
}

/* Moves the edges and their `weights`, which may be NULL, into the table's memory. */
static graph_status make_entries(graph_builder *builder, edge_attribute *weights) {
    reading *job = builder->job;
    graph_table *table = job->table;
    table->entries = builder->edges;
    for (int64_t edge = 0; edge < builder->edges; edge++) {
        table->entries += needs_mirror(builder, edge);
    }
    for (int end = 0; end < 2; end++) {
        TRY(RESIZE_HOST(job->scratch, &builder->ends[end], table->entries));
        scope_move(job->scratch, job->keep, builder->ends[end]);
    }
    if (weights) {
        TRY(RESIZE_HOST(job->scratch, &weights->values, table->entries));
        scope_move(job->scratch, job->keep, weights->values);
    }
    table->row_indices = builder->ends[0];
    table->col_indices = builder->ends[1];
    for (int64_t edge = 0, mirror = builder->edges; mirror < table->entries; edge++) {
        if (needs_mirror(builder, edge)) {
            if (weights) {
                weights->values[mirror] = weights->values[edge];
            }
            table->row_indices[mirror] = table->col_indices[edge];
            table->col_indices[mirror++] = table->row_indices[edge];
        }
    }
    return context_poll(job->keep->context);
}

static graph_status complete_weights(const graph_builder *builder, edge_attribute *weights,
                                     excerpt name) {
    if (weights->bad_line) {
        return TEXT_FAIL(&builder->job->text, weights->bad_line,
                         "the edge's '%s' is not one finite number (%s); correct it, or choose "
                         "with --weights none|COLUMN",
                         name.text, weights->bad_value.text);
    }
    return fill_gap(builder, weights);
}

static graph_status finish_weights(reading *job, edge_attribute *weights, excerpt name,
                                   bool are_lengths) {
    if (are_lengths && weights->first_gap != NO_GAP) {
        reading_note_length_fault(job, 0,
                                  "the edge %s has no '%s'; give each edge one, or count hops "
                                  "with --weights none",
                                  table_show_entry(job->table, weights->first_gap).text, name.text);
    }
    if (are_lengths) {
        values_mark_lengths(job, &weights->notes);
    }
    char origin[WEIGHTS_BYTES];
    snprintf(origin, sizeof origin, "attribute %s", name.text);
    return values_finish(job, &weights->notes, weights->values, job->table->entries, origin);
}

graph_status builder_finish_edges(graph_builder *builder) {
    reading *job = builder->job;
    edge_attributes *all = &builder->edge_attributes;
    weight_choice choice;
    TRY(edge_attributes_choose(job, all, builder->edges, &choice));
    edge_attribute *weights = choice.column == NO_COLUMN ? NULL : &all->columns[choice.column];
    excerpt name =
        span_excerpt(weights ? dictionary_name(&all->names, choice.column) : span_of(""));
    job->table->direction = graph_direction_of(builder);
    TRY(weights ? complete_weights(builder, weights, name) : GRAPH_OK);
    TRY(make_entries(builder, weights));
    TRY(weights ? finish_weights(job, weights, name, choice.is_length) : GRAPH_OK);
    if (job->table->direction == GRAPH_UNDIRECTED) {
        table_fold(job->table);
    }
    if (builder->edges == 0) {
        reading_warn(job, 0, "has no edges");
    }
    return choice.counts_lines ? edge_list_count_lines(job) : GRAPH_OK;
}
