/* Gives each column of a feature table its role. A column of numbers is a feature, unless an option
 * or its name says that it holds ids or labels. A column of text holds the ids if it comes first,
 * and the labels if it is the only other one. */
#include "io/detect/detection.h"

enum {
    LONG_COUNT = 16, /* a column that counts up for so many rows is seldom a measurement */
    MOST_COORDINATES = 3
};

/* A role that no rule has given yet. */
static const graph_column_role UNDECIDED = (graph_column_role)-1;

typedef struct role_search {
    detection *found;
    const graph_read_options *options;
    feature_layout *layout;
    graph_column_role *roles;
    bool has_places; /* the latitude and the longitude are known, and are the only features */
} role_search;

static graph_status refuse_choice(const role_search *search, const char *option, span choice) {
    return READ_FAIL(search->found->job,
                     "none of its %d columns is '%s'; give %s a name from the header, a number "
                     "from 1, or last",
                     search->found->width, span_excerpt(choice).text, option);
}

static graph_status give_role(const role_search *search, int column, graph_column_role role) {
    if (search->roles[column] != UNDECIDED && search->roles[column] != role) {
        return READ_FAIL(search->found->job,
                         "column %d cannot be both of the things that the options make it; choose "
                         "another",
                         column + 1);
    }
    search->roles[column] = role;
    return GRAPH_OK;
}

static graph_status choose_one(const role_search *search, const char *option, const char *choice,
                               graph_column_role role) {
    if (!choice || span_is(span_of(choice), "none")) {
        return GRAPH_OK;
    }
    const detection *found = search->found;
    int column = column_find_chosen(found->names, found->width, span_of(choice));
    if (column != NO_COLUMN) {
        return give_role(search, column, role);
    }
    /* Queries need no labels. */
    return role == GRAPH_COLUMN_LABEL && search->options->like
               ? GRAPH_OK
               : refuse_choice(search, option, span_of(choice));
}

static graph_status choose_list(const role_search *search, const char *option, const char *list,
                                graph_column_role role) {
    const detection *found = search->found;
    field_cursor cursor = {.rest = span_of(list ? list : ""), .separator = ','};
    for (text_field choice; field_next(&cursor, &choice);) {
        int column = column_find_chosen(found->names, found->width, choice.text);
        if (column != NO_COLUMN) {
            TRY(give_role(search, column, role));
        } else if (role != GRAPH_COLUMN_UNUSED || !search->options->like) {
            return refuse_choice(search, option, choice.text);
        }
    }
    return GRAPH_OK;
}

static int find_role(const role_search *search, graph_column_role role) {
    for (int column = 0; column < search->found->width; column++) {
        if (search->roles[column] == role) {
            return column;
        }
    }
    return NO_COLUMN;
}

/* The only undecided column that passes the test, or NO_COLUMN if there are none or several. */
static int find_only(const role_search *search, bool (*test)(const detection *found, int column)) {
    int only = NO_COLUMN;
    int count = 0;
    for (int column = 0; column < search->found->width; column++) {
        if (search->roles[column] == UNDECIDED && test(search->found, column)) {
            only = column;
            count++;
        }
    }
    return count == 1 ? only : NO_COLUMN;
}

static bool features_are_chosen(const role_search *search) {
    return search->options->columns || search->has_places;
}

static bool seeks_ids(const role_search *search) {
    return !search->options->id_column && find_role(search, GRAPH_COLUMN_ID) == NO_COLUMN;
}

static bool seeks_labels(const role_search *search) {
    return !search->options->label_column && find_role(search, GRAPH_COLUMN_LABEL) == NO_COLUMN;
}

/* Gives queries the column roles of the table `like`, since they may be too few to guess from. */
static graph_status copy_roles(const role_search *search, const graph_table *like) {
    const detection *found = search->found;
    dictionary names = {.memory = found->job->scratch};
    graph_column_role *roles = NULL;
    TRY(NEW_HOST(found->job->scratch, &roles, like->column_count));
    for (int64_t column = 0, number = 0; column < like->column_count; column++) {
        TRY(dictionary_add(&names, span_of(graph_table_column_name(like, column)), &number));
        roles[number] = like->columns[column].role;
    }
    bool by_position = !found->layout->name_line && found->width == like->column_count;
    for (int column = 0; column < found->width; column++) {
        span name = column_name(found, column);
        int64_t number = span_length(name) > 0 ? dictionary_find(&names, name) : NO_NAME;
        graph_column_role role = number != NO_NAME ? roles[number] : UNDECIDED;
        role = by_position ? like->columns[column].role : role;
        bool is_free = (role == GRAPH_COLUMN_FEATURE && !search->has_places) ||
                       role == GRAPH_COLUMN_UNUSED ||
                       (role == GRAPH_COLUMN_ID && seeks_ids(search)) ||
                       (role == GRAPH_COLUMN_LABEL && seeks_labels(search));
        if (search->roles[column] == UNDECIDED && is_free) {
            search->roles[column] = role;
            search->layout->id_is_guess = search->layout->id_is_guess || role == GRAPH_COLUMN_ID;
        }
    }
    return GRAPH_OK;
}

