#include "io/text/python_dictionary.h"

#include <string.h>

/* Takes Python's text up to the first `stop` or } outside quotes and brackets, without its quotes.
 */
static span next_literal(span *rest, char stop) {
    span taken = {rest->at, rest->at};
    char quote = 0;
    for (int64_t depth = 0; taken.end < rest->end &&
                            (quote || depth > 0 || (*taken.end != stop && *taken.end != '}'));) {
        char byte = *taken.end++;
        if (quote) {
            taken.end += byte == '\\' && taken.end < rest->end;
            quote = (char)(byte == quote ? 0 : quote);
        } else {
            quote = (char)(byte == '\'' || byte == '"' ? byte : 0);
            depth += span_has(span_of("([{"), byte) - span_has(span_of(")]}"), byte);
        }
    }
    rest->at = taken.end + (taken.end < rest->end);
    taken = span_trim(taken);
    bool is_quoted = span_length(taken) > 1 && *taken.at == '\'' && taken.end[-1] == '\'';
    return (span){taken.at + is_quoted, taken.end - is_quoted};
}

bool python_next_item(span *rest, span *key, span *value) {
    rest->at += span_starts_with(*rest, "{");
    *key = next_literal(rest, ':');
    *value = next_literal(rest, ',');
    const char *bracket = memchr(value->at, '(', (size_t)span_length(*value));
    if (bracket && span_starts_with(*value, "np.") && span_ends_with(*value, ")")) {
        *value = (span){bracket + 1, value->end - 1};
    }
    return span_length(*key) > 0 || span_length(*rest) > 0;
}

bool python_find_item(span items, span wanted, span *value) {
    for (span key; python_next_item(&items, &key, value);) {
        if (span_equal(key, wanted)) {
            return true;
        }
    }
    return false;
}
