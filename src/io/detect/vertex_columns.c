#include "io/detect/vertex_columns.h"

#include "io/detect/detection.h"
#include "io/stream/sink.h"

enum {
    MAX_TITLE_ROWS = 20
};

typedef struct vertex_search {
    reading *job;
    const graph_vertices_options *options;
    id_index *vertices;
    text_sample *sample;
    detection data;          /* the sample's rows below the header */
    const field_row *header; /* has no fields if there is none */
    int width;
} vertex_search;

graph_status field_find_vertex(id_index *vertices, text_field field, int64_t *vertex) {
    span id;
    TRY(field_unescape(vertices->memory, field, &id));
    TRY(id_index_find(vertices, id, vertex));
    if (*vertex == NO_NAME && span_starts_with(id, "'") && field_is_formula(id, ',')) {
        return id_index_find(vertices, (span){id.at + 1, id.end}, vertex);
    }
    return GRAPH_OK;
}

/* Counts the rows from `first` to before `end` that have an id of the table in a column. */
static graph_status count_known(const vertex_search *search, int first, int end, int column,
                                int *known) {
    *known = 0;
    for (int row = first; row < end; row++) {
        const field_row *fields = &search->sample->rows[row].fields;
        int64_t vertex = NO_NAME;
        if (column < fields->count) {
            TRY(field_find_vertex(search->vertices, fields->fields[column], &vertex));
        }
        *known += vertex != NO_NAME;
    }
    return GRAPH_OK;
}

static graph_status most_known(const vertex_search *search, int first, int end, int *most) {
    *most = 0;
    for (int column = 0, known = 0; column < search->width; column++) {
        TRY(count_known(search, first, end, column, &known));
        *most = known > *most ? known : *most;
    }
    return GRAPH_OK;
}

static void split_rows(vertex_search *search, char separator) {
    text_sample *sample = search->sample;
    sample->separator = separator;
    int width = 1;
    for (sampled_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        fields_split(row->text, separator, &row->fields);
        width = row->fields.count > width ? row->fields.count : width;
    }
    search->width = width < MAX_FIELDS ? width : MAX_FIELDS;
}

/* Names such as "New York" and "Smith, J." are often listed without quotes. So a line is one id,
 * unless splitting it finds more of the table's ids. */
static graph_status choose_separator(vertex_search *search) {
    char detected = search->sample->separator;
    char best = detected;
    int most = 0;
    const char separators[] = {(char)(search->options->id_column ? detected : '\n'), detected, '\t',
                               ';', ','};
    for (size_t i = 0; i < sizeof separators; i++) {
        int known = 0;
        split_rows(search, separators[i]);
        TRY(most_known(search, 0, search->sample->count, &known));
        if (known > most) {
            best = separators[i];
            most = known;
        }
    }
    split_rows(search, (char)(most == 0 && detected == BLANKS ? separators[0] : best));
    return GRAPH_OK;
}

static bool is_weight_name(span name) {
    return header_meaning(name) == MEANS_WEIGHT || header_meaning(name) == MEANS_AMOUNT;
}

static bool is_word(span text) {
    for (const char *at = text.at; at < text.end; at++) {
        if (is_digit(*at)) {
            return false;
        }
    }
    return span_length(text) > 0 && !is_missing_mark(text);
}

static bool has_name(const field_row *row, const char *name) {
    for (int column = 0; name && column < row->count && column < MAX_FIELDS; column++) {
        if (span_is(field_text(row, column), name) && !span_is_number(span_of(name))) {
            return true;
        }
    }
    return false;
}

/* Whether a row with none of the table's ids is a header: it has a usual name for ids, or a word
 * above numbers, or the empty first name and the name "0" that pandas writes. */
static bool is_header(const vertex_search *search, int row) {
    const field_row *fields = &search->sample->rows[row].fields;
    detection below = {.sample = search->sample, .first_data = row + 1};
    for (int column = 0; column < fields->count && column < search->width; column++) {
        span name = field_text(fields, column);
        bool above_numbers =
            row + 1 < search->sample->count && column_has_only(&below, column, span_is_number);
        if (header_lists_vertices(name) || (is_word(name) && above_numbers) ||
            (span_is(name, "0") && row + 1 < search->sample->count && !above_numbers)) {
            return true;
        }
    }
    return has_name(fields, search->options->id_column) ||
           has_name(fields, search->options->weights);
}

/* Whether a row has the name of weights above a number, which no line of data has. */
static bool names_weights(const text_sample *sample, int row) {
    for (int column = 1; row + 1 < sample->count && column < sample->rows[row].fields.count;
         column++) {
        if (is_weight_name(sample_field(sample, row, column)) &&
            span_is_number(sample_field(sample, row + 1, column))) {
            return true;
        }
    }
    return false;
}

/* Whether the first row is "0", "0,1" and so on, as pandas names columns that have no names. */
static bool has_default_names(const vertex_search *search) {
    const field_row *fields = &search->sample->rows[0].fields;
    for (int column = 0; column < search->width; column++) {
        char digits[NUMBER_BYTES];
        if (!span_equal(field_text(fields, column),
                        (span){digits, format_integer(digits, column)})) {
            return false;
        }
    }
    return search->sample->count > 1;
}

