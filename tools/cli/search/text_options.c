#include "cli/paths.h"
#include "cli/search/similarity.h"

static const struct argp_option OPTIONS[] = {
    {"text-column", STORED_IN(text_options, column), "COLUMN", 0,
     "Compare the texts in this column of a CSV or TSV, by the cosine of their TF-IDF vectors", 0},
    {"tokens", STORED_IN(text_options, tokens), "KIND", 0,
     "word, or char:N for every N adjacent characters of a word (default: char:3)", 0},
    {"groups", STORED_IN(text_options, groups_path), "FILE", 0,
     "Write each record's group, which the pairs join, with its size and a representative", 0},
    {"b-text-column", STORED_IN(text_options, b_column), "COLUMN", 0,
     "The column of B that has the texts (default: as --text-column)", 0},
    {"b-id-column", STORED_IN(text_options, b_id_column), "COLUMN", 0,
     "The column of B that has the ids (default: as --id-column)", 0},
    {0},
};

/* NOLINTNEXTLINE(readability-non-const-parameter): argp sets the signature. */
static error_t parse_option(int key, char *argument, struct argp_state *state) {
    return store_argument(key, argument, state);
}

const struct argp TEXT_OPTIONS = {.options = OPTIONS, .parser = parse_option};

/* The first option that was given and is only for matrices, or NULL. */
static const char *option_for_matrices(const similarity_options *options) {
    const search_options *search = &options->search;
    const graph_read_options *read = &search->first.file.options;
    const struct {
        bool given;
        const char *name;
    } choices[] = {
        {options->form == FORM_DENSE, "--dense"},
        {options->form == FORM_PAIRS, "--pairs"},
        {options->form == FORM_EDGES, "--edges"},
        {options->has_range, "--rows"},
        {options->library.distance, "--distance"},
        {options->library.shrink > 0, "--shrink"},
        {options->library.min_shared > 0, "--min-shared"},
        {search->first.file.nodes_path, "--nodes"},
        {options->output.makes_graph, "--graph"},
        {options->output.file.options.format, "--to"},
        {search->metric != GRAPH_METRIC_COSINE, "--metric"},
        {search->preparation > GRAPH_PREPARE_TFIDF, "--prepare"},
        {read->format, "--from"},
        {read->weights, "--weights"},
        {read->comments, "--comments"},
        {read->decimal, "--decimal"},
        {read->ends, "--ends"},
        {read->triplets, "--triplets"},
        {read->ids, "--ids"},
        {read->label_column, "--label-column"},
        {read->columns, "--columns"},
        {read->drop_columns, "--drop-columns"},
        {read->feature_types, "--feature-types"},
        {read->layer, "--layer"},
        {read->genome, "--genome"},
        {read->column_ids, "--column-ids"},
        {read->transpose, "--transpose"},
    };
    for (size_t at = 0; at < sizeof choices / sizeof *choices; at++) {
        if (choices[at].given) {
            return choices[at].name;
        }
    }
    return NULL;
}

void text_options_check(const struct argp_state *state, const similarity_options *options) {
    const text_options *text = &options->text;
    bool names_b = text->b_column || text->b_id_column;
    if (!text->column) {
        if (names_b || text->tokens || text->groups_path) {
            usage_error(state, "--tokens, --groups and the columns of B are for texts; name their "
                               "column with --text-column");
        }
        return;
    }
    if (option_for_matrices(options)) {
        usage_error(state, "%s does not go with --text-column; leave it out",
                    option_for_matrices(options));
    }
    if (options->form == FORM_NONE) {
        usage_error(state, "no pairs were chosen; give --top K, --threshold T or both");
    }
    if (names_b && !options->search.second_path) {
        usage_error(state, "a column of B was named, and there is no B; give a second file");
    }
    if (text->tokens) {
        graph_context *context = parsing_context();
        refuse_unless(state, "--tokens", context,
                      graph_matches_check_tokens(context, text->tokens));
    }
    if (is_same_output(text->groups_path, options->search.result.path)) {
        usage_error(state, "the pairs go to '%s' too; give -o and --groups two files",
                    text->groups_path);
    }
    result_check_extra(state, &options->search.result, "--groups", text->groups_path);
}
