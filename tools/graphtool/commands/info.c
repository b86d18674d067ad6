/* graphtool info: what a file holds, and how it was understood. */
#include "cli/input/matrix_input.h"
#include "graphtool/commands/commands.h"

typedef struct info_command {
    common_options common;
    matrix_input input;
} info_command;

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    info_command *command = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &command->input;
        state->child_inputs[1] = &command->common;
        return 0;
    case ARGP_KEY_ARG:
        return take_path(state, &command->input.file.path, argument, "a second file; give one");
    case ARGP_KEY_NO_ARGS:
        usage_error(state, "no file was given; name one, or - for standard input");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child CHILDREN[] = {
    {&MATRIX_INPUT_OPTIONS, 0, "Reading:", 1},
    COMMON_SECTION,
    {0},
};

static const struct argp PARSER = {
    .parser = parse_option,
    .children = CHILDREN,
    .args_doc = "FILE",
    .doc = "Print a file's format, shape, symmetry, values, degrees and components, and how its "
           "columns were understood. No GPU is opened.\v"
           "Example:\n  graphtool info datasets/lesmis.tsv"};

static const char *type_name(const graph_table *table) {
    static const char *const names[] = {"pattern", "int8",    "uint8",   "int16",
                                        "uint16",  "int32",   "uint32",  "int64",
                                        "uint64",  "float16", "float32", "float64"};
    graph_array values = graph_table_values(table);
    if (graph_table_imaginary(table).data) {
        return values.type == GRAPH_FLOAT64 ? "complex128" : "complex64";
    }
    return names[values.data ? values.type : 0];
}

static void add_values(json_t *summary, const graph_table *table, const graph_description *about) {
    summary_text(summary, "storage", graph_table_is_dense(table) ? "dense" : "sparse");
    summary_text(summary, "type", type_name(table));
    summary_text(summary, "weights", graph_table_weights(table));
    if (graph_table_is_graph(table) && graph_table_ambiguity(table)[0]) {
        summary_text(summary, "ambiguity", graph_table_ambiguity(table));
    }
    if (graph_table_holds_distances(table)) {
        summary_text(summary, "values", "distances");
    }
    if (about->entries > 0) {
        summary_real(summary, "value_min", about->least);
        summary_real(summary, "value_mean",
                     about->sum / (double)(about->entries - about->duplicates));
        summary_real(summary, "value_max", about->greatest);
    }
    summary_real(summary, "sum_abs", about->absolute_sum);
    if (graph_table_imaginary(table).data) {
        summary_real(summary, "sum_imag", about->imaginary_sum);
    }
}

static void add_structure(json_t *summary, const graph_table *table,
                          const graph_description *about) {
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian"};
    bool is_graph = graph_table_is_graph(table);
    summary_text(summary, "symmetry", symmetries[graph_table_symmetry(table)]);
    if (is_graph) {
        json_object_set_new(summary, "symmetric", json_boolean(about->is_symmetric));
        summary_count(summary, "vertices", graph_table_rows(table));
        summary_count(summary, "edges", about->edges);
        summary_count(summary, "self_loops", about->self_loops);
        summary_count(summary, "components", about->components);
        summary_count(summary, "largest_component", about->largest_component);
    }
    summary_count(summary, is_graph ? "isolated" : "empty_rows", about->isolated);
    summary_count(summary, "degree_min", about->least_degree);
    summary_count(summary, "degree_median", about->median_degree);
    summary_real(summary, "degree_mean", about->mean_degree);
    summary_count(summary, "degree_max", about->greatest_degree);
}

/* Describes each column as "3 'name': role". Adjacent features share an item, as in "2-65 'a' to
 * 'z': feature". */
static json_t *list_columns(const graph_table *table) {
    static const char *const roles[] = {"unused",  "source", "target", "weight",
                                        "feature", "id",     "label"};
    json_t *list = json_array();
    for (int64_t first = 0, last = 0; first < graph_table_column_count(table); first = ++last) {
        graph_column_role role = graph_table_column_role(table, first);
        while (role == GRAPH_COLUMN_FEATURE && graph_table_column_role(table, last + 1) == role) {
            last++;
        }
        const char *name = graph_table_column_name(table, first);
        char text[256];
        int length = snprintf(text, sizeof text, last > first ? "%lld-%lld" : "%lld",
                              (long long)first + 1, (long long)last + 1);
        if (*name) {
            length += snprintf(text + length, sizeof text - length,
                               last > first ? " '%.80s' to '%.80s'" : " '%.160s'", name,
                               graph_table_column_name(table, last));
        }
        snprintf(text + length, sizeof text - length, ": %s", roles[role]);
        json_array_append_new(list, summary_string(text));
    }
    return list;
}

static graph_status run_info(job *run, info_command *command) {
    TRY(job_begin_on_host(run, &command->common));
    run->summary_is_result = true;
    TRY(matrix_input_read(run, &command->input));
    const graph_table *table = command->input.file.table;
    graph_description about = {.size = sizeof about};
    TRY(graph_table_describe(run->context, table, &about));
    summary_count(run->summary, "entries", about.entries);
    summary_count(run->summary, "duplicates", about.duplicates);
    summary_count(run->summary, "nonzeros", about.nonzeros);
    summary_real(run->summary, "sum", about.sum);
    add_values(run->summary, table, &about);
    add_structure(run->summary, table, &about);
    if (graph_table_labels(table).data) {
        summary_count(run->summary, "classes", graph_table_class_count(table));
    }
    if (graph_table_column_count(table) > 0) {
        json_object_set_new(run->summary, "columns", list_columns(table));
    }
    return GRAPH_OK;
}

int info_main(int argc, char **argv) {
    info_command command = {0};
    parse_arguments(&PARSER, argc, argv, &command);
    job run;
    graph_status status = run_info(&run, &command);
    graph_table_destroy(command.input.file.table);
    return job_end(&run, status);
}
