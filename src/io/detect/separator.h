/* Finds what separates the fields of a delimited text. */
#ifndef GRAPH_SRC_IO_DETECT_SEPARATOR_H
#define GRAPH_SRC_IO_DETECT_SEPARATOR_H

#include "io/text/fields.h"

/* The first of tab, semicolon, comma and bar that splits most of the lines, or else BLANKS. */
char detect_separator(const span *lines, int count);

#endif
