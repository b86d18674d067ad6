/* A column holds numbers or text, by a vote of the first rows. The data starts at the first row
 * that has numbers where they belong, and the header is among the rows above it. */
#include "io/feature_layout.h"

#include <string.h>

typedef struct column_votes {
    int numbers;
    int words;
} column_votes;

typedef struct feature_sample {
    const row_sample *all;
    int width;
    column_votes *votes;
    int first_data; /* a row of the sample, or the count of them */
    cell *names;    /* of each column; empty if there is no header */
} feature_sample;

static cell_cursor cells_of(const row_sample *all, int row) {
    return (cell_cursor){.rest = all->rows[row].text, .separator = all->separator};
}

static bool is_missing(span text) {
    return span_length(text) == 0 || span_is_one_of(text, "na n/a #n/a null none ? -");
}

/* Counts "$5", "12%" and "1,234.5" in, so that they get an error and never pass for labels. */
static bool is_meant_as_number(span text) {
    int64_t digits = 0;
    bool plain = true;
    for (const char *at = text.at; at < text.end; at++) {
        digits += is_digit(*at);
        plain = plain && (is_digit(*at) || span_has(span_of(".,' $%()"), *at) || *at & 0x80 ||
                          (digits == 0 && *at == '-'));
    }
    bool mostly_digits = 3 * digits >= span_length(text) - 3;
    return (plain && digits > 0 && mostly_digits) || span_is_number(text) ||
           span_is_one_of(text, "true false");
}

static void count_votes(feature_sample *seen, int first_row) {
    memset(seen->votes, 0, (size_t)seen->width * sizeof *seen->votes);
    for (int row = first_row; row < seen->all->count; row++) {
        cell_cursor cursor = cells_of(seen->all, row);
        for (cell found; cursor.index < seen->width && cell_next(&cursor, &found);) {
            column_votes *votes = &seen->votes[cursor.index - 1];
            bool number = is_meant_as_number(found.text);
            votes->numbers += number;
            votes->words += !number && !is_missing(found.text);
        }
    }
}

static bool holds_numbers(const feature_sample *seen, int column) {
    return seen->votes[column].numbers > 0 &&
           seen->votes[column].numbers >= seen->votes[column].words;
}

/* A row with one bad value is data, which will be refused with its line. */
static bool is_data(const feature_sample *seen, int row) {
    cell_cursor cursor = cells_of(seen->all, row);
    column_votes votes = {0};
    for (cell found; cursor.index < seen->width && cell_next(&cursor, &found);) {
        if (holds_numbers(seen, cursor.index - 1)) {
            bool number = is_meant_as_number(found.text) || is_missing(found.text);
            votes.numbers += number;
            votes.words += !number;
        }
    }
    const cell_row *cells = &seen->all->rows[row].cells;
    if (cells->count == seen->width) {
        return votes.numbers >= votes.words && votes.numbers > 0;
    }
    /* word2vec opens with the numbers of rows and features. */
    int64_t features = 0;
    bool is_shape = cells->count == 2 && span_to_count(cell_text(cells, 1), &features) &&
                    features == seen->width - 1 && !holds_numbers(seen, 0);
    return votes.words == 0 && votes.numbers > 0 && !is_shape &&
           (cells->count > 1 || span_is_number(cell_text(cells, 0)));
}

/* "id,2019,2020", and pandas' ",0,1,2" and "0,1,2,3". */
static bool is_header_of_numbers(reading *job, const feature_sample *seen, int row) {
    cell_cursor cursor = cells_of(seen->all, row);
    bool named = false;
    bool counts = true;
    bool whole = true;
    int64_t next = 0;
    for (cell found; cell_next(&cursor, &found);) {
        int64_t number = 0;
        if ((cursor.index == 1 && header_means_id(found.text)) || header_means_label(found.text)) {
            named = named || span_length(found.text) > 0;
            continue;
        }
        whole = whole && span_to_count(found.text, &number);
        counts = counts && whole && number == next++;
    }
    bool indexed = span_length(cell_text(&seen->all->rows[row].cells, 0)) == 0;
    if (named || (indexed && (counts || !holds_numbers(seen, 0)))) {
        return true;
    }
    bool reals_below = row + 1 < seen->all->count && span_has(seen->all->rows[row + 1].text, '.');
    if (counts && next >= (reals_below ? 2 : 4)) {
        reading_warn(job, seen->all->rows[row].line,
                     "taken as a header; if it is data, use --header no");
        return true;
    }
    return false;
}

/* The first row above the data that is as wide; else the last, if it is wider or, as R's, lacks a
 * name for the ids. */
