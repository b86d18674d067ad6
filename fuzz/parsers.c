/* A libFuzzer entry point for each parser; the linker makes one of them a program's. The input is a
 * whole file, and its hash picks the options, so that any real file is a seed. */
#include "table_checks.h"

#include <graph/testing.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

typedef void fuzz_step(graph_context *context, const char *path, const char *format,
                       unsigned choice);

static void read_with(graph_context *context, const char *path, const graph_read_options *options,
                      unsigned choice) {
    graph_table *table = NULL;
    graph_status status = graph_table_read(context, path, options, &table);
    if (status == GRAPH_OK) {
        check_table(context, table, choice);
    } else {
        check_refusal(context, status);
    }
    graph_table_destroy(table);
}

static void read_matrix(graph_context *context, const char *path, const char *format,
                        unsigned choice) {
    static const char *const weights[] = {NULL, NULL, NULL, NULL, "count", "none", "abs", "3"};
    static const char *const columns[] = {NULL, NULL, NULL, NULL, NULL, "none", "last", "1"};
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.format = format;
    options.weights = weights[choice >> 16 & 7];
    options.label_column = format ? columns[choice >> 19 & 7] : NULL;
    options.id_column = format ? columns[choice >> 22 & 7] : NULL;
    options.header = choice >> 25 & 1 ? GRAPH_HEADER_AUTO : (choice >> 26 & 3) % 3;
    options.expect = (choice >> 28) % 3;
    read_with(context, path, &options, choice);
}

static void read_hdf5(graph_context *context, const char *path, const char *format,
                      unsigned choice) {
    static const char *const layers[] = {NULL, NULL,  NULL,    NULL,
                                         NULL, "raw", "dense", "obsp/distances"};
    (void)format;
    graph_read_options options = {.size = sizeof options,
                                  .format = "h5ad",
                                  .layer = layers[choice >> 16 & 7],
                                  .genome = choice >> 19 & 7 ? NULL : "hg19",
                                  .label_column = choice >> 22 & 7 ? NULL : "1"};
    read_with(context, path, &options, choice);
}

/* The input is each list of names in turn, beside a matrix of three cells and three features. */
static void read_count_folder(graph_context *context, const char *path, const char *format,
                              unsigned choice) {
    static const char matrix[] = "%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n";
    static const char *const layouts[][4] = {
        {"matrix.mtx", "barcodes.tsv", "features.tsv"},
        {"matrix.mtx", "barcodes.tsv", "peaks.bed"},
        {"x.mtx", "x.barcodes.txt", "x.genes.txt", "x.genes.names.txt"}};
    (void)format;
    const char *const *names = layouts[(choice >> 16) % 3];
    char folder[] = "counts-XXXXXX";
    char links[4][64];
    require(mkdtemp(folder), context, "a folder is made");
    int count = names[3] ? 4 : 3;
    for (int at = 0; at < count; at++) {
        snprintf(links[at], sizeof *links, "%s/%s", folder, names[at]);
        require(symlink(at > 0 ? path : memory_file(1, matrix, sizeof matrix - 1), links[at]) == 0,
                context, "a link is made");
    }
    read_with(context, folder, NULL, choice);
    for (int at = 0; at < count; at++) {
        unlink(links[at]);
    }
    rmdir(folder);
}

static const char TRIANGLE[] = "1 2\n2 a\na 1\n";

static graph_table *read_triangle(graph_context *context) {
    graph_table *graph = NULL;
    require(graph_table_read(context, memory_file(1, TRIANGLE, sizeof TRIANGLE - 1), NULL,
                             &graph) == GRAPH_OK,
            context, "the triangle is read");
    return graph;
}

static void read_ids(graph_context *context, const char *path, const char *format,
                     unsigned choice) {
    graph_read_options options;
    graph_read_options_init(&options, sizeof options);
    options.format = format;
    *(choice >> 16 & 1 ? &options.ids : &options.column_ids) = path;
    read_with(context, memory_file(1, TRIANGLE, sizeof TRIANGLE - 1), &options, choice);
}

