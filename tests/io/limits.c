/* The limits that docs/formats.md states. */
#include "io/readings.h"

#include <stdio.h>
#include <string.h>

TestSuite(limits, .fini = scratch_remove);

enum {
    BLOCK_BYTES = 1 << 17
};

/* A zstd frame of `start` and then a run of one byte, in which each block takes 4 bytes. */
static const char *write_run(const char *start, char byte, int64_t bytes) {
    FILE *file = fopen(scratch_path("run.zst"), "w");
    uint32_t raw = (uint32_t)strlen(start) << 3;
    fwrite("\x28\xB5\x2F\xFD\x00\x38", 1, 6, file);
    fwrite(&raw, 1, 3, file);
    fputs(start, file);
    for (; bytes > 0; bytes -= BLOCK_BYTES) {
        uint32_t repeated = BLOCK_BYTES << 3 | 2 | (bytes <= BLOCK_BYTES);
        fwrite(&repeated, 1, 3, file);
        fputc(byte, file);
    }
    cr_assert_eq(fclose(file), 0);
    return scratch_path("run.zst");
}

Test(limits, a_line_has_one) {
    graph_context *context = open_context("cpu");
    assert_reading(context, write_run("1 2\n", ' ', 1 << 20), &(reading_case){.entries = "1>2"});
    assert_reading(context, write_run("1 2\n", ' ', 257 << 20),
                   &(reading_case){.words = ":2: the line is longer than 256 MiB"});
    close_context(context);
}

Test(limits, expansion_has_one) {
    graph_context *context = open_context("cpu");
    /* The run lies after the archive's end, where it is read only for the checksum. */
    size_t size = 0;
    const char *run = read_bytes(write_run("", 0, (int64_t)4 << 30), &size);
    const member graph = {.name = "out.g", .text = "1 2\n"};
    const char *path = write_archive("g.tar.zst", "ustar", "zstd", &graph, 1);
    FILE *file = fopen(path, "a");
    cr_assert(fwrite(run, 1, size, file) == size && fclose(file) == 0);
    assert_reading(context, path, &(reading_case){.words = "expands more than 10000 times"});
    close_context(context);
}

Test(limits, layers_have_one) {
    graph_context *context = open_context("cpu");
    member inner = {.name = "g", .text = "1 2\n"};
    for (int layers = 1; layers <= 4; layers++) {
        const char *path = write_archive("g.gz", "raw", "gzip", &inner, 1);
        assert_reading(context, path,
                       layers <= 3 ? &(reading_case){.entries = "1>2"}
                                   : &(reading_case){.words = "packed more than 3 times"});
        inner.text = read_bytes(path, &inner.size);
    }
    close_context(context);
}

Test(limits, formats_that_cannot_be_read_are_named_with_a_way_out) {
    static const char *const cases[][3] = {
        {"x.parquet", "", "pandas.read_parquet"},
        {"x.csv", "PAR1\x15", "this is Parquet"},
        {"x.XLSX", "", "save the sheet as CSV"},
        {"x.gexf", "", "GEXF, which cannot be read; export it as GraphML"},
        {"x.graphml", "<?xml version='1.0'?>\n<gexf/>", "this is GEXF"},
        {"x.xml", "<?xml version='1.0'?>\n<osm/>", "this is XML, with the root <osm>"},
        {"x.graphml", "<!DOCTYPE html>\n<html lang=en>", "this is a web page"},
        {"x.txt", "strict digraph {\na -> b;\n}\n", "this is Graphviz's DOT"},
        {"x.txt", "{\r\n  \"nodes\": []\r\n}", "this is JSON"},
        {"x.txt", "DL N=2\nformat = edgelist1\ndata:\n1 2\n", "this is UCINET's DL"},
        {"x.csv", "nodedef>name VARCHAR\na\n", "this is GDF"},
        {"x.bin", "\xBA\x16\x4F\x2F\x0C", "this is a fastText model"},
        {"x.model", "\x80\x04\x95", "this is a Python pickle"},
    };
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_reading(context, write_text(cases[i][0], cases[i][1]),
                       &(reading_case){.words = cases[i][2]});
    }
    const member sheet = {.name = "[Content_Types].xml", .text = "<Types/>"};
    assert_reading(context, write_archive("x.csv", "zip", NULL, &sheet, 1),
                   &(reading_case){.words = "such as xlsx"});
    close_context(context);
}
