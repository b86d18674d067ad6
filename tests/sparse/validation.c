/* Validation notices each kind of damage to a store's result. */
#include "support/arrays.h"
#include "support/verdicts.h"

#include <math.h>

static const edge ENTRIES[] = {{2, 0, 4}, {0, 1, 1}, {0, 2, 3}, {0, 1, 1}, {2, 2, 5}};

static void check_assembly(graph_context *context, const graph_coo *coo) {
    const struct {
        csr_arrays arrays;
        const char *words;
    } cases[] = {
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(2, 3, 4, 5)}, NULL},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(1, 3, 4, 5)}, "(0, 1) is 1, not 2"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(2, 3, 4 + 0x1p-21, 5)}, "(2, 0) is"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(2, NAN, 4, 5)}, "(0, 2) is nan"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0, 2), {0}}, "(0, 1) is 1, not 2"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(2, 1, 0, 2), NUMBERS(3, 2, 4, 5)}, "row 0 is unsorted"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 1, 0, 2), NUMBERS(2, 2, 4, 5)}, "has a duplicate"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 1, 2), NUMBERS(2, 3, 4, 5)}, "no entry (2, 1)"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(-1, 2, 0, 9), NUMBERS(2, 3, 4, 5)}, "no entry (0, -1)"},
        {{NUMBERS(0, 2, 2, 3), NUMBERS(1, 2, 0), NUMBERS(2, 3, 4)}, "offset 3 is 3, not 4"},
        {{NUMBERS(0, 2, 2, 4), NUMBERS(1, 2, 0), NUMBERS(2, 3, 4)}, "3 entries, not 4"},
        {{NUMBERS(0, 99, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(2, 3, 4, 5)}, "offset 1 is 99"},
        {{NUMBERS(0, 2, 4), NUMBERS(1, 2, 0, 2), NUMBERS(2, 3, 4, 5)}, "3 offsets, not 4"},
    };
    for (int64_t at = 0; at < COUNT(cases); at++) {
        ASSERT_VERDICT(
            context, "assembly",
            graph_validate_csr_from_coo(context, coo, CSR_ARGUMENTS(cases[at].arrays), &report),
            cases[at].words);
    }
}

static void check_rearranging(graph_context *context, const graph_csr *csr) {
    csr_arrays arrays = {NUMBERS(0, 1, 2, 4), NUMBERS(2, 0, 0, 2), NUMBERS(4, 2, 3, 5)};
    ASSERT_VALID(context, "transpose",
                 graph_validate_transpose(context, csr, CSR_ARGUMENTS(arrays), &report));
    arrays.values = NUMBERS(3, 2, 4, 5);
    ASSERT_VERDICT(context, "values not moved",
                   graph_validate_transpose(context, csr, CSR_ARGUMENTS(arrays), &report),
                   "(0, 2) is 3");

    const csr_arrays merged[] = {
        [GRAPH_MERGE_MAX] = {NUMBERS(0, 2, 3, 5), NUMBERS(1, 2, 0, 0, 2), NUMBERS(2, 4, 2, 4, 5)},
        [GRAPH_MERGE_SUM] = {NUMBERS(0, 2, 3, 5), NUMBERS(1, 2, 0, 0, 2), NUMBERS(2, 7, 2, 7, 5)},
        [GRAPH_MERGE_MIN] = {NUMBERS(0, 2, 3, 5), NUMBERS(1, 2, 0, 0, 2), NUMBERS(2, 3, 2, 3, 5)},
        [GRAPH_MERGE_MEAN] = {NUMBERS(0, 2, 3, 5), NUMBERS(1, 2, 0, 0, 2),
                              NUMBERS(2, 3.5, 2, 3.5, 5)},
        [GRAPH_MERGE_MUTUAL] = {NUMBERS(0, 1, 1, 3), NUMBERS(2, 0, 2), NUMBERS(3, 3, 5)},
    };
    for (graph_merge merge = GRAPH_MERGE_MAX; merge <= GRAPH_MERGE_MUTUAL; merge++) {
        for (graph_merge used = GRAPH_MERGE_MAX; used <= GRAPH_MERGE_MUTUAL; used++) {
            ASSERT_VERDICT(context, "one rule's result as another's",
                           graph_validate_symmetrize(context, csr, merge,
                                                     CSR_ARGUMENTS(merged[used]), &report),
                           used == merge ? NULL : ", not ");
        }
    }
}

static void check_measures(graph_context *context, const graph_csr *csr) {
    graph_array counts = NUMBERS(2, 0, 2);
    graph_array weights = NUMBERS(5, 0, 9);
    graph_array wrong = NUMBERS(5, 0, 18);
    ASSERT_VALID(context, "degrees",
                 graph_validate_degrees(context, csr, &counts, &weights, &report));
    ASSERT_VERDICT(context, "wrong counts",
                   graph_validate_degrees(context, csr, &weights, &weights, &report),
                   "degree of row 0 is 5, not 2");
    graph_validation scored = {.size = sizeof scored};
    ASSERT_OK(context, graph_validate_degrees(context, csr, &counts, &wrong, &scored));
    cr_assert(scored.checked == 6 && scored.mismatches == 1 && scored.max_error == 1);
    cr_assert_str_eq(scored.first_mismatch, "the weight of row 2 is 18, not 9");

    ASSERT_VALID(context, "edges", graph_validate_edge_count(context, csr, 3, 1, &report));
    ASSERT_VERDICT(context, "entries as edges",
                   graph_validate_edge_count(context, csr, 4, 1, &report), "4 edges");
    ASSERT_VERDICT(context, "a lost self-loop",
                   graph_validate_edge_count(context, csr, 3, 0, &report), "0 self-loops");
}

BACKEND_TEST(store_validation, passes_right_results_and_names_the_damage_in_others) {
    edge_list edges = edges_listed(3, true, ENTRIES, COUNT(ENTRIES));
    graph_coo *coo = edges_wrap(context, &edges);
    graph_csr *csr = edges_to_csr(context, &edges);
    check_assembly(context, coo);
    check_rearranging(context, csr);
    check_measures(context, csr);
    graph_csr_destroy(csr);
    graph_coo_destroy(coo);
    edges_free(&edges);
}
