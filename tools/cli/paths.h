/* What the paths on a command line stand for. */
#pragma once

#include <stdbool.h>

/* The name of an input in messages: its path, or "standard input" for "-". */
const char *shown_input(const char *path);

bool is_standard_output(const char *path);

/* Whether both paths lead to the same existing regular file. */
bool is_same_file(const char *first, const char *second);

/* Whether two outputs, which may be NULL and need not exist yet, go to one place. */
bool is_same_output(const char *first, const char *second);
