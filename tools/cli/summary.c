#include "cli/summary.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    COLUMN_WIDTH = 12
};

json_t *summary_string(const char *text) {
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (copy) {
        for (char *at = copy; *at; at++) {
            if (*at & 0x80) {
                *at = '?';
            }
        }
        string = json_string(copy);
        free(copy);
    }
    return string;
}

void summary_text(json_t *summary, const char *key, const char *text) {
    json_object_set_new(summary, key, summary_string(text));
}

void summary_count(json_t *summary, const char *key, int64_t count) {
    json_object_set_new(summary, key, json_integer(count));
}

void summary_real(json_t *summary, const char *key, double value) {
    json_t *real = json_real(value);
    json_object_set_new(summary, key, real ? real : json_null());
}

int64_t summary_get_count(const json_t *summary, const char *key) {
    return json_integer_value(json_object_get(summary, key));
}

const char *summary_spell(const json_t *value, summary_number *room) {
    *room = (summary_number){0};
    json_dumpb(value, room->text, sizeof room->text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    return json_is_string(value) ? json_string_value(value) : room->text;
}

static void print_line(FILE *stream, int width, const char *key, const json_t *value) {
    fprintf(stream, "%-*s ", width, key);
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else {
        json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    }
    fputc('\n', stream);
}

/* Prints one line of a table: the object's keys if `keys`, and otherwise its numbers. */
static void print_row(FILE *stream, int width, const char *title, json_t *row, bool keys) {
    const char *key = NULL;
    json_t *value = NULL;
    fprintf(stream, "%-*s", width, title);
    int padding = 0;
    json_object_foreach(row, key, value) {
        summary_number number;
        const char *field = keys ? key : summary_spell(value, &number);
        fprintf(stream, "%*s %s", padding, "", field);
        padding = (int)strlen(field) < COLUMN_WIDTH ? COLUMN_WIDTH - (int)strlen(field) : 0;
    }
    fputc('\n', stream);
}

void summary_print_lines(json_t *summary, FILE *stream) {
    const char *key = NULL;
    json_t *value = NULL;
    int width = 12;
    json_object_foreach(summary, key, value) {
        width = (int)strlen(key) > width ? (int)strlen(key) : width;
    }
    json_object_foreach(summary, key, value) {
        if (strcmp(key, "warnings") == 0) {
            continue;
        }
        if (json_is_object(json_array_get(value, 0))) {
            print_row(stream, width, key, json_array_get(value, 0), true);
            for (size_t index = 0; index < json_array_size(value); index++) {
                print_row(stream, width, "", json_array_get(value, index), false);
            }
            continue;
        }
        bool is_list = json_is_string(json_array_get(value, 0));
        for (size_t index = 0; index < (is_list ? json_array_size(value) : 1); index++) {
            print_line(stream, width, index == 0 ? key : "",
                       is_list ? json_array_get(value, index) : value);
        }
    }
}

void running_sum_add(running_sum *sum, const float *values, int64_t count) {
    if (!values) {
        sum->parts[0] += (double)count;
        return;
    }
    running_sum now = *sum;
    int64_t at = 0;
    for (; at < count && (now.count + at) % SUM_PARTS != 0; at++) {
        now.parts[(now.count + at) % SUM_PARTS] += values[at];
    }
    for (; at + SUM_PARTS <= count; at += SUM_PARTS) {
        for (int part = 0; part < SUM_PARTS; part++) {
            now.parts[part] += values[at + part];
        }
    }
    for (int part = 0; at + part < count; part++) {
        now.parts[part] += values[at + part];
    }
    now.count += count;
    *sum = now;
}

double running_sum_total(const running_sum *sum) {
    double total = 0;
    for (int part = 0; part < SUM_PARTS; part++) {
        total += sum->parts[part];
    }
    return total;
}
