#include "cli/process.h"

#include <string.h>

TestSuite(cli_members, .fini = scratch_remove);

/* A ring of four, in which every PageRank is 1/4. */
static const char RING[] = "from,to\na,b\nb,c\nc,d\nd,a\n";
static const char NODES[] = "id,name,party\na,\"Ann, MP\",red\nb,=Bob,red\nc,,blue\nd,Di,\n";

Test(cli_members, takes_a_column_of_the_nodes_and_shows_their_names) {
    const char *bridges = scratch_path("bridges.csv");
    outcome result = GRAPHTOOL("members", write_text("ring.csv", RING), "--nodes",
                               write_text("nodes.csv", NODES), "--label-column", "party",
                               "--bridges", bridges, "--validate");
    assert_outcome(result, 0, "unlabelled");
    cr_assert_str_eq(
        result.out,
        "vertex\tcommunity\tdegree\tinside_degree\tpagerank\tparticipation\trank\tname\n"
        "a\tred\t2\t1\t0.25\t0\t1\tAnn, MP\n"
        "b\tred\t2\t1\t0.25\t0.5\t2\t'=Bob\n"
        "c\tblue\t2\t0\t0.25\t0\t1\t\n"
        "d\t\t2\t0\t0.25\t0.5\t0\tDi\n");
    cr_assert_str_eq(read_bytes(bridges, NULL), "community,other,weight,vertex,share,name\n"
                                                "blue,red,1,c,1,\nred,blue,1,b,1,'=Bob\n");
}

Test(cli_members, gives_the_tables_of_leiden_for_its_labels) {
    const char *labels = scratch_path("labels.tsv");
    const char *members = scratch_path("members.tsv");
    const char *bridges[] = {scratch_path("first.tsv"), scratch_path("second.tsv")};
    assert_outcome(GRAPHTOOL("leiden", LESMIS, "-o", labels, "--members", members, "--bridges",
                             bridges[0], "--top-members", "1", "--top-bridges", "2"),
                   0, "bridges");
    outcome result = GRAPHTOOL("members", LESMIS, labels, "--bridges", bridges[1], "--top-members",
                               "1", "--top-bridges", "2");
    cr_assert_str_eq(result.out, read_bytes(members, NULL));
    cr_assert_str_eq(read_bytes(bridges[0], NULL), read_bytes(bridges[1], NULL));
    cr_assert(strstr(result.out, "\nValjean\t") && !strstr(result.out, "Napoleon"));
}

Test(cli_members, refuses_before_it_writes) {
    const char *ring = write_text("ring.csv", RING);
    const char *labels = write_text("labels.csv", "vertex,community\na,0\nb,0\nc,1\n");
    const char *out = scratch_path("out.tsv");
    assert_outcome(GRAPHTOOL("members", ring), 2, "no labels were given");
    assert_outcome(GRAPHTOOL("members", ring, labels), 1, "'d'");
    assert_outcome(GRAPHTOOL("members", ring, labels, "--bridges", labels), 1, "labels.csv");
    assert_outcome(GRAPHTOOL("members", ring, labels, "--bridges", "-"), 2, "a file of its own");
    assert_outcome(GRAPHTOOL("members", ring, labels, "-o", "out.npy"), 1, "use tsv or csv");
    assert_outcome(GRAPHTOOL("louvain", ring, "--carriers", "2"), 2, "are for --bridges");
    assert_outcome(GRAPHTOOL("louvain", ring, "--members", out, "--report", out), 2, "of its own");
    assert_outcome(GRAPHTOOL("louvain", ring, "--members", out, "--resolution", "1,2"), 2,
                   "give one --resolution");
}
