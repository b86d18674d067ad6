/* Matches the columns of two tables by the rules of graph/columns.h, in linear time. `like` is the
 * table that sets the columns, and "our" columns are those of the table to be rearranged. */

#include "io/table/column_set.h"
#include "io/table/id_index.h"
#include "io/table/table_entries.h"

#include <graph/columns.h>

#include <stdio.h>

enum {
    ABSENT = NO_NAME,
    REPEATED = -2
};

typedef struct matching {
    column_set like;
    column_set ours;
    int32_t *places; /* of our columns; NULL if each stays where it is */
    bool by_name;
    graph_column_match result;
} matching;

static excerpt show_name(const column_set *set, int64_t col) {
    char digits[NUMBER_BYTES];
    return span_excerpt(id_text(&set->names, col, digits));
}

/* svmlight indices count from 0 or 1, and a file shows which only if it happens to use index 0. So
 * shift our indices to the base of `like`. */
static graph_status shift_indices(scope *scratch, matching *job) {
    const graph_table *like = job->like.table;
    const graph_table *table = job->ours.table;
    int64_t shift = table->base - like->base;
    if (shift < 0) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "%s: has an index 0, which %s lacks, so it is unclear from where that counts; "
                    "write both with indices from 1",
                    table->name, like->name);
    }
    job->result.cols = job->like.open ? max64(like->cols, table->cols + shift) : like->cols;
    if (shift == 0 && table->cols <= job->result.cols) {
        return GRAPH_OK;
    }
    TRY(NEW_HOST(scratch, &job->places, table->cols));
    for (int64_t col = 0; col < table->cols; col++) {
        job->places[col] = col + shift < job->result.cols ? (int32_t)(col + shift) : DROPPED;
    }
    return GRAPH_OK;
}

/* An svmlight file does not say how many columns it has. */
static graph_status match_positions(scope *scratch, matching *job) {
    const graph_table *like = job->like.table;
    const graph_table *table = job->ours.table;
    if (like->open_ended && table->open_ended) {
        return shift_indices(scratch, job);
    }
    const graph_table *narrower = table->cols < like->cols ? table : like;
    if (table->cols != like->cols && !(narrower->open_ended && !narrower->dense)) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "%s: has %lld columns, and %s has %lld; give both the same features, and check "
                    "with 'graphtool info' how their columns are understood",
                    table->name, (long long)table->cols, like->name, (long long)like->cols);
    }
    job->result.cols = max64(like->cols, table->cols);
    return GRAPH_OK;
}

/* Gives each of our columns the column of `like` with an equivalent name, or ABSENT or REPEATED. */
static graph_status look_up_names(scope *scratch, matching *job, int64_t *shared) {
    id_index index = {.memory = scratch, .ids = job->like.names};
    TRY(NEW_HOST(scratch, &job->places, job->ours.names.count));
    *shared = 0;
    for (int64_t col = 0, place = 0; col < job->ours.names.count; col++) {
        char digits[NUMBER_BYTES];
        TRY(context_poll(scratch->context));
        TRY(id_index_match(&index, MATCH_EQUIVALENT, id_text(&job->ours.names, col, digits),
                           &place));
        bool repeated = place != ABSENT && index.maps[MATCH_EQUIVALENT].recurs[place];
        job->places[col] = repeated ? REPEATED : (int32_t)place;
        *shared += place != ABSENT;
    }
    return GRAPH_OK;
}

