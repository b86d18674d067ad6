/* Writes the ids and labels that an output has no place for to files beside it. All are on the disk
 * before any takes its name, so that a full disk leaves the old ones matched. */
#include "io/writing.h"

#include <stdio.h>
#include <unistd.h>

enum {
    SIDE_COUNT = 3
};

typedef struct side_file {
    char path[PATH_MAX + sizeof ".columns"];
    byte_sink sink;
} side_file;

const char *graph_side_file_suffix(int32_t side) {
    static const char *const suffixes[SIDE_COUNT] = {".ids", ".columns", ".labels"};
    return side >= 0 && side < SIDE_COUNT ? suffixes[side] : NULL;
}

static bool are_lost(const writing *job, const id_list *ids) {
    return job->format->base != HOLDS_IDS && ids->given && ids->count > 0 &&
           (ids->offsets || ids->numbers || ids->first != job->format->base);
}

static bool is_needed(const writing *job, graph_side_file side) {
    const graph_table *table = &job->table;
    if (side == GRAPH_SIDE_LABELS) {
        return table->labels && !job->labels_written;
    }
    return are_lost(job, side == GRAPH_SIDE_IDS ? &table->ids : &table->col_ids);
}

static graph_status write_id(byte_sink *sink, const id_list *ids, int64_t index, char after) {
    char digits[NUMBER_BYTES];
    return cell_write(sink, id_spelling(ids, index, digits), '\t', after);
}

static graph_status write_lines(const writing *job, graph_side_file side, byte_sink *sink) {
    const graph_table *table = &job->table;
    if (side != GRAPH_SIDE_LABELS) {
        const id_list *ids = side == GRAPH_SIDE_IDS ? &table->ids : &table->col_ids;
        for (int64_t index = 0; index < ids->count; index++) {
            TRY(write_id(sink, ids, index, '\n'));
        }
        return GRAPH_OK;
    }
    /* An edge list does not keep the rows' order, so its labels need ids. */
    bool with_ids = job->format->base == HOLDS_IDS;
    TRY(sink_write_text(sink, with_ids ? "vertex\tlabel\n" : "label\n"));
    for (int64_t row = 0; row < table->rows; row++) {
        TRY(with_ids ? write_id(sink, &table->ids, row, '\t') : GRAPH_OK);
        TRY(write_id(sink, &table->classes, table->labels[row], '\n'));
    }
    return GRAPH_OK;
}

/* Nothing shows whether such a file is an earlier output's or the user's own, so it stays. */
static void warn_of_strays(writing *job, const side_file *files) {
    char strays[sizeof " .ids, .columns, .labels"] = "";
    char *end = strays;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!is_needed(job, side) && access(files[side].path, F_OK) == 0) {
            end = stpcpy(stpcpy(end, end > strays ? ", " : ""), graph_side_file_suffix(side));
        }
    }
    if (end == strays) {
        return;
    }
    /* After any other warning, which must not hide this one. */
    char *warning = job->report.warning;
    size_t length = strlen(warning);
    snprintf(warning + length, sizeof job->report.warning - length,
             "%s%.200s: an older file beside it (%s) does not belong to this output; remove it, "
             "unless it is your own",
             length > 0 ? ". " : "", job->sink.name, strays);
}

static graph_status write_side_files(writing *job, side_file *files) {
    TRY(sink_complete(&job->sink));
    for (int side = 0; side < SIDE_COUNT; side++) {
        side_file *file = &files[side];
        snprintf(file->path, sizeof file->path, "%s%s", job->path, graph_side_file_suffix(side));
        if (!is_needed(job, side)) {
            continue;
        }
        if (!job->sink.temporary[0]) {
            writing_warn(job, "this format has no place for the ids or labels; write to a file, "
                              "and they go beside it");
            continue;
        }

        job->report.side_files |= 1 << side;
        TRY(sink_open(job->scratch->context, file->path, &file->sink));
        TRY(write_lines(job, side, &file->sink));
        TRY(sink_complete(&file->sink));
    }
    if (job->sink.temporary[0]) {
        warn_of_strays(job, files);
    }
    return GRAPH_OK;
}

graph_status writing_close(writing *job, graph_status status) {
    side_file files[SIDE_COUNT];
    status = sink_close(&job->sink, status == GRAPH_OK ? write_side_files(job, files) : status);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (job->report.side_files >> side & 1) {
            status = sink_close(&files[side].sink, status);
        }
    }
    TRY(status);
    return job->options.report ? sized_struct_reply(job->scratch->context, job->options.report,
                                                    &job->report, sizeof job->report)
                               : GRAPH_OK;
}
