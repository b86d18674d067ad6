#include "io/detect/label_columns.h"

#include "io/detect/detection.h"

typedef struct label_search {
    reading *job;
    const graph_label_read_options *options;
    const text_sample *sample;
    id_index *rows;
    const field_row *top; /* the first row that is no title */
    int top_row;
} label_search;

/* The first column with such a name; `*count` gets how many have one. */
static int find_named(const field_row *row, bool (*means)(span name), int *count) {
    int first = NO_COLUMN;
    *count = 0;
    for (int column = 0; column < row->count && column < MAX_FIELDS; column++) {
        if (span_length(field_text(row, column)) > 0 && means(field_text(row, column))) {
            first = (*count)++ ? first : column;
        }
    }
    return first;
}

static graph_status is_known(const label_search *search, int row, int column, bool *known) {
    int64_t position = 0;
    TRY(id_index_find(search->rows, sample_field(search->sample, row, column), &position));
    *known = position != NO_NAME;
    return GRAPH_OK;
}

/* The column in which the most sampled rows have distinct ids of the table, or NO_COLUMN. */
static graph_status find_known_ids(const label_search *search, int columns, int *best) {
    detection rows = {.sample = search->sample, .first_data = search->top_row};
    *best = NO_COLUMN;
    for (int column = 0, most = 0; column < columns && column < MAX_FIELDS; column++) {
        int count = -column_repeats(&rows, column, column);
        for (int row = search->top_row; row < search->sample->count; row++) {
            bool known = false;
            TRY(is_known(search, row, column, &known));
            count += known && search->sample->rows[row].fields.count > 1;
        }
        /* Labels that are numbers may be ids too, so a later column must do much better. */
        if (count > 2 * most) {
            *best = column;
            most = count;
        }
    }
    return GRAPH_OK;
}

static int find_among(const field_row *row, const char *choice) {
    return column_find_chosen(row->fields, row->count < MAX_FIELDS ? row->count : MAX_FIELDS,
                              span_of(choice));
}

static graph_status find_chosen(const label_search *search, const char *option, const char *choice,
                                int *column) {
    *column = find_among(search->top, choice);
    if (*column == NO_COLUMN) {
        return READ_FAIL(search->job,
                         "none of its %d columns is '%s'; give %s a name from the header, a number "
                         "from 1, or last",
                         search->top->count, span_excerpt(span_of(choice)).text, option);
    }
    return GRAPH_OK;
}

/* R's write.table puts no name above the rows' ids. This gives such a header an empty first name,
 * so that each name stands above its own column. */
static graph_status complete_header(const label_search *search, field_row *top) {
    int next = search->top_row + 1;
    bool ends_unnamed =
        search->sample->rows[search->top_row].text.end[-1] == search->sample->separator;
    if (top->count + 1 != search->sample->width || next >= search->sample->count || ends_unnamed) {
        return GRAPH_OK;
    }
    const char *choice = search->options->label_column;
    bool names_choice = choice && span_is(field_text(top, find_among(top, choice)), choice);
    bool names_ids = header_means_id(field_text(top, 0));
    bool is_data = false;
    bool has_ids_below = false;
    TRY(is_known(search, search->top_row, 0, &is_data));
    TRY(is_known(search, next, names_ids ? 1 : 0, &has_ids_below));
    if (!is_data && (has_ids_below || (names_choice && !names_ids))) {
        memmove(top->fields + 1, top->fields, (MAX_FIELDS - 1) * sizeof *top->fields);
        top->fields[0] = plain_field(span_of(""));
        top->count++;
    }
    return GRAPH_OK;
}

/* Whether the table's rows have names, and the first column has names under a header for ids. If
 * the two do not match, as when barcodes have gained a prefix, their order may differ too. */
static bool opens_with_names(const label_search *search) {
    span name = field_text(search->top, 0);
    int next = search->top_row + 1;
    return search->rows->ids.offsets && next < search->sample->count &&
           find_among(search->top, search->options->label_column) > 0 &&
           (header_means_id(name) || header_ends_in_id(name) || header_suits_ids(name)) &&
           !span_is_number(sample_field(search->sample, next, 0));
}

