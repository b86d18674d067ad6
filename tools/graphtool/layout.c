#include "graphtool/layout.h"

enum {
    KEY_DIMENSIONS = FIRST_LONG_KEY,
    KEY_MIN_DIST,
    KEY_SPREAD,
    KEY_EPOCHS
};

/* One CPU thread's seconds for a vertex's epoch, and for coarsening an entry. */
static const double EPOCH_SECONDS = 2e-7;
static const double ENTRY_SECONDS = 3e-7;

static const struct argp_option OPTIONS[] = {
    {"dimensions", KEY_DIMENSIONS, "N", 0, "Place the vertices in 2 (the default) or 3 dimensions",
     0},
    {"min-dist", KEY_MIN_DIST, "D", 0,
     "How close neighbours may lie; less gives tighter clumps (default: 0.5)", 0},
    {"spread", KEY_SPREAD, "S", 0, "The scale of the distances between neighbours (default: 1)", 0},
    {"epochs", KEY_EPOCHS, "N", 0,
     "How often the vertices are moved (default: 500 for up to 10,000 of them, and else 200)", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    layout_options *options = state->input;
    graph_layout_options *library = &options->library;
    options->was_given |= key >= KEY_DIMENSIONS && key <= KEY_EPOCHS;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_layout_options_init(library, sizeof *library);
        options->dimensions = 2;
        return 0;
    case KEY_DIMENSIONS:
        options->dimensions = 2 + parse_choice(state, "--dimensions", argument, "2|3");
        return 0;
    case KEY_MIN_DIST:
        library->min_dist = parse_real(state, "--min-dist", argument, 0, GRAPH_LAYOUT_MOST_SPREAD);
        return 0;
    case KEY_SPREAD:
        library->spread = parse_real(state, "--spread", argument, 1 / GRAPH_LAYOUT_MOST_SPREAD,
                                     GRAPH_LAYOUT_MOST_SPREAD);
        return 0;
    case KEY_EPOCHS:
        library->epochs = parse_count(state, "--epochs", argument);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (library->min_dist > library->spread) {
            usage_error(
                state,
                "--min-dist is %g, which is above the spread of %g; lower it, or raise --spread",
                library->min_dist, library->spread);
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp LAYOUT_OPTIONS = {.options = OPTIONS, .parser = parse_option};

double layout_seconds(const graph_layout_options *options, double vertices, double entries) {
    double epochs = options->epochs > 0 ? (double)options->epochs : 200;
    return vertices * epochs * EPOCH_SECONDS + entries * ENTRY_SECONDS;
}

graph_status layout_write(job *run, const char *path, const graph_table *table,
                          const graph_array *positions) {
    graph_array columns[3];
    for (int64_t axis = 0; axis < positions->cols; axis++) {
        columns[axis] = *positions;
        columns[axis].data = (float *)positions->data + axis;
        columns[axis].cols = 1;
    }
    graph_results_options options = {.size = sizeof options,
                                     .names = (const char *const[]){"x", "y", "z"}};
    return graph_results_write(run->context, path, table, columns, (int32_t)positions->cols,
                               &options);
}
