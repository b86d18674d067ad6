/* Parses the options of graphtool pipeline, and settles those that depend on the input. */
#include "graphtool/commands/pipeline.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum {
    KEY_VARIABLE_COLUMNS = FIRST_LONG_KEY,
    KEY_COMPONENTS,
    KEY_SEARCH,
    KEY_RECALL,
    KEY_GRAPH
};

static const graph_preparation UNCHOSEN = (graph_preparation)GRAPH_PIPELINE_DEFAULT;

static const struct argp_option OPTIONS[] = {
    {"variable-columns", KEY_VARIABLE_COLUMNS, "N", 0,
     "Of counts, keep the N most variable columns, or all (default: 2000)", 0},
    {"components", KEY_COMPONENTS, "N", 0,
     "How many principal components to keep (default: 50, or all that there are)", 0},
    {"whiten", FLAG_IN(pipeline_options, pca.whiten), NULL, 0, "Give each component the variance 1",
     0},
    {"search", KEY_SEARCH, "WHAT", 0,
     "Seek neighbours among the scores (the default), or among the prepared rows", 0},
    {"neighbors", 'k', "K", 0,
     "How many other rows each one is joined to (default: 14, which is scanpy's 15)", 0},
    {"recall", KEY_RECALL, "R", 0,
     "Find at least this share of the true neighbours; 1 is exact (default: 0.99)", 0},
    {"graph", KEY_GRAPH, "KIND", 0, "umap (the default), snn, connectivity, mutual or similarity",
     0},
    {0},
};

static void set_defaults(pipeline_options *options) {
    graph_pipeline_options_init(&options->library, sizeof options->library);
    graph_pca_options_init(&options->pca, sizeof options->pca);
    graph_knn_options_init(&options->knn, sizeof options->knn);
    options->knn.recall = GRAPH_PIPELINE_RECALL;
    options->search.metric = GRAPH_METRIC_EUCLIDEAN;
    options->search.preparation = UNCHOSEN;
    options->search.result.output_help =
        "The folder for the results, which is made if need be, or an .h5ad for scanpy";
}

static void check_arguments(const struct argp_state *state, pipeline_options *options) {
    search_options *search = &options->search;
    const char *folder = search->result.path;
    if (!folder || folder[0] == '-' || !folder[0]) {
        usage_error(state, "the results need a folder; name one, as in -o results");
    }
    const char *extension = strrchr(folder, '.');
    options->writes_h5ad = extension && strcasecmp(extension, ".h5ad") == 0;
    if (fnmatch("*.h5ad.gz", folder, FNM_CASEFOLD) == 0) {
        usage_error(state, "scanpy cannot open a gzipped .h5ad; leave out the .gz");
    }
    if (options->writes_h5ad && options->method.library.keep_levels) {
        usage_error(state,
                    "an .h5ad has no place for levels; leave out --levels, or name a folder");
    }
    if (options->chose_columns && search->preparation == UNCHOSEN) {
        search->preparation = GRAPH_PREPARE_COUNTS;
    }
    if (options->chose_columns && search->preparation != GRAPH_PREPARE_COUNTS) {
        usage_error(state, "only counts have variable columns; leave out --variable-columns, or "
                           "give --prepare counts");
    }
    graph_context *context = parsing_context();
    refuse_unless(state, "--graph", context,
                  graph_kind_check(context, (graph_kind)options->library.kind, search->metric));
    file_input_cells_as_rows(&search->first.file);
    options->inputs =
        inputs_settle(state, INPUTS_OF(search->first.file, options->method.initial_path));
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    pipeline_options *options = state->input;
    graph_pipeline_options *library = &options->library;
    switch (key) {
    case ARGP_KEY_INIT:
        set_defaults(options);
        state->child_inputs[0] = &options->search;
        state->child_inputs[1] = &options->method;
        state->child_inputs[2] = &options->layout;
        state->child_inputs[3] = &options->cells;
        return 0;
    case KEY_VARIABLE_COLUMNS:
        options->chose_columns = true;
        library->variable_columns =
            strcmp(argument, "all") == 0 ? 0 : parse_count(state, "--variable-columns", argument);
        return 0;
    case KEY_COMPONENTS:
        library->components = parse_count(state, "--components", argument);
        return 0;
    case KEY_SEARCH:
        library->search_rows = parse_choice(state, "--search", argument, "scores|rows");
        return 0;
    case 'k':
        library->neighbors = parse_count(state, "-k", argument);
        return 0;
    case KEY_RECALL:
        options->knn.recall = parse_recall(state, argument);
        return 0;
    case KEY_GRAPH:
        library->kind =
            parse_choice(state, "--graph", argument, "connectivity|mutual|snn|umap|similarity");
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, &options->search.first.file.path, argument,
                         "a second matrix; give one, and the folder to -o");
    case ARGP_KEY_SUCCESS:
        check_arguments(state, options);
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {
    {&SEARCH_OPTIONS, 0, NULL, 0},
    {&METHOD_OPTIONS, 0, NULL, 0},
    {&LAYOUT_OPTIONS, 0, NULL, 0},
    {&CELL_OPTIONS, 0, NULL, 0},
    {0},
};

const struct argp PIPELINE_OPTIONS = {
    .options = OPTIONS,
    .parser = parse_option,
    .args_doc = "X -o FOLDER\nX -o FILE.h5ad",
    .children = CHILDREN,
    .doc = "Go from features to communities: prepare the rows, take their principal components, "
           "join each to its nearest neighbours, run Leiden and lay them out, with scanpy's "
           "defaults. X is a dense or sparse matrix in any format, or a 10x folder. FOLDER gets "
           "communities.tsv, layout.tsv, scores.npy, graph.npz, summary.json and report.html, "
           "for counts also markers.tsv, and for cells also cells.tsv, which says which were "
           "dropped and why. An .h5ad gets the results and the input's annotations instead.\v"
           "Example:\n  graphtool pipeline datasets/iris.csv --prepare standardize -o iris"};

graph_status pipeline_options_settle(job *run, pipeline_options *options,
                                     const graph_table *table) {
    search_options *search = &options->search;
    options->knn.metric = (int32_t)search->metric;
    options->knn.p = search->p;
    options->knn.seed = options->method.library.seed;
    options->library.preparation = (int32_t)search->preparation;
    options->layout.library.seed = options->method.library.seed;
    options->library.layout_dimensions = options->layout.dimensions;
    options->library.layout = &options->layout.library;
    options->library.pca = &options->pca;
    options->library.knn = &options->knn;
    return graph_pipeline_suit_table(run->context, table, &options->library.preparation,
                                     &options->cells);
}
