/* Loads the columns of a data frame, such as obs, in each of their encodings. */
#include "io/anndata/elements.h"
#include "io/table/element.h"

/* Loads a vector of `*rows` elements, or if that is negative, sets it. */
static graph_status load_vector(hdf5_file *file, hdf5_node *node, int64_t *rows) {
    TRY(hdf5_check(file, node));
    *rows = *rows < 0 ? node->form.count : *rows;
    if (node->form.rank != 1 || node->form.count != *rows) {
        return NODE_FAIL(file, node, "is not a vector of %lld values; write the file again",
                         (long long)*rows);
    }
    TRY(reading_check_shape(file->job, 0, *rows, 1));
    return hdf5_load(file, node);
}

static span value_text(const hdf5_node *node, int64_t row, char *digits) {
    if (node->form.kind == NODE_TEXTS) {
        return id_text(&node->texts, row, NULL);
    }
    if (node->form.kind == NODE_BOOLEANS) {
        return span_of(((const uint8_t *)node->numbers)[row] ? "True" : "False");
    }
    graph_array numbers = node_numbers(node);
    return attribute_number_text(&numbers, row, digits);
}

static graph_attribute_type type_of(const hdf5_node *node) {
    if (node->form.kind != NODE_NUMBERS) {
        return GRAPH_ATTRIBUTE_TEXT;
    }
    bool is_real = type_is_real(node->form.type);
    for (int64_t row = 0; node->form.type == GRAPH_UINT64 && row < node->form.count; row++) {
        is_real |= ((const uint64_t *)node->numbers)[row] > INT64_MAX;
    }
    return is_real ? GRAPH_ATTRIBUTE_REAL : GRAPH_ATTRIBUTE_INTEGER;
}

static graph_status load_plain(hdf5_file *file, hdf5_node *node, int64_t *rows, attribute *column) {
    scope *scratch = file->job->scratch;
    TRY(load_vector(file, node, rows));
    *column = (attribute){.type = type_of(node)};
    dictionary values = {.memory = scratch};
    TRY(NEW_HOST(scratch, &column->codes, *rows));
    for (int64_t row = 0; row < *rows; row++) {
        char digits[NUMBER_BYTES];
        span text = value_text(node, row, digits);
        int64_t code = MISSING_VALUE;
        if (node->form.kind == NODE_TEXTS && !span_is_utf8(text)) {
            return NODE_FAIL(file, node, "has text that is not UTF-8 in row %lld; convert it",
                             (long long)row);
        }
        TRY(span_length(text) > 0 ? dictionary_add(&values, text, &code) : GRAPH_OK);
        column->codes[row] = (int32_t)code;
    }
    column->values =
        (id_list){.count = values.count, .offsets = values.offsets, .text = values.text};
    return context_poll(scratch->context);
}

static graph_status load_integers(hdf5_file *file, const hdf5_node *group, const char *name,
                                  int64_t *rows, graph_array *integers) {
    hdf5_node *node = NULL;
    TRY(hdf5_require(file, group, name, &node));
    TRY(load_vector(file, node, rows));
    *integers = node_numbers(node);
    return node->form.kind == NODE_TEXTS || type_is_real(node->form.type)
               ? NODE_FAIL(file, node, "%s", "does not hold integers; write the file again")
               : GRAPH_OK;
}

/* A nullable column has its values, and a mask that marks the missing ones. */
static graph_status load_plain_or_nullable(hdf5_file *file, hdf5_node *node, int64_t *rows,
                                           attribute *column) {
    element_encoding encoding = ENCODING_DICT;
    TRY(element_find_encoding(file, node, &encoding));
    if (encoding < ENCODING_NULLABLE_INTEGERS || encoding > ENCODING_NULLABLE_STRINGS) {
        return load_plain(file, node, rows, column);
    }
    hdf5_node *values = NULL;
    graph_array mask;
    TRY(hdf5_require(file, node, "values", &values));
    TRY(load_plain(file, values, rows, column));
    TRY(load_integers(file, node, "mask", rows, &mask));
    for (int64_t row = 0; row < *rows; row++) {
        column->codes[row] = element_real(&mask, row) != 0 ? MISSING_VALUE : column->codes[row];
    }
    return GRAPH_OK;
}

