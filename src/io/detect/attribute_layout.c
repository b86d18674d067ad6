#include "io/detect/attribute_layout.h"

static graph_status is_vertex(id_index *vertices, span id, bool *known) {
    int64_t vertex = NO_NAME;
    TRY(id_index_find(vertices, id, &vertex));
    *known = vertex != NO_NAME;
    return GRAPH_OK;
}

/* R's write.table quotes its header, and gives the rows' ids no name. With commas, rows that are
 * too wide more likely have a comma in an unquoted name. */
static bool is_one_name_short(const text_sample *sample, int row) {
    bool is_quoted = *span_trim(sample->rows[row].text).at == '"';
    return sample->rows[row].fields.count == sample->width - 1 && is_blank(sample->separator) &&
           (is_quoted || (sample->separator == '\t' && sample->width > 2));
}

/* A title is a lone field, and no id, above wider rows. */
static graph_status count_titles(const text_sample *sample, id_index *vertices, int *titles) {
    for (*titles = 0; sample->width > 1 && sample->rows[*titles].fields.count == 1; ++*titles) {
        bool known = false;
        TRY(is_vertex(vertices, sample_field(sample, *titles, 0), &known));
        if (known || is_one_name_short(sample, *titles)) {
            break;
        }
    }
    return GRAPH_OK;
}

/* A row is the header if it has a name for ids. Without one, it is data if it starts with a number
 * or has a vertex's id. An id such as "user" suits a header too, so a row that starts with one must
 * also have a word above a number. */
static graph_status is_header(const text_sample *sample, int row, id_index *vertices,
                              bool *header) {
    span first = sample_field(sample, row, 0);
    bool names_ids = span_length(first) == 0 || header_lists_vertices(first);
    bool has_id = span_is_number(first);
    bool above_number = false;
    for (int column = 0; column < sample->rows[row].fields.count && column < MAX_FIELDS; column++) {
        span text = sample_field(sample, row, column);
        bool known = false;
        TRY(is_vertex(vertices, text, &known));
        has_id = has_id || known;
        names_ids = names_ids || span_is(text, "id");
        above_number |= column > 0 && !span_is_number(text) && !is_missing_mark(text) &&
                        row + 1 < sample->count &&
                        span_is_number(sample_field(sample, row + 1, column));
    }
    bool starts_with_id = false;
    TRY(is_vertex(vertices, first, &starts_with_id));
    *header = starts_with_id ? header_means_id(first) || (names_ids && above_number)
                             : names_ids || !has_id;
    return GRAPH_OK;
}

/* Whether the last comment above the rows names the columns, as "# id name" does. */
static bool comment_is_header(const text_sample *sample) {
    field_row names;
    fields_split(sample->comment, sample->separator, &names);
    return names.count == sample->width && header_lists_vertices(field_text(&names, 0));
}

static graph_status keep_header(reading *job, span line, attribute_layout *layout) {
    char *copy = NULL;
    TRY(NEW_HOST(job->scratch, &copy, span_length(line)));
    layout->header = (span){copy, span_copy(copy, line)};
    return GRAPH_OK;
}

/* Without a header, a last column that is mostly empty still counts if tabs separate the fields.
 * Otherwise a wider row more likely has the separator in a name. */
static int count_columns(const text_sample *sample) {
    int columns = sample->width;
    for (int row = 0; row < sample->count && sample->separator == '\t'; row++) {
        columns = (int)max64(columns, sample->rows[row].fields.count);
    }
    return columns;
}

graph_status detect_attribute_layout(reading *job, id_index *vertices, attribute_layout *layout) {
    text_sample *sample = NULL;
    TRY(reading_open_text(job));
    TRY(sample_read(&job->text, GRAPH_COMMENTS_AUTO, &sample));
    if (sample->count == 0) {
        return READ_FAIL(job, "has no rows, or only comments; put a header above the rows");
    }
    int titles = 0;
    bool has_header = false;
    TRY(count_titles(sample, vertices, &titles));
    const sampled_row *top = &sample->rows[titles];
    TRY(is_header(sample, titles, vertices, &has_header));
    *layout = (attribute_layout){sample->separator, count_columns(sample), span_of(""), false};
    if (has_header) {
        layout->lacks_first_name = is_one_name_short(sample, titles);
        layout->columns = top->fields.count + layout->lacks_first_name;
        TRY(keep_header(job, top->text, layout));
    } else if (comment_is_header(sample)) {
        TRY(keep_header(job, sample->comment, layout));
    }
    return sample_skip(&job->text, sample, titles + has_header);
}
