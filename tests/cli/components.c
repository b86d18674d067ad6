#include "cli/process.h"

TestSuite(cli_components, .fini = scratch_remove);

Test(cli_components, any_weight_but_zero_joins) {
    const char *input = write_text("g.txt", "a b 0\nc d -1\ne d 1e-60\nf a 1e300\n");
    outcome result = GRAPHTOOL("components", input, "--validate");
    assert_outcome(result, 0, "mismatches   0");
    cr_assert_str_eq(result.out, "vertex\tcomponent\na\t1\nb\t2\nc\t0\nd\t0\ne\t0\nf\t1\n");
    cr_assert_eq(summary_number(GRAPHTOOL("components", input, "--json"), "components"), 3);
}

Test(cli_components, strong_ones_follow_direction) {
    const char *input = write_text("g.txt", "a b 1\nb a 0\nb c -1\nc d 1e-60\nd b 2\n");
    assert_outcome(GRAPHTOOL("components", input, "--strong"), 1, "--directed or --undirected");
    outcome result = GRAPHTOOL("components", input, "--strong", "--directed", "--validate");
    assert_outcome(result, 0, "mismatches");
    cr_assert_str_eq(result.out, "vertex\tcomponent\na\t1\nb\t0\nc\t0\nd\t0\n");
    result = GRAPHTOOL("components", input, "--strong", "--undirected", "--json");
    cr_assert_eq(summary_number(result, "components"), 1);
    assert_outcome(GRAPHTOOL("components", input, "--strong", "--merge", "mutual"), 2, "--merge");
}
