/* The <node> elements of GraphML, and the keys of their values. */
#include "io/attributes/attribute_set.h"
#include "io/formats/graphml.h"
#include "io/table/element.h"
#include "io/text/xml_text.h"

#include <math.h>
#include <stdio.h>

/* Gephi takes a key with one of these names for how the node is drawn, and makes no column of it.
 * igraph keeps the nodes' ids under "id". */
static const char RESERVED_NAMES[] = "id label nodelabel size r g b color";
static const char POSITION_NAMES[] = "x y z xpos ypos zpos";
static const char RENAMING_PREFIX[] = "nodes_";

/* The index of the first text that XML cannot hold, or the number of texts if there is none. */
static int64_t find_unfit(const id_list *texts) {
    int64_t index = 0;
    while (index < texts->count && (!texts->offsets || xml_can_hold(id_text(texts, index, NULL)))) {
        index++;
    }
    return index;
}

/* Refuses an id or a class that XML cannot hold, since changing it could make it equal another. */
static graph_status escape_exactly(writing *job, const id_list *ids, escaped_ids *out) {
    int64_t unfit = find_unfit(ids);
    if (unfit < ids->count) {
        return WRITE_FAIL(job,
                          "the name '%s' is not UTF-8 or has a control character, which XML cannot "
                          "hold; save the input as UTF-8, or write .csv",
                          span_excerpt(id_text(ids, unfit, NULL)).text);
    }
    return ids_escape(job->scratch, ids, xml_escape, 0, out);
}

static bool are_integers(const id_list *ids) {
    for (int64_t index = 0; ids->offsets && index < ids->count; index++) {
        span name = id_text(ids, index, NULL);
        int64_t value = 0;
        name.at += span_starts_with(name, "-") && !span_is(name, "-0");
        if (scan_plain_number(name.at, name.end, &value) != name.end) {
            return false;
        }
    }
    return true;
}

static bool has_key(const graphml_nodes *nodes, span name) {
    for (int32_t index = 0; index < nodes->count; index++) {
        if (span_equal(nodes->keys[index].name, name)) {
            return true;
        }
    }
    return false;
}

/* Gephi names its columns by the keys' ids, and its statistics fail on a column "degree" that is
 * not of their type. So most keys are only numbered. */
static node_key *add_key(graphml_nodes *nodes, span name, const char *type) {
    node_key *key = &nodes->keys[nodes->count];
    *key = (node_key){.name = name, .type = type};
    snprintf(key->id, sizeof key->id, "d%d", nodes->count++);
    return key;
}

static graph_status add_labels(writing *job, graphml_nodes *nodes) {
    const graph_table *table = &job->table;
    node_key *key =
        add_key(nodes, span_of("community"), are_integers(&table->classes) ? "long" : "string");
    snprintf(key->id, sizeof key->id, "community");
    key->codes = table->labels;
    return escape_exactly(job, &table->classes, &key->texts);
}

static graph_status add_result(writing *job, const vertex_result *result, graphml_nodes *nodes) {
    span name = span_of(result->name);
    if (span_length(name) == 0 || has_key(nodes, name) || !xml_can_hold(name)) {
        return FAIL(job->scratch->context, GRAPH_ERROR_ARGUMENT,
                    "the name '%s' is taken, empty or not text; give each column its own",
                    span_excerpt(name).text);
    }
    graph_type type = result->values.type;
    const char *real_type = type == GRAPH_FLOAT32 ? "float" : "double";
    add_key(nodes, name, type_is_real(type) ? real_type : "long")->numbers = result->values;
    return GRAPH_OK;
}

static const attribute *find_attribute(const graph_table *table, span name) {
    for (int32_t index = 0; index < graph_attributes_count(table); index++) {
        if (span_equal(span_of(graph_attributes_name(table, index)), name)) {
            return &table->attributes->columns[index];
        }
    }
    return NULL;
}

static bool has_numbers(const graph_table *table, span name) {
    const attribute *column = find_attribute(table, name);
    return column && column->type != GRAPH_ATTRIBUTE_TEXT;
}

/* Whether Gephi would draw by an attribute that is not meant for that. Those of a GraphML file are
 * meant as they were there, and numbers called x and y are positions, unless we have a layout. */
static bool is_reserved(const graph_table *table, bool has_layout, const attribute *column) {
    span name = span_trim(span_of(column->name));
    if (!span_is_one_of(name, POSITION_NAMES)) {
        return span_is_one_of(name, RESERVED_NAMES) && !column->from_graphml;
    }
    bool is_position = has_numbers(table, span_of("x")) && has_numbers(table, span_of("y")) &&
                       has_numbers(table, name);
    return has_layout || !(column->from_graphml || is_position);
}

