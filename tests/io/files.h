/* Files in a folder of the test's own, which a suite's `.fini = scratch_remove` takes away. */
#pragma once

#include "support/harness.h"

/* The path lasts until the folder is removed. */
const char *scratch_path(const char *name);
void scratch_remove(void);

/* The number of files in the folder, hidden ones too. */
int scratch_count(void);

/* Each gives the file's path. */
const char *write_bytes(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);

typedef struct member {
    const char *name;
    const char *text;
    size_t size; /* 0 for all of the text up to its NUL */
} member;

/* Packs members with libarchive. `format` and `filter` are its names; the filter may be NULL. */
const char *write_archive(const char *name, const char *format, const char *filter,
                          const member *members, int count);

/* A file's bytes and a NUL, which last until the folder is removed. `size` may be NULL. */
char *read_bytes(const char *path, size_t *size);
