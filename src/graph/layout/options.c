/* The defaults and the limits of a layout's options. */
#include "graph/layout/options.h"

static const graph_layout_options DEFAULTS = {
    .size = sizeof DEFAULTS, .initialized = 1, .min_dist = 0.5, .spread = 1};

void graph_layout_options_init(graph_layout_options *options, size_t size) {
    sized_struct_write(options, size, &DEFAULTS, sizeof DEFAULTS);
}

graph_status layout_read_options(graph_context *context, const graph_layout_options *given,
                                 int64_t dimensions, graph_layout_options *out) {
    *out = DEFAULTS;
    TRY(sized_struct_read(context, given, out, sizeof *out));
    REQUIRE_CHOSEN(context, *out, min_dist, graph_layout_options_init);
    if (dimensions != 2 && dimensions != 3) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "a layout has 2 or 3 dimensions, not %lld",
                    (long long)dimensions);
    }
    if (!(out->spread >= 1 / GRAPH_LAYOUT_MOST_SPREAD && out->spread <= GRAPH_LAYOUT_MOST_SPREAD)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT, "the spread is %g; give %g to %g", out->spread,
                    1 / GRAPH_LAYOUT_MOST_SPREAD, GRAPH_LAYOUT_MOST_SPREAD);
    }
    if (!(out->min_dist >= 0 && out->min_dist <= out->spread)) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "the minimum distance is %g; give 0 up to the spread, which is %g",
                    out->min_dist, out->spread);
    }
    if (out->epochs < 0 || out->epochs > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_ARGUMENT,
                    "%lld epochs are asked for; ask for 1 to %d, or 0 for the default",
                    (long long)out->epochs, INT32_MAX);
    }
    return GRAPH_OK;
}