static graph_status find_id_column(const label_search *search, label_layout *layout) {
    const char *choice = search->options->id_column;
    int count = 0;
    if (choice) {
        return span_is(span_of(choice), "none")
                   ? GRAPH_OK
                   : find_chosen(search, "--id-column", choice, &layout->id_column);
    }
    if (search->sample->width < 2 && search->top->count < 2) {
        return GRAPH_OK;
    }
    int named = find_named(search->top, header_means_id, &count);
    bool has_named_labels = find_named(search->top, header_means_label, &count) != NO_COLUMN;
    bool has_blanks = search->sample->separator == BLANKS;
    if (named != NO_COLUMN && (!has_blanks || has_named_labels)) {
        layout->id_column = named;
        return GRAPH_OK;
    }
    /* With blanks between them, words may be one label, unless the first is an id. */
    TRY(find_known_ids(search, has_blanks ? 1 : search->top->count, &layout->id_column));
    bool is_first = search->options->label_column
                        ? opens_with_names(search)
                        : !has_blanks && !header_means_label(field_text(search->top, 0));
    if (layout->id_column == NO_COLUMN && is_first) {
        layout->id_column = 0;
    }
    return GRAPH_OK;
}

static graph_status find_header(const label_search *search, label_layout *layout) {
    const field_row *top = search->top;
    int count = 0;
    bool names_labels = find_named(top, header_means_label, &count) != NO_COLUMN;
    if (layout->id_column == NO_COLUMN) {
        const char *choice = search->options->label_column;
        int column = choice ? find_among(top, choice) : NO_COLUMN;
        layout->has_header = (names_labels && (top->count == 1 || layout->separator != BLANKS)) ||
                             (column != NO_COLUMN && span_is(field_text(top, column), choice));
        return GRAPH_OK;
    }
    span id = field_text(top, layout->id_column);
    bool known = false;
    TRY(is_known(search, search->top_row, layout->id_column, &known));
    bool numbered = span_is_number(field_text(top, layout->id_column == 0));
    layout->has_header = (header_means_id(id) && (names_labels || !known)) ||
                         (!known && !span_is_integer(id) && !numbered);
    return GRAPH_OK;
}

/* The column that is named for labels, or else the only one beside the ids. Of the columns that we
 * write for several resolutions, such as community_0.5, it is the first. */
static graph_status find_label_column(const label_search *search, label_layout *layout) {
    const field_row *top = search->top;
    const char *choice = search->options->label_column;
    /* --label-column applies to all of a command's files, so one with no choice ignores it. */
    bool has_one = layout->columns - (layout->id_column != NO_COLUMN) == 1;
    if (choice && !has_one) {
        TRY(find_chosen(search, "--label-column", choice, &layout->label_column));
        return layout->label_column != layout->id_column
                   ? GRAPH_OK
                   : READ_FAIL(search->job, "column %d has the ids; give --label-column another",
                               layout->id_column + 1);
    }
    int count = 0;
    layout->label_column = find_named(top, header_means_label, &count);
    if (layout->has_header && count == 0) {
        layout->label_column = find_named(top, header_starts_as_label, &count);
        span name = field_text(top, layout->label_column);
        count = count > 0 && is_digit(name.end[-1]) ? 1 : count;
    }
    if (layout->has_header && count == 1) {
        return GRAPH_OK;
    }
    count = 0;
    layout->label_column = layout->id_column + 1;
    int width = search->sample->width;
    if (layout->has_header) {
        width = top->count - header_ends_with_names(field_text(top, 0),
                                                    field_text(top, top->count - 1), top->count);
    }
    for (int column = 0; column < width; column++) {
        bool is_index =
            column < layout->id_column && header_meaning(field_text(top, column)) == MEANS_ROW_NAME;
        if (column != layout->id_column && !is_index) {
            layout->label_column = count++ ? layout->label_column : column;
        }
    }
    return count < 2 ? GRAPH_OK
                     : READ_FAIL(search->job,
                                 "any of %d columns may hold the labels; choose with "
                                 "--label-column, by a name from the header or a number from 1",
                                 count);
}

/* A title is narrower than the rows below it, or has blanks where they have a separator. */
static int count_title_rows(const text_sample *sample) {
    int row = 0;
    while (sample->separator != BLANKS && row + 1 < sample->count &&
           sample->rows[row].fields.count == 1 && sample->width > 1) {
        row++;
    }
    for (int header = row; header < row + 3 && header < sample->count; header++) {
        int ids = 0;
        int labels = 0;
        find_named(&sample->rows[header].fields, header_means_id, &ids);
        find_named(&sample->rows[header].fields, header_means_label, &labels);
        if (ids > 0 && labels > 0 && span_is_one_of(sample_field(sample, header, 0), "vertex id")) {
            return header;
        }
    }
    return row;
}

