#include "cli/search/neighbors.h"

#include <stdlib.h>

enum {
    KEY_RECALL = FIRST_LONG_KEY,
    KEY_SEED
};

static const struct argp_option OPTIONS[] = {
    {"neighbors", 'k', "K", 0, "How many neighbours each query gets", 0},
    {"queries", STORED_IN(neighbor_options, search.second_path), "Q", 0,
     "Search for the rows of this file (default: for each row of X, among the others)", 0},
    {"feature-weights", STORED_IN(neighbor_options, weights_path), "FILE", 0,
     "A weight for each column, in their order or by their names", 0},
    {"recall", KEY_RECALL, "R", 0,
     "Search faster, finding at least this share of the true neighbours, such as 0.95 (default: 1)",
     0},
    {"seed", KEY_SEED, "N", 0,
     "With --recall, one seed gives one result, on any device (default: 0)", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    neighbor_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        options->search.metric = GRAPH_METRIC_EUCLIDEAN;
        state->child_inputs[0] = &options->search;
        return 0;
    case 'k':
        options->k = parse_count(state, "-k", argument);
        return 0;
    case KEY_RECALL:
        options->recall = parse_recall(state, argument);
        return 0;
    case KEY_SEED:
        options->seed = parse_whole(state, "--seed", argument, UINT64_MAX);
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, &options->search.first.file.path, argument,
                         "a second matrix; give it to --queries, or to -o");
    case ARGP_KEY_END:
        if (options->k == 0 && !options->has_radius) {
            usage_error(state, "-k is missing; give the number of neighbours, as in -k 15%s",
                        options->takes_radius ? ", or a --radius" : "");
        }
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

static const struct argp_child CHILDREN[] = {{&SEARCH_OPTIONS, 0, NULL, 0}, {0}};

const struct argp NEIGHBOR_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .args_doc = "X -k K", .children = CHILDREN};

static graph_status read_weights(job *run, const char *path, neighbor_search *search) {
    const search_input *input = &search->input;
    TRY(JOB_NEW(run, &search->weights, input->cols));
    graph_read_options options = {.size = sizeof options, .expect = GRAPH_EXPECT_FEATURES};
    graph_table *table = NULL;
    TRY(graph_table_read(run->context, path, &options, &table));
    /* The queries always have all of the common columns, but the rows may have the better names. */
    const graph_table *rows = search_first_table(input);
    bool by_rows = graph_table_cols(rows) == input->cols && graph_columns_have_names(rows);
    graph_status status = graph_feature_weights_arrange(
        run->context, by_rows ? rows : search_second_table(input), table, search->weights);
    if (status == GRAPH_ERROR_ARGUMENT) {
        /* The reader's warnings matter only here, where they may explain the wrong shape. */
        job_warn_of_table(run, table);
        status = job_fail(run, GRAPH_ERROR_DATA, "%s", graph_context_error(run->context));
    }
    graph_table_destroy(table);
    return status;
}

graph_status neighbors_read(job *run, const neighbor_options *options, neighbor_search *search) {
    search->options = options;
    TRY(search_input_read(run, &options->search, &search->input));
    if (options->k > 0) {
        summary_count(run->summary, "k", options->k);
    }
    if (options->has_radius) {
        summary_real(run->summary, "radius", options->radius);
    }
    return options->weights_path ? read_weights(run, options->weights_path, search) : GRAPH_OK;
}

/* The options that are returned point to `weights`, so it must outlive them. */
static graph_knn_options library_options(const neighbor_search *search, graph_array *weights) {
    *weights = graph_array_vector(search->weights, search->input.cols, GRAPH_FLOAT64, GRAPH_HOST);
    graph_knn_options options;
    graph_knn_options_init(&options, sizeof options);
    options.metric = (int32_t)search->options->search.metric;
    options.p = search->options->search.p;
    options.include_self = search->options->include_self;
    options.feature_weights = search->weights ? weights : NULL;
    options.recall = search->options->recall;
    options.seed = search->options->seed;
    return options;
}

static void summarize_recall(job *run, const neighbor_search *search, const graph_lists *lists) {
    if (search->options->recall > 0) {
        summary_real(run->summary, "recall", graph_lists_recall(lists));
    }
}

graph_status neighbors_search(job *run, const neighbor_search *search, const graph_matrix *rows,
                              const graph_matrix *queries, const graph_share *shard,
                              graph_lists **lists) {
    graph_array weights;
    graph_knn_options options = library_options(search, &weights);
    options.share = shard;
    const neighbor_options *asked = search->options;
    TRY(asked->has_radius ? graph_radius_search(run->context, rows, queries, asked->radius,
                                                asked->k, &options, lists)
                          : graph_knn(run->context, rows, queries, asked->k, &options, lists));
    summarize_recall(run, search, *lists);
    return GRAPH_OK;
}

graph_status neighbors_search_as_team(job *run, const neighbor_search *search,
                                      const graph_team *ranks, graph_lists **lists) {
    const search_input *input = &search->input;
    graph_array weights;
    graph_knn_options options = library_options(search, &weights);
    TRY(search_input_explain(run, input,
                             graph_team_knn(run->context, input->first.matrix, input->second.matrix,
                                            search->options->k, &options, ranks, lists)));
    summarize_recall(run, search, *lists);
    return GRAPH_OK;
}

graph_status neighbors_find(job *run, neighbor_search *search, graph_lists **lists) {
    search_input *input = &search->input;
    TRY(search_input_load(run, input, &input->first));
    return neighbors_search(run, search, input->first.matrix, input->second.matrix, NULL, lists);
}

graph_status neighbors_validate(job *run, const neighbor_search *search, const graph_lists *lists) {
    const search_input *input = &search->input;
    graph_array weights;
    graph_knn_options options = library_options(search, &weights);
    graph_array offsets = graph_lists_offsets(lists);
    graph_array indices = graph_lists_indices(lists);
    graph_array values = graph_lists_values(lists);
    const neighbor_options *asked = search->options;
    const graph_matrix *rows = input->first.matrix;
    const graph_matrix *queries = input->second.matrix;
    int64_t sample = validation_sample(search_first_table(input));
    if (asked->has_radius) {
        return job_validated(run, graph_validate_radius_search(run->context, rows, queries,
                                                               asked->radius, asked->k, &options,
                                                               &offsets, &indices, &values, sample,
                                                               0, &run->validation));
    }
    return job_validated(run, graph_validate_knn(run->context, rows, queries, asked->k, &options,
                                                 &offsets, &indices, &values, sample, 0,
                                                 &run->validation));
}

void neighbors_free(neighbor_search *search) {
    search_input_free(&search->input);
    free(search->weights);
    search->weights = NULL;
}
