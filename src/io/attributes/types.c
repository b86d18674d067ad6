/* Finds the type of an attribute that was read as text. A column holds numbers only if nothing is
 * lost by that, so codes such as 007, +4420 and an id of 25 digits stay text. */
#include "io/attributes/sheet.h"
#include "io/detect/vocabulary.h"

#include <math.h>

static graph_attribute_type type_of_value(span text, char point) {
    span digits = {text.at + (*text.at == '-'), text.end};
    for (const char *at = digits.at; at < digits.end; at++) {
        if (!is_digit(*at) && *at != point &&
            (at == digits.at || !span_has(span_of("eE+-"), *at))) {
            return GRAPH_ATTRIBUTE_TEXT;
        }
    }
    if (span_length(digits) > 1 && digits.at[0] == '0' && is_digit(digits.at[1])) {
        return GRAPH_ATTRIBUTE_TEXT;
    }
    int64_t integer = 0;
    double real = 0;
    if (span_is_integer(text)) {
        return scan_integer(text.at, text.end, &integer) ? GRAPH_ATTRIBUTE_INTEGER
                                                         : GRAPH_ATTRIBUTE_TEXT;
    }
    return scan_real_with_point(text.at, text.end, point, &real) == text.end && isfinite(real)
               ? GRAPH_ATTRIBUTE_REAL
               : GRAPH_ATTRIBUTE_TEXT;
}

static graph_attribute_type type_of_values(const id_list *values, char point) {
    graph_attribute_type type = GRAPH_ATTRIBUTE_TEXT;
    for (int64_t code = 0; code < values->count; code++) {
        span text = id_text(values, code, NULL);
        if (is_missing_mark(text)) {
            continue;
        }
        graph_attribute_type own = type_of_value(text, point);
        if (own == GRAPH_ATTRIBUTE_TEXT) {
            return own;
        }
        type = type == GRAPH_ATTRIBUTE_REAL ? type : own;
    }
    return type;
}

/* Whether every value that has the mark, such as 1.200, could be in thousands. */
static bool may_all_group_thousands(const id_list *values, char mark) {
    for (int64_t code = 0; code < values->count; code++) {
        span text = id_text(values, code, NULL);
        if (span_has(text, mark) && !span_may_group_thousands(text, mark)) {
            return false;
        }
    }
    return true;
}

graph_attribute_type attribute_detect_type(const attribute *column, bool decimal_commas) {
    const id_list *values = &column->values;
    graph_attribute_type type = type_of_values(values, '.');
    if (!decimal_commas || type == GRAPH_ATTRIBUTE_INTEGER) {
        return type;
    }
    char point = type == GRAPH_ATTRIBUTE_REAL ? '.' : ',';
    return may_all_group_thousands(values, point) ? GRAPH_ATTRIBUTE_TEXT
                                                  : type_of_values(values, point);
}

void attribute_settle_type(attribute *column, int64_t rows, bool decimal_commas) {
    column->type = attribute_detect_type(column, decimal_commas);
    if (column->type == GRAPH_ATTRIBUTE_TEXT) {
        return;
    }
    for (int64_t row = 0; row < rows; row++) {
        if (is_missing_mark(attribute_text(column, row))) {
            column->codes[row] = MISSING_VALUE;
        }
    }
    id_list *values = &column->values;
    for (int64_t at = 0; at < values->offsets[values->count]; at++) {
        values->text[at] = (char)(values->text[at] == ',' ? '.' : values->text[at]);
    }
}
