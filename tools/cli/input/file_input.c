#include "cli/input/file_input.h"

enum {
    KEY_FROM = FIRST_LONG_KEY,
    KEY_HEADER,
    KEY_COMMENTS,
    KEY_DECIMAL
};

static const struct argp_option OPTIONS[] = {
    {"from", KEY_FROM, "FORMAT", 0,
     "edges, table, 10x, h5ad, mtx, metis, npz, npy, svmlight, fvecs, graphml, gml, pajek, "
     "dimacs, adjlist or word2vec (default: by the contents and the name)",
     0},
    {"weights", STORED_IN(file_input, options.weights), "WHICH", 0,
     "none, abs, a column's name or number from 1, or count for the number of an edge's lines "
     "(default: the file's own)",
     0},
    {"header", KEY_HEADER, "ANSWER", 0,
     "Whether a text's first row names its columns: auto (the default), yes or no", 0},
    {"comments", KEY_COMMENTS, "ANSWER", 0,
     "Whether lines that start with # or % are comments: auto (the default), yes or no", 0},
    {"decimal", KEY_DECIMAL, "MARK", 0,
     "point or comma; the other may then mark thousands (default: by the values)", 0},
    {"ends", STORED_IN(file_input, options.ends), "SOURCE,TARGET", 0,
     "An edge list's two columns, whose ids name one set of vertices", 0},
    {"triplets", STORED_IN(file_input, options.triplets), "ROW,COLUMN[,VALUE]", 0,
     "The columns that list a sparse matrix whose rows and columns have ids of their own, as users "
     "and movies do",
     0},
    {"layer", STORED_IN(file_input, options.layer), "NAME", 0,
     "The matrix of an .h5ad: X, raw, a layer, obsm/NAME or obsp/NAME (default: X, or for a graph "
     "obsp/connectivities)",
     0},
    {"ids", STORED_IN(file_input, options.ids), "FILE", 0,
     "Name the rows after this file's lines, as in OUT.ids", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    file_input *input = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        input->options.size = sizeof input->options;
        return 0;
    case KEY_FROM:
        input->options.format = parse_name(state, "--from", argument, graph_read_format_name);
        return 0;
    case KEY_HEADER:
        input->options.header = parse_choice(state, "--header", argument, "auto|yes|no");
        return 0;
    case KEY_COMMENTS:
        input->options.comments = parse_choice(state, "--comments", argument, "auto|yes|no");
        return 0;
    case KEY_DECIMAL:
        parse_choice(state, "--decimal", argument, "point|comma");
        input->options.decimal = argument;
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

const struct argp FILE_INPUT_OPTIONS = {.options = OPTIONS, .parser = parse_option};

static const struct argp_option NODES_FLAGS[] = {
    {"nodes", STORED_IN(file_input, nodes_path), "FILE", 0,
     "Join this table of the vertices' names and other attributes, by id", 0},
    {"nodes-id", STORED_IN(file_input, nodes.id_column), "COLUMN", 0,
     "The column of --nodes that has the ids, or none for rows in the order of the vertices", 0},
    {"nodes-name", STORED_IN(file_input, nodes.name_column), "COLUMN", 0,
     "The column of --nodes that has the names, or none", 0},
    {0},
};

static error_t parse_nodes_option(int key, char *argument, struct argp_state *state) {
    file_input *input = state->input;
    if (key != ARGP_KEY_END) {
        return store_argument(key, argument, state);
    }
    if (!input->nodes_path && (input->nodes.id_column || input->nodes.name_column)) {
        usage_error(state,
                    "--nodes-id and --nodes-name choose columns of --nodes; give that file too");
    }
    input->nodes.size = sizeof input->nodes;
    return 0;
}

const struct argp NODES_OPTIONS = {.options = NODES_FLAGS, .parser = parse_nodes_option};

static void summarize_attributes(job *run, const file_input *input) {
    int32_t names = graph_attributes_name_column(input->table);
    summary_count(run->summary, "attributes", graph_attributes_count(input->table));
    summary_text(run->summary, "names",
                 names < 0 ? "none" : graph_attributes_name(input->table, names));
}

graph_status file_input_read(job *run, file_input *input) {
    TRY(input->team ? graph_table_read_part(run->context, input->path, &input->options, input->team,
                                            &input->table)
                    : graph_table_read(run->context, input->path, &input->options, &input->table));
    graph_status status = input->nodes_path ? graph_attributes_read(run->context, input->nodes_path,
                                                                    input->table, &input->nodes)
                                            : GRAPH_OK;
    if (input->nodes_path || graph_attributes_count(input->table) > 0) {
        summarize_attributes(run, input);
    }
    job_warn_of_table(run, input->table);
    return status;
}

graph_status file_input_clean(job *run, file_input *input, const graph_clean_options *options) {
    graph_table *original = input->table;
    graph_status status = graph_table_clean(run->context, original, options, &input->table);
    graph_table_destroy(original);
    return status;
}

graph_status file_input_labels(job *run, const file_input *input, const char *column,
                               graph_table **labels) {
    TRY(graph_attributes_labels(run->context, input->table, column, NULL, labels));
    job_warn_of_table(run, *labels);
    return GRAPH_OK;
}

void file_input_cells_as_rows(file_input *file) {
    graph_read_options *options = &file->options;
    if (!options->format && !options->ids && !options->column_ids &&
        graph_tenx_is_matrix(file->path)) {
        options->format = "10x";
        options->transpose = 0;
    }
}
