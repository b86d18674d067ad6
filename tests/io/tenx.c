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

Test(tenx, an_atac_folder_names_its_peaks_by_their_places) {
    const member files[] = {FILES[0],
                            {.name = "GSM1_peaks.bed",
                             .text = "# id=x\nchr1\t10\t20\nchr1\t30\t45\tname\r\nchrX\t5\t6\n"},
                            FILES[2]};
    const reading_case peaks = {.entries = "AAC-1>chrX:5-6=7 AAG-1>chr1:10-20=9"};
    graph_context *context = open_context("cpu");
    assert_reading(context, write_archive("x.tar", "ustar", NULL, files, 3), &peaks);
    for (int at = 0; at < 3; at++) {
        write_text(files[at].name, files[at].text);
    }
    assert_reading(context, scratch_path(""), &peaks);
    write_text(files[1].name, "chr1\t10\t20\nchr1\t30\n");
    assert_reading(context, scratch_path(""), &(reading_case){.words = ":2: this is not a peak"});
    close_context(context);
}

Test(tenx, starsolo_s_other_matrices_share_its_names) {
    graph_context *context = open_context("cpu");
    reading_case named = CELLS_BY_GENES;
    named.format = "10x";
    write_text("barcodes.tsv", FILES[0].text);
    write_text("features.tsv", FILES[1].text);
    write_text("spliced.mtx", "%%MatrixMarket matrix coordinate integer general\n3 2 0\n");
    assert_reading(context, write_text("unspliced.mtx", FILES[2].text), &named);
    assert_reading(context, scratch_path(""), &(reading_case){.words = "with 2 matrices"});
    write_text("matrix.mtx", FILES[2].text);
    assert_reading(context, scratch_path(""), &CELLS_BY_GENES);
    close_context(context);
}

Test(tenx, kallisto_stores_cells_by_genes_and_its_symbols_apart) {
    static const char matrix[] =
        "%%MatrixMarket matrix coordinate real general\n%\n%\n2 3 2\n1 3 7\n2 1 9\n";
    graph_context *context = open_context("cpu");
    write_text("cells_x_genes.mtx", matrix);
    write_text("cells_x_genes.barcodes.txt", FILES[0].text);
    write_text("cells_x_genes.genes.txt", "ENSG1\nENSG2\nENSG3\n");
    assert_reading(context, scratch_path(""), &CELLS_BY_GENES);
    write_text("cells_x_genes.genes.names.txt", "\nMDM2\n\n");
    assert_column(context, NULL, 0, "ENSG1", "ENSG1");
    assert_column(context, NULL, 1, "ENSG2", "MDM2");
    assert_column(context, NULL, 2, "ENSG3", "ENSG3");
    write_text("cells_x_genes.genes.names.txt", "TP53\nMDM2\n");
    assert_reading(context, scratch_path(""), &(reading_case){.words = "fit the 3 columns"});
    write_text("cells_x_genes.genes.names.txt", "TP53\nMDM2\nMDM2");
    reading_case named = CELLS_BY_GENES;
    named.format = "10x";
    assert_reading(context, write_text("cells_x_genes.nascent.mtx", matrix), &named);
    assert_reading(context, scratch_path(""), &(reading_case){.words = "with 2 matrices"});
    close_context(context);
}
