/* Writes GraphML, for Gephi, Cytoscape and NetworkX: undirected if the table is symmetric, with
 * each edge's weight and each vertex's community if there are those. */
#include "io/formats/formats.h"
#include "io/table/table_entries.h"

#include <iconv.h>
#include <stdio.h>

enum {
    MARKUP_BYTES = 96 /* of one node or edge, around its names and its value */
};

typedef struct graphml_writer {
    const graph_table *table;
    escaped_ids vertices;
    escaped_ids classes;
    bool skips_upper; /* entries above the diagonal repeat those below */
} graphml_writer;

static char *escape_xml(char *at, span name, char unused) {
    static const char *const escapes[] = {
        ['\t'] = "&#9;", ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    (void)unused;
    for (; name.at < name.end; name.at++) {
        unsigned char byte = (unsigned char)*name.at;
        if (byte < sizeof escapes / sizeof *escapes && escapes[byte]) {
            at = stpcpy(at, escapes[byte]);
        } else {
            *at++ = *name.at;
        }
    }
    return at;
}

/* XML has no way to write a control character, or bytes that are not UTF-8. */
static bool is_xml_text(iconv_t decoder, span name) {
    char *input = (char *)name.at;
    size_t left = (size_t)span_length(name);
    while (left > 0) {
        uint32_t code = 0;
        char *output = (char *)&code;
        size_t room = sizeof code;
        iconv(decoder, &input, &left, &output, &room);
        if ((code < ' ' && code != '\t') || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF) {
            return false;
        }
    }
    return true;
}

static graph_status escape_ids(writing *job, const id_list *ids, escaped_ids *out) {
    iconv_t decoder = iconv_open("UCS-4LE", "UTF-8");
    if ((intptr_t)decoder == -1) {
        return FAIL(job->scratch->context, GRAPH_ERROR_MEMORY,
                    "iconv cannot start; free some memory");
    }
    int64_t index = 0;
    while (ids->offsets && index < ids->count && is_xml_text(decoder, id_text(ids, index, NULL))) {
        index++;
    }
    iconv_close(decoder);
    if (ids->offsets && index < ids->count) {
        return WRITE_FAIL(job,
                          "the name '%s' is not UTF-8 or has a control character, which XML cannot "
                          "hold; save the input as UTF-8, or write .csv",
                          span_excerpt(id_text(ids, index, NULL)).text);
    }
    return ids_escape(job->scratch, ids, escape_xml, 0, out);
}

static char *format_nodes(const void *state, int64_t first, int64_t last, char *at) {
    const graphml_writer *graph = state;
    for (int64_t vertex = first; vertex < last; vertex++) {
        at = format_id(stpcpy(at, "    <node id=\""), &graph->vertices, vertex);
        if (graph->table->labels) {
            at = stpcpy(at, "\"><data key=\"community\">");
            at = stpcpy(format_id(at, &graph->classes, graph->table->labels[vertex]),
                        "</data></node>\n");
        } else {
            at = stpcpy(at, "\"/>\n");
        }
    }
    return at;
}

static char *format_edges(const void *state, int64_t first, int64_t last, char *at) {
    const graphml_writer *graph = state;
    const graph_table *table = graph->table;
    for (int64_t entry = first; entry < last; entry++) {
        if (graph->skips_upper && table->col_indices[entry] > table->row_indices[entry]) {
            continue;
        }
        at = format_id(stpcpy(at, "    <edge source=\""), &graph->vertices,
                       table->row_indices[entry]);
        at = format_id(stpcpy(at, "\" target=\""), &graph->vertices, table->col_indices[entry]);
        if (table->values.data) {
            at = format_element(stpcpy(at, "\"><data key=\"value\">"), &table->values, entry, true);
            at = stpcpy(at, "</data></edge>\n");
        } else {
            at = stpcpy(at, "\"/>\n");
        }
    }
    return at;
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

static graph_status write_key(writing *job, const char *id, const char *owner, const char *name,
                              const char *type) {
    char *at = NULL;
    TRY(sink_room(&job->sink, 2 * (int64_t)MARKUP_BYTES + MAX_ESCAPE_BYTES * (int64_t)strlen(name),
                  &at));
    at += sprintf(at, "  <key id=\"%s\" for=\"%s\" attr.name=\"", id, owner);
    at = escape_xml(at, span_of(name), 0);
    sink_advance(&job->sink, at + sprintf(at, "\" attr.type=\"%s\"/>\n", type));
    return GRAPH_OK;
}

static graph_status write_opening(writing *job) {
    const graph_table *table = &job->table;
    TRY(sink_write_text(&job->sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"));
    if (table->labels) {
        TRY(write_key(job, "community", "node", "community",
                      are_integers(&table->classes) ? "long" : "string"));
    }
    if (table->values.data) {
        TRY(write_key(job, "value", "edge", writing_value_name(job),
                      type_is_real(table->values.type) ? "double" : "long"));
    }
    bool undirected = table->symmetry == GRAPH_SYMMETRIC || job->is_undirected ||
                      (table->direction == GRAPH_UNDIRECTED && table_lists_one_way(table));
    return sink_write_text(&job->sink, undirected ? "  <graph edgedefault=\"undirected\">\n"
                                                  : "  <graph edgedefault=\"directed\">\n");
}

graph_status graphml_write(writing *job) {
    graph_table *table = &job->table;
    TRY(table_check_square(job->scratch->context, table, "GraphML"));
    bool undirected = table->symmetry == GRAPH_SYMMETRIC && !table->dense;
    TRY(undirected ? table_make_distinct(job->scratch, table)
                   : table_make_canonical(job->scratch, table));
    graphml_writer graph = {.table = table, .skips_upper = job->is_undirected};
    TRY(escape_ids(job, &table->ids, &graph.vertices));
    TRY(escape_ids(job, &table->classes, &graph.classes));
    job->labels_written = true;
    TRY(write_opening(job));
    TRY(text_emit(&job->sink, table->rows,
                  MARKUP_BYTES + graph.vertices.longest + graph.classes.longest, format_nodes,
                  &graph));
    TRY(text_emit(&job->sink, table->entries,
                  MARKUP_BYTES + 2 * graph.vertices.longest + NUMBER_BYTES, format_edges, &graph));
    return sink_write_text(&job->sink, "  </graph>\n</graphml>\n");
}