/* Such a row may equally list the vertex 0. It does so in a plain list of integers, but a header is
 * as likely in CSV or TSV, or above ids that are spelled in another way. */
static graph_status settle_default_names(const vertex_search *search, int *header) {
    const char *choice = search->options->id_column;
    if (choice) {
        *header = span_is(span_of(choice), "0") ? 0 : NO_ROW;
        return GRAPH_OK;
    }
    int known = 0;
    TRY(count_known(search, 0, 1, 0, &known));
    detection below = {.sample = search->sample, .first_data = 1};
    bool is_table = span_is_one_of(sink_format_extension(search->job->table->name), "csv tsv") ||
                    (search->width > 1 && search->sample->separator == ',');
    if (known == 0 || (!is_table && column_has_any(&below, 0, span_is_integer))) {
        return GRAPH_OK;
    }
    return TEXT_FAIL(&search->job->text, search->sample->rows[0].line,
                     "this may be the vertex 0, or the header that pandas gives a column with no "
                     "name; choose with --id-column 1 if it is a vertex, or --id-column 0 if it is "
                     "the header");
}

/* The header lies above the first row with an id or a number. Rows above the header are a title. */
static graph_status find_header(vertex_search *search) {
    static const field_row no_fields;
    const text_sample *sample = search->sample;
    /* pandas and R give their index an empty name. */
    bool has_index = sample->count > 1 && span_length(sample_field(sample, 0, 0)) == 0 &&
                     span_length(sample_field(sample, 1, 0)) > 0;
    int header = has_index ? 0 : NO_ROW;
    TRY(has_default_names(search) ? settle_default_names(search, &header) : GRAPH_OK);
    for (int row = 0, known = 0; header == NO_ROW && row < sample->count && row <= MAX_TITLE_ROWS;
         row++) {
        TRY(most_known(search, row, row + 1, &known));
        if (known > 0) {
            header = names_weights(sample, row) ? row : NO_ROW;
            break;
        }
        if (sample->rows[row].fields.count >= search->width && is_header(search, row)) {
            header = row;
        } else if (span_is_number(sample_field(sample, row, 0))) {
            break;
        }
    }
    search->data.first_data = header + 1;
    search->header = header == NO_ROW ? &no_fields : &sample->rows[header].fields;
    if (header > 0) {
        reading_warn(search->job, sample->rows[0].line,
                     "skipped as a title, like any other line above the header");
    }
    return GRAPH_OK;
}

static graph_status find_chosen(const vertex_search *search, const char *choice, int *column) {
    text_field names[MAX_FIELDS];
    for (int at = 0; at < search->width; at++) {
        names[at] = plain_field(field_text(search->header, at));
    }
    *column = column_find_chosen(names, search->width, span_of(choice));
    return *column != NO_COLUMN
               ? GRAPH_OK
               : READ_FAIL(search->job,
                           "none of its %d columns is '%s'; give a name from the header, a number "
                           "from 1, or last",
                           search->width, span_excerpt(span_of(choice)).text);
}

/* Whether a column numbers the rows from 0 or 1 under no name, as pandas and R write it. */
static bool is_row_index(const vertex_search *search, int column) {
    int first = search->data.first_data;
    if (first == 0 || header_meaning(field_text(search->header, column)) != MEANS_ROW_NAME) {
        return false;
    }
    for (int64_t row = first, start = 0, number = 0; row < search->sample->count; row++) {
        if (!span_to_count(sample_field(search->sample, (int)row, column), &number)) {
            return false;
        }
        start = row == first ? number : start;
        if (start > 1 || number != start + row - first) {
            return false;
        }
    }
    return true;
}

static bool wants_no_weights(const vertex_search *search) {
    return search->options->weights && span_is(span_of(search->options->weights), "none");
}

/* How likely a column is to hold the ids, from least to most. */
enum {
    NOT_IDS,
    ROW_INDEX,
    NAMED,
    PLAUSIBLE,
    NAMED_AND_KNOWN,
    NAMED_BY_US /* our results have "vertex", perhaps beside "parent" */
};

static graph_status rate_column(const vertex_search *search, int column, int *rating) {
    int rows = search->sample->count - search->data.first_data;
    span name = field_text(search->header, column);
    int known = 0;
    TRY(count_known(search, search->data.first_data, search->sample->count, column, &known));
    if (is_weight_name(name)) {
        *rating = NOT_IDS;
    } else if (span_is(name, "vertex")) {
        *rating = NAMED_BY_US;
    } else if (is_row_index(search, column)) {
        *rating = ROW_INDEX;
    } else if (header_lists_vertices(name) && header_meaning(name) != MEANS_ROW_NAME) {
        *rating = known > 0 ? NAMED_AND_KNOWN : NAMED;
    } else {
        /* Labels that are numbers may pass for ids, but they repeat. */
        bool fits = known == rows && column_repeats(&search->data, column, column) == 0;
        bool is_first = column == is_row_index(search, 0);
        *rating = fits || (is_first && (known > 0 || search->data.first_data == 0 ||
                                        !column_has_any(&search->data, column, is_fraction)))
                      ? PLAUSIBLE
                      : NOT_IDS;
    }
    return GRAPH_OK;
}