static void read_labels(graph_context *context, const char *path, const char *format,
                        unsigned choice) {
    (void)format;
    (void)choice;
    graph_table *graph = read_triangle(context);
    graph_table *labels = NULL;
    graph_status status = graph_labels_read(context, path, graph, &labels);
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    }
    const int32_t *classes = graph_table_labels(labels).data;
    for (int64_t row = 0; labels && row < graph_table_rows(graph); row++) {
        char name[16];
        require(graph_table_class_name(labels, classes[row], name, sizeof name) >= 0, context,
                "each vertex has a class");
    }
    graph_table_destroy(labels);
    graph_table_destroy(graph);
}

static void read_vertices(graph_context *context, const char *path, const char *format,
                          unsigned choice) {
    static const char *const columns[] = {NULL, NULL, NULL, NULL, NULL, "none", "last", "1"};
    (void)format;
    graph_vertices_options options = {.size = sizeof options,
                                      .id_column = columns[choice >> 16 & 7],
                                      .weights = columns[choice >> 19 & 7]};
    graph_table *graph = read_triangle(context);
    graph_table *list = NULL;
    graph_status status = graph_vertices_read(context, path, graph, &options, &list);
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    }
    const int32_t *vertices = graph_table_row_indices(list).data;
    for (int64_t at = 0; at < graph_table_entries(list); at++) {
        require(vertices[at] >= 0 && vertices[at] < graph_table_rows(graph), context,
                "each id is a vertex");
    }
    graph_table_destroy(list);
    graph_table_destroy(graph);
}

/* A header may declare many more vertices, which have no values. */
static const int64_t CHECKED_ROWS = 1000;

static void check_attributes(graph_context *context, const graph_table *graph) {
    for (int32_t index = 0; index < graph_attributes_count(graph); index++) {
        bool is_text = graph_attributes_type(graph, index) == GRAPH_ATTRIBUTE_TEXT;
        for (int64_t row = 0; row < graph_table_rows(graph) && row < CHECKED_ROWS && !is_text;
             row++) {
            char text[1 << 14] = "0";
            char *end = NULL;
            graph_attributes_value(graph, index, row, text, sizeof text);
            require(isfinite(strtod(text, &end)) && end > text && !*end, context,
                    "a number reads as one");
        }
    }
    graph_table *labels = NULL;
    graph_status status = graph_attributes_labels(context, graph, "last", "none", &labels);
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    }
    graph_table_destroy(labels);
}

static void read_attributes(graph_context *context, const char *path, const char *format,
                            unsigned choice) {
    static const char *const columns[] = {NULL, NULL, NULL, NULL, NULL, "none", "last", "1"};
    (void)format;
    graph_attributes_options options = {.size = sizeof options,
                                        .id_column = columns[choice >> 16 & 7],
                                        .name_column = columns[choice >> 19 & 7]};
    graph_table *graph = read_triangle(context);
    graph_status status = graph_attributes_read(context, path, graph, &options);
    if (status == GRAPH_OK) {
        check_attributes(context, graph);
        graph_graphml_options writing = {.size = sizeof writing, .direction = GRAPH_DIRECTED};
        require(graph_graphml_write(context, "/dev/null", graph, &writing) == GRAPH_OK, context,
                "any attributes can be written");
    } else {
        check_refusal(context, status);
    }
    graph_table_destroy(graph);
}

/* For the formats whose files have attributes of their own. */
static void read_graph(graph_context *context, const char *path, const char *format,
                       unsigned choice) {
    static const char *const weights[] = {NULL, NULL, NULL, NULL, "count", "none", "abs", "3"};
    graph_read_options options = {.size = sizeof options,
                                  .format = format,
                                  .weights = weights[choice >> 16 & 7],
                                  .prefer_lengths = choice >> 19 & 1,
                                  .expect = (choice >> 28) % 3};
    graph_table *graph = NULL;
    graph_status status = graph_table_read(context, path, &options, &graph);
    if (status == GRAPH_OK) {
        check_table(context, graph, choice);
        check_attributes(context, graph);
    } else {
        check_refusal(context, status);
    }
    graph_table_destroy(graph);
}

