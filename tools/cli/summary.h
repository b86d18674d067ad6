/* A command's summary is a JSON object, which is also shown as lines for people. */
#ifndef GRAPH_TOOLS_CLI_SUMMARY_H
#define GRAPH_TOOLS_CLI_SUMMARY_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* JSON must be UTF-8, and a file's name or header need not be: other bytes become "?". */
json_t *summary_string(const char *text);

void summary_text(json_t *summary, const char *key, const char *text);
void summary_count(json_t *summary, const char *key, int64_t count);
void summary_real(json_t *summary, const char *key, double value);

/* 0 if there is no such count. */
int64_t summary_get_count(const json_t *summary, const char *key);

typedef struct summary_number {
    char text[32];
} summary_number;

/* A string as it is, or any other scalar as text in `room`, with 6 significant digits. */
const char *summary_spell(const json_t *value, summary_number *room);

void summary_print_json(const json_t *summary, FILE *stream);

/* One line a key, or an item of a list of texts. A list of objects is a table. Warnings, which were
 * printed as they came, are left out. */
void summary_print_lines(json_t *summary, FILE *stream);

#endif