static int choose_header(const feature_sample *seen) {
    const row_sample *all = seen->all;
    for (int row = 0; row < seen->first_data; row++) {
        if (all->rows[row].cells.count == seen->width) {
            return row;
        }
    }
    int last = seen->first_data - 1;
    int count = last >= 0 ? all->rows[last].cells.count : 0;
    bool lacks_one = count == seen->width - 1 && (count > 1 || *all->rows[0].text.at == '"');
    return last >= 0 && (lacks_one || (count > seen->width && all->separator != BLANKS)) ? last
                                                                                         : NO_ROW;
}

/* scikit-learn's own files open with "ROWS,FEATURES,CLASS,...", and have the labels last. */
static bool declares_labels_last(const row_sample *all) {
    const cell_row *first = &all->rows[0].cells;
    int64_t count = 0;
    return all->count > 1 && span_is_number(cell_text(&all->rows[1].cells, 2)) &&
           first->count > 2 && span_to_count(cell_text(first, 0), &count) &&
           span_to_count(cell_text(first, 1), &count) && count == all->width - 1 &&
           !span_is_number(cell_text(first, 2));
}

static int find_header(reading *job, feature_sample *seen) {
    const row_sample *all = seen->all;
    if (job->options.header == GRAPH_HEADER_NO) {
        return NO_ROW;
    }
    if (declares_labels_last(all)) {
        seen->first_data = 1;
        return NO_ROW;
    }
    while (seen->first_data < all->count && !is_data(seen, seen->first_data)) {
        seen->first_data++;
    }
    if (seen->first_data == all->count) {
        /* No row has numbers, which the count of features will show. */
        seen->first_data = 1;
        return 0;
    }
    int header = choose_header(seen);
    if (header == NO_ROW && (job->options.header == GRAPH_HEADER_YES ||
                             is_header_of_numbers(job, seen, seen->first_data))) {
        header = seen->first_data++;
    }
    if (seen->first_data > (header != NO_ROW)) {
        reading_warn(job, all->rows[header == 0].line,
                     "skipped as a title, like any other line above the data but the header");
    }
    return header;
}

static graph_status read_names(reading *job, feature_sample *seen, feature_layout *layout) {
    const row_sample *all = seen->all;
    int header = find_header(job, seen);
    cell_cursor cursor = {.rest = span_of("")};
    int count = 0;
    if (header != NO_ROW) {
        cursor = cells_of(all, header);
        count = all->rows[header].cells.count;
        layout->name_line = all->rows[header].line;
    } else if (all->comment_names.count == seen->width && seen->width > 1 &&
               !span_is_number(cell_text(&all->comment_names, 1))) {
        cursor.rest = span_trim(span_of(all->comment + 1));
        cursor.separator = cells_find_separator(cursor.rest);
        count = cursor.separator == all->separator ? seen->width : 0;
        layout->name_line = all->comment_line;
    }
    layout->has_names = count > 0;
    bool lacks_first =
        count > 0 && count == seen->width - 1 && span_trim(cursor.rest).end[-1] != all->separator;
    seen->width = count > seen->width ? count : seen->width;
    TRY(NEW_HOST(job->scratch, &seen->names, seen->width));
    for (int column = 0; column < seen->width; column++) {
        seen->names[column] = plain_cell(span_of(""));
        if (count > 0 && column >= lacks_first) {
            cell_next(&cursor, &seen->names[column]);
        }
    }
    if (lacks_first && holds_numbers(seen, 0)) {
        reading_warn(job, layout->name_line,
                     "the header is one name short, so the first column is taken as the ids");
    }
    return cursor.open_quote ? TEXT_FAIL(&job->text, layout->name_line, OPEN_QUOTE_FAULT)
                             : GRAPH_OK;
}

static graph_status find_chosen(reading *job, const feature_sample *seen, const char *option,
                                const char *choice, int *column) {
    *column = NO_COLUMN;
    int64_t number = 0;
    if (span_is(span_of(choice), "none")) {
        return GRAPH_OK;
    }
    if (!span_to_count(span_of(choice), &number)) {
        number = span_is(span_of(choice), "last") ? seen->width : 0;
        for (int index = seen->width - 1; index >= 0; index--) {
            number = span_is(seen->names[index].text, choice) ? index + 1 : number;
        }
    }
    if (number < 1 || number > seen->width) {
        return READ_FAIL(job,
                         "none of its %d columns is '%s'; give %s a name from the header, a number "
                         "from 1, last or none",
                         seen->width, span_excerpt(span_of(choice)).text, option);
    }
    *column = (int)number - 1;
    return GRAPH_OK;
}