/* An attribute whose name is taken gets a prefix, as often as it needs one. */
static graph_status free_name(writing *job, const graphml_nodes *nodes, const attribute *column,
                              span *name) {
    bool taken = is_reserved(&job->table, nodes->has_layout, column) || has_key(nodes, *name);
    while (taken) {
        char *longer = NULL;
        TRY(NEW_HOST(job->scratch, &longer, span_length(*name) + (int64_t)sizeof RENAMING_PREFIX));
        *name = (span){longer, span_copy(stpcpy(longer, RENAMING_PREFIX), *name)};
        taken = has_key(nodes, *name) || find_attribute(&job->table, *name);
    }
    return GRAPH_OK;
}

/* The attribute that Gephi is to show, or NULL. A GraphML file that had labels keeps them. */
static const attribute *shown_names(const graph_table *table) {
    const attribute *names = table_names(table);
    const attribute *labels = find_attribute(table, span_of("label"));
    return names && names->from_graphml && labels && labels->from_graphml ? labels : names;
}

static graph_status take_values(writing *job, const attribute *column, node_key *key) {
    if (find_unfit(&column->values) < column->values.count) {
        writing_warn(job, "XML cannot hold the control characters in some attributes, so each is "
                          "written as U+FFFD");
    }
    key->codes = column->codes;
    return ids_escape(job->scratch, &column->values, xml_escape, 0, &key->texts);
}

static graph_status add_attribute(writing *job, const attribute *column, graphml_nodes *nodes) {
    static const char *const types[] = {[GRAPH_ATTRIBUTE_TEXT] = "string",
                                        [GRAPH_ATTRIBUTE_INTEGER] = "long",
                                        [GRAPH_ATTRIBUTE_REAL] = "double"};
    span name = span_of(column->name);
    if (column == shown_names(&job->table) && span_is(name, "label")) {
        return GRAPH_OK;
    }
    TRY(free_name(job, nodes, column, &name));
    return take_values(job, column, add_key(nodes, name, types[column->type]));
}

graph_status graphml_nodes_prepare(writing *job, graphml_nodes *nodes) {
    const graph_table *table = &job->table;
    int32_t attributes = graph_attributes_count(table);
    *nodes = (graphml_nodes){0};
    TRY(escape_exactly(job, &table->ids, &nodes->ids));
    TRY(NEW_HOST(job->scratch, &nodes->keys, 2 + job->result_count + attributes));
    if (shown_names(table)) {
        node_key *key = add_key(nodes, span_of("label"), "string");
        key->falls_back_to_id = true;
        TRY(take_values(job, shown_names(table), key));
    }
    TRY(table->labels ? add_labels(job, nodes) : GRAPH_OK);
    for (int64_t index = 0; index < job->result_count; index++) {
        TRY(add_result(job, &job->results[index], nodes));
    }
    nodes->has_layout = has_key(nodes, span_of("x"));
    for (int32_t index = 0; index < attributes; index++) {
        TRY(add_attribute(job, &table->attributes->columns[index], nodes));
    }
    return GRAPH_OK;
}

/* Java, and so Gephi, reads only this spelling of infinity. */
static char *format_number(char *at, const graph_array *numbers, int64_t vertex) {
    double value = element_real(numbers, vertex);
    return isinf(value) ? stpcpy(at, value > 0 ? "Infinity" : "-Infinity")
                        : format_element(at, numbers, vertex, true);
}

static char *format_data(char *at, const graphml_nodes *nodes, const node_key *key,
                         int64_t vertex) {
    bool is_missing = key->codes ? key->codes[vertex] == MISSING_VALUE
                                 : isnan(element_real(&key->numbers, vertex));
    if (is_missing && !key->falls_back_to_id) {
        return at;
    }
    at = stpcpy(stpcpy(stpcpy(at, "<data key=\""), key->id), "\">");
    if (is_missing) {
        at = format_id(at, &nodes->ids, vertex);
    } else {
        at = key->codes ? format_id(at, &key->texts, key->codes[vertex])
                        : format_number(at, &key->numbers, vertex);
    }
    return stpcpy(at, "</data>");
}

static char *format_nodes(const void *state, int64_t first, int64_t last, char *at) {
    const graphml_nodes *nodes = state;
    for (int64_t vertex = first; vertex < last; vertex++) {
        at = format_id(stpcpy(at, "    <node id=\""), &nodes->ids, vertex);
        at = stpcpy(at, nodes->count > 0 ? "\">" : "\"/>\n");
        for (int32_t index = 0; index < nodes->count; index++) {
            at = format_data(at, nodes, &nodes->keys[index], vertex);
        }
        at = stpcpy(at, nodes->count > 0 ? "</node>\n" : "");
    }
    return at;
}

graph_status graphml_nodes_write(writing *job, const graphml_nodes *nodes) {
    int64_t node_bytes = MARKUP_BYTES + 2 * nodes->ids.longest;
    for (int32_t index = 0; index < nodes->count; index++) {
        node_bytes += MARKUP_BYTES + nodes->keys[index].texts.longest;
    }
    return text_emit(&job->sink, job->table.rows, node_bytes, format_nodes, nodes);
}