static bool is_whole_or_text(const detection *found, int column) {
    return !holds_numbers(found, column) || !column_has_any(found, column, is_fraction);
}

static bool counts_up(const detection *found, int column) {
    int64_t previous = 0;
    for (int row = found->first_data; row < found->sample->count; row++) {
        int64_t number = 0;
        if (!span_to_count(sample_field(found->sample, row, column), &number) ||
            (row > found->first_data && number - 1 != previous)) {
            return false;
        }
        previous = number;
    }
    return true;
}

static bool is_named_id(const detection *found, int column) {
    return header_ends_in_id(column_name(found, column)) && is_whole_or_text(found, column);
}

static bool is_serial_number(const detection *found, int column) {
    return header_numbers_rows(column_name(found, column)) && is_whole_or_text(found, column) &&
           column_repeats(found, column, column) == 0;
}

static void guess_ids(const role_search *search, int column) {
    search->roles[column] = GRAPH_COLUMN_ID;
    search->layout->id_is_guess = true;
}

static void find_ids(const role_search *search) {
    const detection *found = search->found;
    int first = found->first_filled;
    for (int column = first; column < found->width && seeks_ids(search); column++) {
        bool named = column == first
                         ? found->layout->name_line && header_means_id(column_name(found, first))
                         : span_is(column_name(found, column), "id");
        if (search->roles[column] == UNDECIDED && named && found->width - first > 1) {
            search->roles[column] = GRAPH_COLUMN_ID;
        }
    }
    for (int column = first; column < found->width && seeks_ids(search); column++) {
        bool is_name = span_is(column_name(found, column), "name") && holds_text(found, column);
        if (search->roles[column] == UNDECIDED && (is_name || is_named_id(found, column)) &&
            column_repeats(found, column, column) == 0) {
            guess_ids(search, column);
        }
    }
    for (int column = first; column < found->width && seeks_ids(search); column++) {
        if (search->roles[column] == UNDECIDED && is_serial_number(found, column)) {
            guess_ids(search, column);
        }
    }
    /* In a feature table, "parent,child" names two measurements, so neither is the ids. */
    span name = column_name(found, first);
    bool suits = header_suits_ids(name) &&
                 header_pair_meaning(name, column_name(found, first + 1)) != PAIR_ONE_SET &&
                 is_whole_or_text(found, first) && column_repeats(found, first, first) == 0 &&
                 found->width - first > 1;
    if (seeks_ids(search) && search->roles[first] == UNDECIDED &&
        (suits || holds_text(found, first))) {
        guess_ids(search, first);
    }
}

static void leave_out_names(const role_search *search) {
    const detection *found = search->found;
    int last = found->width - 1;
    if (header_ends_with_names(column_name(found, 0), column_name(found, last), found->width) &&
        search->roles[last] == UNDECIDED) {
        search->roles[last] = GRAPH_COLUMN_UNUSED;
    }
}

static bool is_named_label(const detection *found, int column) {
    return header_means_label(column_name(found, column));
}

static void find_labels(const role_search *search) {
    const detection *found = search->found;
    int named = find_only(search, is_named_label);
    if (found->declares_last_label && search->roles[found->width - 1] == UNDECIDED) {
        named = found->width - 1;
    }
    if (seeks_labels(search) && named != NO_COLUMN) {
        search->roles[named] = GRAPH_COLUMN_LABEL;
    }
}

/* Text serves as the labels only if no other column could, so that none is chosen by chance. Beside
 * places it never does, since there it describes them and is often missing. */
