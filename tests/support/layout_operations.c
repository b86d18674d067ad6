/* The layout, in few epochs. Its variant is the number of dimensions. */
#include "support/arrays.h"
#include "support/operations.h"

static graph_status lay_out(graph_context *context, const operands *given, int dimensions,
                            outcome *made) {
    graph_layout_options options;
    graph_layout_options_init(&options, sizeof options);
    options.epochs = 5;
    options.seed = (uint64_t)dimensions;
    made->rows = given->edges->rows * dimensions;
    made->counts = host_new(made->rows, sizeof *made->counts);
    made->weights = host_new(made->rows, sizeof *made->weights);
    graph_array positions = graph_array_matrix(made->weights, given->edges->rows, dimensions,
                                               GRAPH_FLOAT64, GRAPH_HOST);
    return graph_layout(context, given->csr, &options, &positions);
}

const operation LAYOUT_OPERATIONS[] = {
    {"graph_layout in the plane", lay_out, 2},
    {"graph_layout in space", lay_out, 3},
    {0},
};
