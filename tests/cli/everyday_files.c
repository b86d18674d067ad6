/* Commands on files as people have them, with results worked out by hand. */
#include "cli/process.h"

#include <string.h>

TestSuite(cli_everyday_files, .fini = scratch_remove);

static const char TRIANGLES[] = "a b\nb c\nc a\nx y\ny z\nz x\nc x\n";
static const char PEOPLE[] =
    "id,age,team\na,1,red\nb,2,red\nc,3,red\nx,1,blue\ny,2,blue\nz,3,blue\n";

Test(cli_everyday_files, ratings_compare_users_or_movies) {
    const char *ratings = write_text("ratings.csv", "userId,movieId,rating,timestamp\n"
                                                    "1,1,4.0,964982703\n1,20,3.0,964982224\n"
                                                    "2,1,5.0,964983815\n");
    cr_assert_str_eq(GRAPHTOOL("similarity", ratings, "--top", "1").out,
                     "source\ttarget\tsimilarity\n1\t2\t0.8\n2\t1\t0.8\n");
    cr_assert_str_eq(
        GRAPHTOOL("similarity", ratings, "--top", "1", "--transpose", "--metric", "dot").out,
        "source\ttarget\tsimilarity\n1\t20\t12.0\n20\t1\t12.0\n");
    cr_assert_eq(summary_number(GRAPHTOOL("components", ratings, "--json"), "vertices"), 4);
}

Test(cli_everyday_files, a_customer_s_id_does_not_choose_the_neighbours) {
    const char *customers =
        write_text("customers.csv", "customer_id,age,income\n1,30,50\n2,60,90\n900,33,54\n");
    cr_assert(strstr(GRAPHTOOL("knn", customers, "-k1").out, "\n1\t900\t5.0\n"));
    cr_assert(strstr(GRAPHTOOL("knn", customers, "-k1", "--drop-columns", "income").out,
                     "\n1\t900\t3.0\n"));
}

Test(cli_everyday_files, the_column_of_labels_is_chosen_wherever_they_are_read) {
    const char *graph = write_text("graph.txt", TRIANGLES);
    const char *people = write_text("people.csv", PEOPLE);
    const char *found = scratch_path("found.tsv");
    assert_outcome(GRAPHTOOL("score", graph, people), 1, "--label-column");
    assert_outcome(GRAPHTOOL("leiden", graph, "--initial", people), 1, "--label-column");
    assert_outcome(
        GRAPHTOOL("leiden", graph, "--initial", people, "--label-column", "team", "-o", found), 0,
        "communities");
    outcome scored =
        GRAPHTOOL("score", graph, found, "--truth", people, "--label-column", "team", "--json");
    cr_assert_eq(summary_number(scored, "ari"), 1);
    const char *rows = write_text("rows.csv", "id,u,v\na,0,0\nb,0,1\nc,1,0\nx,9,9\ny,9,8\nz,8,9\n");
    outcome piped = GRAPHTOOL("pipeline", rows, "-k2", "--initial", people, "--label-column",
                              "team", "-o", scratch_path("result"), "--json");
    cr_assert_eq(summary_number(piped, "communities"), 2);
}

Test(cli_everyday_files, a_warm_start_takes_a_new_vertex) {
    const char *start =
        write_text("start.tsv", "vertex\tcommunity\na\t0\nb\t0\nc\t0\nx\t1\ny\t1\n");
    cr_assert_str_eq(
        GRAPHTOOL("louvain", write_text("graph.txt", TRIANGLES), "--initial", start).out,
        "vertex\tcommunity\na\t0\nb\t0\nc\t0\nx\t1\ny\t1\nz\t1\n");
}

Test(cli_everyday_files, formulas_stay_text_and_stay_distinct) {
    const char *graph = write_text("graph.csv", "from,to\n=cmd|calc,@ann\n-x,'-x\n");
    static const char *const outputs[] = {"out.tsv", "out.csv", "out.edges"};
    const char *expected = "vertex\tcomponent\n''-x\t0\n'-x\t0\n'=cmd|calc\t1\n@ann\t1\n";
    cr_assert_str_eq(GRAPHTOOL("components", graph).out, expected);
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        const char *output = scratch_path(outputs[i]);
        assert_outcome(GRAPHTOOL("convert", graph, output), 0, "entries");
        cr_assert_str_eq(GRAPHTOOL("components", output).out, expected);
    }
}

Test(cli_everyday_files, the_number_of_a_label_column_follows_its_name_into_queries) {
    const char *rows = write_text("rows.csv", "u,v,kind\n0.5,0,1\n9.5,9,2\n");
    const char *queries = write_text("queries.csv", "kind,v,u\n2,9,9.0\n");
    outcome result = GRAPHTOOL("classify", rows, "-k1", "--queries", queries, "--label-column",
                               "last", "--json");
    cr_assert_eq(summary_number(result, "accuracy"), 1);
}
