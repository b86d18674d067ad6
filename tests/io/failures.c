/* Fails each allocation in turn, in reading, describing, cleaning and writing. */
#include "io/files.h"

#include <string.h>

TestSuite(io_failures, .fini = scratch_remove);

static graph_status read_and_write(graph_context *context, const char *input, const char *initial,
                                   const char *output) {
    graph_table *table = NULL;
    graph_table *labels = NULL;
    graph_csr *graph = NULL;
    graph_status status = graph_table_read(context, input, NULL, &table);
    if (status == GRAPH_OK) {
        status = graph_labels_read(context, initial, table, &labels);
    }
    if (status == GRAPH_OK) {
        status = graph_table_to_graph(context, table, GRAPH_MERGE_MAX, &graph);
    }
    if (status == GRAPH_OK) {
        graph_array column = graph_table_labels(labels);
        status = graph_labels_write(context, output, table, &column, 1, NULL);
    }
    graph_csr_destroy(graph);
    graph_table_destroy(labels);
    graph_table_destroy(table);
    return status;
}

Test(io_failures, leak_nothing_and_leave_the_old_output) {
    static const char *const texts[] = {
        "source,target,weight\n\"a\"\"\",b,1.5\n",
        "5 900\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n",
        "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n1 2\n",
    };
    graph_context *context = open_context("cpu");
    const char *initial = write_text("initial", "3\n4\n");
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *input =
            write_archive("g.tar.gz", "ustar", "gzip", &(member){.name = "g", .text = texts[i]}, 1);
        const char *output = write_text("labels.tsv.gz", "old");
        for (int64_t nth = 1;; nth++) {
            ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
            graph_status status = read_and_write(context, input, initial, output);
            cr_assert_eq(graph_testing_live_allocations(context), 0);
            cr_assert_eq(scratch_count(), 3);
            if (status == GRAPH_OK) {
                cr_assert_gt(nth, 20);
                break;
            }
            ASSERT_FAILS(context, status, GRAPH_ERROR_MEMORY, "as a test asked");
            cr_assert_str_eq(read_bytes(output, NULL), "old");
        }
    }
    close_context(context);
}

static graph_status convert_twice(graph_context *context, const char *input, const char *output) {
    graph_clean_options options = {
        .size = sizeof options, .drop_loops = 1, .symmetrize = 1, .largest_component = 1};
    graph_description about = {.size = sizeof about};
    graph_table *tables[3] = {0};
    graph_status status = graph_table_read(context, input, NULL, &tables[0]);
    status = status ? status : graph_table_describe(context, tables[0], &about);
    status = status ? status : graph_table_clean(context, tables[0], &options, &tables[1]);
    status = status ? status : graph_table_write(context, output, tables[1], NULL);
    if (status != GRAPH_OK) {
        cr_assert_str_eq(read_bytes(output, NULL), "old");
        cr_assert_eq(scratch_count(), 2);
    } else if (!strstr(output, ".graphml")) {
        status = graph_table_read(context, output, NULL, &tables[2]);
    }
    for (int index = 0; index < 3; index++) {
        graph_table_destroy(tables[index]);
    }
    return status;
}

Test(io_failures, leak_nothing_in_any_format) {
    static const char *const names[] = {"x.mtx.zst", "x.csv", "x.graph", "x.npy",
                                        "x.npz",     "x.svm", "x.fvecs", "x.graphml"};
    graph_context *context = open_context("cpu");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        graph_status status = GRAPH_ERROR_MEMORY;
        for (int64_t nth = 1; status != GRAPH_OK; nth++) {
            const char *input = write_text("in.csv", "id,a,b,label\na,1,2,x\nb,3,0,y\n");
            ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
            status = convert_twice(context, input, write_text(names[i], "old"));
            cr_assert(status == GRAPH_ERROR_MEMORY || (status == GRAPH_OK && nth > 40), "%s: %s",
                      names[i], graph_context_error(context));
            cr_assert_eq(graph_testing_live_allocations(context), 0);
            scratch_remove();
        }
    }
    close_context(context);
}

static graph_status cut_and_write(graph_context *context, const char *input, const char *nodes,
                                  const char *listed, const char *output) {
    graph_table *tables[3] = {0};
    graph_network *network = NULL;
    int64_t vertex = 0;
    graph_status status = graph_table_read(context, input, NULL, &tables[0]);
    status = status ? status : graph_attributes_read(context, nodes, tables[0], NULL);
    status = status ? status : graph_table_find_id(context, tables[0], "2.0", &vertex);
    status = status ? status : graph_table_to_network(context, tables[0], NULL, &network);
    status = status ? status : graph_vertices_read(context, listed, tables[0], NULL, &tables[1]);
    graph_array vertices = graph_table_row_indices(tables[1]);
    graph_array weights = graph_table_values(tables[1]);
    status = status ? status : graph_table_subgraph(context, tables[0], &vertices, 0, &tables[2]);
    status = status ? status : graph_results_write(context, output, tables[2], &weights, 1, NULL);
    graph_network_destroy(network);
    for (int index = 0; index < 3; index++) {
        graph_table_destroy(tables[index]);
    }
    return status;
}

Test(io_failures, leak_nothing_between_files_and_networks) {
    graph_context *context = open_context("cpu");
    const char *input = write_text(
        "in.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 4\n3 2\n1 2\n1 2\n2 3\n");
    const char *listed = write_text("listed.csv", "id,weight\n1.0,0.5\n2,3\n");
    const char *nodes = write_text("nodes.csv", "id,name\n1,\"a\"\"\n\"\n2,'=b\n3,c\n");
    const char *output = write_text("out.tsv", "old");
    graph_status status = GRAPH_ERROR_MEMORY;
    for (int64_t nth = 1; status != GRAPH_OK; nth++) {
        cr_assert_str_eq(read_bytes(output, NULL), "old");
        ASSERT_OK(context, graph_testing_set(context, "fail_allocation", nth));
        status = cut_and_write(context, input, nodes, listed, output);
        cr_assert(status == GRAPH_ERROR_MEMORY || (status == GRAPH_OK && nth > 40), "%s",
                  graph_context_error(context));
        cr_assert_eq(graph_testing_live_allocations(context), 0);
    }
    cr_assert_str_eq(read_bytes(output, NULL),
                     "vertex\tvalue\tname\n1\t0.5\t\"a\"\"\n\"\n2\t3\t'=b\n");
    close_context(context);
}
