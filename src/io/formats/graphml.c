/* Writes GraphML, for Gephi, Cytoscape and NetworkX: undirected if the table is symmetric or
 * says so, with each edge's weight if there is one. */
#include "io/formats/graphml.h"

#include "io/formats/formats.h"
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"
#include "io/text/xml_text.h"

#include <stdio.h>

typedef struct graphml_writer {
    const graph_table *table;
    graphml_nodes nodes;
    bool skips_upper; /* entries above the diagonal repeat those below */
} graphml_writer;

static char *format_edges(const void *state, int64_t first, int64_t last, char *at) {
    const graphml_writer *graph = state;
    const graph_table *table = graph->table;
    for (int64_t entry = first; entry < last; entry++) {
        if (graph->skips_upper && table->col_indices[entry] > table->row_indices[entry]) {
            continue;
        }
        at = format_id(stpcpy(at, "    <edge source=\""), &graph->nodes.ids,
                       table->row_indices[entry]);
        at = format_id(stpcpy(at, "\" target=\""), &graph->nodes.ids, table->col_indices[entry]);
        if (table->values.data) {
            at = format_element(stpcpy(at, "\"><data key=\"value\">"), &table->values, entry, true);
            at = stpcpy(at, "</data></edge>\n");
        } else {
            at = stpcpy(at, "\"/>\n");
        }
    }
    return at;
}

static graph_status write_key(writing *job, const char *id, const char *owner, span name,
                              const char *type) {
    char *at = NULL;
    TRY(sink_room(&job->sink, 2 * (int64_t)MARKUP_BYTES + MAX_ESCAPE_BYTES * span_length(name),
                  &at));
    at += sprintf(at, "  <key id=\"%s\" for=\"%s\" attr.name=\"", id, owner);
    at = xml_escape(at, name, 0);
    sink_advance(&job->sink, at + sprintf(at, "\" attr.type=\"%s\"/>\n", type));
    return GRAPH_OK;
}

static graph_status write_opening(writing *job, const graphml_nodes *nodes) {
    const graph_table *table = &job->table;
    TRY(sink_write_text(&job->sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"));
    for (const node_key *key = nodes->keys; key < nodes->keys + nodes->count; key++) {
        TRY(write_key(job, key->id, "node", key->name, key->type));
    }
    if (table->values.data) {
        TRY(write_key(job, "value", "edge", span_of(writing_value_name(job)),
                      type_is_real(table->values.type) ? "double" : "long"));
    }
    bool undirected = table->symmetry == GRAPH_SYMMETRIC || job->is_undirected ||
                      table->direction == GRAPH_UNDIRECTED;
    if (!undirected && table->direction == GRAPH_DIRECTION_AUTO && table_lists_one_way(table)) {
        TRY(sink_write_text(&job->sink, "  <?libgraph " UNKNOWN_DIRECTION "?>\n"));
    }
    if (metadata_marks_strengths(job)) {
        TRY(sink_write_text(&job->sink, "  <?libgraph " ONLY_STRENGTHS "?>\n"));
    }
    return sink_write_text(&job->sink, undirected ? "  <graph edgedefault=\"undirected\">\n"
                                                  : "  <graph edgedefault=\"directed\">\n");
}

graph_status graphml_write(writing *job) {
    graph_table *table = &job->table;
    TRY(table_check_square(job->scratch->context, table, "GraphML"));
    bool undirected = table->symmetry == GRAPH_SYMMETRIC && !table->dense;
    TRY(undirected ? table_make_distinct(job->scratch, table)
                   : table_make_canonical(job->scratch, table));
    /* A pair that is listed both ways would be two edges, whose weights a reader adds up. Of two
     * lengths it takes the shorter, which is right. */
    if (!undirected && table->direction == GRAPH_UNDIRECTED && !table->holds_distances &&
        !table_lists_one_way(table)) {
        TRY(table_list_pairs_once(job->scratch, table));
    }
    graphml_writer graph = {.table = table, .skips_upper = job->is_undirected};
    TRY(graphml_nodes_prepare(job, &graph.nodes));
    job->labels_written = job->attributes_written = true;
    TRY(write_opening(job, &graph.nodes));
    TRY(graphml_nodes_write(job, &graph.nodes));
    TRY(text_emit(&job->sink, table->entries,
                  MARKUP_BYTES + 2 * graph.nodes.ids.longest + NUMBER_BYTES, format_edges, &graph));
    return sink_write_text(&job->sink, "  </graph>\n</graphml>\n");
}