static void find_text_labels(const role_search *search) {
    const detection *found = search->found;
    int text = find_only(search, holds_text);
    int id = find_role(search, GRAPH_COLUMN_ID);
    bool named = false;
    bool any_text = false;
    for (int column = 0; column < found->width; column++) {
        named = named || (search->roles[column] == UNDECIDED && is_named_label(found, column));
        any_text = any_text || (search->roles[column] == UNDECIDED && holds_text(found, column));
    }
    if (!seeks_labels(search) || named || search->has_places) {
        return;
    }
    bool may_be_labels = search->layout->id_is_guess && holds_text(found, id) &&
                         !header_suits_ids(column_name(found, id));
    search->layout->id_may_be_labels = may_be_labels && !any_text;
    if (text != NO_COLUMN && !(may_be_labels && column_repeats(found, id, id) > 0)) {
        search->roles[text] = GRAPH_COLUMN_LABEL;
        reading_warn(found->job, 0, "column %d is text, so it is taken as the labels", text + 1);
    }
}

/* Whether an undecided column is a feature. One that is named like ids or labels is not. */
static bool is_measurement(const role_search *search, int column) {
    const detection *found = search->found;
    const graph_read_options *options = search->options;
    bool keeps_ids = options->id_column && span_is(span_of(options->id_column), "none");
    bool is_id = !keeps_ids && (is_named_id(found, column) || is_serial_number(found, column));
    bool is_label = !options->label_column && is_named_label(found, column);
    bool has_no_rows = found->first_data == found->sample->count;
    return (holds_numbers(found, column) || has_no_rows) && !features_are_chosen(search) &&
           !is_id && !is_label;
}

static void settle_the_rest(const role_search *search) {
    const detection *found = search->found;
    int left_out = 0;
    int first = 0;
    for (int column = 0; column < found->width; column++) {
        if (search->roles[column] != UNDECIDED) {
            continue;
        }
        bool kept = is_measurement(search, column);
        search->roles[column] = kept ? GRAPH_COLUMN_FEATURE : GRAPH_COLUMN_UNUSED;
        if (!kept && !features_are_chosen(search) &&
            (is_filled(column_name(found, column)) || column_has_any(found, column, is_filled))) {
            first = left_out++ ? first : column;
        }
    }
    if (left_out > 0) {
        reading_warn(found->job, 0,
                     "column %d holds no measurements, and is left out (%d such in all)", first + 1,
                     left_out);
    }
}

/* New rows may keep an empty column for the labels that are yet to be predicted. */
static void leave_out_empty_labels(const role_search *search) {
    const detection *found = search->found;
    int column = find_role(search, GRAPH_COLUMN_LABEL);
    search->layout->empty_label_column = NO_COLUMN;
    if (column != NO_COLUMN && found->first_data < found->sample->count &&
        !column_has_any(found, column, is_filled)) {
        search->layout->empty_label_column = column;
        search->roles[column] = GRAPH_COLUMN_UNUSED;
        reading_warn(found->job, 0, "column %d has no labels, and is left out", column + 1);
    }
}

/* A column that counts the rows is their ids, unless the table is so narrow that it may be one
 * coordinate of points. */
static graph_status take_counter(const role_search *search, int column) {
    const detection *found = search->found;
    if (found->width - found->first_filled <= MOST_COORDINATES) {
        return READ_FAIL(found->job,
                         "column %d counts up by one, as ids do; choose with --id-column %d, or "
                         "--id-column none if it is a feature",
                         column + 1, column + 1);
    }
    guess_ids(search, column);
    reading_warn(found->job, 0, "column %d counts the rows, so it is taken as the ids", column + 1);
    return GRAPH_OK;
}

/* Looks for an unnamed column of ids, which as a feature would dominate every distance. */
static graph_status check_for_ids(const role_search *search) {
    const detection *found = search->found;
    if (search->options->id_column || features_are_chosen(search) || search->options->like ||
        found->job->is_ours || found->width - found->first_filled < 2) {
        return GRAPH_OK;
    }
    if (found->lacks_first_name && holds_numbers(found, 0) && !counts_up(found, 0) &&
        *found->sample->rows[found->first_data].text.at != '"') {
        return TEXT_FAIL(&found->job->text, found->layout->name_line,
                         "the header is one name short; add the name, or if the first column is "
                         "the ids, use --id-column 1");
    }
    if (!seeks_ids(search) || found->sample->count - found->first_data < LONG_COUNT) {
        return GRAPH_OK;
    }
    int outer[] = {found->first_filled, found->width - 1};
    for (size_t i = 0; i < sizeof outer / sizeof *outer; i++) {
        if (search->roles[outer[i]] == GRAPH_COLUMN_FEATURE && counts_up(found, outer[i]) &&
            !header_means_axis(column_name(found, outer[i]))) {
            return take_counter(search, outer[i]);
        }
    }
    return GRAPH_OK;
}

