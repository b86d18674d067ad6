/* Reads GraphML as a stream, with expat. Nested graphs are flattened. Entities cannot be declared,
 * so nothing outside the file is read, and no text expands. */
#include "io/builder/builder.h"
#include "io/formats/formats.h"
#include "io/text/text_buffer.h"

#include <expat.h>

enum {
    CHUNK_BYTES = 1 << 20,
    MAX_TAG_BYTES = 1 << 24, /* expat may scan an unfinished tag again with each chunk */
    MAX_DEPTH = 256
};

typedef enum element_kind {
    IN_DOCUMENT,
    IN_GRAPHML,
    IN_KEY,
    IN_DEFAULT,
    IN_GRAPH,
    IN_NODE,
    IN_EDGE,
    IN_DATA,
    IN_DRAWING, /* the markup that yEd puts in a <data> */
    IN_LABEL,   /* a node's label in that markup */
    IN_OTHER
} element_kind;

typedef struct open_element {
    element_kind kind;
    graph_direction direction; /* of an edge; otherwise the default of the graph around */
    int64_t record;            /* of the node around */
    int64_t key;               /* of the <key> or the <data> around */
    int32_t ends[2];
} open_element;

typedef struct graphml_key {
    int64_t name; /* its number in `names` */
    declared_type type;
    bool is_boolean;
    bool for_nodes;
    bool for_edges;
} graphml_key;

typedef struct graphml_reader {
    reading *job;
    graph_builder builder;
    XML_Parser parser;
    graph_status status; /* of the handlers */
    dictionary key_ids;
    dictionary names;
    graphml_key *keys;
    open_element open[MAX_DEPTH];
    int depth;
    text_buffer text;
    int64_t labelled;   /* the last record that took its label from a drawing */
    bool has_label_key; /* the nodes have an attribute of that name besides */
    bool has_graph;
    bool direction_is_unknown;
} graphml_reader;

#define XML_FAIL(reader, ...) TEXT_FAIL(&(reader)->job->text, (reader)->job->text.line, __VA_ARGS__)

bool graphml_recognise(const byte_source *source) {
    static const char *const openings[] = {"<?xml", "<graphml", "<gexf", "<!DOCTYPE graphml",
                                           "<!--"};
    span head = span_trim_lines(text_head(source));
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        if (span_starts_with(head, openings[i])) {
            return true;
        }
    }
    return span_starts_with(head, "\xFF\xFE<"); /* UTF-16, as Windows writes it */
}

/* Empty if the element has no such attribute. */
static span attribute_of(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return span_of(attributes[1]);
        }
    }
    return span_of("");
}

static graph_status check_root(const graphml_reader *reader, span name) {
    if (span_is(name, "graphml")) {
        return GRAPH_OK;
    }
    if (span_is(name, "html")) {
        return XML_FAIL(reader, WEB_PAGE_FAULT);
    }
    return FAIL(reader->job->keep->context, GRAPH_ERROR_UNSUPPORTED,
                "%s: this is %s, with the root <%s>, which cannot be read; export it as GraphML",
                reader->job->source.name, span_is(name, "gexf") ? "GEXF" : "XML",
                span_excerpt(name).text);
}

static graph_status check_doctype(const graphml_reader *reader, span root, bool has_declarations) {
    TRY(check_root(reader, root));
    return has_declarations
               ? XML_FAIL(reader, "a DOCTYPE's declarations, such as entities, are not "
                                  "read; remove them, and write their text in place")
               : GRAPH_OK;
}

/* A key that was not declared is named after its id. */
static graph_status find_key(graphml_reader *reader, span id, int64_t *key) {
    int64_t known = reader->key_ids.count;
    if (span_length(id) == 0) {
        return XML_FAIL(reader, "the key's id is missing; fill it in");
    }
    TRY(dictionary_add(&reader->key_ids, id, key));
    if (*key < known) {
        return GRAPH_OK;
    }
    TRY(grow_to_hold(reader->job->scratch, &reader->keys, known, known + 1, sizeof *reader->keys));
    reader->keys[known] = (graphml_key){0};
    return dictionary_add(&reader->names, id, &reader->keys[known].name);
}

