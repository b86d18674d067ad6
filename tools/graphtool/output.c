#include "output.h"

#include "file_input.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

enum {
    KEY_TO = FIRST_LONG_KEY
};

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

const char *output_settle_path(const struct argp_state *state, const common_options *common,
                               const char *path) {
    if (common->json && path && is_standard_output(path)) {
        usage_error(state, "--json takes standard output; write the result to a file");
    }
    return path || common->json ? path : "-";
}

static bool is_one_file(const char *first, const char *second, mode_t type) {
    struct stat one;
    struct stat other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && (one.st_mode & S_IFMT) == type &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* Gives the last part of a path, and spells its folder in the PATH_MAX bytes of `folder`. */
static const char *split_path(const char *path, char *folder) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(folder, PATH_MAX, "%.*s.", (int)(name - path), path);
    return name;
}

bool output_is_same(const char *first, const char *second) {
    if (!first || !second) {
        return false;
    }
    if (is_standard_output(first) || is_standard_output(second)) {
        return is_standard_output(first) && is_standard_output(second);
    }
    char folders[2][PATH_MAX];
    bool same_name = strcmp(split_path(first, folders[0]), split_path(second, folders[1])) == 0;
    return is_one_file(first, second, S_IFREG) ||
           (same_name && is_one_file(folders[0], folders[1], S_IFDIR));
}

static const struct argp_option OPTIONS[] = {
    {"to", KEY_TO, "FORMAT", 0,
     "tsv, csv, edges, table, mtx, metis, npy, npz, svmlight, fvecs or graphml (default: by the "
     "extension)",
     0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    matrix_output *output = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        graph_write_options_init(&output->options, sizeof output->options);
        output->report.size = sizeof output->report;
        output->options.report = &output->report;
        return 0;
    case KEY_TO:
        output->options.format = parse_name(state, "--to", argument, graph_write_format_name);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp MATRIX_OUTPUT_OPTIONS = {.options = OPTIONS, .parser = parse_option};

void matrix_output_report(job *run, const matrix_output *output) {
    if (output->report.warning[0]) {
        job_warn(run, output->report.warning);
    }
    for (int32_t side = 0; graph_side_file_suffix(side); side++) {
        if (output->report.side_files >> side & 1) {
            const char *suffix = graph_side_file_suffix(side);
            char key[32];
            char path[PATH_MAX + sizeof key];
            snprintf(key, sizeof key, "%s_file", suffix + 1);
            snprintf(path, sizeof path, "%s%s", output->path, suffix);
            summary_text(run->summary, key, path);
        }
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

graph_status output_check_labels(job *run, const char *input, const char *output) {
    if (!output) {
        return GRAPH_OK;
    }
    TRY(graph_labels_check_path(run->context, output, NULL));
    return protect_input(run, input, output);
}
