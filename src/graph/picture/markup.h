/* Writes users' text and numbers into a document of HTML or SVG. */
#pragma once

#include "graph/runtime/call.h"

#include <stdio.h>

typedef void markup_printer(FILE *page, const void *subject);

/* Has `print` build a document in memory, with decimal points whatever the program's locale is, and
 * writes it as graph_text_write does. */
MUST_USE graph_status markup_write(graph_context *context, const char *path, markup_printer *print,
                                   const void *subject);

/* Escapes any bytes for an element or a quoted attribute. Control characters and invalid UTF-8
 * become U+FFFD. The controls that embed, override or isolate a direction are left out, so that no
 * name can reorder the text around it. After `most` characters, an ellipsis stands for the rest. A
 * character takes up to 6 bytes. */
void markup_text(FILE *page, const char *text, int most);

/* Estimates the width in ems of what markup_text writes, in a font such as Helvetica. */
double markup_width(const char *text, int most);

/* Writes a count with commas between the thousands. */
void markup_count(FILE *page, int64_t count);

/* Writes a fraction as a percentage, and NaN as a dash. */
void markup_percent(FILE *page, double fraction);
