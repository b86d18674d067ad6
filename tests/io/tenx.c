#include "io/readings.h"

TestSuite(tenx, .fini = scratch_remove);

static const member FILES[] = {
    {.name = "GSM1_barcodes.tsv", .text = "AAC-1\nAAG-1\n"},
    {.name = "GSM1_genes.tsv", .text = "ENSG1\tTP53\nENSG2\tMDM2\nENSG3\tMDM2\n"},
    {.name = "GSM1_matrix.mtx",
     .text = "%%MatrixMarket matrix coordinate integer general\n3 2 2\n3 1 7\n1 2 9\n"},
};

static const reading_case CELLS_BY_GENES = {.entries = "AAC-1>ENSG3=7 AAG-1>ENSG1=9"};

Test(tenx, a_folder_is_cells_by_genes) {
    graph_context *context = open_context("cpu");
    write_text(FILES[2].name, FILES[2].text);
    assert_reading(context, scratch_path(""), &(reading_case){.words = "like barcodes.tsv"});
    write_text(FILES[1].name, FILES[1].text);
    write_text(FILES[0].name, "AAC-1\n");
    assert_reading(context, scratch_path(""), &(reading_case){.words = "1 names for the 2 rows"});
    write_archive("GSM1_barcodes.tsv", "raw", "gzip", &FILES[0], 1);
    assert_reading(context, scratch_path(""), &CELLS_BY_GENES);
    close_context(context);
}

static void assert_column(graph_context *context, const graph_read_options *options, int64_t col,
                          const char *id, const char *symbol) {
    graph_table *table = NULL;
    char text[16];
    ASSERT_OK(context, graph_table_read(context, scratch_path(""), options, &table));
    graph_table_col_id(table, col, text, sizeof text);
    cr_assert_str_eq(text, id);
    graph_table_col_symbol(table, col, text, sizeof text);
    cr_assert_str_eq(text, symbol);
    graph_table_destroy(table);
}

Test(tenx, a_gene_goes_by_its_symbol_unless_it_has_none_or_is_renamed) {
    graph_context *context = open_context("cpu");
    write_text(FILES[0].name, FILES[0].text);
    write_text(FILES[1].name, "ENSG1\nENSG2\tMDM2\tGene Expression\nENSG3\tMDM2\n");
    write_text(FILES[2].name, FILES[2].text);
    assert_column(context, NULL, 0, "ENSG1", "ENSG1");
    assert_column(context, NULL, 1, "ENSG2", "MDM2");
    assert_column(context, NULL, 2, "ENSG3", "MDM2");
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.column_ids = write_text("names.txt", "a\tx\nb\ty\nc\tz\n");
    assert_column(context, &options, 2, "c", "c");
    close_context(context);
}

Test(tenx, an_archive_reads_as_its_folder) {
    graph_context *context = open_context("cpu");
    assert_reading(context, write_archive("x.tar.gz", "ustar", "gzip", FILES, 3), &CELLS_BY_GENES);
    close_context(context);
}

static void assert_types(graph_context *context, const char *features, const char *types,
                         reading_case expected) {
    write_text(FILES[0].name, FILES[0].text);
    write_text("GSM1_features.tsv", features);
    write_text(FILES[2].name, FILES[2].text);
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.feature_types = types;
    graph_table *table = NULL;
    graph_status status = graph_table_read(context, scratch_path(""), &options, &table);
    if (expected.entries) {
        ASSERT_OK(context, status);
        assert_table(table, features, &expected);
    } else {
        ASSERT_FAILS(context, status, GRAPH_ERROR_DATA, expected.words);
    }
    graph_table_destroy(table);
}

Test(tenx, only_gene_expression_is_read_unless_other_types_are_chosen) {
    graph_context *context = open_context("cpu");
    const char *mixed = "CD3\tCD3\tAntibody Capture\nP\tP\tPeaks\nG\tTP53\tGene Expression\n";
    assert_types(context, mixed, NULL,
                 (reading_case){.entries = "AAC-1>G=7", .words = "'Antibody Capture', 'Peaks'"});
    assert_column(context, NULL, 0, "G", "TP53");
    assert_types(context, mixed, "antibody capture", (reading_case){.entries = "AAG-1>CD3=9"});
    const reading_case both = {.entries = "AAC-1>G=7 AAG-1>CD3=9"};
    assert_types(context, mixed, "Gene Expression, Antibody Capture", both);
    assert_types(context, mixed, "all", both);
    assert_types(context, mixed, "Custom", (reading_case){.words = "of the type 'Custom'"});
    close_context(context);
}

Test(tenx, without_genes_one_type_is_read_and_several_must_be_chosen_from) {
    graph_context *context = open_context("cpu");
    assert_types(context, "a\ta\tPeaks\nb\tb\tPeaks\nc\tc\tPeaks\n", NULL,
                 (reading_case){.entries = "AAC-1>c=7 AAG-1>a=9"});
    assert_types(context, "a\ta\tPeaks\nb\tb\tPeaks\nc\tc\tAntibody Capture\n", NULL,
                 (reading_case){.words = "choose with --feature-types"});
    close_context(context);
}

Test(tenx, a_matrix_may_be_read_with_the_files_of_its_own_sample) {
    graph_context *context = open_context("cpu");
    const char *matrix = write_text(FILES[2].name, FILES[2].text);
    write_text(FILES[1].name, FILES[1].text);
    write_text("GSM2_barcodes.tsv", "other\n");
    cr_assert_not(graph_tenx_is_matrix(matrix));
    write_archive("GSM1_barcodes.tsv.gz", "raw", "gzip", &FILES[0], 1);
    cr_assert(graph_tenx_is_matrix(matrix));
    reading_case expected = CELLS_BY_GENES;
    expected.format = "10x";
    assert_reading(context, matrix, &expected);
    close_context(context);
}
