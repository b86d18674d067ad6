/* Writes users' text, numbers and the communities' colours into a page of HTML and SVG. */
#pragma once

#include <iconv.h>
#include <stdint.h>
#include <stdio.h>

/* Escapes any bytes for an element or a quoted attribute. Control characters and invalid UTF-8
 * become U+FFFD. Once `most` bytes are written, an ellipsis stands for the rest. `decoder` converts
 * UTF-8 to UCS-4LE. */
void html_text(FILE *page, iconv_t decoder, const char *text, int64_t most);

/* Writes a count with commas between the thousands. */
void html_count(FILE *page, int64_t count);

/* Writes a fraction as a percentage, and NaN as a dash. */
void html_percent(FILE *page, double fraction);

/* Writes the CSS classes c0, c1, ... that set `color` for `count` communities. The class after the
 * last is the grey of all other communities. */
void html_colours(FILE *page, int64_t count);
