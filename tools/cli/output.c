#include "cli/output.h"

#include <limits.h>

enum {
    KEY_TO = FIRST_LONG_KEY
};

static const struct argp_option OPTIONS[] = {
    {"to", KEY_TO, "FORMAT", 0,
     "tsv, csv, edges, table, mtx, metis, npy, npz, svmlight, fvecs or graphml (default: by the "
     "extension)",
     0},
    {0},
};

void matrix_output_init(matrix_output *output) {
    graph_write_options_init(&output->options, sizeof output->options);
    output->report.size = sizeof output->report;
    output->options.report = &output->report;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    matrix_output *output = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        matrix_output_init(output);
        return 0;
    case KEY_TO:
        output->options.format = parse_name(state, "--to", argument, graph_write_format_name);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp MATRIX_OUTPUT_OPTIONS = {.options = OPTIONS, .parser = parse_option};

static void summarize_side_file(job *run, const char *kind, const char *output,
                                const char *suffix) {
    char key[32];
    char path[PATH_MAX + sizeof key];
    snprintf(key, sizeof key, "%s_file", kind);
    snprintf(path, sizeof path, "%s%s", output, suffix);
    summary_text(run->summary, key, path);
}

void matrix_output_report(job *run, const matrix_output *output) {
    if (output->report.warning[0]) {
        job_warn(run, output->report.warning);
    }
    for (int32_t side = 0; graph_side_file_suffix(side); side++) {
        if (output->report.side_files >> side & 1) {
            const char *suffix = graph_side_file_suffix(side);
            summarize_side_file(run, suffix + 1, output->path, suffix);
        }
    }
    if (output->report.metadata_file) {
        summarize_side_file(run, "metadata", output->path, GRAPH_METADATA_SUFFIX);
    }
}

graph_status matrix_output_write_table(job *run, matrix_output *output, const graph_table *table) {
    summary_count(run->summary, "rows", graph_table_rows(table));
    summary_count(run->summary, "cols", graph_table_cols(table));
    if (!output->path) {
        return GRAPH_OK;
    }
    progress_erase(&run->bar);
    TRY(graph_table_write(run->context, output->path, table, &output->options));
    summary_count(run->summary, "entries", output->report.entries);
    summary_real(run->summary, "sum", output->report.sum);
    summary_text(run->summary, "output_format", output->report.format);
    matrix_output_report(run, output);
    return GRAPH_OK;
}

graph_status output_check_matrix(job *run, const input_list *inputs, const matrix_output *output) {
    if (!output->path) {
        return GRAPH_OK;
    }
    TRY(graph_write_check_path(run->context, output->path, &output->options));
    return inputs_protect(run, inputs, output->path);
}

graph_status output_check_dense(job *run, const input_list *inputs, const matrix_output *output) {
    if (!output->path) {
        return GRAPH_OK;
    }
    TRY(graph_dense_writer_check_path(run->context, output->path, &output->options));
    return inputs_protect(run, inputs, output->path);
}

graph_status output_check_labels(job *run, const input_list *inputs, const char *output) {
    if (!output) {
        return GRAPH_OK;
    }
    TRY(graph_labels_check_path(run->context, output, NULL));
    return inputs_protect(run, inputs, output);
}
