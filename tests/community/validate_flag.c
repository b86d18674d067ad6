/* --validate of louvain and leiden fails when tampering.c damages the library's result. */
#include "cli/process.h"

TestSuite(validate_flag_cpu, .fini = scratch_remove);

static outcome validate_after(const char *damage) {
    tool_tamper(damage);
    return GRAPHTOOL("louvain", KARATE, "--device", "cpu", "--validate", "--json");
}

Test(validate_flag_cpu, passes_an_untouched_result) {
    cr_assert_eq(summary_number(validate_after("nothing"), "mismatches"), 0);
}

Test(validate_flag_cpu, fails_on_a_wrong_modularity) {
    assert_outcome(validate_after("modularity"), 1, "the modularity is given as");
}

Test(validate_flag_cpu, fails_on_one_wrong_label) {
    assert_outcome(validate_after("labels"), 1, "but these labels have");
}

static outcome validate_cpm_after(const char *damage, const char *resolutions) {
    tool_tamper(damage);
    return GRAPHTOOL("leiden", KARATE, "--device", "cpu", "--validate", "--json", "--objective",
                     "cpm", "--resolution", resolutions);
}

Test(validate_flag_cpu, fails_on_a_wrong_cpm_anywhere_in_a_list) {
    cr_assert_eq(summary_number(validate_cpm_after("cpm", "0.1,0.5"), "mismatches"), 0);
    assert_outcome(validate_cpm_after("cpm", "0.25"), 1, "the CPM is given as");
    assert_outcome(validate_cpm_after("cpm", "0.1,0.5,0.25"), 1, "the CPM is given as");
}

Test(validate_flag_cpu, fails_on_a_wrong_label_or_modularity_beside_cpm) {
    assert_outcome(validate_cpm_after("labels", "0.1"), 1, "the CPM is given as");
    assert_outcome(validate_cpm_after("modularity", "0.1"), 1, "the modularity is given as");
}

Test(validate_flag_cpu, fails_on_a_wrong_community_graph_and_writes_nothing) {
    const char *groups = write_text("groups.tsv", "old");
    tool_tamper("contraction");
    outcome result =
        GRAPHTOOL("leiden", KARATE, "--device", "cpu", "--validate", "--community-graph", groups);
    assert_outcome(result, 1, "entry (0, 0) is");
    cr_assert_str_empty(result.out);
    cr_assert_str_eq(read_bytes(groups, NULL), "old");
}
