/* Writes what an output has no place for to files beside it: plain lists of ids and labels for
 * other programs, and the metadata for our reader. They are delivered together with the output. */
#include "io/metadata/metadata.h"

#include <stdio.h>
#include <unistd.h>

enum {
    SIDE_COUNT = 3,
    METADATA_FILE = SIDE_COUNT,
    FILE_COUNT
};

typedef struct side_file {
    char path[PATH_MAX + sizeof GRAPH_METADATA_SUFFIX];
    bool opened;
    byte_sink sink;
} side_file;

const char *graph_side_file_suffix(int32_t side) {
    static const char *const suffixes[SIDE_COUNT] = {".ids", ".columns", ".labels"};
    return side >= 0 && side < SIDE_COUNT ? suffixes[side] : NULL;
}

static bool is_needed(const writing *job, graph_side_file side) {
    const graph_table *table = &job->table;
    if (job->options.no_side_files) {
        return false;
    }
    if (side == GRAPH_SIDE_LABELS) {
        return table->labels && !job->labels_written;
    }
    return writing_loses_ids(job, side == GRAPH_SIDE_IDS ? &table->ids : &table->col_ids);
}

/* With a newline as the separator, a formula gets no apostrophe before it. */
static graph_status write_id(byte_sink *sink, const id_list *ids, int64_t index, char separator,
                             char after) {
    char digits[NUMBER_BYTES];
    return field_write(sink, id_text(ids, index, digits), separator, after);
}

static graph_status write_lines(const writing *job, graph_side_file side, byte_sink *sink) {
    const graph_table *table = &job->table;
    if (side != GRAPH_SIDE_LABELS) {
        const id_list *ids = side == GRAPH_SIDE_IDS ? &table->ids : &table->col_ids;
        for (int64_t index = 0; index < ids->count; index++) {
            TRY(write_id(sink, ids, index, '\n', '\n'));
        }
        return GRAPH_OK;
    }
    /* An edge list does not keep the rows' order, so its labels need ids. */
    bool with_ids = job->format->base == HOLDS_IDS;
    TRY(sink_write_text(sink, with_ids ? "vertex\tlabel\n" : "label\n"));
    for (int64_t row = 0; row < table->rows; row++) {
        TRY(with_ids ? write_id(sink, &table->ids, row, '\t', '\t') : GRAPH_OK);
        TRY(write_id(sink, &table->classes, table->labels[row], '\t', '\n'));
    }
    return GRAPH_OK;
}

/* A side file that this output does not need may be the user's own, so it is never removed. */
static void warn_of_stale_files(writing *job, const side_file *files) {
    char stale[sizeof " .ids, .columns, .labels"] = "";
    char *end = stale;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!is_needed(job, side) && access(files[side].path, F_OK) == 0) {
            end = stpcpy(stpcpy(end, end > stale ? ", " : ""), graph_side_file_suffix(side));
        }
    }
    if (end == stale) {
        return;
    }
    char warning[MESSAGE_BYTES];
    snprintf(warning, sizeof warning,
             "an older file beside it (%s) does not belong to this output; remove it, unless it is "
             "your own",
             stale);
    writing_warn(job, warning);
}

static graph_status open_file(const writing *job, side_file *file) {
    file->opened = true;
    return sink_open(job->scratch->context, file->path, &file->sink);
}

/* A pipe or a device can have no side files, so warn of what they would have held. */
static void warn_of_losses(writing *job) {
    for (int side = 0; side < SIDE_COUNT && !job->format->holds_metadata; side++) {
        if (is_needed(job, side)) {
            writing_warn(job, "this format has no place for the ids or labels; write to a file, "
                              "and they go beside it");
        }
    }
    if (job->has_isolated && !job->is_result) {
        writing_warn(job, "an edge list does not keep isolated vertices; write to a file, and they "
                          "go beside it");
    }
    if (metadata_marks_strengths(job) && job->table.values.data && !job->format->holds_metadata &&
        !job->table.counts_lines) {
        writing_warn(job,
                     "the values are sums of repeated edges, or were kept in place of lengths, and "
                     "a pipe cannot say so; for shortest paths, use the original file");
    }
}

static graph_status write_side_files(writing *job, side_file *files) {
    if (!job->sink.temporary[0]) {
        warn_of_losses(job);
        return GRAPH_OK;
    }
    for (int side = 0; side < FILE_COUNT; side++) {
        snprintf(files[side].path, sizeof files[side].path, "%s%s", job->path,
                 side == METADATA_FILE ? GRAPH_METADATA_SUFFIX : graph_side_file_suffix(side));
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (is_needed(job, side)) {
            job->report.side_files |= 1 << side;
            TRY(open_file(job, &files[side]));
            TRY(write_lines(job, side, &files[side].sink));
        }
    }
    warn_of_stale_files(job, files);
    job->report.metadata_file = !job->format->holds_metadata && metadata_is_needed(job);
    if (!job->report.metadata_file) {
        return GRAPH_OK;
    }
    TRY(open_file(job, &files[METADATA_FILE]));
    return metadata_file_write(job, &files[METADATA_FILE].sink);
}

graph_status writing_close(writing *job, graph_status status) {
    graph_context *context = job->scratch->context;
    side_file files[FILE_COUNT] = {0};
    graph_outputs group = {0};
    status = status == GRAPH_OK ? write_side_files(job, files) : status;
    status = sink_close_into(&job->sink, &group, status);
    for (side_file *file = files; file < files + FILE_COUNT; file++) {
        status = file->opened ? sink_close_into(&file->sink, &group, status) : status;
    }
    /* An old metadata file is certainly ours, unlike an old list of ids, so remove it. */
    const side_file *old = &files[METADATA_FILE];
    if (status == GRAPH_OK && !old->opened && access(old->path, F_OK) == 0) {
        status = outputs_add_removal(context, &group, old->path, job->sink.temporary);
    }
    TRY(outputs_deliver(context, &group, status));
    return job->options.report
               ? sized_struct_reply(context, job->options.report, &job->report, sizeof job->report)
               : GRAPH_OK;
}
