/* Spelling for a page of HTML and SVG: users' text, numbers, and the communities' colours. */
#ifndef GRAPH_TOOLS_REPORT_HTML_H
#define GRAPH_TOOLS_REPORT_HTML_H

#include <stdint.h>
#include <stdio.h>

/* Writes any bytes as text, fit for an element or a quoted attribute. Control characters, and what
 * is not UTF-8, become U+FFFD. Once `most` bytes are written, an ellipsis stands for the rest. */
void html_text(FILE *page, const char *text, int64_t most);

/* With commas between the thousands. */
void html_count(FILE *page, int64_t count);

/* A share of 1, as a percentage. */
void html_share(FILE *page, double share);

/* The style sheet's classes c0, c1, ... set `color` for so many communities, and the class of the
 * next number is the grey of all the others. */
void html_colours(FILE *page, int64_t count);

#endif
