/* A corpus is a folder of real data outside the project, with sheets that say how to read each file
 * and what to expect of it. What is read here lasts until scratch_remove. */
#pragma once

#include "support/harness.h"

enum {
    SHEET_LINES = 256,
    SHEET_COLUMNS = 32
};

/* A TSV file. Line 0 is the header, and column 0 names a file. */
typedef struct sheet {
    int lines;
    const char *cells[SHEET_LINES][SHEET_COLUMNS];
} sheet;

/* The folder that an environment variable names. Without one, the test is skipped. */
const char *corpus_folder(const char *variable);

void sheet_read(const char *folder, const char *name, sheet *out);

/* A cell, by its line or by the first line that has `file`. */
const char *sheet_cell(const sheet *from, int line, const char *column_name);
const char *sheet_look_up(const sheet *from, const char *file, const char *column_name);