graph_status element_load_column(hdf5_file *file, hdf5_node *node, int64_t *rows,
                                 attribute *column) {
    element_encoding encoding = ENCODING_DICT;
    TRY(element_find_encoding(file, node, &encoding));
    if (encoding != ENCODING_CATEGORICAL) {
        return load_plain_or_nullable(file, node, rows, column);
    }
    hdf5_node *categories = NULL;
    int64_t count = -1;
    graph_array codes;
    TRY(hdf5_require(file, node, "categories", &categories));
    TRY(load_plain_or_nullable(file, categories, &count, column));
    TRY(load_integers(file, node, "codes", rows, &codes));
    const int32_t *of_category = column->codes;
    TRY(NEW_HOST(file->job->scratch, &column->codes, *rows));
    for (int64_t row = 0; row < *rows; row++) {
        double code = element_real(&codes, row);
        if (code < MISSING_VALUE || code >= (double)count) {
            return NODE_FAIL(file, node, "has no category %.0f for row %lld; write the file again",
                             code, (long long)row);
        }
        column->codes[row] = code < 0 ? MISSING_VALUE : of_category[(int64_t)code];
    }
    return GRAPH_OK;
}

graph_status element_load_texts(hdf5_file *file, hdf5_node *node, int64_t rows, id_list *texts) {
    scope *scratch = file->job->scratch;
    attribute column;
    TRY(element_load_column(file, node, &rows, &column));
    *texts = (id_list){.count = rows, .given = true};
    TRY(NEW_HOST(scratch, &texts->offsets, rows + 1));
    texts->offsets[0] = 0;
    for (int64_t row = 0; row < rows; row++) {
        texts->offsets[row + 1] = texts->offsets[row] + span_length(attribute_text(&column, row));
    }
    if (texts->offsets[rows] / MAX_INFLATION > file->stored.size) {
        return NODE_FAIL(file, node, "%s", "repeats very long names; shorten them");
    }
    TRY(NEW_HOST(scratch, &texts->text, texts->offsets[rows]));
    for (int64_t row = 0; row < rows; row++) {
        span_copy(texts->text + texts->offsets[row], attribute_text(&column, row));
    }
    return GRAPH_OK;
}

static graph_status find_column(const hdf5_file *file, const hdf5_node *frame, span name,
                                hdf5_node **column) {
    *column = node_at(frame, name);
    return *column ? GRAPH_OK
                   : NODE_FAIL(file, frame, "lacks its column '%s'; write the file again",
                               span_excerpt(name).text);
}

graph_status frame_load_index(hdf5_file *file, const hdf5_node *frame, id_list *names) {
    element_encoding encoding = ENCODING_DICT;
    hdf5_node *index = NULL;
    TRY(element_find_encoding(file, frame, &encoding));
    if (encoding != ENCODING_FRAME) {
        return NODE_FAIL(file, frame, "%s", "is not a data frame; write the file again");
    }
    TRY(find_column(file, frame, node_attribute_text(frame, "_index"), &index));
    return element_load_texts(file, index, -1, names);
}

/* h5py writes an empty list as one of numbers. */
id_list frame_column_names(const hdf5_node *frame) {
    const hdf5_node *order = node_attribute(frame, "column-order");
    return order && order->form.kind == NODE_TEXTS ? order->texts : (id_list){0};
}

graph_status frame_load_attributes(hdf5_file *file, const hdf5_node *frame) {
    reading *job = file->job;
    id_list names = frame_column_names(frame);
    dictionary seen = {.memory = job->scratch};
    attribute_set loaded = {.name_column = -1, .id_column = -1};
    TRY(NEW_HOST(job->scratch, &loaded.columns, names.count));
    for (int64_t at = 0, number = 0; at < names.count; at++) {
        span name = id_text(&names, at, NULL);
        hdf5_node *node = NULL;
        TRY(find_column(file, frame, name, &node));
        TRY(hdf5_check(file, node));
        int64_t known = seen.count;
        TRY(dictionary_add(&seen, name, &number));
        if (node->form.kind == NODE_OTHER || number < known || !span_is_utf8(name)) {
            reading_warn(job, 0, "the column '%s' is left out, for its name or for its type",
                         span_excerpt(name).text);
            continue;
        }
        attribute *column = &loaded.columns[loaded.count++];
        TRY(element_load_column(file, node, &job->table->rows, column));
        TRY(NEW_HOST(job->scratch, &column->name, span_length(name) + 1));
        *span_copy(column->name, name) = '\0';
    }
    attribute_set *kept = &loaded;
    TRY(attributes_select(job->keep, &kept, NULL, job->table->rows));
    job->table->attributes = kept;
    return GRAPH_OK;
}
