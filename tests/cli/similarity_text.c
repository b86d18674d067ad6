#include "cli/process.h"

TestSuite(cli_similarity_text, .fini = scratch_remove);

#define PAIRS_HEADER "source\ttarget\tsimilarity\tsource_text\ttarget_text\n"
#define MATCH(text, ...)                                                                           \
    GRAPHTOOL("similarity", write_text("names.csv", text), "--threshold", "0.99", __VA_ARGS__)
#define MATCH_NAMES(text) MATCH(text, "--text-column", "name", "--upper")

static void expect_pairs(outcome result, const char *pairs) {
    assert_outcome(result, 0, "groups");
    cr_assert_str_eq(result.out, pairs);
}

Test(cli_similarity_text, keeps_two_files_apart_and_guards_formulas) {
    const char *groups = scratch_path("groups.csv");
    outcome result = MATCH("id,name\n1,=cmd(Ann)\n2,\"Bo, \"\"B\"\"\nLee\"\n",
                           write_text("b.tsv", "who\tkey\nCy\t1\ncmd ann\t2\n"), "--text-column",
                           "name", "--b-text-column", "who", "--b-id-column", "key", "--tokens",
                           "word", "--groups", groups, "--validate");
    expect_pairs(result, "query\tmatch\tsimilarity\tquery_text\tmatch_text\n"
                         "1\t2\t1.0\t'=cmd(Ann)\tcmd ann\n");
    cr_assert_str_eq(
        read_bytes(groups, NULL),
        "file,id,group,size,representative_file,representative,text,representative_text\n"
        "A,1,0,2,B,2,'=cmd(Ann),cmd ann\n"
        "A,2,1,1,A,2,\"Bo, \"\"B\"\"\nLee\",\"Bo, \"\"B\"\"\nLee\"\n"
        "B,1,2,1,B,1,Cy,Cy\nB,2,0,2,B,2,cmd ann,cmd ann\n");
}

Test(cli_similarity_text, takes_each_line_of_one_column_whole) {
    expect_pairs(MATCH_NAMES("name\nLee, Ann\n\"\"\n# 1, Bo\nname\nlee, ann\n"),
                 PAIRS_HEADER "0\t4\t1.0\tLee, Ann\tlee, ann\n");
    expect_pairs(MATCH("Ann Lee\nBo\nlee ann\n", "--text-column", "1", "--header", "no", "--upper"),
                 PAIRS_HEADER "0\t2\t1.0\tAnn Lee\tlee ann\n");
}

Test(cli_similarity_text, finds_the_header_and_the_ids) {
    expect_pairs(MATCH_NAMES("\xEF\xBB\xBFName\r\n\r\nName;town_id;SKU\r\n#1 Ann;7;x\r\n;;\r\n"
                             "# a note\r\nName;town_id;SKU\r\n#1 ANN;7;y\r\n"),
                 PAIRS_HEADER "x\ty\t1.0\t\"#1 Ann\"\t\"#1 ANN\"\n");
    expect_pairs(MATCH_NAMES(",name\n5,Ann\n9,ann\n"), PAIRS_HEADER "5\t9\t1.0\tAnn\tann\n");
    expect_pairs(
        MATCH("id,name\n5,Ann\n5,ann\n", "--text-column", "name", "--id-column", "none", "--upper"),
        PAIRS_HEADER "0\t1\t1.0\tAnn\tann\n");
}

Test(cli_similarity_text, refuses_a_file_and_says_why) {
    assert_outcome(MATCH_NAMES("id,title\n1,Ann\n"), 1, "has no column 'name'");
    assert_outcome(MATCH_NAMES("id,name\n1,Ann\n1,Bo\n"), 1,
                   ":3: an earlier record has the id '1'");
    assert_outcome(MATCH_NAMES("id,name\n1,Ann\n,Bo\n"), 1, ":3: a record has no id");
    assert_outcome(MATCH_NAMES("id,name\n1,Zo\xEB\n"), 1, ":2: the text of column 2 is not UTF-8");
    assert_outcome(MATCH_NAMES("id,name\n1,Lee, Ann\n"), 1, ":2: there are 3 columns");
    assert_outcome(MATCH_NAMES("id,name\n1,\"Ann\n2,Bo\n"), 1, ":2: a quote opens");
    assert_outcome(MATCH_NAMES("id,name\n1,\n2, \n"), 1, "no text has a token");
    assert_outcome(MATCH_NAMES("id,kind\n1,name\n2,Bo\n"), 1, "has no column 'name'");
    assert_outcome(MATCH_NAMES("id,name\n1,Ann\n(1 row)\n"), 1, ":3: there is 1 column");
    assert_outcome(MATCH_NAMES("id,name\n"), 1, "has no rows");
    assert_outcome(MATCH("1,Ann\n2,Bo\n", "--text-column", "2"), 1, "--header yes or --header no");
}

Test(cli_similarity_text, refuses_options_that_it_would_not_heed) {
    const char *names = "id,name\n1,Ann\n";
    assert_outcome(MATCH(names, "--groups", "groups.csv"), 2, "--text-column");
    assert_outcome(MATCH(names, "--text-column", "name", "--tokens", "char:0"), 2, "char:N");
    assert_outcome(MATCH(names, "--text-column", "name", "--metric", "dice"), 2, "--metric");
    assert_outcome(MATCH(names, "--text-column", "name", "--groups", "-"), 2, "two files");
    assert_outcome(MATCH(names, "--text-column", "name", "-o", "pairs.npz"), 1, "tsv or csv");
    assert_outcome(MATCH(names, "--text-column", "name", "--groups", scratch_path("names.csv")), 1,
                   "the input too");
}
