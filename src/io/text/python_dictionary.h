/* Reads the dictionaries in which NetworkX writes an edge's attributes, as in "{'weight': 4}". */
#pragma once

#include "io/text/span.h"

/* Takes the next item from `rest`, which starts as the whole dictionary, and returns false if there
 * is none. Strings lose their quotes, and NumPy's numbers their type, as in "np.float64(2.5)". */
bool python_next_item(span *rest, span *key, span *value);

/* Returns whether the dictionary has the key, and gives its value. */
bool python_find_item(span items, span wanted, span *value);
