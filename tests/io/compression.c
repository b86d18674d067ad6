#include "io/readings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(compression, .fini = scratch_remove);

static const char EDGES[] = "1 2\n2 3\n";
static const char MATRIX[] = "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n";
static const reading_case GOOD = {.entries = "1>2 2>3"};

Test(compression, is_known_by_its_bytes) {
    graph_context *context = open_context("cpu");
    static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd"};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        assert_reading(
            context,
            write_archive("g", "raw", filters[i], &(member){.name = "g", .text = EDGES}, 1), &GOOD);
    }
    assert_reading(context, write_text("plain.txt.gz", EDGES), &GOOD);
    close_context(context);
}

Test(compression, reads_every_member_of_a_gzip_file) {
    graph_context *context = open_context("cpu");
    size_t size = 0;
    const char *once = read_bytes(
        write_archive("g", "raw", "gzip", &(member){.name = "g", .text = EDGES}, 1), &size);
    char twice[512] = {0};
    cr_assert_lt(2 * size, sizeof twice);
    memcpy(twice, once, size);
    memcpy(twice + size, once, size);
    assert_reading(context, write_bytes("twice.gz", twice, sizeof twice),
                   &(reading_case){.entries = "1>2 2>3 1>2 2>3"});
    close_context(context);
}

Test(compression, finds_the_graph_in_an_archive) {
    graph_context *context = open_context("cpu");
    const member suitesparse[] = {{.name = "web/web_b.mtx", .text = "9 9\n"},
                                  {.name = "web/web.mtx", .text = MATRIX}};
    const member konect[] = {{.name = "web/meta.web", .text = "name: web\n"},
                             {.name = "web/out.web", .text = EDGES}};
    const member repository[] = {{.name = "readme.html", .text = "<html>"},
                                 {.name = "web.edges", .text = EDGES}};
    const member lone[] = {{.name = "._links.txt", .text = "x"},
                           {.name = "links.txt", .text = EDGES},
                           {.name = "README", .text = "Hello"}};
    const member unclear[] = {{.name = "a.txt", .text = EDGES}, {.name = "b.txt", .text = EDGES}};
    assert_reading(context, write_archive("1.tar.gz", "ustar", "gzip", suitesparse, 2), &GOOD);
    assert_reading(context, write_archive("2.tar.bz2", "gnutar", "bzip2", konect, 2), &GOOD);
    assert_reading(context, write_archive("web.zip", "zip", NULL, repository, 2), &GOOD);
    assert_reading(context, write_archive("3.tar.gz", "pax", "gzip", lone, 3), &GOOD);
    assert_reading(context, write_archive("4.tar", "ustar", NULL, unclear, 2),
                   &(reading_case){.words = "has 2 data files"});
    assert_reading(
        context,
        write_archive("5.tar", "ustar", NULL, &(member){.name = "g.txt", .text = "1 2\n3\n"}, 1),
        &(reading_case){.words = "5.tar(g.txt):2: "});
    close_context(context);
}

Test(compression, never_reads_a_cut_file_as_a_shorter_one) {
    graph_context *context = open_context("cpu");
    static const char *const packings[][2] = {
        {"raw", "gzip"}, {"ustar", "gzip"}, {"raw", "xz"}, {"raw", "bzip2"}, {"raw", "zstd"}};
    for (size_t i = 0; i < sizeof packings / sizeof *packings; i++) {
        size_t size = 0;
        const char *whole = read_bytes(write_archive("whole", packings[i][0], packings[i][1],
                                                     &(member){.name = "out.g", .text = EDGES}, 1),
                                       &size);
        for (size_t cut = 10; cut < size; cut++) {
            assert_reading(context, write_bytes("cut", whole, cut),
                           &(reading_case){.text = packings[i][1], .words = "cut"});
        }
    }
    close_context(context);
}

/* These end in a directory or in padding, so truncating them may leave the data whole. */
Test(compression, reads_a_cut_zip_or_tar_whole_or_not_at_all) {
    graph_context *context = open_context("cpu");
    static const char *const formats[] = {"zip", "ustar"};
    const member members[] = {{.name = "g/g_b.txt", .text = "9 9\n"},
                              {.name = "g/out.g", .text = EDGES}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const char *path = write_archive("cut", formats[i], NULL, members, 2);
        size_t size = 0;
        size_t refused = 0;
        read_bytes(path, &size);
        for (size_t cut = size - 1; cut >= 10; cut--) {
            graph_table *table = NULL;
            cr_assert_eq(truncate(path, (off_t)cut), 0);
            if (graph_table_read(context, path, NULL, &table) == GRAPH_OK) {
                assert_table(table, formats[i], &GOOD);
            }
            refused += !table;
            graph_table_destroy(table);
        }
        cr_assert_gt(refused, 0);
    }
    close_context(context);
}

Test(compression, checks_the_checksum_behind_an_archive_s_other_members) {
    enum {
        FILLER_BYTES = 1 << 20,
        TRAILER_BYTES = 8
    };
    graph_context *context = open_context("cpu");
    static char filler[FILLER_BYTES];
    memset(filler, 'x', sizeof filler - 1);
    const member members[] = {{.name = "g/g.mtx", .text = MATRIX},
                              {.name = "g/g_notes.txt", .text = filler}};
    size_t size = 0;
    char *bytes = read_bytes(write_archive("g.tar.gz", "ustar", "gzip", members, 2), &size);
    bytes[size - TRAILER_BYTES] ^= 1;
    assert_reading(context, write_bytes("g.tar.gz", bytes, size),
                   &(reading_case){.words = "corrupt"});
    close_context(context);
}

Test(compression, refuses_other_files_by_what_they_are) {
    graph_context *context = open_context("cpu");
    assert_reading(context, write_text("g.xlsx", EDGES), &(reading_case){.words = "as CSV"});
    assert_reading(context, write_bytes("g.txt", "1\0 \0002\0\n\0", 8),
                   &(reading_case){.words = "UTF-16"});
    assert_reading(context, scratch_path("absent"), &(reading_case){.words = "No such file"});
    assert_reading(context, scratch_path(""), &(reading_case){.words = "is a folder"});
    close_context(context);
}
