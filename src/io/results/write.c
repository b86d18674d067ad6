/* Chooses an output's format, and runs its writer. */
#include "io/detect/vocabulary.h"
#include "io/formats/formats.h"
#include "io/table/table_entries.h"

#include <stdio.h>

#include <graph/attributes.h>

enum {
    FORMAT_TSV,
    FORMAT_CSV,
    FORMAT_EDGES,
    FORMAT_TABLE
};

/* "tsv" and "csv" stand for "edges" or "table", whichever suits the matrix. */
static const output_format FORMATS[] = {
    [FORMAT_TSV] = {"tsv", "tsv tab txt", HOLDS_IDS, .accepts_chunks = true},
    [FORMAT_CSV] = {"csv", "csv", HOLDS_IDS, .accepts_chunks = true},
    [FORMAT_EDGES] = {"edges", "edges edgelist el", HOLDS_IDS, .accepts_chunks = true,
                      .write = edge_list_write},
    [FORMAT_TABLE] = {"table", "", HOLDS_IDS, .tiles = &FEATURE_TABLE_TILES},
    {"mtx", "mtx mm", 1, .holds_complex = true, .accepts_chunks = true, .holds_metadata = true,
     .write = matrix_market_write, .tiles = &MATRIX_MARKET_TILES},
    {"metis", "graph metis mgraph", 1, .holds_metadata = true, .write = metis_write},
    {"npy", "npy", 0, .holds_complex = true, .accepts_chunks = true, .tiles = &NPY_TILES},
    {"npz", "npz", 0, .holds_complex = true, .accepts_chunks = true, .holds_metadata = true,
     .write = npz_write},
    {"svmlight", "svm svmlight libsvm", 0, .write = svmlight_write},
    {"fvecs", "fvecs", 0, .accepts_chunks = true, .tiles = &FVECS_TILES},
    {"graphml", "graphml", HOLDS_IDS, .holds_metadata = true, .write = graphml_write},
};

enum {
    FORMAT_COUNT = sizeof FORMATS / sizeof *FORMATS
};

void graph_write_options_init(graph_write_options *options, size_t size) {
    graph_write_options defaults = {0};
    sized_struct_write(options, size, &defaults, sizeof defaults);
}

const char *graph_write_format_name(int32_t index) {
    return index >= 0 && index < FORMAT_COUNT ? FORMATS[index].name : NULL;
}

static graph_status find_format(graph_context *context, const char *path, const char *name,
                                int32_t *index) {
    span extension = sink_format_extension(path);
    if (span_is_one_of(extension, "xz bz2 zip tar")) {
        return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                    "%s: .%s is only read; compress with .gz or .zst", path,
                    span_excerpt(extension).text);
    }
    if (name) {
        return format_find_named(context, name, graph_write_format_name, index);
    }
    for (*index = 0; *index < FORMAT_COUNT; ++*index) {
        if (span_length(extension) == 0 || span_is_one_of(extension, FORMATS[*index].extensions)) {
            return GRAPH_OK;
        }
    }
    return FAIL(context, GRAPH_ERROR_UNSUPPORTED,
                "%s: no format that can be written has the extension '%s'; use .tsv, .csv, .edges, "
                ".mtx, .graph, .npy, .npz, .svm, .fvecs or .graphml, or name one with --to",
                path, span_excerpt(extension).text);
}

static void settle_format(writing *job, int32_t index) {
    span extension = sink_format_extension(job->path);
    bool commas = index == FORMAT_CSV || (index != FORMAT_TSV && span_is(extension, "csv"));
    bool bare = index == FORMAT_EDGES ? !span_is_one_of(extension, "csv tsv")
                                      : !job->options.format && span_is(extension, "txt");
    if (index == FORMAT_TSV || index == FORMAT_CSV) {
        index = job->table.dense || job->table.is_features ? FORMAT_TABLE : FORMAT_EDGES;
    }
    job->format = &FORMATS[index];
    job->separator = commas ? ',' : '\t';
    if (bare && index == FORMAT_EDGES) {
        job->separator = BLANKS;
    }
    job->report.format = job->format->name;
}

