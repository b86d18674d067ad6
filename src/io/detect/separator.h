/* Finds what separates the fields of a delimited text. */
#pragma once

#include "io/text/fields.h"

/* The first of tab, semicolon, comma and bar that splits most of the lines, or else BLANKS. */
char detect_separator(const span *lines, int count);
