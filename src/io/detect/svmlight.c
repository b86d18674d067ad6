/* Tells svmlight from other text, since its files have no usual extension. */
#include "io/detect/detection.h"
#include "io/formats/formats.h"

static bool is_pair(span word) {
    const char *colon = memchr(word.at, ':', (size_t)span_length(word));
    return colon && span_is_number((span){colon + 1, word.end}) &&
           (span_is_integer((span){word.at, colon}) || span_starts_with(word, "qid:"));
}

bool svmlight_recognise(const byte_source *source) {
    /* An adjacency list with weights looks the same, but its first number is no label. */
    if (span_is(path_extension(source_inner_name(source)), "adjlist")) {
        return false;
    }
    /* The first INDEX:VALUE pair decides. Rows may be empty, so several lines are tried. */
    span rest = text_head(source);
    for (int seen = 0; seen < SAMPLE_ROWS && rest.at < rest.end;) {
        span line = span_next_line(&rest);
        field_row names;
        fields_split(line, BLANKS, &names);
        int ends[2];
        if (columns_find_pair(names.fields, names.count, ends) == PAIR_SOURCE_TARGET) {
            return false; /* edges between ids such as 1:500 */
        }
        span label = span_next_word(&line);
        span pair = span_next_word(&line);
        if (span_length(label) == 0 || *label.at == '#') {
            continue;
        }
        if (span_length(pair) > 0 && *pair.at != '#') {
            return is_pair(pair) && (!span_has(label, ':') || is_pair(label));
        }
        seen++;
    }
    return false;
}