static graph_status open_key(graphml_reader *reader, const char **attributes, open_element *key) {
    TRY(find_key(reader, attribute_of(attributes, "id"), &key->key));
    graphml_key *found = &reader->keys[key->key];
    span name = attribute_of(attributes, "attr.name");
    span type = attribute_of(attributes, "attr.type");
    span owner = attribute_of(attributes, "for");
    found->for_nodes = span_length(owner) == 0 || span_is_one_of(owner, "node all");
    found->for_edges = span_length(owner) == 0 || span_is_one_of(owner, "edge all");
    reader->has_label_key |= found->for_nodes && span_equal(name, span_of("label"));
    found->is_boolean = span_is(type, "boolean");
    found->type = span_is_one_of(type, "float double") ? DECLARED_REAL : DECLARED_NOTHING;
    found->type = span_is(type, "string") ? DECLARED_TEXT : found->type;
    return span_length(name) > 0 ? dictionary_add(&reader->names, name, &found->name) : GRAPH_OK;
}

static graph_status open_graph(graphml_reader *reader, const char **attributes, bool is_outermost,
                               open_element *graph) {
    if (is_outermost && reader->has_graph) {
        return XML_FAIL(reader, "a second graph begins here; save each in a file of its own");
    }
    span direction = attribute_of(attributes, "edgedefault");
    if (span_is_one_of(direction, "directed undirected")) {
        graph->direction = span_is(direction, "directed") ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
    } else if (span_length(direction) > 0) {
        return XML_FAIL(reader, "edgedefault is '%s'; give directed or undirected",
                        span_excerpt(direction).text);
    }
    if (reader->direction_is_unknown && graph->direction == GRAPH_DIRECTED) {
        graph->direction = GRAPH_DIRECTION_AUTO;
    }
    reader->builder.direction = is_outermost ? graph->direction : reader->builder.direction;
    reader->has_graph = true;
    return GRAPH_OK;
}

static graph_status open_node(graphml_reader *reader, const char **attributes, open_element *node) {
    int32_t vertex = 0;
    TRY(builder_find_vertex(&reader->builder, attribute_of(attributes, "id"), &vertex));
    node->record = reader->builder.records;
    return builder_add_vertex(&reader->builder, vertex);
}

static graph_status open_edge(graphml_reader *reader, const char **attributes, open_element *edge) {
    span directed = attribute_of(attributes, "directed");
    if (span_is_one_of(directed, "true 1 false 0")) {
        edge->direction = span_is_one_of(directed, "true 1") ? GRAPH_DIRECTED : GRAPH_UNDIRECTED;
    } else if (span_length(directed) > 0) {
        return XML_FAIL(reader, "directed is '%s'; give true or false",
                        span_excerpt(directed).text);
    }
    TRY(builder_find_vertex(&reader->builder, attribute_of(attributes, "source"), &edge->ends[0]));
    return builder_find_vertex(&reader->builder, attribute_of(attributes, "target"),
                               &edge->ends[1]);
}

static element_kind kind_of(element_kind parent, span name) {
    static const struct {
        const char *name;
        element_kind parent;
        element_kind kind;
    } children[] = {
        {"data", IN_EDGE, IN_DATA},      {"data", IN_NODE, IN_DATA},
        {"edge", IN_GRAPH, IN_EDGE},     {"node", IN_GRAPH, IN_NODE},
        {"graph", IN_GRAPHML, IN_GRAPH}, {"graph", IN_NODE, IN_GRAPH},
        {"key", IN_GRAPHML, IN_KEY},     {"key", IN_GRAPH, IN_KEY},
        {"default", IN_KEY, IN_DEFAULT}, {"NodeLabel", IN_DRAWING, IN_LABEL},
    };
    for (size_t i = 0; i < sizeof children / sizeof *children; i++) {
        if (children[i].parent == parent && span_is(name, children[i].name)) {
            return children[i].kind;
        }
    }
    return parent == IN_DRAWING ? IN_DRAWING : IN_OTHER;
}

/* An element that we do not know may be skipped, unless a part of the graph would go with it. */
static graph_status check_skipped(const graphml_reader *reader, span name) {
    if (span_is(name, "hyperedge")) {
        return XML_FAIL(reader, "hyperedges cannot be read; replace each by a node with an edge to "
                                "every member");
    }
    return span_is_one_of(name, "graph node edge locator")
               ? XML_FAIL(reader,
                          "a <%s> cannot be read here; list the nodes and the edges in one <graph>",
                          span_excerpt(name).text)
               : GRAPH_OK;
}