static graph_status find_id_column(const vertex_search *search, vertex_layout *layout) {
    if (search->options->id_column) {
        return find_chosen(search, search->options->id_column, &layout->id_column);
    }
    /* Without a header, lines of an id and a weight are usual, and both may pass for ids. */
    bool may_be_weighted =
        search->data.first_data == 0 && search->width == 2 && !wants_no_weights(search);
    int best = NOT_IDS;
    int rival = NO_COLUMN;
    for (int column = 0, rating = 0; column < search->width; column++) {
        TRY(rate_column(search, column, &rating));
        if (rating > best) {
            best = rating;
            layout->id_column = column;
            rival = NO_COLUMN;
        } else if (rating == best && best != NOT_IDS) {
            rival = column;
        }
    }
    if (rival == NO_COLUMN || may_be_weighted) {
        return GRAPH_OK;
    }
    return READ_FAIL(search->job, "column %d or %d may hold the ids; choose with --id-column",
                     layout->id_column + 1, rival + 1);
}

static graph_status find_weight_column(const vertex_search *search, vertex_layout *layout) {
    const char *choice = search->options->weights;
    if (choice) {
        TRY(wants_no_weights(search) ? GRAPH_OK
                                     : find_chosen(search, choice, &layout->weight_column));
        return layout->weight_column != layout->id_column
                   ? GRAPH_OK
                   : READ_FAIL(search->job, "column %d has the ids; give the weights another",
                               layout->id_column + 1);
    }
    int numeric = 0;
    int named = 0;
    for (int column = 0; column < search->width; column++) {
        span name = field_text(search->header, column);
        bool is_index = search->data.first_data > 0 && header_meaning(name) == MEANS_ROW_NAME;
        if (column != layout->id_column && !is_index &&
            (is_weight_name(name) || column_has_any(&search->data, column, is_meant_as_number))) {
            layout->weight_column = named > 0 ? layout->weight_column : column;
            numeric++;
            named += is_weight_name(name);
        }
    }
    span name = field_text(search->header, layout->weight_column);
    bool is_unnamed = span_length(name) == 0 || span_is_integer(name);
    if (numeric == 0 || named == 1 || (numeric == 1 && is_unnamed)) {
        return GRAPH_OK;
    }
    return READ_FAIL(search->job,
                     "column %d may hold the vertices' weights or something else; choose with "
                     "--source-weights COLUMN or --source-weights none",
                     layout->weight_column + 1);
}

/* Sets `is_list` if the file is one line of several ids, such as "3,17,42". */
static graph_status check_one_line(const vertex_search *search, bool *is_list) {
    const graph_vertices_options *options = search->options;
    const field_row *line = &search->sample->rows[0].fields;
    *is_list = false;
    if (search->sample->count > 1 || line->count < 2 || options->id_column ||
        (options->weights && !wants_no_weights(search))) {
        return GRAPH_OK;
    }
    int second_is_known = 0;
    TRY(count_known(search, 0, 1, 1, &second_is_known));
    bool may_be_weight = line->count == 2 && span_is_number(field_text(line, 1));
    if (may_be_weight && second_is_known && !options->weights) {
        return TEXT_FAIL(&search->job->text, search->sample->rows[0].line,
                         "this may be two ids, or an id and its weight; put each id on a line of "
                         "its own");
    }
    *is_list = !may_be_weight || (wants_no_weights(search) && span_is_integer(field_text(line, 1)));
    return GRAPH_OK;
}

graph_status detect_vertex_layout(reading *job, const graph_vertices_options *options,
                                  id_index *vertices, vertex_layout *layout) {
    vertex_search search = {.job = job, .options = options, .vertices = vertices};
    TRY(reading_open_text(job));
    TRY(sample_read(&job->text, GRAPH_COMMENTS_AUTO, &search.sample));
    const text_sample *sample = search.data.sample = search.sample;
    *layout = (vertex_layout){.separator = '\n', .weight_column = NO_COLUMN, .columns = 1};
    if (sample->count == 0) {
        /* Every line has a comment mark, so only those of ids such as #tag will count. */
        return GRAPH_OK;
    }
    TRY(choose_separator(&search));
    layout->separator = sample->separator;
    layout->decimal = sample->separator == ';' ? DECIMAL_EITHER : DECIMAL_PLAIN;
    layout->columns = search.width;
    TRY(find_header(&search));
    bool is_list = false;
    TRY(search.data.first_data == 0 ? check_one_line(&search, &is_list) : GRAPH_OK);
    if (is_list) {
        layout->id_column = NO_COLUMN;
        return GRAPH_OK;
    }
    TRY(find_id_column(&search, layout));
    TRY(find_weight_column(&search, layout));
    if (search.data.first_data == 0 && sample->count > 1 &&
        !span_is_number(sample_field(sample, 0, layout->id_column))) {
        layout->doubtful_line = sample->rows[0].line;
    }
    return sample_skip(&job->text, sample, search.data.first_data);
}