static graph_status apply_options(role_search *search) {
    const graph_read_options *options = search->options;
    const detection *found = search->found;
    TRY(choose_one(search, "--id-column", options->id_column, GRAPH_COLUMN_ID));
    TRY(choose_list(search, "--drop-columns", options->drop_columns, GRAPH_COLUMN_UNUSED));
    if (options->places && !options->transpose) {
        TRY(detect_place_columns(found, search->roles, &search->has_places));
    }
    if (!search->has_places) {
        TRY(choose_list(search, "--columns", options->columns, GRAPH_COLUMN_FEATURE));
    }
    bool has_ids = find_role(search, GRAPH_COLUMN_ID) != NO_COLUMN ||
                   (found->layout->name_line && header_means_id(column_name(found, 0)));
    /* A column's number may mean another column in queries, which can lack the labels or have them
     * elsewhere. */
    const graph_table *like = options->like;
    if (like && found->width - has_ids == like->cols) {
        return GRAPH_OK;
    }
    const char *choice = options->label_column;
    for (int64_t column = 0; choice && like && column < like->column_count; column++) {
        const char *name = graph_table_column_name(like, column);
        if (like->columns[column].role == GRAPH_COLUMN_LABEL && *name && found->layout->name_line) {
            choice = name;
        }
    }
    return choose_one(search, "--label-column", choice, GRAPH_COLUMN_LABEL);
}

/* Skips further header rows, such as a row of units, which are known by having no numbers. */
static void skip_subtitles(detection *found) {
    for (bool skips = found->header != NO_ROW;
         skips && found->first_data + 1 < found->sample->count; found->first_data += skips) {
        field_cursor cursor = sample_cursor(found->sample, found->first_data);
        int words = 0;
        for (text_field field; skips && field_next(&cursor, &field);) {
            skips = !is_meant_as_number(field.text);
            words += holds_numbers(found, cursor.index - 1) && !is_missing_mark(field.text);
        }
        skips = skips && words > 1;
    }
}

static graph_status list_columns(const role_search *search) {
    const detection *found = search->found;
    feature_layout *layout = search->layout;
    for (int column = 0; column < found->width; column++) {
        layout->count += search->roles[column] == GRAPH_COLUMN_FEATURE;
        TRY(reading_add_column(found->job, found->names[column], search->roles[column]));
    }
    if (layout->count == 0) {
        return READ_FAIL(found->job, "no column holds numbers that are features; %s",
                         found->width > 1 ? "if this is an edge list, use --from edges"
                                          : "fill them in");
    }
    layout->id_column = find_role(search, GRAPH_COLUMN_ID);
    layout->label_column = find_role(search, GRAPH_COLUMN_LABEL);
    int quoted = 0;
    for (int row = found->first_data; row < found->sample->count; row++) {
        quoted += sample_field(found->sample, row, 0).at > found->sample->rows[row].text.at;
    }
    layout->word_vectors = found->sample->separator == BLANKS && found->header == NO_ROW &&
                           layout->id_column == 0 && layout->count == found->width - 1 &&
                           holds_text(found, 0) && 2 * quoted <= found->sample->count;
    return GRAPH_OK;
}

graph_status detect_feature_columns(detection *found) {
    reading *job = found->job;
    if (found->sample->count == 0) {
        return READ_FAIL(job, "has only comments; check the export or download that made it");
    }
    if (found->may_be_numbered) {
        return TEXT_FAIL(&job->text, found->sample->rows[found->first_data].line,
                         "these numbers may name the columns or be a row of data; choose with "
                         "--header yes or --header no");
    }
    skip_subtitles(found);
    role_search search = {found, &job->options, &found->layout->features, .roles = NULL};
    TRY(NEW_HOST(job->scratch, &search.roles, found->width));
    for (int column = 0; column < found->width; column++) {
        search.roles[column] = UNDECIDED;
    }
    TRY(apply_options(&search));
    TRY(job->options.like ? copy_roles(&search, job->options.like) : GRAPH_OK);
    leave_out_names(&search);
    find_labels(&search);
    find_ids(&search);
    find_text_labels(&search);
    settle_the_rest(&search);
    leave_out_empty_labels(&search);
    TRY(check_for_ids(&search));
    return list_columns(&search);
}