static graph_status open_tag(graphml_reader *reader, const char *tag, const char **attributes) {
    if (reader->depth + 1 == MAX_DEPTH) {
        return XML_FAIL(reader, "elements are nested %d deep; check that this is the right file",
                        MAX_DEPTH);
    }
    const char *colon = strrchr(tag, ':');
    span name = span_of(colon ? colon + 1 : tag);
    open_element *parent = &reader->open[reader->depth];
    open_element *child = &reader->open[++reader->depth];
    /* A value that has markup in it is a drawing, and not text. */
    if (parent->kind == IN_DATA || parent->kind == IN_DEFAULT) {
        parent->kind = IN_DRAWING;
    }
    *child = *parent;
    child->kind = parent->kind == IN_DOCUMENT ? IN_GRAPHML : kind_of(parent->kind, name);
    if (child->kind != IN_OTHER) {
        reader->text.length = 0;
    }
    switch (child->kind) {
    case IN_GRAPHML:
        return check_root(reader, name);
    case IN_KEY:
        child->record = NO_ROW;
        return open_key(reader, attributes, child);
    case IN_GRAPH:
        return open_graph(reader, attributes, parent->kind == IN_GRAPHML, child);
    case IN_NODE:
        return open_node(reader, attributes, child);
    case IN_EDGE:
        child->record = NO_ROW;
        return open_edge(reader, attributes, child);
    case IN_DATA:
        return find_key(reader, attribute_of(attributes, "key"), &child->key);
    case IN_OTHER:
        return parent->kind == IN_OTHER ? GRAPH_OK : check_skipped(reader, name);
    default:
        return GRAPH_OK;
    }
}

static graph_status close_value(graphml_reader *reader, const open_element *element) {
    graph_builder *builder = &reader->builder;
    const graphml_key *key = &reader->keys[element->key];
    span name = dictionary_name(&reader->names, key->name);
    span text = text_buffer_span(&reader->text);
    if (key->is_boolean && span_is_one_of(span_trim_lines(text), "true 1 false 0")) {
        text = span_of(span_is_one_of(span_trim_lines(text), "true 1") ? "true" : "false");
    }
    if (element->kind == IN_DEFAULT) {
        TRY(key->for_nodes ? builder_vertex_default(builder, name, text, key->type) : GRAPH_OK);
        return key->for_edges ? builder_edge_default(builder, name, text) : GRAPH_OK;
    }
    return element->record == NO_ROW
               ? builder_edge_value(builder, name, text)
               : builder_vertex_value(builder, element->record, name, text, key->type);
}

/* A node may have several labels, of which the first with any text counts. */
static graph_status close_label(graphml_reader *reader, int64_t record) {
    span text = span_trim_lines(text_buffer_span(&reader->text));
    if (record == NO_ROW || record == reader->labelled || span_length(text) == 0) {
        return GRAPH_OK;
    }
    reader->labelled = record;
    span name = span_of(reader->has_label_key ? "drawn_label" : "label");
    return builder_vertex_value(&reader->builder, record, name, text, DECLARED_TEXT);
}

static graph_status close_tag(graphml_reader *reader) {
    const open_element *element = &reader->open[reader->depth--];
    switch (element->kind) {
    case IN_EDGE:
        return builder_add_edge(&reader->builder, element->ends[0], element->ends[1],
                                element->direction);
    case IN_DATA:
    case IN_DEFAULT:
        return close_value(reader, element);
    case IN_LABEL:
        return close_label(reader, element->record);
    default:
        return GRAPH_OK;
    }
}

/* Whether a handler should run. expat may call a few more after it has been stopped. */
static bool begin_event(graphml_reader *reader) {
    reader->job->text.line = (int64_t)XML_GetCurrentLineNumber(reader->parser);
    return reader->status == GRAPH_OK;
}

