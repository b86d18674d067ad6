#include "io/readings.h"

#include <stdlib.h>
#include <string.h>

TestSuite(graphml, .fini = scratch_remove);

#define DOCUMENT(keys, direction, body)                                                            \
    "<graphml>" keys "<graph edgedefault='" direction "'>\n" body "</graph></graphml>"
#define DATA(key, value) "<data key='" key "'>" value "</data>"
#define EDGE(source, target, data) "<edge source='" source "' target='" target "'>" data "</edge>\n"
#define ONE_EDGE(data) DOCUMENT("", "directed", EDGE("a", "b", data))

Test(graphml, keeps_the_order_of_nodes_and_each_direction) {
    static const reading_case cases[] = {
        {DOCUMENT("", "directed", EDGE("a", "z", "") "<node id='lone'/><node id='a'/>"), "a>z",
         .rows = "lone a z"},
        {DOCUMENT("", "undirected", EDGE("a", "b", "") EDGE("b", "a", "")), .entries = "b>a b>a"},
        {DOCUMENT("", "undirected",
                  EDGE("a", "b", DATA("weight", "2"))
                      EDGE("c", "c", "") "<edge source='b' target='c' directed='true'/>"),
         .entries = "a>b=2 c>c=1 b>c=1 b>a=2"},
        {DOCUMENT("", "directed",
                  "<node id='g'><graph><node id='g::0'/>" EDGE("g::0", "h", "") "</graph></node>"),
         "g::0>h", .rows = "g g::0 h"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE graphml SYSTEM 'graphml.dtd'>"
         "<g:graphml xmlns:g='x'><g:graph><g:edge source='\xE9' "
         "target='&lt;'/></g:graph></g:graphml>",
         .entries = "é><"},
    };
    ASSERT_READINGS("g.graphml", cases);
    ASSERT_READINGS("g.gml", cases);
    ASSERT_READINGS("download", cases);
}

Test(graphml, chooses_the_weights_by_their_names) {
    static const reading_case cases[] = {
        {ONE_EDGE(DATA("year", "1999") DATA("value", "3") DATA("Weight", "\n 2.5 ")),
         .entries = "a>b=2.5"},
        {ONE_EDGE(DATA("r", "200") DATA("value", "<![CDATA[3]]>")), .entries = "a>b=3"},
        {ONE_EDGE(DATA("r", "200") DATA("year", "1999") DATA("note", "x")), .entries = "a>b"},
        {ONE_EDGE(DATA("calls", "4")), .entries = "a>b=4"},
        {ONE_EDGE(DATA("lanes", "2") DATA("length", "70.5")), .entries = "a>b=70.5"},
        {ONE_EDGE(DATA("lanes", "2") DATA("length", "70.5")), "a>b", GRAPH},
        {ONE_EDGE(DATA("lanes", "2") DATA("length", "70.5")), "a>b=2", .weights = "lanes"},
        {ONE_EDGE(DATA("score", "3") DATA("count", "4")), .entries = "a>b=3",
         .words = "'score' or 'count' may be"},
        {ONE_EDGE(DATA("phi", "3")), .entries = "a>b=3",
         .words = "'phi' may be a weight, a length or neither"},
        {ONE_EDGE(DATA("weight", "-3")), .entries = "a>b=-3",
         .words = ":2: the weight is negative"},
        {ONE_EDGE(DATA("weight", "-3")), "a>b=3", .weights = "abs"},
        {ONE_EDGE(DATA("weight", "1,5")), .words = ":2: the edge's 'weight' is not one finite"},
        {ONE_EDGE(DATA("weight", "NaN")), "a>b", .weights = "none"},
        {ONE_EDGE(DATA("weight", "1")), .words = "one of: none, count, weight", .weights = "w"},
        {DOCUMENT("", "undirected", EDGE("a", "b", "") EDGE("b", "a", "")), "b>a=2",
         .weights = "count"},
        {DOCUMENT("<key id='k' for='edge' attr.name='weight'><default>0.5</default></key>",
                  "directed", EDGE("a", "b", "") EDGE("b", "c", DATA("k", "7")) EDGE("c", "a", "")),
         .entries = "a>b=0.5 b>c=7 c>a=0.5"},
    };
    ASSERT_READINGS("g.graphml", cases);
}

Test(graphml, refuses_what_it_cannot_read_whole) {
    static const reading_case cases[] = {
        {"", .words = "ends before </graphml>"},
        {"<graphml/>", .words = "has no <graph>"},
        {"<graphml><graph/>\n<graph/></graphml>", .words = ":2: a second graph"},
        {"<graphml><node id='a'/></graphml>", .words = "a <node> cannot be read here"},
        {DOCUMENT("", "sideways", ""), .words = "edgedefault is 'sideways'"},
        {DOCUMENT("", "directed", "<hyperedge/>"), .words = ":2: hyperedges cannot be read"},
        {DOCUMENT("", "directed", "<edge source='a'/>"), .words = ":2: a vertex's id is missing"},
        {DOCUMENT("", "directed", "<node id='a&#10;b'/>"), .words = "a line break"},
        {DOCUMENT("", "directed", "<node id='R&D'/>"), .words = ":2: the XML is damaged at column"},
        {DOCUMENT("", "directed",
                  "<node id='a'>" DATA("k", "1") "</node><node id='a'>" DATA("k", "2") "</node>"),
         .words = "'a' is listed twice, and its 'k' differs"},
        {"<!DOCTYPE graphml [<!ENTITY e SYSTEM 'other.txt'>]>" ONE_EDGE(DATA("k", "&e;")),
         .words = "declarations, such as entities, are not read"},
        {"<!DOCTYPE graphml SYSTEM 'g.dtd'>" ONE_EDGE(DATA("k", "&e;")),
         .words = "the entity &e; is not known"},
        {"<?xml version='1.0' encoding='windows-1252'?><graphml/>", .words = "as UTF-8"},
    };
    ASSERT_READINGS("g.graphml", cases);
}

Test(graphml, refuses_an_endless_tag_and_endless_nesting) {
    const size_t size = (size_t)18 << 20;
    graph_context *context = open_context("cpu");
    char *text = memset(malloc(size), 'x', size);
    *stpcpy(text, "<graphml><graph><node id") = '=';
    text[strlen("<graphml><graph><node id=")] = '"';
    assert_reading(context, write_bytes("g.graphml", text, size),
                   &(reading_case){.words = "longer than 16 MiB"});
    char *end = stpcpy(text, "<graphml>");
    for (int depth = 0; depth < 300; depth++) {
        end = stpcpy(end, "<a>");
    }
    assert_reading(context, write_text("g.graphml", text), &(reading_case){.words = "nested 256"});
    free(text);
    close_context(context);
}