static graph_status check_rows(const writing *job, const graph_table *given, const char *option,
                               int64_t wanted) {
    if (given && given->rows != wanted) {
        return FAIL(job->scratch->context, GRAPH_ERROR_ARGUMENT,
                    "the table in `%s` has %lld rows; give one with %lld", option,
                    (long long)given->rows, (long long)wanted);
    }
    return GRAPH_OK;
}

static graph_status apply_names(writing *job) {
    const graph_write_options *options = &job->options;
    graph_table *table = &job->table;
    TRY(check_rows(job, options->rows, "rows", table->rows));
    TRY(check_rows(job, options->cols, "cols", table->cols));
    if (options->rows) {
        table->ids = options->rows->ids;
        table->attributes = options->rows->attributes;
    }
    if (options->cols && options->cols != options->rows &&
        !(options->same_ids && ids_are_equal(&table->ids, &options->cols->ids))) {
        job->rows_among_columns = options->same_ids != 0;
        table->col_ids = options->cols->ids;
        table->symbols = (id_list){0};
        table->cols_apart = job->rows_among_columns ? "these are only some of the rows; write .tsv"
                                                    : "these come from two tables; write .tsv";
        table->base = table->col_ids.first;
    } else if (table->cols_apart != TWO_SIDES) {
        TRY(table_has_shuffled_columns(job->scratch, table, &job->rows_among_columns));
    }
    job->two_sides = table->cols_apart && !job->rows_among_columns;
    return table_set_labels(job->scratch->context, table, options->labels);
}

graph_status writing_prepare(writing *job, const char *path, const graph_write_options *options) {
    graph_context *context = job->scratch->context;
    REQUIRE(context, path);
    job->path = path;
    TRY(sized_struct_read(context, options, &job->options, sizeof job->options));
    if (job->options.report) {
        TRY(sized_struct_reply(context, job->options.report, &job->report, sizeof job->report));
    }
    TRY(apply_names(job));
    job->table.holds_distances |= strcmp(writing_value_name(job), "distance") == 0;
    int32_t index = 0;
    TRY(find_format(context, path, job->options.format, &index));
    settle_format(job, index);
    if (job->pieces && !job->format->accepts_chunks) {
        return FAIL(
            context, GRAPH_ERROR_UNSUPPORTED,
            "%s: %s cannot be written in pieces; write .npz, .mtx or .tsv, and convert that", path,
            job->format->name);
    }
    if (job->table.imaginary.data && !job->format->holds_complex) {
        return WRITE_FAIL(job, "cannot hold complex values; write .mtx or .npz, or choose with "
                               "--weights none|abs");
    }
    return GRAPH_OK;
}

/* A table holds one column of values, so an edge list's other columns are lost. A first column with
 * no name is only the index that pandas and R write. A caller who counts a log's lines has asked
 * to leave its other columns out. */
static void warn_of_unused_columns(writing *job) {
    const graph_table *table = &job->table;
    char names[160] = "";
    for (int64_t at = 0; at < table->column_count; at++) {
        const char *name = table->column_names + table->columns[at].name;
        if (table->columns[at].role == GRAPH_COLUMN_UNUSED && (at > 0 || *name)) {
            size_t length = strlen(names);
            snprintf(names + length, sizeof names - length, "%s%lld%s%s%s", length > 0 ? ", " : "",
                     (long long)at + 1, *name ? " ('" : "", span_excerpt(span_of(name)).text,
                     *name ? "')" : "");
        }
    }
    if (names[0] && !table->counts_lines && table_lists_edges(table)) {
        char warning[sizeof names + 128];
        snprintf(warning, sizeof warning,
                 "an edge keeps only the one value that --weights chooses, so these columns of the "
                 "input are left out: %s",
                 names);
        writing_warn(job, warning);
    }
}

