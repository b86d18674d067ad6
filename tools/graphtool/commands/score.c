/* graphtool score: from a graph's file and labels to the quality of each community, and of all. */
#include "cli/community/community.h"
#include "cli/input/graph_input.h"
#include "cli/input/input_list.h"
#include "graphtool/commands/commands.h"

#include <math.h>

enum {
    KEY_RESOLUTION = FIRST_LONG_KEY
};

typedef struct score_command {
    graph_arguments given;
    const char *labels_path;
    const char *truth_path;
    const char *truth_column;
    const char *label_column;
    input_list inputs;
    double resolution;

    graph_table *labels;
    graph_table *truth;
    graph_csr *graph;
    graph_scores *scores;
} score_command;

static const struct argp_option OPTIONS[] = {
    {"truth", STORED_IN(score_command, truth_path), "LABELS", 0,
     "Compare with these labels, by ARI and NMI", 0},
    {"truth-column", STORED_IN(score_command, truth_column), "COLUMN", 0,
     "Compare with this column of --truth, or without that, this attribute", 0},
    {"label-column", STORED_IN(score_command, label_column), "COLUMN", 0,
     "The column to read where a file of labels has several: a name, a number from 1, or last", 0},
    {"resolution", KEY_RESOLUTION, "R", 0,
     "The resolution of modularity and CPM (default: 1 for modularity, and the graph's density for "
     "CPM)",
     0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    score_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result = (result_options){
            .output_help = "Write the communities' scores as .tsv or .csv, with .gz or .zst to "
                           "compress (default: TSV on standard output)",
            .validate_help =
                "Check the counts, modularity, CPM and coverage against the GraphBLAS reference"};
        state->child_inputs[0] = &command->given;
        return 0;
    case KEY_RESOLUTION:
        command->resolution = parse_real(state, "--resolution", argument, 0, MAX_RESOLUTION);
        return 0;
    case ARGP_KEY_ARG:
        if (!command->given.input.file.path) {
            return ARGP_ERR_UNKNOWN;
        }
        return take_path(state, &command->labels_path, argument,
                         "a third file; name it with --truth or -o");
    case ARGP_KEY_SUCCESS:
        if (!command->labels_path) {
            usage_error(state, "no labels were given; name their file after the graph's");
        }
        command->inputs = inputs_settle(
            state, INPUTS_OF(command->given.input.file, command->labels_path, command->truth_path));
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

/* argp's usage line puts a parser's own arguments before its children's. GRAPH belongs to a child,
 * so LABELS needs a later child in order to follow it. */
static const struct argp LABELS_USAGE = {.args_doc = "LABELS"};

static const struct argp_child CHILDREN[] = {
    {&GRAPH_ARGUMENTS, 0, NULL, 0},
    {&LABELS_USAGE, 0, NULL, 0},
    {0},
};

static const struct argp PARSER = {
    .options = OPTIONS,
    .parser = parse_option,
    .children = CHILDREN,
    .doc = "Score any labels as communities of a graph. LABELS has an id and a label on each line, "
           "or labels alone in the order of the vertices; - is standard input.\v"
           "Example:\n  graphtool louvain datasets/lesmis.tsv -o labels.tsv\n"
           "  graphtool score datasets/lesmis.tsv labels.tsv --resolution 0.5"};

static graph_status read_labels(job *run, const score_command *command, const char *path,
                                const char *column, graph_table **labels) {
    graph_label_read_options options = {.size = sizeof options,
                                        .label_column = column ? column : command->label_column,
                                        .strict = 1};
    TRY(graph_labels_read_with(run->context, path, command->given.input.file.table, &options,
                               labels));
    job_warn_of_table(run, *labels);
    return GRAPH_OK;
}

static graph_status find_scores(job *run, void *state) {
    score_command *command = state;
    TRY(graph_input_store(run, &command->given.input, &command->graph));
    graph_array labels = graph_table_labels(command->labels);
    return graph_score(run->context, command->graph, &labels, command->resolution,
                       &command->scores);
}

static void discard_scores(void *state) {
    score_command *command = state;
    graph_scores_destroy(command->scores);
    graph_csr_destroy(command->graph);
    command->scores = NULL;
    command->graph = NULL;
}

static void summarize_conductances(json_t *summary, const graph_scores *scores) {
    const double *conductances = graph_scores_conductances(scores).data;
    int64_t defined = 0;
    double sum = 0;
    double most = NAN;
    for (int64_t group = 0; group < graph_scores_count(scores); group++) {
        if (!isnan(conductances[group])) {
            defined++;
            sum += conductances[group];
            most = fmax(most, conductances[group]);
        }
    }
    summary_real(summary, "conductance_mean", defined > 0 ? sum / (double)defined : NAN);
    summary_real(summary, "conductance_max", most);
}

static void summarize_members(json_t *summary, const graph_scores *scores) {
    int64_t count = graph_scores_count(scores);
    const int64_t *sizes = graph_scores_sizes(scores).data;
    const int64_t *components = graph_scores_components(scores).data;
    int64_t singletons = 0;
    int64_t disconnected = 0;
    for (int64_t group = 0; group < count; group++) {
        singletons += sizes[group] == 1;
        disconnected += components[group] > 1;
    }
    if (count > 0) {
        int64_t middle_two = sizes[(count - 1) / 2] + sizes[count / 2];
        summary_count(summary, "size_min", sizes[count - 1]);
        summary_real(summary, "size_median", (double)middle_two / 2);
        summary_count(summary, "size_max", sizes[0]);
    }
    summary_count(summary, "singletons", singletons);
    summary_count(summary, "disconnected", disconnected);
}

static void summarize(json_t *summary, const graph_scores *scores) {
    summary_count(summary, "communities", graph_scores_count(scores));
    summary_real(summary, "modularity", graph_scores_modularity(scores));
    summary_real(summary, "cpm", graph_scores_cpm(scores));
    summary_real(summary, "cpm_resolution", graph_scores_cpm_resolution(scores));
    summary_real(summary, "coverage", graph_scores_coverage(scores));
    summarize_conductances(summary, scores);
    summarize_members(summary, scores);
}

static graph_status validate_modularity(job *run, const score_command *command, double resolution,
                                        double modularity) {
    graph_array labels = graph_table_labels(command->labels);
    return job_validated(run, graph_validate_modularity(run->context, command->graph, &labels,
                                                        resolution, modularity, &run->validation));
}

static graph_status validate(job *run, const score_command *command) {
    TRY(graph_input_validate(run, command->graph));
    TRY(validate_modularity(run, command, command->resolution,
                            graph_scores_modularity(command->scores)));
    graph_array labels = graph_table_labels(command->labels);
    TRY(job_validated(run,
                      graph_validate_cpm(run->context, command->graph, &labels, command->resolution,
                                         graph_scores_cpm(command->scores), &run->validation)));
    /* Coverage is modularity at resolution 0. */
    double coverage = graph_scores_coverage(command->scores);
    return isnan(coverage) ? GRAPH_OK : validate_modularity(run, command, 0, coverage);
}

static graph_status run_score(job *run, score_command *command) {
    TRY(job_begin(run, &command->given.common));
    if (command->given.result.path) {
        TRY(graph_scores_check_path(run->context, command->given.result.path));
        TRY(inputs_protect(run, &command->inputs, command->given.result.path));
    }
    TRY(job_open_named_device(run));
    TRY(graph_input_read(run, &command->given.input));
    TRY(read_labels(run, command, command->labels_path, NULL, &command->labels));
    if (command->truth_path) {
        TRY(read_labels(run, command, command->truth_path, command->truth_column, &command->truth));
    } else if (command->truth_column) {
        TRY(file_input_labels(run, &command->given.input.file, command->truth_column,
                              &command->truth));
    }
    TRY(graph_input_compute(run, &command->given.input, command, find_scores, discard_scores));
    summarize(run->summary, command->scores);
    TRY(command->truth
            ? communities_compare(run, graph_table_labels(command->labels), command->truth)
            : GRAPH_OK);
    TRY(command->given.result.validate ? validate(run, command) : GRAPH_OK);
    if (!command->given.result.path || run->mismatched) {
        return GRAPH_OK;
    }
    progress_erase(&run->bar);
    return graph_scores_write(run->context, command->given.result.path, command->scores,
                              command->labels);
}

int score_main(int argc, char **argv) {
    score_command command = {.resolution = GRAPH_RESOLUTION_DEFAULT};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_score(&run, &command);
    discard_scores(&command);
    graph_table_destroy(command.truth);
    graph_table_destroy(command.labels);
    graph_table_destroy(command.given.input.file.table);
    return job_end(&run, status);
}
