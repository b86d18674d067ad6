/* Tells a feature table from an edge list, which share their extensions and their syntax. The
 * options decide, then what the file declares, and then what its first two columns hold: ids are
 * names or whole numbers, and they recur. */
#include "io/detect/detection.h"

enum {
    WIDEST_EDGE = 4 /* columns: two ids, a weight and a time, as KONECT has */
};

static int data_rows(const detection *found) {
    return found->sample->count - found->first_data;
}

static bool ids_recur(const detection *found) {
    int repeats = column_repeats(found, found->start, found->start + 1);
    return repeats > 0 && 3 * repeats >= data_rows(found);
}

static bool has_two_names(const detection *found) {
    return holds_text(found, found->start) && holds_text(found, found->start + 1);
}

static bool has_fractions(const detection *found, int column) {
    return holds_numbers(found, column) && column_has_any(found, column, is_fraction);
}

static bool has_weight_name(const detection *found) {
    return column_meaning_find(found, MEANS_WEIGHT) != NO_COLUMN ||
           column_meaning_find(found, MEANS_AMOUNT) != NO_COLUMN;
}

static double sample_number(const detection *found, int row, int column) {
    span text = sample_field(found->sample, found->first_data + row, column);
    double value = -1;
    (void)scan_real_with_point(text.at, text.end, ',', &value);
    return value;
}

typedef enum square_kind {
    SQUARE_NOT,
    SQUARE_AMBIGUOUS,
    SQUARE_MATRIX
} square_kind;

/* A square table as narrow as an edge list may be an adjacency matrix. It is one if it has only
 * zeros and ones, or is symmetric with a zero diagonal. */
static square_kind inspect_square(const detection *found) {
    int first = found->first_filled + holds_text(found, found->first_filled);
    int size = found->width - first;
    if (size < 3 || size > WIDEST_EDGE || size != data_rows(found)) {
        return SQUARE_NOT;
    }
    bool symmetric = true;
    bool binary = true;
    bool even_diagonal = true;
    double corner = sample_number(found, 0, first);
    for (int row = 0; row < size; row++) {
        for (int col = 0; col < size; col++) {
            double value = sample_number(found, row, first + col);
            symmetric = symmetric && value == sample_number(found, col, first + row);
            binary = binary && (value == 0 || value == 1);
            even_diagonal = even_diagonal && holds_numbers(found, first + col) &&
                            (row != col || value == corner);
        }
    }
    if (binary || (even_diagonal && symmetric && corner == 0)) {
        return SQUARE_MATRIX;
    }
    return even_diagonal && (symmetric || corner == 0) ? SQUARE_AMBIGUOUS : SQUARE_NOT;
}

static bool names_features(const detection *found) {
    span first = column_name(found, found->first_filled);
    bool has_label = false;
    for (int column = 0; column < found->width; column++) {
        has_label = has_label || span_is_one_of(column_name(found, column), "label class");
    }
    bool names_rows = found->start > found->first_filled ? holds_text(found, found->first_filled)
                                                         : span_is_one_of(first, "id row");
    bool has_number =
        holds_numbers(found, found->first_filled) || holds_numbers(found, found->first_filled + 1);
    /* "id,parent_id" has no features, and lists a tree. */
    bool lists_parents = found->width == 2 && header_ends_in_id(column_name(found, 1));
    return found->header != NO_ROW && has_number && !lists_parents &&
           (has_label || names_rows || span_is(first, FIRST_FEATURE_NAME));
}

/* Whether the header suggests features: its first column names ids that never repeat, or its third
 * name is unknown in edge lists and the first column is text or seldom repeats. */
static bool names_measurements(const detection *found) {
    span third = column_name(found, found->start + 2);
    bool is_unknown =
        span_length(third) > 0 && !span_is_number(third) && header_meaning(third) == MEANS_UNKNOWN;
    bool has_row_ids = header_ends_in_id(column_name(found, found->start)) &&
                       column_repeats(found, found->start, found->start + 1) == 0;
    return !has_two_names(found) && found->width - found->start > 2 &&
           (has_row_ids || (is_unknown && (!ids_recur(found) || holds_text(found, found->start))));
}

