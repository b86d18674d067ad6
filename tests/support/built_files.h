/* Finds the files that the build puts beside the test program, wherever that has been copied. */
#pragma once

#include <limits.h>

typedef struct built_file {
    char path[PATH_MAX];
} built_file;

built_file built_file_named(const char *name);
