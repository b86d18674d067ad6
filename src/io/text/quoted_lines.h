/* Quoted fields that go on over several lines. Each line break inside one is replaced by a NUL, so
 * that a record is one line again, and threads can still start at any newline. */
#pragma once

#include "io/text/span.h"

/* Joins the records among `count` bytes of whole lines. Returns how many bytes are whole records:
 * fewer than all if `more_follows` and a quoted field may go on beyond them. */
int64_t quoted_lines_join(char *bytes, int64_t count, bool more_follows);

/* Puts the line breaks back. */
void quoted_lines_restore(char *bytes, int64_t count);

/* How many line breaks were replaced in the text. */
int64_t quoted_lines_count(span text);