/* The table's text may have a column of the missing name that was not read as a feature. */
static graph_status refuse_missing(graph_context *context, const matching *job, int64_t col) {
    static const char *const readings[GRAPH_COLUMN_LABEL + 1] = {
        [GRAPH_COLUMN_UNUSED] = "left out",
        [GRAPH_COLUMN_ID] = "read as the ids",
        [GRAPH_COLUMN_LABEL] = "read as the labels"};
    const graph_table *table = job->ours.table;
    char digits[NUMBER_BYTES];
    span name = id_text(&job->like.names, col, digits);
    for (int64_t column = 0; table->dense && column < table->column_count; column++) {
        const char *read_as = readings[table->columns[column].role];
        if (read_as && span_equal(name, span_of(graph_table_column_name(table, column)))) {
            return FAIL(context, GRAPH_ERROR_DATA,
                        "%s: its column '%s' is %s, but is a feature of %s; to keep it a feature, "
                        "list all the features with --columns",
                        table->name, span_excerpt(name).text, read_as, job->like.table->name);
        }
    }
    return FAIL(context, GRAPH_ERROR_DATA,
                "%s: lacks the feature '%s' of %s; add it, or spell it the same in both",
                table->name, span_excerpt(name).text, job->like.table->name);
}

/* Fails unless each column of `like` has exactly one of ours, or may be empty. */
static graph_status check_names(scope *scratch, const matching *job) {
    const graph_table *like = job->like.table;
    const graph_table *table = job->ours.table;
    uint8_t *matches = NULL;
    TRY(NEW_HOST(scratch, &matches, like->cols));
    memset(matches, 0, (size_t)like->cols);
    for (int64_t col = 0; col < table->cols; col++) {
        int32_t place = job->places[col];
        if (place == REPEATED || (place != ABSENT && matches[place]++ > 0)) {
            return FAIL(scratch->context, GRAPH_ERROR_DATA,
                        "%s: has two features called '%s', so they cannot be matched with those of "
                        "%s; rename one, or give both the same features in the same order",
                        (place == REPEATED ? like : table)->name, show_name(&job->ours, col).text,
                        (place == REPEATED ? table : like)->name);
        }
    }
    for (int64_t col = 0; !job->ours.open && col < like->cols; col++) {
        TRY(matches[col] > 0 ? GRAPH_OK : refuse_missing(scratch->context, job, col));
    }
    return GRAPH_OK;
}

static graph_status place_extra_columns(graph_context *context, matching *job) {
    int64_t extra = 0;
    int64_t first = 0;
    for (int64_t col = 0; col < job->ours.names.count; col++) {
        if (job->places[col] == ABSENT) {
            first = extra++ == 0 ? col : first;
            job->places[col] = job->like.open ? (int32_t)job->result.cols++ : DROPPED;
        }
    }
    if (job->result.cols > INT32_MAX) {
        return FAIL(context, GRAPH_ERROR_DATA,
                    "%s: has %lld columns together with %s; give at most 2^31 - 1",
                    job->ours.table->name, (long long)job->result.cols, job->like.table->name);
    }
    if (extra > 0 && !job->like.open) {
        snprintf(job->result.warning, sizeof job->result.warning,
                 "%.160s: left out %lld of its features, which %.160s lacks, beginning with '%s'",
                 job->ours.table->name, (long long)extra, job->like.table->name,
                 show_name(&job->ours, first).text);
    }
    return GRAPH_OK;
}

static bool lists_entries(const graph_table *table) {
    return strcmp(table->format, "edges") == 0;
}

static graph_status match_names(scope *scratch, matching *job) {
    int64_t shared = 0;
    TRY(look_up_names(scratch, job, &shared));
    if (shared == 0 && job->like.naming != job->ours.naming) {
        job->places = NULL;
        return match_positions(scratch, job);
    }
    job->by_name = true;
    TRY(check_names(scratch, job));
    /* Two lists of entries may well have no column in common, but anything else is then a mistake,
     * such as genes by their symbols in one table and by their ids in the other. */
    if (shared == 0 && !(lists_entries(job->like.table) && lists_entries(job->ours.table))) {
        return FAIL(scratch->context, GRAPH_ERROR_DATA,
                    "%s: has none of the features of %s, such as '%s'; spell them the same in both",
                    job->ours.table->name, job->like.table->name, show_name(&job->like, 0).text);
    }
    return place_extra_columns(scratch->context, job);
}

