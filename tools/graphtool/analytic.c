#include "graphtool/analytic.h"

#include <stdlib.h>

enum {
    KEY_TOP = FIRST_LONG_KEY
};

static const struct argp_option TOP_OPTIONS[] = {
    {"top", KEY_TOP, "N", 0, "Write only the N highest scores, best first", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    analytic *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        command->given.result.output_help =
            "Write the result as .tsv, .csv or .npy, with .gz or .zst to compress (default: TSV on "
            "standard output)";
        state->child_inputs[0] = &command->given;
        state->child_inputs[1] = &command->direction;
        return 0;
    case KEY_TOP:
        command->top = parse_count(state, "--top", argument);
        command->chooses_rows = true;
        return 0;
    case ARGP_KEY_SUCCESS:
        command->inputs =
            inputs_settle(state, INPUTS_OF(command->given.input.file, command->second_path));
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child SECTIONS[] = {
    {&NETWORK_ARGUMENTS, 0, NULL, 0}, {&DIRECTION_OPTIONS, 0, NULL, 0}, {0}};

static const struct argp PLAIN = {.parser = parse_option, .children = SECTIONS};
static const struct argp RANKED = {
    .options = TOP_OPTIONS, .parser = parse_option, .children = SECTIONS};

const struct argp_child ANALYTIC_CHILDREN[] = {{&PLAIN, 0, NULL, 0}, {0}};
const struct argp_child RANKED_ANALYTIC_CHILDREN[] = {{&RANKED, 0, NULL, 0}, {0}};

typedef struct analytic_job {
    const analytic_method *method;
    analytic *command;
} analytic_job;

static int32_t column_count(const analytic_method *method) {
    int32_t count = 0;
    while (count < MOST_RESULT_COLUMNS && method->names[count]) {
        count++;
    }
    return count;
}

static graph_status new_vector(job *run, int64_t count, graph_type type, graph_array *vector) {
    *vector = graph_array_vector(NULL, count, type, GRAPH_HOST);
    return job_new(run, &vector->data, count, graph_type_size(type));
}

static graph_status new_results(job *run, const analytic_method *method, analytic *command) {
    int64_t vertices = graph_table_rows(analytic_table(command));
    for (int32_t index = 0; index < column_count(method); index++) {
        TRY(new_vector(run, vertices, method->types[index], &command->columns[index]));
    }
    int64_t rows = command->top > 0 && command->top < vertices ? command->top : vertices;
    return command->chooses_rows ? new_vector(run, rows, GRAPH_INT32, &command->rows) : GRAPH_OK;
}

static graph_status compute(job *run, void *state) {
    const analytic_method *method = ((analytic_job *)state)->method;
    analytic *command = ((analytic_job *)state)->command;
    TRY(network_from_table(run, analytic_table(command),
                           method->ignores_direction ? GRAPH_UNDIRECTED : command->direction,
                           method->weighting, &command->network));
    if (graph_network_weighting(command->network) == GRAPH_UNWEIGHTED ||
        !graph_table_values(analytic_table(command)).data) {
        summary_text(run->summary, "weights", "none");
    }
    network_summarize(run, command->network);
    return method->compute(run, command);
}

static void discard(void *state) {
    analytic *command = ((analytic_job *)state)->command;
    graph_network_destroy(command->network);
    command->network = NULL;
}

static graph_status run_steps(job *run, analytic_job *work) {
    const analytic_method *method = work->method;
    analytic *command = work->command;
    const result_options *result = &command->given.result;
    graph_results_options writing = {.size = sizeof writing,
                                     .names = method->names,
                                     .vertex_column = method->vertex_column,
                                     .rows = command->chooses_rows ? &command->rows : NULL};
    TRY(job_begin(run, &command->given.common));
    if (result->path) {
        TRY(graph_results_check_path(run->context, result->path, &writing));
        TRY(inputs_protect(run, &command->inputs, result->path));
    }
    TRY(job_open_named_device(run));
    command->given.input.file.options.prefer_lengths = method->weighting == GRAPH_LENGTHS;
    TRY(graph_input_read(run, &command->given.input));
    TRY(method->prepare ? method->prepare(run, command) : GRAPH_OK);
    TRY(new_results(run, method, command));
    TRY(network_compute(run, analytic_table(command), method->passes(command), work, compute,
                        discard));
    TRY(result->validate ? method->validate(run, command) : GRAPH_OK);
    if (!result->path || run->mismatched) {
        return GRAPH_OK;
    }
    if (command->top > 0) {
        TRY(graph_top_scores(run->context, &command->columns[0], &command->rows));
    }
    progress_erase(&run->bar);
    return graph_results_write(run->context, result->path, analytic_table(command),
                               command->columns, column_count(method), &writing);
}

int analytic_run(const analytic_method *method, analytic *command) {
    analytic_job work = {method, command};
    job run;
    graph_status status = run_steps(&run, &work);
    discard(&work);
    for (int index = 0; index < MOST_RESULT_COLUMNS; index++) {
        free(command->columns[index].data);
    }
    free(command->rows.data);
    graph_table_destroy(command->second_table);
    graph_table_destroy(command->given.input.file.table);
    return job_end(&run, status);
}
