#include "cli/search/search_output.h"

#include "cli/input/graph_input.h"

#include <stdlib.h>

enum {
    KEY_GRAPH = FIRST_LONG_KEY,
    COPIED_AT_ONCE = 1 << 20
};

static const struct argp_option OPTIONS[] = {
    {"graph", KEY_GRAPH, "KIND", 0,
     "Turn the lists into a graph: connectivity, mutual, snn, umap, similarity or distance", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    search_output *output = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &output->file;
        return 0;
    case KEY_GRAPH:
        output->makes_graph = true;
        output->kind = parse_choice(state, "--graph", argument,
                                    "connectivity|mutual|snn|umap|similarity|distance");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {{&MATRIX_OUTPUT_OPTIONS, 0, NULL, 0}, {0}};

const struct argp SEARCH_OUTPUT_OPTIONS = {
    .options = OPTIONS, .parser = parse_option, .children = CHILDREN};

bool search_kind_is_undirected(graph_kind kind) {
    return kind == GRAPH_KIND_MUTUAL || kind == GRAPH_KIND_SNN || kind == GRAPH_KIND_UMAP;
}

void search_output_settle(const struct argp_state *state, const search_options *options,
                          const char *partial, search_output *output) {
    output->file.path = options->result.path;
    output->file.options.same_ids = !options->second_path;
    if (!output->makes_graph) {
        return;
    }
    graph_kind kind = output->kind;
    graph_context *context = parsing_context();
    refuse_unless(state, "--graph", context, graph_kind_check(context, kind, options->metric));
    if (partial && search_kind_is_undirected(kind)) {
        usage_error(state,
                    "--graph %s needs every row's own list among the same rows; leave out %s, or "
                    "choose connectivity, similarity or distance",
                    graph_kind_name(kind), partial);
    }
}

graph_status search_result_finish_lists(job *run, const search_output *output, bool among_rows,
                                        search_result *result) {
    const graph_team *team = result->team;
    if (!output->makes_graph) {
        return GRAPH_OK;
    }
    TRY(team && search_kind_is_undirected(output->kind)
            ? graph_csr_from_team_lists(run->context, result->lists, output->kind, team,
                                        &result->store)
            : graph_csr_from_lists(run->context, result->lists, output->kind, &result->store));
    const char *kind = graph_kind_name(output->kind);
    bool is_listed = output->kind == GRAPH_KIND_SIMILARITY || output->kind == GRAPH_KIND_DISTANCE;
    result->value_name = is_listed ? kind : "weight";
    summary_text(run->summary, "graph", kind);
    if (output->kind == GRAPH_KIND_DISTANCE) {
        summary_text(run->summary, "note",
                     "distances are not strengths; for communities, choose --graph connectivity, "
                     "mutual, snn, umap or similarity");
    }
    return among_rows ? graph_summarize(run, result->store) : GRAPH_OK;
}

static graph_status sum_array(job *run, graph_array values, running_sum *sum) {
    float *chunk = NULL;
    TRY(JOB_NEW(run, &chunk, COPIED_AT_ONCE));
    graph_status status = GRAPH_OK;
    for (int64_t at = 0; at < values.rows && status == GRAPH_OK; at += COPIED_AT_ONCE) {
        int64_t count = values.rows - at < COPIED_AT_ONCE ? values.rows - at : COPIED_AT_ONCE;
        graph_array from =
            graph_array_vector((float *)values.data + at, count, GRAPH_FLOAT32, values.device);
        graph_array to = graph_array_vector(chunk, count, GRAPH_FLOAT32, GRAPH_HOST);
        status = graph_array_copy(run->context, &from, &to);
        running_sum_add(sum, chunk, count);
    }
    free(chunk);
    return status;
}

void summarize_matrix(job *run, int64_t rows, int64_t cols, int64_t entries, double sum) {
    summary_count(run->summary, "rows", rows);
    summary_count(run->summary, "cols", cols);
    summary_count(run->summary, "entries", entries);
    summary_real(run->summary, "sum", sum);
}

graph_piece search_result_arrays(const search_result *result) {
    const graph_csr *store = result->store;
    const graph_lists *lists = result->lists;
    if (store) {
        return (graph_piece){graph_csr_offsets(store), graph_csr_indices(store),
                             graph_csr_values(store)};
    }
    return (graph_piece){graph_lists_offsets(lists), graph_lists_indices(lists),
                         graph_lists_values(lists)};
}

graph_status search_result_summarize(job *run, const search_result *result) {
    graph_piece arrays = search_result_arrays(result);
    int64_t cols = result->store ? graph_csr_cols(result->store) : graph_lists_cols(result->lists);
    running_sum sum = {0};
    TRY(sum_array(run, arrays.values, &sum));
    running_sum_add(&sum, NULL, arrays.indices.rows - arrays.values.rows);
    summarize_matrix(run, arrays.offsets.rows - 1, cols, arrays.indices.rows,
                     running_sum_total(&sum));
    return GRAPH_OK;
}

graph_write_options search_result_options(const search_result *result, const graph_table *rows,
                                          const graph_table *cols, const search_output *output) {
    graph_write_options options = output->file.options;
    const char *listed = graph_lists_hold_similarities(result->lists) ? "similarity" : "distance";
    options.value_name = result->store ? result->value_name : listed;
    options.rows = rows;
    options.cols = cols;
    return options;
}

graph_status search_result_write(job *run, const search_result *result, const graph_table *rows,
                                 const graph_table *cols, search_output *output) {
    matrix_output *file = &output->file;
    if (!file->path || run->mismatched) {
        return GRAPH_OK;
    }
    graph_write_options options = search_result_options(result, rows, cols, output);
    progress_erase(&run->bar);
    if (result->store) {
        TRY(graph_csr_write(run->context, file->path, result->store, &options));
    } else {
        TRY(graph_lists_write(run->context, file->path, result->lists, &options));
    }
    matrix_output_report(run, file);
    return GRAPH_OK;
}

void search_result_free(search_result *result) {
    graph_lists_destroy(result->lists);
    graph_csr_destroy(result->store);
    *result = (search_result){0};
}
