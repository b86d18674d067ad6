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

/* Three empty droplets, with one count of each gene, come before each cell. */
static void write_raw_experiment(void) {
    static char matrix[16384];
    char barcodes[2048] = "";
    int length = sprintf(matrix, "%%%%MatrixMarket matrix coordinate integer general\n%d %d %d\n",
                         GENES, 4 * CELLS, 4 * CELLS * GENES);
    for (int row = 0; row < 4 * CELLS; row++) {
        int cell = row / 4;
        bool is_cell = row % 4 == 3;
        sprintf(barcodes + strlen(barcodes), is_cell ? "cell%d\n" : "empty%d\n",
                is_cell ? cell : row);
        for (int gene = 0; gene < GENES; gene++) {
            int level = ((gene < 3) == (cell % 2 == 0) ? 50 : 1) + (cell * 7 + gene * 3) % 5;
            length +=
                sprintf(matrix + length, "%d %d %d\n", gene + 1, row + 1, is_cell ? level : 1);
        }
    }
    write_text("matrix.mtx", matrix);
    write_text("barcodes.tsv", barcodes);
    write_text("genes.tsv", "G1\tmt-A\nG2\tMT-B\nG3\tMT-C\nG4\tMTD\nG5\tE\nG6\tF\n");
}

static bool output_has(const char *file, const char *text) {
    return strstr(read_bytes(scratch_path(file), NULL), text) != NULL;
}

Test(cli_cells, empty_droplets_are_dropped_unless_they_are_asked_for) {
    write_raw_experiment();
    outcome result = CLUSTER(scratch_path(""), "--validate");
    cr_assert_eq(summary_number(result, "cells"), CELLS);
    cr_assert_eq(summary_number(result, "empty_droplets"), 3 * CELLS);
    cr_assert(output_has("out/communities.tsv", "community\ncell0\t0\ncell1\t1\ncell2\t0\n"));
    cr_assert(output_has("out/cells.tsv", "status\nempty0\t6\t6\t0.5\tempty_droplet\n"));
    cr_assert(output_has("out/report.html", "40 of the 160 barcodes were kept"));
    cr_assert_not(output_has("out/layout.tsv", "empty"));
    write_text("start.tsv", read_bytes(scratch_path("out/communities.tsv"), NULL));
    result = PIPELINE(scratch_path(""), "--initial", scratch_path("start.tsv"));
    cr_assert_eq(summary_number(result, "vertices"), CELLS);
    result = PIPELINE(scratch_path(""), "--empty-droplets", "keep");
    cr_assert_eq(summary_number(result, "vertices"), 4 * CELLS);
}

Test(cli_cells, a_limit_drops_cells_and_says_why) {
    write_raw_experiment();
    outcome result = PIPELINE(scratch_path(""), "--max-mito-share", "0.5");
    cr_assert_eq(summary_number(result, "outside_limits"), CELLS / 2.0);
    cr_assert(output_has("out/cells.tsv", "\thigh_mito\nempty4\t"));
    cr_assert(output_has("out/communities.tsv", "community\ncell1\t"));
    assert_outcome(
        GRAPHTOOL("pipeline", scratch_path(""), "--min-genes", "200", "-o", scratch_path("none")),
        1, "no cell is within the limits");
}

Test(cli_cells, the_json_of_an_h5ad_has_the_details_of_a_folder) {
    write_experiment();
    outcome result =
        GRAPHTOOL("pipeline", scratch_path(""), "-o", scratch_path("out.h5ad"), "--json");
    static const char *const parts[] = {"\"explained_variance\"",
                                        "\"explained_variance_ratio\"",
                                        "\"variable_column_names\"",
                                        "\"G6\"",
                                        "\"step_seconds\"",
                                        "\"command\"",
                                        "\"version\""};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        cr_assert_not_null(strstr(result.out, parts[i]), "%s%s", result.out, result.err);
    }
}
