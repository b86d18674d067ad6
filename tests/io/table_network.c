/* The direction and the weights that a file's network gets, also after a conversion. */
#include "io/networks.h"

#include <string.h>

#define BANNER "%%MatrixMarket matrix "
#define ASKS "--directed or --undirected"

typedef struct network_case {
    const char *text;
    const char *edges; /* as spell_network gives them, or NULL if the table is refused */
    const char *words; /* of the refusal */
    graph_direction direction;
} network_case;

static void assert_network(graph_context *context, const char *path, const network_case *expected,
                           graph_weighting weighting) {
    graph_table *table = graph_table_at(context, path, weighting);
    spelled_network found = spell_network(context, table, expected->direction, weighting);
    cr_expect(expected->edges ? strcmp(found.text, expected->edges) == 0
                              : strstr(found.text, path) && strstr(found.text, expected->words),
              "%s\nas %s gives: %s", expected->text, path, found.text);
    graph_table_destroy(table);
}

#define ASSERT_NETWORKS(cases, weighting)                                                          \
    for (size_t i = 0; i < sizeof(cases) / sizeof *(cases); i++) {                                 \
        assert_network(context, write_text("graph", (cases)[i].text), &(cases)[i], weighting);     \
    }                                                                                              \
    scratch_remove()

BACKEND_TEST(table_network, takes_the_direction_that_a_file_declares_or_shows) {
    static const network_case cases[] = {
        {.text = "1 2\n2 3\n", .words = ASKS},
        {.text = "1 2\n2 3\n", .edges = "1>2 2>3", .direction = GRAPH_DIRECTED},
        {.text = "1 2\n3 2\n", .edges = "1-2 2-3", .direction = GRAPH_UNDIRECTED},
        {.text = "1 2\n2 1\n2 3\n", .edges = "1>2 2>1 2>3"},
        {.text = "1 2\n2 1\n2 2\n", .edges = "1-2 2-2"},
        {.text = "# Directed graph (each pair once): x\n1 2\n2 3\n", .edges = "1>2 2>3"},
        {.text = "# Directed graph (each pair once): x\n1 2\n2 1\n", .edges = "1-2"},
        {.text = "# Undirected graph: x\n# Nodes: 3\n1 2\n2 1\n3 2\n", .edges = "1-2 2-3"},
        {.text = "# Undirected graph: x\n1 2\n", .edges = "1>2", .direction = GRAPH_DIRECTED},
        {.text = "Source,Target,Type\n1,2,Undirected\n2,1,Undirected\n3,2,Undirected\n",
         .edges = "1-2 2-3"},
        {.text = "Source,Target,Type\n1,2,Directed\n2,3,Directed\n", .edges = "1>2 2>3"},
        {.text = "Source,Target,Type\n1,2,Undirected\n2,3,Directed\n", .words = ASKS},
        {.text = "# Directed by Ann\n1 2\n2 3\n", .words = ASKS},
        {.text = "% asym unweighted\n1 2\n2 3\n", .edges = "1>2 2>3"},
        {.text = "% sym unweighted\n1 2\n3 2\n", .edges = "1-2 2-3"},
        {.text = "% bip unweighted\n1 7\n2 7\n", .edges = "1-7 2-7"},
        {.text = BANNER "coordinate pattern general\n3 3 2\n1 2\n2 3\n", .words = ASKS},
        {.text = BANNER "coordinate pattern symmetric\n2 2 1\n2 1\n", .edges = "1-2"},
        {.text = BANNER "coordinate pattern symmetric\n2 2 1\n2 1\n",
         .edges = "1>2 2>1",
         .direction = GRAPH_DIRECTED},
        {.text = BANNER "array integer general\n2 2\n0\n0\n1\n0\n", .edges = "1>2"},
        {.text = BANNER "coordinate real general\n2 3 0\n", .words = "needs a square one"},
    };
    ASSERT_NETWORKS(cases, GRAPH_STRENGTHS);
}

BACKEND_TEST(table_network, adds_up_strengths) {
    static const network_case cases[] = {
        {.text = "% asym x\n1 2 0.1\n2 3 2\n2 3 3\n3 1 0\n", .edges = "1>2=0.1 2>3=5"},
        {.text = "% asym x\n1 2 1e-60\n", .edges = "1>2=1e-60"},
        {.text = "% asym x\n1 2 1e200\n", .edges = "1>2=1e+200"},
        {.text = "1 2\n1 2\n2 1\n2 3\n", .edges = "1>2 2>1 2>3"},
        {.text = "% sym positive\n1 2\n2 1\n2 3\n", .edges = "1-2=2 2-3=1"},
        {.text = BANNER "coordinate pattern general\n2 2 3\n1 2\n1 2\n2 1\n",
         .edges = "1>2=2 2>1=1"},
        {.text = "source,target,km\n1,2,5\n2,1,5\n", .edges = "1-2"},
        {.text = BANNER "coordinate real symmetric\n% libgraph: values distances\n2 2 1\n2 1 5\n",
         .words = "the values are distances"},
        {.text = "1 2 1e200\n2 1 -1\n", .words = ":2: the weight is negative"},
        {.text = "1 2 1500000000\n2 1 1500000001\n", .words = "Unix times"},
    };
    ASSERT_NETWORKS(cases, GRAPH_STRENGTHS);
}