static graph_status match_columns(scope *scratch, const graph_table *like, const graph_table *table,
                                  matching *job) {
    REQUIRE(scratch->context, like);
    REQUIRE(scratch->context, table);
    *job = (matching){.result = {.cols = like->cols}};
    TRY(column_set_of(scratch, like, &job->like));
    TRY(column_set_of(scratch, table, &job->ours));
    column_naming ours = job->ours.naming;
    column_naming theirs = job->like.naming;
    if (ours == COLUMNS_UNNAMED || theirs == COLUMNS_UNNAMED || like->cols == 0 ||
        (ours == COLUMNS_COUNTED && theirs == COLUMNS_COUNTED)) {
        return match_positions(scratch, job);
    }
    return ids_are_equal(&job->like.names, &job->ours.names) ? GRAPH_OK : match_names(scratch, job);
}

static graph_status report_match(call *frame, const graph_table *like, const graph_table *table,
                                 int32_t *places, graph_column_match *match) {
    REQUIRE(frame->context, places);
    REQUIRE(frame->context, match);
    matching job;
    TRY(match_columns(&frame->scratch, like, table, &job));
    for (int64_t col = 0; col < table->cols; col++) {
        places[col] = job.places ? job.places[col] : (int32_t)col;
    }
    return sized_struct_reply(frame->context, match, &job.result, sizeof job.result);
}

graph_status graph_columns_match(graph_context *context, const graph_table *like,
                                 const graph_table *table, int32_t *places,
                                 graph_column_match *match) {
    call frame;
    TRY(call_begin_host(context, &frame));
    return call_end(&frame, report_match(&frame, like, table, places, match));
}

/* The names of the common columns: those of `like`, and then our extra ones. */
typedef struct common_names {
    const matching *job;
    int32_t *extra; /* our column for each */
} common_names;

static span format_common(const void *source, int64_t index, char *digits) {
    const common_names *names = source;
    const id_list *like = &names->job->like.names;
    return index < like->count
               ? id_text(like, index, digits)
               : id_text(&names->job->ours.names, names->extra[index - like->count], digits);
}

static graph_status name_columns(scope *owner, scope *scratch, const matching *job, id_list *out) {
    int64_t known = job->like.names.count;
    common_names names = {job, NULL};
    TRY(NEW_HOST(scratch, &names.extra, job->result.cols - known));
    for (int64_t col = 0; col < job->ours.names.count; col++) {
        if (job->places[col] >= known) {
            names.extra[job->places[col] - known] = (int32_t)col;
        }
    }
    return names_gather(owner, format_common, &names, job->result.cols, out);
}

graph_status table_align_columns(scope *owner, scope *scratch, graph_table *view,
                                 const graph_table *like) {
    if (!like) {
        return GRAPH_OK;
    }
    matching job;
    TRY(match_columns(scratch, like, view, &job));
    if (job.result.warning[0] && view->warning_count < MAX_WARNINGS) {
        snprintf(view->warnings[view->warning_count++], MESSAGE_BYTES, "%s", job.result.warning);
    }
    if (!job.places && job.result.cols == view->cols) {
        return GRAPH_OK;
    }
    TRY(job.places ? table_move_columns(owner, view, job.places, job.result.cols) : GRAPH_OK);
    view->cols = job.result.cols;
    view->col_ids = view->symbols = (id_list){0};
    view->base = like->open_ended ? like->base : view->base;
    view->cols_apart = "these have been matched with the columns of another table";
    return job.by_name ? name_columns(owner, scratch, &job, &view->col_ids) : GRAPH_OK;
}

static graph_status align_columns(call *frame, const graph_table *like, const graph_table *table) {
    REQUIRE(frame->context, like);
    REQUIRE(frame->context, table);
    graph_table *result = NULL;
    TRY(NEW_RESULT(frame, &result));
    scope memory = result->memory;
    *result = *table;
    result->memory = memory;
    result->warning_count = 0;
    return table_align_columns(&frame->result, &frame->scratch, result, like);
}

graph_status graph_columns_align(graph_context *context, const graph_table *like,
                                 const graph_table *table, graph_table **out) {
    call frame;
    TRY(call_begin_making_host(context, &frame, out));
    return call_end(&frame, align_columns(&frame, like, table));
}