/* The column loses its name, which would have kept it from being read as strengths. */
static void warn_of_lengths_as_weights(writing *job) {
    const graph_table *table = &job->table;
    for (int64_t at = 0; at < table->column_count && !table->holds_distances; at++) {
        span name = span_of(table->column_names + table->columns[at].name);
        if (table->columns[at].role == GRAPH_COLUMN_WEIGHT && table->values.data &&
            header_meaning(name) == MEANS_LENGTH) {
            char warning[MESSAGE_BYTES];
            snprintf(warning, sizeof warning,
                     "'%s' is written as weights, so communities and PageRank will take a larger "
                     "value as a stronger tie",
                     span_excerpt(name).text);
            writing_warn(job, warning);
        }
    }
}

/* METIS and the dense formats cannot tell an edge of 0 from no edge, and shortest paths can. */
static void warn_of_lost_zeros(writing *job) {
    const graph_table *table = &job->table;
    bool loses_zeros = !job->format->write || job->format->write == metis_write;
    if (!loses_zeros || job->is_result || table->dense || !graph_table_is_graph(table)) {
        return;
    }
    for (int64_t entry = 0; entry < table->entries; entry++) {
        if (table_is_zero(table, entry)) {
            writing_warn(job, "this format has no place for the edges whose value is 0; for "
                              "shortest paths, write .mtx or .npz");
            return;
        }
    }
}

graph_status writing_run(writing *job, const char *path, const graph_write_options *options) {
    TRY(writing_prepare(job, path, options));
    graph_status status = sink_open(job->scratch->context, path, &job->sink);
    if (status == GRAPH_OK) {
        status = job->format->write ? job->format->write(job) : writing_in_tiles(job);
    }
    if (job->warning) {
        writing_warn(job, job->warning);
    }
    if (graph_attributes_count(&job->table) > 0 && !job->attributes_written && !job->is_result) {
        writing_warn(job, "this format has no place for the vertices' attributes; write .graphml, "
                          "or give --nodes again when you read this file");
    }
    if (job->shared.data && job->format->write != edge_list_write) {
        writing_warn(job, "this format has no place for the numbers of shared columns; write .tsv "
                          "or .csv to keep them");
    }
    warn_of_unused_columns(job);
    warn_of_lengths_as_weights(job);
    if (status == GRAPH_OK) { /* a writer that failed may have left the entries half changed */
        warn_of_lost_zeros(job);
    }
    job->report.entries = job->table.entries;
    if (status == GRAPH_OK && job->options.report && !job->pieces) {
        value_totals totals = table_totals(job->scratch->context, &job->table);
        job->report.entries = totals.entries;
        job->report.sum = totals.sum;
    }
    return writing_close(job, status);
}

static graph_status write_table(call *frame, const char *path, const graph_table *table,
                                const graph_write_options *options) {
    REQUIRE(frame->context, table);
    /* The output would present an ambiguous column as the weights, and hide the ambiguity. */
    if (table->weights_ambiguous) {
        return FAIL(frame->context, GRAPH_ERROR_DATA, "%s", table->ambiguity);
    }
    writing job = {.scratch = &frame->scratch, .table = *table};
    return writing_run(&job, path, options);
}

graph_status graph_table_write(graph_context *context, const char *path, const graph_table *table,
                               const graph_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, write_table(&frame, path, table, options));
}

graph_status writing_check_path(writing *job, const graph_write_options *options) {
    graph_context *context = job->scratch->context;
    const char *path = job->path;
    REQUIRE(context, path);
    int32_t index = 0;
    TRY(sized_struct_read(context, options, &job->options, sizeof job->options));
    TRY(find_format(context, path, job->options.format, &index));
    if (job->options.report) {
        graph_write_report report = {.format = FORMATS[index].name};
        TRY(sized_struct_reply(context, job->options.report, &report, sizeof report));
    }
    settle_format(job, index);
    return sink_check(context, path);
}

graph_status graph_write_check_path(graph_context *context, const char *path,
                                    const graph_write_options *options) {
    call frame;
    TRY(call_begin_host(context, &frame));
    writing job = {.scratch = &frame.scratch, .path = path};
    return call_end(&frame, writing_check_path(&job, options));
}
