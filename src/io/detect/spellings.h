/* Which spellings are one name. Text is the same if Unicode calls it canonically equivalent, as the
 * composed and the decomposed "Zoë" are. Among numbers, 1, +1 and 1.0 are the same. Case and
 * leading zeros always tell names apart. */
#pragma once

#include "io/read/reading.h"

/* Adds the spelling that all equivalents of a name share, and gives its number. */
MUST_USE graph_status spellings_add_canonical(dictionary *canonical, span name, int64_t *number);

/* Takes off the apostrophes that format_field puts before formulas, unless a formula without one
 * shows that they are part of the names. The names keep their numbers. */
MUST_USE graph_status spellings_unguard(dictionary *names, char separator);

/* Merges the names that are equivalent, and renumbers the keys. If none are, all keep the file's
 * spelling. Warns of two names that differ only in case, in the width of their letters, in leading
 * zeros or in a final point; `things` says what they name. */
MUST_USE graph_status spellings_unify(reading *job, dictionary *names, const key_columns *columns,
                                      const char *things);

/* Refuses a long number that a spreadsheet has rounded, as in 1.23457E+17. */
MUST_USE graph_status spellings_check_digits(reading *job, const dictionary *names);