static void match_records(graph_context *context, const graph_records *records,
                          const char *tokens) {
    graph_matches_options options;
    graph_matches_options_init(&options, sizeof options);
    options.tokens = tokens;
    options.top = 1;
    graph_matches *matches = NULL;
    require(graph_context_set_device(context, "cpu") == GRAPH_OK, context, "the CPU is chosen");
    graph_status status = graph_matches_find(context, records, NULL, &options, &matches);
    if (status == GRAPH_OK) {
        require(graph_matches_write(context, "/dev/null", matches) == GRAPH_OK &&
                    graph_matches_write_groups(context, "/dev/null", matches) == GRAPH_OK,
                context, "any texts can be written");
    } else {
        check_refusal(context, status);
    }
    graph_matches_destroy(matches);
}

static void read_records(graph_context *context, const char *path, const char *format,
                         unsigned choice) {
    static const char *const columns[] = {"name", "name", "last", "1"};
    static const char *const ids[] = {NULL, NULL, "none", "1"};
    static const char *const tokens[] = {"word", "char:1", "char:3", "char:64"};
    (void)format;
    graph_records_options options = {
        .size = sizeof options, .id_column = ids[choice >> 16 & 3], .header = (choice >> 22) % 3};
    graph_records *records = NULL;
    graph_status status =
        graph_records_read(context, path, columns[choice >> 18 & 3], &options, &records);
    if (status == GRAPH_OK) {
        match_records(context, records, tokens[choice >> 20 & 3]);
    } else {
        check_refusal(context, status);
    }
    graph_records_destroy(records);
}

static void read_model(graph_context *context, const char *path, const char *format,
                       unsigned choice) {
    (void)format;
    (void)choice;
    graph_pca *model = NULL;
    require(graph_context_set_device(context, "cpu") == GRAPH_OK, context, "the CPU is chosen");
    graph_status status = graph_pca_read(context, path, &model);
    if (status != GRAPH_OK) {
        check_refusal(context, status);
    }
    graph_pca_destroy(model);
}

static int run(const uint8_t *bytes, size_t size, fuzz_step *step, const char *format) {
    graph_context *context = NULL;
    require(graph_context_create(&context) == GRAPH_OK &&
                graph_context_set_threads(context, 1) == GRAPH_OK,
            context, "a context is made");
    step(context, memory_file(0, bytes, size), format, (unsigned)crc32_z(0, bytes, size));
    require(graph_testing_live_allocations(context) == 0, context, "all memory is freed");
    graph_context_destroy(context);
    return 0;
}

#define FUZZ_TARGET(name, step, format)                                                            \
    int fuzz_##name(const uint8_t *bytes, size_t size);                                            \
    int fuzz_##name(const uint8_t *bytes, size_t size) {                                           \
        return run(bytes, size, step, format);                                                     \
    }

/* Telling formats apart, compression, archives, and 10x data in an archive. */
FUZZ_TARGET(any, read_matrix, NULL)
FUZZ_TARGET(attributes, read_attributes, NULL)
FUZZ_TARGET(edges, read_matrix, "edges")
FUZZ_TARGET(fvecs, read_matrix, "fvecs")
FUZZ_TARGET(hdf5, read_hdf5, NULL)
FUZZ_TARGET(ids, read_ids, "edges")
FUZZ_TARGET(labels, read_labels, NULL)
FUZZ_TARGET(metis, read_matrix, "metis")
FUZZ_TARGET(model, read_model, NULL)
FUZZ_TARGET(mtx, read_matrix, "mtx")
FUZZ_TARGET(npy, read_matrix, "npy")
FUZZ_TARGET(npz, read_matrix, "npz")
FUZZ_TARGET(records, read_records, NULL)
FUZZ_TARGET(svmlight, read_matrix, "svmlight")
FUZZ_TARGET(table, read_matrix, "table")
FUZZ_TARGET(vertices, read_vertices, NULL)
FUZZ_TARGET(word2vec, read_matrix, "word2vec")

FUZZ_TARGET(adjlist, read_graph, "adjlist")
FUZZ_TARGET(counts, read_count_folder, NULL)
FUZZ_TARGET(dimacs, read_graph, "dimacs")
FUZZ_TARGET(gml, read_graph, "gml")
FUZZ_TARGET(graphml, read_graph, "graphml")
FUZZ_TARGET(pajek, read_graph, "pajek")