/* Ids that are numbers are whole, and unlike coordinates they do not all lie far from 0. */
static bool could_be_ids(const detection *found, int column) {
    double least = sample_number(found, 0, column);
    double most = least;
    for (int row = 1; row < data_rows(found); row++) {
        double value = sample_number(found, row, column);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    return holds_text(found, column) ||
           (!has_fractions(found, column) && least >= 0 && (least <= most / 2 || least <= 1));
}

/* Whether a row has a zero value or, in a short file, is a loop. Points often do; edges seldom. */
static bool has_telling_point(const detection *found) {
    bool is_short = found->sample->count < SAMPLE_ROWS;
    for (int row = 0; row < data_rows(found); row++) {
        if (found->width - found->start > 2
                ? sample_number(found, row, found->start + 2) == 0
                : is_short && sample_number(found, row, found->start) ==
                                  sample_number(found, row, found->start + 1)) {
            return true;
        }
    }
    return false;
}

/* Whether the rows come in runs of one first value, as a list of ratings does, under names that are
 * not those of coordinates. */
static bool comes_in_runs(const detection *found) {
    int continued = 0;
    for (int row = found->first_data + 1; row < found->sample->count; row++) {
        continued += span_equal(sample_field(found->sample, row, found->start),
                                sample_field(found->sample, row - 1, found->start));
    }
    return continued > 1 && continued == column_repeats(found, found->start, found->start) &&
           !header_means_axis(column_name(found, found->start)) &&
           !header_means_label(column_name(found, found->start));
}

/* Whether the rows look like a log of ratings: two ids, a value and a Unix time. */
static bool is_timed_log(const detection *found) {
    int start = found->start;
    return found->width - start == WIDEST_EDGE && holds_numbers(found, start + 2) &&
           column_has_only(found, start + 3, is_unix_time) && could_be_ids(found, start) &&
           !has_fractions(found, start + 1) && !header_means_axis(column_name(found, start));
}

/* Whether narrow rows of numbers may as well list the entries of a sparse matrix. */
static bool could_list_entries(const detection *found) {
    int start = found->start;
    int width = found->width - start;
    bool has_shape = width == 2 ? !holds_text(found, start) && !holds_text(found, start + 1)
                                : width == 3 && holds_numbers(found, start + 2);
    bool is_long = found->sample->count == SAMPLE_ROWS;
    bool is_suggested =
        found->header == NO_ROW
            ? ids_recur(found) || (is_long && !holds_text(found, start))
            : width > 2 && ids_recur(found) &&
                  (has_weight_name(found) || (holds_numbers(found, start) && comes_in_runs(found)));
    return has_shape && is_suggested && could_be_ids(found, start) &&
           (could_be_ids(found, start + 1) || !is_long) && !has_fractions(found, start + 1) &&
           !has_telling_point(found);
}

static graph_status ask_about_entries(const detection *found) {
    return READ_FAIL(found->job,
                     "each line may be a row of features, or an entry of a sparse matrix; choose "
                     "with --from table, --from edges, or --triplets ROW,COLUMN,VALUE if rows and "
                     "columns have ids of their own");
}

/* Two columns of names are the ends of edges, unless a header is above them and the first has a new
 * name in each row, as in "city,country,population". */
static graph_status choose_for_features(const detection *found, text_kind *kind) {
    *kind = TEXT_FEATURES;
    if (!found->job->options.like && is_timed_log(found)) {
        return ask_about_entries(found);
    }
    if (has_two_names(found)) {
        bool names_rows = found->header != NO_ROW && data_rows(found) > 2 &&
                          column_repeats(found, found->start, found->start + 1) == 0;
        *kind = found->width - found->start <= 3 && !names_rows ? TEXT_EDGES : TEXT_FEATURES;
        return GRAPH_OK;
    }
    return !found->job->options.like && could_list_entries(found) ? ask_about_entries(found)
                                                                  : GRAPH_OK;
}

/* Counts the numeric columns that are neither ids nor attributes. An edge list usually has one. */
static int count_measurements(const detection *found) {
    int count = 0;
    for (int column = found->start; column < found->width; column++) {
        span name = column_name(found, column);
        count += holds_numbers(found, column) && !header_could_name_ids(name) &&
                 header_meaning(name) != MEANS_ATTRIBUTE;
    }
    return count;
}

/* Sets `*kind` if a header that names a pair of ids settles it. A table of features may have two
 * columns of ids too, but it has several measurements, and its rows do not repeat the first id. */
static graph_status choose_by_pair(const detection *found, pair_meaning pair, const int *ends,
                                   text_kind *kind) {
    int64_t expect = found->job->options.expect;
    if (pair == PAIR_NONE || has_fractions(found, ends[0]) || has_fractions(found, ends[1])) {
        return GRAPH_OK;
    }
    if (pair == PAIR_NUMBERED) {
        bool is_word = span_length(column_name(found, ends[0])) > 2;
        if (has_two_names(found) || (is_word && expect != GRAPH_EXPECT_FEATURES)) {
            *kind = TEXT_EDGES;
        }
        return GRAPH_OK;
    }
    int measurements = count_measurements(found);
    bool first_repeats = column_repeats(found, ends[0], ends[0]) > 0;
    bool has_values =
        has_weight_name(found) || column_meaning_find(found, MEANS_LENGTH) != NO_COLUMN;
    /* "parent,child" may be above two heights. */
    bool are_amounts = pair == PAIR_ONE_SET && expect == GRAPH_EXPECT_FEATURES &&
                       !header_ends_in_id(column_name(found, ends[0])) &&
                       !could_be_ids(found, ends[0]);
    bool is_list = measurements == 0 || (measurements == 1 && (has_values || first_repeats)) ||
                   (has_values && first_repeats && pair == PAIR_TWO_SETS);
    *kind = expect == GRAPH_EXPECT_GRAPH || (is_list && !are_amounts) ? TEXT_EDGES : TEXT_FEATURES;
    bool may_be_list = (measurements > 1 && has_values && first_repeats) ||
                       (!found->job->options.like && is_timed_log(found));
    if (*kind == TEXT_FEATURES && may_be_list) {
        return ask_about_entries(found);
    }
    return GRAPH_OK;
}

static graph_status choose_by_values(detection *found, text_kind *kind) {
    reading *job = found->job;
    int width = found->width - found->start;
    bool fractions = has_fractions(found, found->start) || has_fractions(found, found->start + 1);
    square_kind square = inspect_square(found);
    *kind = TEXT_FEATURES;
    if (square == SQUARE_MATRIX || names_features(found) ||
        (width > WIDEST_EDGE && !has_two_names(found)) ||
        (fractions && job->options.expect != GRAPH_EXPECT_GRAPH)) {
        return GRAPH_OK;
    }
    if (job->options.expect == GRAPH_EXPECT_FEATURES) {
        return choose_for_features(found, kind);
    }
    if (job->options.expect == GRAPH_EXPECT_ANY && names_measurements(found)) {
        return GRAPH_OK;
    }
    if (square == SQUARE_AMBIGUOUS) {
        return READ_FAIL(job, "this may be an adjacency matrix or an edge list; choose with --from "
                              "edges or --from table");
    }
    if (fractions && !job->options.like && !ids_recur(found)) {
        return READ_FAIL(job, "the first two columns have fractions, as features do and ids seldom "
                              "do; if they are ids, use --from edges");
    }
    bool is_vector = width == 1 && found->sample->rows[found->first_data].fields.count == 1 &&
                     holds_numbers(found, found->start);
    *kind = is_vector && job->options.expect == GRAPH_EXPECT_ANY ? TEXT_FEATURES : TEXT_EDGES;
    return GRAPH_OK;
}

/* Whether the only row is three or more words. It cannot be an edge, whose weight is a number. */
static bool is_lone_header(const text_sample *sample) {
    const field_row *row = &sample->rows[0].fields;
    bool words = sample->count == 1 && row->count > 2 && !span_starts_with(field_text(row, 2), "{");
    for (int index = 0; words && index < row->count; index++) {
        words = !span_is_number(field_text(row, index));
    }
    return words;
}

graph_status detect_kind(detection *found) {
    reading *job = found->job;
    const graph_read_options *options = &job->options;
    text_kind *kind = &found->layout->kind;
    if (options->label_column || options->id_column || options->columns || options->drop_columns ||
        options->places) {
        *kind = TEXT_FEATURES;
        return GRAPH_OK;
    }
    int ends[2];
    pair_meaning pair = columns_find_pair(found->names, found->width, ends);
    if (options->ends || options->triplets || reading_chose_weights(job) ||
        found->sample->count == 0 || found->sample->konect.present || pair == PAIR_SOURCE_TARGET ||
        pair == PAIR_DECLARED_SETS) {
        *kind = TEXT_EDGES;
        return GRAPH_OK;
    }
    TRY(choose_by_pair(found, pair, ends, kind));
    if (*kind != TEXT_UNKNOWN) {
        return GRAPH_OK;
    }
    if (!options->weights && is_lone_header(found->sample)) {
        return TEXT_FAIL(
            &job->text, found->sample->rows[0].line,
            "there is a header and no data; check the export or download that made it");
    }
    return choose_by_values(found, kind);
}
