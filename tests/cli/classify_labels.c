/* Which column classify takes its labels from. */
#include "cli/process.h"

#include <stdio.h>
#include <string.h>

TestSuite(cli_classify_labels, .fini = scratch_remove);

static const char ROWS[] = "id,x,y\nann,0,0\nbob,0,1\ncy,9,9\ndee,9,8\n";
static const char PEOPLE[] = "id,age,team\nann,30,red\nbob,41,red\ncy,30,blue\ndee,41,blue\n";
static const char TEAMS[] = "row\tlabel\nann\tred\nbob\tred\ncy\tblue\ndee\tblue\n";

Test(cli_classify_labels, the_option_chooses_the_column_of_a_file_of_labels) {
    const char *rows = write_text("rows.csv", ROWS);
    const char *people = write_text("people.csv", PEOPLE);
    assert_outcome(GRAPHTOOL("classify", rows, "-k1", "--labels", people), 1, "--label-column");
    static const char *const columns[] = {"team", "3", "last"};
    for (size_t at = 0; at < sizeof columns / sizeof *columns; at++) {
        outcome result = GRAPHTOOL("classify", rows, "-k1", "--labels", people, "--truth", people,
                                   "--label-column", columns[at]);
        cr_assert_str_eq(result.out, TEAMS, "%s", result.err);
        result = GRAPHTOOL("classify", rows, "-k1", "--labels", people, "--truth", people,
                           "--label-column", columns[at], "--json");
        cr_assert_eq(summary_number(result, "features"), 2);
        cr_assert_eq(summary_number(result, "accuracy"), 1);
    }
}

Test(cli_classify_labels, it_still_chooses_the_matrix_s_where_a_file_has_no_such_choice) {
    const char *rows = write_text("rows.csv", "id,team,x\nann,7,0\nbob,7,1\ncy,5,9\ndee,5,8\n");
    const char *truth = write_text("truth.txt", "7\n7\n5\n7\n");
    static const char *const columns[] = {"team", "2"};
    for (size_t at = 0; at < sizeof columns / sizeof *columns; at++) {
        outcome result = GRAPHTOOL("classify", rows, "-k1", "--truth", truth, "--label-column",
                                   columns[at], "--json");
        cr_assert_eq(summary_number(result, "accuracy"), 0.75);
        result = GRAPHTOOL("classify", rows, "-k1", "--labels", truth, "--label-column",
                           columns[at], "--json");
        cr_assert_eq(summary_number(result, "features"), 1);
    }
}

Test(cli_classify_labels, a_true_label_may_be_spelled_as_another_number) {
    outcome result = GRAPHTOOL("classify", write_text("rows.csv", ROWS), "-k1", "--labels",
                               write_text("labels.txt", "1\n1\n2\n2\n"), "--truth",
                               write_text("truth.txt", "1.0\n1.0\n2.0\n2.0\n"), "--json");
    cr_assert_eq(summary_number(result, "accuracy"), 1);
}

Test(cli_classify_labels, queries_may_leave_their_column_of_labels_empty) {
    static const char *const texts[][2] = {
        {"id,x,team\nann,0,red\nbob,2,red\ncy,9,blue\n", "id,x,team\neve,8,\nfay,1,\n"},
        {"id,x,team,y\nann,0,red,0\ncy,9,blue,9\n", "id,x,team,y\neve,8,,8\nfay,1,,1\n"},
    };
    for (size_t at = 0; at < sizeof texts / sizeof *texts; at++) {
        outcome result = GRAPHTOOL("classify", write_text("rows.csv", texts[at][0]), "-k1",
                                   "--queries", write_text("new.csv", texts[at][1]));
        cr_assert_str_eq(result.out, "row\tlabel\neve\tblue\nfay\tred\n", "%s", result.err);
    }
}

Test(cli_classify_labels, labels_that_begin_late_are_not_dropped) {
    char text[4096] = "id,x,label\n";
    for (int row = 0; row < 200; row++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "r%d,%d.5,%s\n", row, row % 7,
                 row < 150 ? "" : "red");
    }
    const char *rows = write_text("rows.csv", text);
    assert_outcome(GRAPHTOOL("knn", rows, "-k1"), 1, "rows.csv:152: column 3 has a label here");
    outcome result = GRAPHTOOL("knn", rows, "-k1", "--drop-columns", "3", "--json");
    cr_assert_eq(summary_number(result, "features"), 1);
}