BACKEND_TEST(table_network, keeps_the_shortest_of_lengths) {
    static const network_case cases[] = {
        {.text = "% asym x\n1 2 16777217\n2 3 3\n2 3 2\n3 1 0\n",
         .edges = "1>2=16777217 2>3=2 3>1=0"},
        {.text = BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 1\n", .edges = "1-2"},
        {.text = "source,target,km\n1,2,1e-60\n2,1,1e200\n", .edges = "1>2=1e-60 2>1=1e+200"},
        {.text = "source,target,weight,length_m\n1,2,3,4\n2,1,3,4\n", .edges = "1-2=4"},
        {.text = "source,target,time\n1,2,1500000000\n2,1,1500000001\n", .edges = "1-2"},
        {.text = "source,target,time\n1,2,15\n2,1,20\n", .words = "'time', may hold the lengths"},
        {.text = "source,target,lanes,km\n1,2,3,4\n", .words = "'km', may hold the lengths"},
        {.text = "source,target,length,cost\n1,2,3,4\n", .words = "'cost', may hold the lengths"},
        {.text = "source,target,km\n1,2,3 km\n2,1,4 km\n", .words = "'km', may hold the lengths"},
        {.text = "source,target,km\n1,2,3\n2,1,-4\n", .words = ":3: the length is negative"},
        {.text = "1 2 {'length': 3}\n2 1 {'length': 3}\n", .words = "--weights length"},
        {.text = "1 2 {'weight': 1, 'km': 3}\n2 1 {}\n", .words = "--weights km"},
        {.text = "1 2 {'to': {'weight': 9}, 'weight': np.float64(2.5)}\n2 1 {}\n",
         .edges = "1>2=2.5 2>1=1"},
        {.text = "source,target,combined_score\n1,2,900\n", .words = "larger for closer ties"},
        {.text = "graph [ node [ id 1 ] edge [ source 1 target 1 similarity 0.9 ] ]",
         .words = "'similarity' is larger for closer ties"},
        {.text = "source,target,score,length\n1,2,9,4\n2,1,9,4\n", .edges = "1-2=4"},
        {.text = "source,target,value\n1,2,9\n2,1,9\n", .edges = "1-2=9"},
        {.text = "1 2 3\n2 1 -4\n", .words = ":2: the length is negative"},
        {.text = "1 2 1500000000\n2 1 1500000001\n", .words = "Unix times"},
    };
    ASSERT_NETWORKS(cases, GRAPH_LENGTHS);
}

BACKEND_TEST(table_network, needs_no_weights_to_be_unweighted) {
    static const network_case cases[] = {
        {.text = "1 2 -1\n2 1 0\n", .edges = "1-2"},
        {.text = "1 2 1500000000\n2 1 1500000001\n", .edges = "1-2"},
        {.text = BANNER "coordinate complex hermitian\n2 2 1\n2 1 0 1\n", .edges = "1-2"},
        {.text = BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 3\n",
         .edges = "1>2 2>1",
         .direction = GRAPH_DIRECTED},
    };
    ASSERT_NETWORKS(cases, GRAPH_UNWEIGHTED);
}

BACKEND_TEST(table_network, refuses_lengths_that_were_not_read) {
    const char *path = write_text("graph", "source,target,distance\n1,2,3\n2,1,3\n");
    graph_table *table = graph_table_at(context, path, GRAPH_STRENGTHS);
    spelled_network found = spell_network(context, table, GRAPH_DIRECTION_AUTO, GRAPH_LENGTHS);
    cr_assert(strstr(found.text, "may hold the lengths"), "%s", found.text);
    graph_table_destroy(table);
    scratch_remove();
}

Test(table_network, graphml_keeps_a_declared_direction, .fini = scratch_remove) {
    graph_context *context = open_context("cpu");
    const char *input = write_text("graph", "# Undirected graph\n1 2\n3 2\n");
    const char *output = scratch_path("g.graphml");
    graph_table *table = graph_table_at(context, input, GRAPH_STRENGTHS);
    ASSERT_OK(context, graph_table_write(context, output, table, NULL));
    cr_assert(strstr(read_bytes(output, NULL), "edgedefault=\"undirected\""));
    graph_table_destroy(table);
    close_context(context);
}

BACKEND_TEST(table_network, survives_conversion_to_any_format) {
    static const char *const names[] = {"g.tsv", "g.edges", "g.mtx", "g.npz", "g.npy", "g.graphml"};
    static const network_case cases[] = {
        {.text = "a b 1\nb c 1\n", .words = ASKS},
        {.text = "# Directed graph\na b 1\nb c 1\n", .edges = "a>b b>c"},
        {.text = "# Undirected graph\na b 1\nb a 1\nb c 1\n", .edges = "a-b b-c"},
        {.text = "% sym positive\na b 1\nb c 1\n", .edges = "a-b b-c"},
        {.text = "# Undirected graph\nsource,target,km\na,b,5\nb,a,3\n", .edges = "a-b=3"},
        {.text = "source,target,km\na,b,5\na,b,2\nb,a,3\n", .edges = "a>b=2 b>a=3"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        graph_table *table =
            graph_table_at(context, write_text("graph", cases[i].text), GRAPH_LENGTHS);
        for (size_t format = 0; format < sizeof names / sizeof *names; format++) {
            const char *path = scratch_path(names[format]);
            ASSERT_OK(context, graph_table_write(context, path, table, NULL));
            assert_network(context, path, &cases[i], GRAPH_LENGTHS);
        }
        graph_table_destroy(table);
        scratch_remove();
    }
}
