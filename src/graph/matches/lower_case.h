#pragma once

#include "io/text/span.h"

/* Decodes valid UTF-8 into code points in lower case, as Python's str.lower gives them, and returns
 * their number. `out` has room for one for each byte of the text. */
int64_t decode_in_lower_case(span text, int32_t *out);