static graph_status find_named_roles(reading *job, const feature_sample *seen,
                                     feature_layout *layout) {
    const graph_read_options *options = &job->options;
    if (options->id_column) {
        TRY(find_chosen(job, seen, "--id-column", options->id_column, &layout->id_column));
    } else if (layout->has_names && seen->width > 1 && header_means_id(seen->names[0].text)) {
        layout->id_column = 0;
    } else {
        for (int column = seen->width - 1; column > 0; column--) {
            layout->id_column =
                span_is(seen->names[column].text, "id") ? column : layout->id_column;
        }
    }
    int unclaimed = seen->width - (layout->id_column != NO_COLUMN);
    if (options->like && unclaimed == options->like->cols) {
        return GRAPH_OK;
    }
    if (options->label_column) {
        TRY(find_chosen(job, seen, "--label-column", options->label_column, &layout->label_column));
    } else if (seen->first_data == 1 && declares_labels_last(seen->all)) {
        layout->label_column = seen->width - 1;
    }
    for (int column = 0; column < seen->width && !options->label_column; column++) {
        if (column != layout->id_column && header_means_label(seen->names[column].text)) {
            layout->label_column = column;
        }
    }
    if (layout->id_column == layout->label_column && options->id_column &&
        layout->id_column != NO_COLUMN) {
        return READ_FAIL(job, "column %d cannot be both the ids and the labels; choose another",
                         layout->id_column + 1);
    }
    layout->id_column = layout->id_column == layout->label_column ? NO_COLUMN : layout->id_column;
    return GRAPH_OK;
}

/* Text in the first column is most likely ids, and in any other, labels. */
static void place_text_columns(reading *job, const feature_sample *seen, feature_layout *layout) {
    if (layout->id_column == NO_COLUMN && layout->label_column != 0 && !job->options.id_column &&
        !holds_numbers(seen, 0) && seen->votes[0].words > 0) {
        layout->id_column = 0;
        layout->id_is_guess = true;
    }
    bool wants_label = layout->label_column == NO_COLUMN && !job->options.label_column;
    for (int column = seen->width - 1; column >= 0 && wants_label; column--) {
        if (column != layout->id_column && !holds_numbers(seen, column) &&
            seen->votes[column].words > 0) {
            layout->label_column = column;
            reading_warn(job, 0, "column %d is text, so it is taken as the labels", column + 1);
            wants_label = false;
        }
    }
}

static graph_status list_columns(reading *job, const feature_sample *seen, feature_layout *layout) {
    bool has_data = seen->first_data < seen->all->count;
    int unused = 0;
    int first_unused = 0;
    for (int column = 0; column < seen->width; column++) {
        graph_column_role role = GRAPH_COLUMN_FEATURE;
        if (column == layout->id_column || column == layout->label_column) {
            role = column == layout->id_column ? GRAPH_COLUMN_ID : GRAPH_COLUMN_LABEL;
        } else if (has_data && !holds_numbers(seen, column)) {
            role = GRAPH_COLUMN_UNUSED;
            first_unused = unused++ ? first_unused : column;
        }
        layout->features += role == GRAPH_COLUMN_FEATURE;
        TRY(reading_add_column(job, seen->names[column], role));
    }
    if (layout->features == 0) {
        bool has_pair = seen->all->rows[seen->all->count - 1].cells.count > 1;
        return READ_FAIL(job, "no column holds numbers; %s",
                         has_pair ? "if this is an edge list, use --from edges" : "fill them in");
    }
    if (unused > 0) {
        reading_warn(job, 0, "column %d does not hold numbers, and is left out (%d such in all)",
                     first_unused + 1, unused);
    }
    return GRAPH_OK;
}

graph_status feature_layout_read(reading *job, feature_layout *layout) {
    TRY(row_sample_take(&job->text, &job->sample));
    const row_sample *all = job->sample;
    if (all->count == 0) {
        return READ_FAIL(job, "has only comments; check the export or download that made it");
    }
    feature_sample seen = {.all = all, .width = all->width};
    *layout = (feature_layout){
        .separator = all->separator, .id_column = NO_COLUMN, .label_column = NO_COLUMN};
    TRY(NEW_HOST(job->scratch, &seen.votes, seen.width));
    count_votes(&seen, all->count / 2);
    TRY(read_names(job, &seen, layout));
    TRY(RESIZE_HOST(job->scratch, &seen.votes, seen.width));
    count_votes(&seen, seen.first_data);
    TRY(find_named_roles(job, &seen, layout));
    place_text_columns(job, &seen, layout);
    TRY(list_columns(job, &seen, layout));
    return row_sample_skip(&job->text, all, seen.first_data);
}
