/* However a 10x experiment is given, the pipeline clusters its cells by their normalised genes. */
#include "cli/process.h"

#include <stdio.h>
#include <string.h>

TestSuite(cli_cells, .fini = scratch_remove);

enum {
    CELLS = 40,
    GENES = 6
};

/* Even cells express the first three genes and odd cells the others, at depths that differ a
 * hundredfold. The antibody is far larger than any gene, and splits the cells another way. */
static void write_experiment(void) {
    static char matrix[16384];
    char barcodes[1024] = "";
    int length = sprintf(matrix, "%%%%MatrixMarket matrix coordinate integer general\n%d %d %d\n",
                         GENES + 1, CELLS, (GENES + 1) * CELLS);
    for (int cell = 0; cell < CELLS; cell++) {
        sprintf(barcodes + strlen(barcodes), "cell%d\n", cell);
        for (int gene = 0; gene < GENES; gene++) {
            int level = (gene < 3) == (cell % 2 == 0) ? 50 : 1;
            length += sprintf(matrix + length, "%d %d %d\n", gene + 1, cell + 1,
                              (level + (cell * 7 + gene * 3) % 5) * (cell % 4 < 2 ? 1 : 100));
        }
        length += sprintf(matrix + length, "%d %d %d\n", GENES + 1, cell + 1,
                          cell < CELLS / 2 ? 9000000 : 1);
    }
    write_text("matrix.mtx", matrix);
    write_text("barcodes.tsv", barcodes);
    write_text("features.tsv", "G1\tA\tGene Expression\nG2\tB\tGene Expression\n"
                               "G3\tC\tGene Expression\nG4\tD\tGene Expression\n"
                               "G5\tE\tGene Expression\nG6\tF\tGene Expression\n"
                               "CD3\tCD3\tAntibody Capture\n");
}

static void assert_two_types(outcome result) {
    cr_assert_eq(summary_number(result, "rows"), CELLS);
    cr_assert_eq(summary_number(result, "cols"), GENES);
    cr_assert_not_null(strstr(result.out, "\"counts\""), "%s", result.out);
    const char *found = read_bytes(scratch_path("out/communities.tsv"), NULL);
    for (int cell = 0; cell < CELLS; cell++) {
        char line[32];
        snprintf(line, sizeof line, "\ncell%d\t%d\n", cell, cell % 2);
        cr_assert_not_null(strstr(found, line), "%s", found);
    }
}

#define PIPELINE(...) GRAPHTOOL("pipeline", __VA_ARGS__, "-o", scratch_path("out"), "--json")

/* Each cell is joined to as many others as its type has, so each type is a clique. */
#define CLUSTER(...) PIPELINE(__VA_ARGS__, "-k19", "--graph", "connectivity")

Test(cli_cells, the_folder_its_matrix_and_a_copy_as_npz_give_the_same_types) {
    write_experiment();
    assert_two_types(CLUSTER(scratch_path("")));
    assert_two_types(CLUSTER(scratch_path("matrix.mtx")));
    assert_two_types(CLUSTER(scratch_path("matrix.mtx"), "--transpose"));
    assert_outcome(GRAPHTOOL("convert", scratch_path(""), scratch_path("cells.npz")), 0, "");
    assert_two_types(CLUSTER(scratch_path("cells.npz")));
}

Test(cli_cells, options_override_each_choice) {
    write_experiment();
    outcome result = PIPELINE(scratch_path("matrix.mtx"), "--from", "mtx", "--prepare", "none");
    cr_assert_eq(summary_number(result, "rows"), GENES + 1);
    cr_assert_not_null(strstr(result.out, "\"none\""), "%s", result.out);
    result = PIPELINE(scratch_path(""), "--feature-types", "all");
    cr_assert_eq(summary_number(result, "cols"), GENES + 1);
}
