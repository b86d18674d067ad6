#include "io/files.h"
#include "support/arrays.h"

TestSuite(feature_weights_cpu, .fini = scratch_remove);
TestSuite(feature_weights_cuda, .fini = scratch_remove);

static graph_status arrange(graph_context *context, const char *text, double *weights) {
    graph_read_options options = {.size = sizeof options, .expect = GRAPH_EXPECT_FEATURES};
    graph_table *like = NULL;
    graph_table *table = NULL;
    ASSERT_OK(context, graph_columns_create(context, "X", "age\0height\0mass", NULL, 3, &like));
    ASSERT_OK(context, graph_table_read(context, write_text("w.csv", text), &options, &table));
    graph_status status = graph_feature_weights_arrange(context, like, table, weights);
    graph_table_destroy(table);
    graph_table_destroy(like);
    return status;
}

BACKEND_TEST(feature_weights, follow_their_names_or_else_their_order) {
    const char *const texts[] = {"mass,age,height\n0.5,4,2\n", "mass,0.5\nage,4\nheight,2\n",
                                 "4\n2\n0.5\n"};
    for (int at = 0; at < COUNT(texts); at++) {
        double weights[3] = {0};
        ASSERT_OK(context, arrange(context, texts[at], weights));
        assert_numbers(context, texts[at], HOST_VECTOR(weights, GRAPH_FLOAT64), NUMBERS(4, 2, 0.5));
    }
}

BACKEND_TEST(feature_weights, need_one_for_each_column) {
    double weights[3];
    ASSERT_FAILS(context, arrange(context, "4\n2.5\n", weights), GRAPH_ERROR_ARGUMENT, "2 x 1");
    ASSERT_FAILS(context, arrange(context, "mass,age\n0.5,4\n", weights), GRAPH_ERROR_DATA,
                 "height");
}