graph_status detect_label_layout(reading *job, const graph_label_read_options *options,
                                 id_index *rows, label_layout *layout) {
    text_sample *sample = NULL;
    TRY(reading_open_text(job));
    TRY(sample_read(&job->text, GRAPH_COMMENTS_AUTO, &sample));
    *layout = (label_layout){.separator = sample->separator, .id_column = NO_COLUMN};
    if (sample->count == 0) {
        /* Every line has a comment mark, so only those of ids such as #tag will count. */
        span first = job->text.rest;
        first = span_next_line(&first);
        *layout = (label_layout){
            .separator = detect_separator(&first, 1), .label_column = 1, .columns = 2};
        return GRAPH_OK;
    }
    label_search search = {job, options, sample, rows, .top_row = count_title_rows(sample)};
    search.top = &sample->rows[search.top_row].fields;
    TRY(complete_header(&search, &sample->rows[search.top_row].fields));
    layout->first_line = sample->rows[search.top_row].line;
    layout->columns = search.top->count > sample->width ? search.top->count : sample->width;
    bool is_chosen =
        options->label_column && find_among(search.top, options->label_column) != NO_COLUMN;
    TRY(find_id_column(&search, layout));
    TRY(find_header(&search, layout));
    if (layout->id_column == NO_COLUMN &&
        (sample->width == 1 || (layout->separator == BLANKS && !is_chosen))) {
        layout->separator = '\n';
    } else {
        TRY(find_label_column(&search, layout));
    }
    if (layout->has_header && options->strict && layout->id_column != NO_COLUMN &&
        !header_means_id(field_text(search.top, layout->id_column)) &&
        !header_means_label(field_text(search.top, layout->label_column))) {
        reading_warn(job, layout->first_line, "taken as a header, since '%s' is not an id in %s",
                     span_excerpt(field_text(search.top, layout->id_column)).text,
                     rows->table->name);
    }
    return sample_skip(&job->text, sample, search.top_row + layout->has_header);
}

/* Detects lines of "ID LABEL" that were read as labels with spaces because no id was known. Unlike
 * real labels, such lines are all different. */
static bool are_unknown_ids(const name_column *labels) {
    bool all_pairs = labels->count > 1 && labels->names.count == labels->count;
    for (int64_t number = 0; number < labels->count && all_pairs; number++) {
        span name = dictionary_name(&labels->names, number);
        all_pairs = span_has(name, ' ') || span_has(name, '\t');
    }
    return all_pairs;
}

/* A word that occurs nowhere else is a header if it is one line too many, or is above numbers. */
static bool opens_with_header(const name_column *labels, int64_t rows) {
    bool unique = labels->count > 1 && !span_is_number(dictionary_name(&labels->names, 0));
    bool above_numbers = true;
    for (int64_t row = 1; row < labels->count && unique; row++) {
        unique = labels->keys[row] != labels->keys[0];
        above_numbers =
            above_numbers && span_is_number(dictionary_name(&labels->names, ~labels->keys[row]));
    }
    return unique && (above_numbers || labels->count == rows + 1);
}

graph_status review_bare_labels(reading *job, const label_layout *layout, const graph_table *table,
                                name_column *labels) {
    if (are_unknown_ids(labels)) {
        return TEXT_FAIL(&job->text, layout->first_line,
                         "'%s' does not start with an id of %s; spell the ids as they are there, "
                         "or put the header 'label' above labels that have spaces",
                         span_excerpt(dictionary_name(&labels->names, 0)).text, table->name);
    }
    if (!opens_with_header(labels, table->rows)) {
        return GRAPH_OK;
    }
    span first = dictionary_name(&labels->names, 0);
    if (header_means_id(first) || detect_separator(&first, 1) != BLANKS) {
        return TEXT_FAIL(&job->text, layout->first_line,
                         "below this header are ids and no labels; fill them in");
    }
    name_column rest = {.names = {.memory = job->scratch}};
    for (int64_t row = 1; row < labels->count; row++) {
        span name = dictionary_name(&labels->names, ~labels->keys[row]);
        TRY(name_column_add(job, &rest, plain_field(name), 0));
    }
    *labels = rest;
    return GRAPH_OK;
}