static void end_event(graphml_reader *reader, graph_status status) {
    reader->status = status;
    if (status != GRAPH_OK) {
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static void on_open(void *reader, const char *tag, const char **attributes) {
    if (begin_event(reader)) {
        end_event(reader, open_tag(reader, tag, attributes));
    }
}

static void on_close(void *reader, const char *tag) {
    (void)tag;
    if (begin_event(reader)) {
        end_event(reader, close_tag(reader));
    }
}

static void on_text(void *state, const char *text, int length) {
    graphml_reader *reader = state;
    element_kind kind = reader->open[reader->depth].kind;
    if ((kind == IN_DATA || kind == IN_DEFAULT || kind == IN_LABEL) && begin_event(reader)) {
        end_event(reader,
                  text_buffer_add(&reader->job->text, &reader->text, (span){text, text + length}));
    }
}

static void on_instruction(void *state, const char *target, const char *text) {
    graphml_reader *reader = state;
    if (span_is(span_of(target), "libgraph")) {
        reader->direction_is_unknown |= span_is(span_of(text), UNKNOWN_DIRECTION);
        reader->job->table->lost_lengths |=
            span_is(span_of(text), ONLY_STRENGTHS) && reading_wants_values_as_written(reader->job);
    }
}

static void on_doctype(void *state, const char *name, const char *system_id, const char *public_id,
                       int has_declarations) {
    graphml_reader *reader = state;
    (void)system_id;
    (void)public_id;
    if (begin_event(reader)) {
        end_event(reader, check_doctype(reader, span_of(name), has_declarations));
    }
}

/* expat skips an entity that only an external DTD could declare. */
static void on_skipped_entity(void *state, const char *name, int is_parameter) {
    graphml_reader *reader = state;
    (void)is_parameter;
    if (begin_event(reader)) {
        end_event(reader, XML_FAIL(reader, "the entity &%s; is not known; write its text in place",
                                   span_excerpt(span_of(name)).text));
    }
}

static graph_status refuse_xml(graphml_reader *reader) {
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    if (!begin_event(reader)) {
        return reader->status;
    }
    switch (error) {
    case XML_ERROR_NO_MEMORY:
        return FAIL(reader->job->keep->context, GRAPH_ERROR_MEMORY,
                    "%s: the XML parser ran out of memory; free some", reader->job->source.name);
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_PARTIAL_CHAR:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
        return XML_FAIL(reader, "the file ends before </graphml>; download or write it again");
    case XML_ERROR_UNKNOWN_ENCODING:
    case XML_ERROR_INCORRECT_ENCODING:
        return XML_FAIL(reader, "%s; save the file as UTF-8, and say so in its first line",
                        XML_ErrorString(error));
    case XML_ERROR_INVALID_TOKEN:
        return XML_FAIL(reader,
                        "the XML is damaged at column %lld; check that it is UTF-8, and that & and "
                        "< in text are written as &amp; and &lt;",
                        (long long)XML_GetCurrentColumnNumber(reader->parser) + 1);
    default:
        return XML_FAIL(reader, "the XML is damaged (%s); correct it, or write the file again",
                        XML_ErrorString(error));
    }
}

static graph_status parse_document(graphml_reader *reader) {
    reading *job = reader->job;
    char *chunk = NULL;
    TRY(NEW_HOST(job->scratch, &chunk, CHUNK_BYTES));
    for (int64_t count = CHUNK_BYTES, total = 0, parsed = 0; count == CHUNK_BYTES;) {
        TRY(source_read(&job->source, chunk, CHUNK_BYTES, &count));
        if (XML_Parse(reader->parser, chunk, (int)count, count < CHUNK_BYTES) != XML_STATUS_OK) {
            return refuse_xml(reader);
        }
        total += count;
        parsed = max64(parsed, XML_GetCurrentByteIndex(reader->parser));
        if (total - parsed > MAX_TAG_BYTES) {
            return XML_FAIL(reader, "a tag or a comment is longer than %d MiB; close it",
                            MAX_TAG_BYTES >> 20);
        }
        TRY(context_progress(job->keep->context, "read", source_progress(&job->source)));
    }
    return reader->has_graph ? GRAPH_OK
                             : READ_FAIL(job, "has no <graph>; check the export that made it");
}

graph_status graphml_read(reading *job) {
    graphml_reader reader = {.job = job,
                             .key_ids.memory = job->scratch,
                             .names.memory = job->scratch,
                             .open[0].record = NO_ROW,
                             .labelled = NO_ROW};
    TRY(builder_begin(job, &reader.builder));
    reader.parser = XML_ParserCreate(NULL);
    if (!reader.parser) {
        return FAIL(job->keep->context, GRAPH_ERROR_MEMORY,
                    "%s: there is no memory for an XML parser; free some", job->source.name);
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_open, on_close);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetProcessingInstructionHandler(reader.parser, on_instruction);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    XML_SetSkippedEntityHandler(reader.parser, on_skipped_entity);
    graph_status status = parse_document(&reader);
    XML_ParserFree(reader.parser);
    return status == GRAPH_OK ? builder_finish(&reader.builder) : status;
}
