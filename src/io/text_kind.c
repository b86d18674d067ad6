/* Tells a feature table from an edge list, which share their extensions and their syntax. */
#include "io/column_names.h"
#include "io/formats.h"

#include <math.h>

enum {
    WIDEST_EDGE = 4 /* of a collection's files: two ids, a weight and a time */
};

static bool is_fraction(span text) {
    double value = 0;
    return span_length(text) > 0 &&
           scan_real_with_point(text.at, text.end, ',', &value) == text.end &&
           value != trunc(value);
}

static bool declares_edges(const reading *job, const row_sample *seen) {
    bool declared = seen->count == 0 || seen->konect.present ||
                    header_names_ends(&seen->comment_names) ||
                    (job->options.weights && !reading_wants_weights(job, "none") &&
                     !reading_wants_weights(job, "abs"));
    for (int index = 0; index < seen->count && index <= MAX_TITLE_ROWS; index++) {
        declared = declared || header_names_ends(&seen->rows[index].cells);
    }
    return declared;
}

/* What the two columns look like that an edge list would have its ids in. */
typedef struct leading_columns {
    const cell_row *first; /* as wide as most, so perhaps a header */
    const cell_row *last;
    int start; /* 1 after a pandas index */
    bool has_fractions;
    bool all_single; /* every row has one cell */
} leading_columns;

static leading_columns inspect(const row_sample *seen) {
    leading_columns found = {.first = &seen->rows[0].cells, .all_single = true};
    for (int index = 0; index < seen->count; index++) {
        const cell_row *row = &seen->rows[index].cells;
        found.all_single = found.all_single && row->count == 1;
        if (row->count != seen->width) {
            continue;
        }
        if (!found.last) {
            found.first = row;
            found.start = row->count > 2 && header_meaning(cell_text(row, 0)) == MEANS_ROW_NAME;
        }
        found.last = row;
        found.has_fractions = found.has_fractions || is_fraction(cell_text(row, found.start)) ||
                              is_fraction(cell_text(row, found.start + 1));
    }
    found.last = found.last ? found.last : found.first;
    return found;
}

/* "gene1,gene2,score", but not "PC1,PC2,PC3". */
static bool names_a_pair(const leading_columns *columns) {
    int ends[2] = {0};
    span stem = header_find_pair(columns->first, ends);
    span third = cell_text(columns->first, columns->start + 2);
    bool leads = ends[0] + ends[1] == 2 * columns->start + 1;
    bool goes_on = span_length(third) > span_length(stem) &&
                   span_equal((span){third.at, third.at + span_length(stem)}, stem);
    return span_length(stem) > 0 &&
           (leads ? !goes_on : header_find(columns->first, MEANS_WEIGHT) == columns->start);
}

static bool names_features(const leading_columns *columns) {
    const cell_row *first = columns->first;
    bool has_label = false;
    for (int index = 0; index < first->count && index < MAX_CELLS; index++) {
        has_label = has_label || span_is_one_of(cell_text(first, index), "label class");
    }
    bool names_rows = columns->start == 1 ? !span_is_number(cell_text(columns->last, 0))
                                          : span_is_one_of(cell_text(first, 0), "id row");
    bool holds_number =
        span_is_number(cell_text(columns->last, 0)) || span_is_number(cell_text(columns->last, 1));
    return first != columns->last && holds_number &&
           (has_label || names_rows || span_is(cell_text(first, 0), FIRST_FEATURE_NAME));
}

static bool looks_like_features(reading *job, const row_sample *seen) {
    leading_columns columns = inspect(seen);
    const cell_row *last = columns.last;
    bool two_names = !span_is_number(cell_text(last, columns.start)) &&
                     !span_is_number(cell_text(last, columns.start + 1));
    /* An empty cell is no name, and its row is more likely a feature's than half an edge. */
    if (job->options.expect == GRAPH_EXPECT_FEATURES) {
        two_names = two_names && span_length(cell_text(last, columns.start + 1)) > 0;
    }
    bool weight_leads = header_find(columns.first, MEANS_WEIGHT) == columns.start;
    if (names_a_pair(&columns) && (weight_leads || !columns.has_fractions)) {
        return job->options.expect == GRAPH_EXPECT_FEATURES && !two_names;
    }
    if (columns.has_fractions && job->options.expect != GRAPH_EXPECT_GRAPH) {
        return true;
    }
    if (names_features(&columns) || (seen->width - columns.start > WIDEST_EDGE && !two_names)) {
        return true;
    }
    if (job->options.expect != GRAPH_EXPECT_FEATURES) {
        return columns.all_single && job->options.expect == GRAPH_EXPECT_ANY &&
               span_is_number(cell_text(last, 0));
    }
    if (seen->width - columns.start <= 3 && !columns.all_single && !two_names) {
        reading_warn(job, 0, "taken as a feature table; if it is an edge list, use --from edges");
    }
    return !two_names || seen->width - columns.start > 3;
}

/* Two words could be an edge, but a third would have to be its weight. */
static bool is_lone_header(const row_sample *seen) {
    const cell_row *row = &seen->rows[0].cells;
    bool words = seen->count == 1 && row->count > 2 && !span_starts_with(cell_text(row, 2), "{");
    for (int index = 0; words && index < row->count; index++) {
        words = !span_is_number(cell_text(row, index));
    }
    return words;
}

graph_status text_holds_features(reading *job, bool *features) {
    TRY(row_sample_take(&job->text, &job->sample));
    bool edges = declares_edges(job, job->sample);
    if (!edges && !job->options.weights && is_lone_header(job->sample)) {
        return TEXT_FAIL(
            &job->text, job->sample->rows[0].line,
            "there is a header and no data; check the export or download that made it");
    }
    *features = job->options.label_column || job->options.id_column ||
                (!edges && looks_like_features(job, job->sample));
    return GRAPH_OK;
}
